"""Random small inputs, for comparing solvers with their oracles."""

from itertools import combinations, product

import networkx as nx
from hypothesis import strategies as st

from knightgraph.model.boards import WRAPS, Board

pieces = st.sampled_from(["knight", "king", "wazir", "rook", "bishop", "camel", "WN", "FD", "R2"])


@st.composite
def graphs(draw, min_nodes=1, max_nodes=8):
    nodes = range(draw(st.integers(min_nodes, max_nodes)))
    graph = nx.empty_graph(nodes)
    graph.add_edges_from(pair for pair in combinations(nodes, 2) if draw(st.booleans()))
    return graph


@st.composite
def boards(draw, max_side=4, wraps=WRAPS):
    shape = draw(st.tuples(st.integers(1, max_side), st.integers(1, max_side)))
    cells = list(product(*map(range, shape)))
    holes = draw(st.frozensets(st.sampled_from(cells), max_size=min(3, len(cells) - 1)))
    return Board(shape, holes, draw(st.sampled_from(wraps)))
