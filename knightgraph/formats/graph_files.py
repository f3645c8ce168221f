"""Graph files."""

from pathlib import Path

import networkx as nx

from knightgraph.model.squares import Graph

READERS = {".graphml": nx.read_graphml}


def read_graph(path: Path) -> Graph:
    return nx.read_graphml(path)
