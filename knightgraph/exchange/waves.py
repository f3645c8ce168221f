"""Breadth-first search, from one end and from both.

A wave is the layers of states at each distance from its end. It keeps no parents: a way back is
found by taking steps and looking up which of them land in the layer before. Two waves share one
table, so a step that lands on the other wave's frontier is noticed without a second lookup.

Given a ceiling, a wave leaves out each state whose distance plus lower bound exceeds it, as in
Zhou and Hansen's breadth-first heuristic search. Every solution within the ceiling survives that.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightgraph.exchange.bounds import Bound
from knightgraph.exchange.matching import TIE_BITS
from knightgraph.exchange.problem import Ints
from knightgraph.exchange.space import Space
from knightgraph.exchange.table import StateTable

_BYTES_PER_COUNT = 80
_SLICE = 1 << 18


class Wave:
    """The states found from the start or, ``backward``, from the goal."""

    def __init__(self, space: Space, table: StateTable, *, backward: bool = False) -> None:
        self.space, self.table, self.backward = space, table, backward
        self.layers: list[range] = []
        end = space.problem.goal if backward else space.problem.start
        self.add_layer(space.pack(end, any_turn=backward))

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def frontier(self) -> range:
        return self.layers[-1]

    def keys(self, layer: range) -> Ints:
        return self.table.keys[layer.start : layer.stop]

    def add_layer(self, keys: Ints) -> None:
        begin = len(self.table)
        self.table.add(keys)
        self.layers.append(range(begin, len(self.table)))

    def spread(self, bound: Bound | None = None, ceiling: int = 0) -> Iterator[tuple[Ints, int]]:
        """Add a layer in slices, yielding the rows that each one reached, and its work."""
        begin, too_bad = len(self.table), (ceiling - self.depth) << TIE_BITS
        self.space.budget.reserve(self.keys(self.frontier).nbytes, "the search")
        keys = self.keys(self.frontier).copy()  # A view would keep an outgrown table alive.
        most = bound.slice_size if bound else None
        for part, steps in self.space.steps(keys, backward=self.backward, most=most):
            reached = steps.keys
            if bound:
                reached = reached[bound.rate(keys[part], steps, too_bad) < too_bad]
            yield self.table.add(reached), len(steps.keys)
        self.layers.append(range(begin, len(self.table)))

    def first_visits(self) -> Iterator[Sequence[int]]:
        """For each layer, a row for each position that no earlier layer has with another turn."""
        if not self.space.problem.alternate:
            yield from self.layers
            return
        seen = StateTable(self.space.n_words, self.space.budget)
        for layer in self.layers:
            rows: list[int] = []
            for begin in range(0, len(layer), _SLICE):
                self.space.budget.check()
                part, n_seen = layer[begin : begin + _SLICE], len(seen)
                numbers = seen.add(self.space.without_turns(self.keys(part)))
                numbers, firsts = np.unique(numbers, return_index=True)
                rows += (firsts[numbers >= n_seen] + part.start).tolist()
            yield rows

    def way_back(self, row: int, depth: int) -> list[Ints]:
        """The states from one at this depth to the wave's end."""
        path = [self.table.keys[row].copy()]
        for layer in reversed(self.layers[:depth]):
            _, rows = next(self._steps_back(path[-1][np.newaxis], layer))
            path.append(self.table.keys[rows[0]].copy())
        return path

    def count_ways(self, rows: Ints, depth: int) -> NDArray[Any]:
        """How many shortest ways lead to each of these states at this depth, as Python ints."""
        on_the_way = [rows]
        for layer in reversed(self.layers[:depth]):
            is_used = np.zeros(len(layer), np.bool_)
            for _, reached in self._steps_back(self.table.keys[on_the_way[-1]], layer):
                is_used[reached - layer.start] = True
            on_the_way.append(np.flatnonzero(is_used) + layer.start)
            self.space.budget.reserve(_BYTES_PER_COUNT * len(on_the_way[-1]), "counting")
        earlier = on_the_way.pop()
        ways = np.ones(len(earlier), object)
        for layer, later in zip(self.layers, reversed(on_the_way), strict=False):
            onward = np.zeros(len(later), object)
            for parents, reached in self._steps_back(self.table.keys[later], layer):
                np.add.at(onward, parents, ways[earlier.searchsorted(reached)])
            earlier, ways = later, onward
        return ways

    def _steps_back(self, keys: Ints, layer: range) -> Iterator[tuple[Ints, Ints]]:
        """The steps from these states into a layer: which state each leaves, and its new row."""
        for part, steps in self.space.steps(keys, backward=not self.backward):
            rows = self.table.find(steps.keys)
            inside = within(rows, layer)
            yield steps.parent[inside] + part.start, rows[inside]


class Meeting:
    """Two waves, from the start and the goal, of which the smaller grows until they touch."""

    def __init__(self, space: Space) -> None:
        self.table = StateTable(space.n_words, space.budget)
        self.forward = Wave(space, self.table)
        self.backward = Wave(space, self.table, backward=True)
        self.shortest = 1
        """No solution within the ceiling costs less, and one costs this much if they have met."""
        self._met: list[Ints] = []
        self._depths = (0, 0)

    @property
    def has_met(self) -> bool:
        return bool(self._met)

    def search(
        self, every_way: bool, bounds: tuple[Bound, Bound] | None = None, ceiling: int = 0
    ) -> Iterator[int]:
        """Yield amounts of work, until the waves meet or it is clear that they never will."""
        while not bounds or self.shortest <= ceiling:
            wave, other = sorted((self.forward, self.backward), key=lambda w: len(w.frontier))
            if not wave.frontier:
                return
            self._depths = (
                self.forward.depth + (wave is self.forward),
                self.backward.depth + (wave is self.backward),
            )
            for rows, work in wave.spread(bounds[wave.backward] if bounds else None, ceiling):
                touched = rows[within(rows, other.frontier)]
                if len(touched):
                    self._met.append(touched)
                    if not every_way:
                        return
                yield work
            if self._met:
                return
            self.shortest += 1

    def path(self) -> list[Ints]:
        """The states of a shortest solution."""
        row = int(self._met[0][0])
        first_half = self.forward.way_back(row, self._depths[0])
        return first_half[::-1] + self.backward.way_back(row, self._depths[1])[1:]

    def count(self) -> int:
        """The number of shortest solutions, after a search for every way."""
        rows = np.unique(np.concatenate(self._met))
        ways_in = self.forward.count_ways(rows, self._depths[0])
        return int((ways_in * self.backward.count_ways(rows, self._depths[1])).sum())


def within(rows: Ints, layer: range) -> NDArray[np.bool_]:
    return (rows >= layer.start) & (rows < layer.stop)
