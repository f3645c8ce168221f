"""Writing a graph in each format that can be read. Isolated squares are kept in all of them."""

import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np

from knightgraph.drawing.style import Style
from knightgraph.errors import InputError
from knightgraph.formats.graph_files import HEADERS, MAX_GRAPH6_NODES
from knightgraph.formats.grids import format_grid
from knightgraph.formats.saving import PICTURES, Writer
from knightgraph.model.compact import CompactGraph, degrees, edge_array, name_of
from knightgraph.model.graphs import plain_networkx


def _write_graphml(graph: CompactGraph, path: Path, style: Style) -> None:
    names = _names(graph)
    named = plain_networkx(replace(graph, nodes=names))
    if graph.board or style.layout:
        from knightgraph.drawing.layouts import layout

        for name, (x, y) in zip(names, layout(graph, style.layout).values(), strict=True):
            named.add_node(name, x=x, y=y)
    nx.write_graphml(named, path)


def _write_graph6(graph: CompactGraph, path: Path, style: Style) -> None:
    if len(graph) > MAX_GRAPH6_NODES:
        raise InputError(f"graph6 is for up to {MAX_GRAPH6_NODES:,} squares: use .edges or .hcp")
    numbered = plain_networkx(replace(graph, nodes=range(len(graph))))
    path.write_bytes(nx.to_graph6_bytes(numbered, header=False))


def _write_hcp(graph: CompactGraph, path: Path, style: Style) -> None:
    header = (
        f"NAME : knightgraph\nTYPE : HCP\nDIMENSION : {len(graph)}\n"
        "EDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION"
    )
    np.savetxt(path, edge_array(graph) + 1, "%d", header=header, footer="-1\nEOF", comments="")


def _write_edges(graph: CompactGraph, path: Path, style: Style) -> None:
    names = [_quoted(name) for name in _names(graph)]
    with path.open("w", encoding="utf-8") as file:
        if {name.lower() for name in names} & set().union(*HEADERS):
            file.write("source target\n")  # Or else the first edge might be taken for this.
        file.writelines(f"{names[u]} {names[v]}\n" for u, v in edge_array(graph))
        file.writelines(f"{names[lone]}\n" for lone in np.flatnonzero(degrees(graph) == 0))


def _write_grid(graph: CompactGraph, path: Path, style: Style) -> None:
    if graph.board is None or len(graph.board.shape) != 2:
        raise InputError("only a flat board can be written as a grid: use .graphml or .edges")
    path.write_text("".join(f"{row}\n" for row in format_grid(graph.board)), encoding="utf-8")


def _names(graph: CompactGraph) -> list[str]:
    names = [name_of(graph, node) for node in graph.nodes]
    if len(set(names)) < len(names):
        raise InputError("two nodes have the same name as text: relabel one of them")
    return names


def _quoted(name: str) -> str:
    if name.splitlines() not in ([name], []):
        raise InputError("an edge list cannot hold a name of several lines: use .graphml")
    if re.fullmatch(r"[\w.-]+", name):
        return name
    return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


WRITERS: dict[str, Writer] = {
    **PICTURES,
    ".graphml": _write_graphml,
    ".g6": _write_graph6,
    ".hcp": _write_hcp,
    ".edges": _write_edges,
    ".txt": _write_grid,
}
