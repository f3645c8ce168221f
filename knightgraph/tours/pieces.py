"""The connected pieces of a graph, its two colors, and the vertices that hold it together."""

from typing import NamedTuple

import numpy as np

from knightgraph.kernels import lean_inline, lean_kernel
from knightgraph.limits import Budget
from knightgraph.model.compact import CompactGraph
from knightgraph.tours.arrays import NONE, SLICE, Ints

FOUND_AT, LOW, NEXT_ARC, ABOVE = range(4)  # Of a vertex, in a depth-first search.


class Survey(NamedTuple):
    leader: Ints
    """For each vertex the first vertex of its piece, or NONE if it was removed."""
    colors: Ints | None
    """Zeros and ones such that every edge joins one of each, if that can be done."""

    @property
    def n_pieces(self) -> int:
        return int(np.count_nonzero(self.leader == np.arange(len(self.leader))))

    def pieces(self) -> list[Ints]:
        return group_by(self.leader)


def group_by(labels: Ints) -> list[Ints]:
    """The vertices that share each label but NONE, smallest group first."""
    kept = np.flatnonzero(labels != NONE)
    order = kept[np.argsort(labels[kept], kind="stable")]
    return sorted(np.split(order, np.flatnonzero(np.diff(labels[order])) + 1), key=len)


@lean_inline
def _find(leader: Ints, parity: Ints, v: int) -> tuple[int, int]:
    """The root of `v`, and whether their colors differ. `parity` compares each with its leader."""
    differ = 0
    while leader[v] != v:
        parity[v] ^= parity[leader[v]]
        leader[v] = leader[leader[v]]
        differ ^= parity[v]
        v = leader[v]
    return v, differ


@lean_kernel
def _unite(indptr: Ints, indices: Ints, leader: Ints, parity: Ints, first: int, last: int) -> bool:
    """Add the edges that lead back from a range of vertices; False if one closes an odd cycle."""
    bipartite = True
    for u in range(first, last):
        for arc in range(indptr[u], indptr[u + 1]):
            v = indices[arc]
            if v < u and leader[u] != NONE and leader[v] != NONE:
                ours, our_parity = _find(leader, parity, u)
                theirs, their_parity = _find(leader, parity, np.int64(v))  # type: ignore[arg-type]
                if ours != theirs:
                    leader[max(ours, theirs)] = min(ours, theirs)
                    parity[max(ours, theirs)] = our_parity == their_parity
                elif our_parity == their_parity:
                    bipartite = False
    if last == len(leader):
        for u in range(last):
            if leader[u] != NONE:
                leader[u], parity[u] = _find(leader, parity, u)
    return bipartite


def survey(graph: CompactGraph, budget: Budget, removed: Ints | None = None) -> Survey:
    """The pieces and colors of what is left of a graph, by union-find with parities."""
    n = len(graph)
    leader, parity = np.arange(n, dtype=np.int32), np.zeros(n, np.int8)
    if removed is not None:
        leader[removed] = NONE
    width = max(1, SLICE * n // (len(graph.indices) + 1))
    bipartite = True
    for first in range(0, n, width):
        budget.check()
        last = min(n, first + width)
        bipartite &= _unite(graph.indptr, graph.indices, leader, parity, first, last)
    return Survey(leader, parity if bipartite else None)


@lean_kernel
def _count_splits(indptr: Ints, indices: Ints, visits: Ints, gain: Ints) -> int:
    clock = n_pieces = 0
    for root in range(len(gain)):
        if visits[root, FOUND_AT]:
            continue
        n_pieces += 1
        gain[root], visits[root, ABOVE] = -1, NONE
        u = root
        while u != NONE:
            if not visits[u, FOUND_AT]:
                clock += 1
                visits[u, FOUND_AT] = visits[u, LOW] = clock
                visits[u, NEXT_ARC] = indptr[u]
            if visits[u, NEXT_ARC] < indptr[u + 1]:
                v = indices[visits[u, NEXT_ARC]]
                visits[u, NEXT_ARC] += 1
                if visits[v, FOUND_AT]:
                    visits[u, LOW] = min(visits[u, LOW], visits[v, FOUND_AT])
                else:
                    visits[v, ABOVE] = u
                    u = v
            else:
                low, u = visits[u, LOW], visits[u, ABOVE]
                if u != NONE:
                    visits[u, LOW] = min(visits[u, LOW], low)
                    gain[u] += low >= visits[u, FOUND_AT]
    return n_pieces


def pieces_without_each(graph: CompactGraph, removed: list[int]) -> Ints:
    """For each vertex, the number of pieces left if it goes as well as `removed`.

    This is Hopcroft and Tarjan's search for cut vertices, with its stack kept in the vertices.
    """
    visits, gain = np.zeros((len(graph), 4), np.int32), np.zeros(len(graph), np.int32)
    visits[removed, FOUND_AT] = len(graph) + 1  # Found already, and too late to lower any LOW.
    gain += _count_splits(graph.indptr, graph.indices, visits, gain)
    gain[removed] = 0
    return gain
