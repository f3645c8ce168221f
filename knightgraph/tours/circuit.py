"""Every question about tours, as one about the Hamiltonian cycles of a slightly larger graph.

An open tour is closed by a chain of extra vertices, which leads from any square where the tour may
end to any square where it may start. On a bipartite graph the colors say where that is, and the
chain's length keeps the graph bipartite. Where the two sets of squares are the same, the chain is
one vertex; otherwise they are disjoint. Either way a tour, together with its reverse where that is
also allowed, is exactly one cycle.
"""

from dataclasses import dataclass, replace

import numpy as np

from knightgraph.tours.arrays import Ints, Mask
from knightgraph.tours.question import Question


@dataclass(frozen=True)
class Circuit:
    """A graph in sparse rows. The squares come first, then the chain from its end to its start."""

    indptr: Ints
    indices: Ints
    colors: Ints | None
    n_squares: int

    @property
    def n(self) -> int:
        return len(self.indptr) - 1

    @property
    def degrees(self) -> Ints:
        return np.diff(self.indptr)

    def tails(self) -> Ints:
        """The vertex that each arc leaves."""
        return np.repeat(np.arange(self.n, dtype=np.int32), self.degrees)

    def edges(self) -> Ints:
        """Each edge once, as a row with its smaller vertex first."""
        tails = self.tails()
        return np.column_stack([tails, self.indices])[tails < self.indices]

    def keeping(self, arcs: Mask) -> "Circuit":
        kept_before = np.concatenate([[0], np.cumsum(arcs)], dtype=np.int64)
        return replace(self, indptr=kept_before[self.indptr], indices=self.indices[arcs])

    def tour_of(self, cycle: Ints) -> Ints:
        """The squares of a Hamiltonian cycle, in the order of the tour that it stands for."""
        if self.n == self.n_squares:
            return cycle
        cycle = np.roll(cycle, -int(np.argmax(cycle == self.n - 1)))[1:]
        if cycle[0] >= self.n_squares:
            cycle = cycle[::-1]
        return cycle[: self.n_squares].copy()

    def cover_of(self, tour: Ints) -> Ints:
        """Each vertex's two neighbors on the cycle that stands for a tour."""
        if self.n > self.n_squares and tour[0] not in self.indices[self.indptr[-2] :]:
            tour = tour[::-1]
        cycle = np.concatenate([tour, np.arange(self.n_squares, self.n)])
        cover = np.empty((self.n, 2), np.int32)
        cover[cycle] = np.column_stack([np.roll(cycle, 1), np.roll(cycle, -1)])
        return cover


def possible_ends(question: Question, colors: Ints | None) -> tuple[Mask, Mask]:
    """Where an open tour may start and where it may end, given colors that allow a tour."""
    n = len(question.graph)
    starts, ends = np.ones(n, np.bool_), np.ones(n, np.bool_)
    if colors is not None and n % 2:
        starts = ends = colors == (2 * np.count_nonzero(colors) > n)
    elif colors is not None:
        starts = colors == (0 if question.start is None else colors[question.start])
        if question.end is not None:
            starts = colors != colors[question.end]
        ends = ~starts
    if question.start is not None:
        starts = np.arange(n) == question.start
        ends = ends & ~starts
    if question.end is not None:
        ends = np.arange(n) == question.end
        starts = starts & ~ends
    return starts, ends


def make_circuit(question: Question, colors: Ints | None) -> Circuit:
    """The circuit for a connected graph of two or more squares, whose colors allow a tour."""
    graph, n = question.graph, len(question.graph)
    if question.closed:
        return Circuit(graph.indptr, graph.indices, colors, n)
    starts, ends = map(np.flatnonzero, possible_ends(question, colors))
    if np.array_equal(starts, ends):
        rows, joined, extras = [ends], ends, np.full(len(ends), n)
    else:
        last = n + (2 if n % 2 else 3)
        middle = [np.array([v - 1, v + 1]) for v in range(n + 1, last)]
        rows = [np.append(ends, n + 1), *middle, np.append(starts, last - 1)]
        joined = np.concatenate([ends, starts])
        extras = np.repeat([n, last], [len(ends), len(starts)])
    degrees = np.concatenate([np.diff(graph.indptr), [len(row) for row in rows]])
    degrees[joined] += 1
    indptr = np.concatenate([[0], np.cumsum(degrees)], dtype=np.int64)
    indices = np.empty(indptr[-1], np.int32)
    is_move = np.ones(indptr[n], np.bool_)
    is_move[indptr[joined + 1] - 1] = False
    indices[: indptr[n]][is_move] = graph.indices
    indices[indptr[joined + 1] - 1] = extras
    indices[indptr[n] :] = np.concatenate(rows)
    if colors is not None:
        colors = np.append(colors, (colors[ends[0]] + 1 + np.arange(len(rows))) % 2).astype(np.int8)
    return Circuit(indptr, indices, colors, n)
