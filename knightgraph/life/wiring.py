"""Lay a network out in the arrays that the backtracking kernel reads."""

import itertools
from functools import cache

import numpy as np

from knightgraph.life import kernel
from knightgraph.life.kernel import OFF, ON, UNKNOWN, Bytes, Indices, Wiring
from knightgraph.life.network import Network, Numbers
from knightgraph.life.orders import frontier_widths, last_partners
from knightgraph.life.rules import Rule

# Wider frontiers hardly ever recur, so the memo would only cost time.
_MAX_FRONTIER_WIDTH = 256
_MAX_FRONTIER_CELLS = 4_000_000

# A descriptor is a sum of these units: the cell's value times the first, its successor's times
# the second, and one for each dead neighbor. The unit of a live neighbor comes above them all.
_CELL_UNIT, _SUCCESSOR_UNIT, _DEAD_UNIT = 1, 3, 9


def wire(network: Network, ranks: Numbers, *, costly: bool, weighted: bool) -> Wiring:
    """Renumber the cells by rank, and index the constraints by cell."""
    transitions = ranks[network.transitions]
    n_neighbors = len(network.automaton.offsets)
    costs = np.zeros((network.n_cells, 3), np.int64)
    costs[ranks, ON if costly else OFF] = network.weights * weighted
    return Wiring(
        transitions.astype(np.uint32),
        _forced_table(network.automaton.rule, n_neighbors),
        *_uses(transitions, network.n_cells),
        *_pairs(network, ranks),
        *_frontiers(network, ranks),
        costs,
        first_value=OFF if costly else ON,
        all_differences=(1 << len(network.differences)) - 1,
    )


def _by_cell(cells: Numbers, items: Numbers, n_cells: int) -> tuple[Indices, Indices]:
    """Group items by their cells, and say where each cell's run starts."""
    starts = np.concatenate([[0], np.bincount(cells, minlength=n_cells).cumsum()])
    return starts.astype(np.uint32), items.astype(np.uint32)[np.argsort(cells, kind="stable")]


def _uses(transitions: Numbers, n_cells: int) -> tuple[Indices, Indices]:
    n_transitions, n_neighbors = len(transitions), transitions.shape[1] - 2
    uses = np.empty((*transitions.shape, 3), np.int64)
    uses[:, :, 0] = np.arange(n_transitions)[:, None]
    uses[:, 0, 1:] = OFF * _CELL_UNIT, ON * _CELL_UNIT
    uses[:, 1, 1:] = OFF * _SUCCESSOR_UNIT, ON * _SUCCESSOR_UNIT
    uses[:, 2:, 1:] = _DEAD_UNIT, _DEAD_UNIT * (n_neighbors + 1)
    return _by_cell(transitions.ravel(), uses.reshape(-1, 3), n_cells)


def _pairs(network: Network, ranks: Numbers) -> tuple[Indices, Indices]:
    """File each pair of a difference under its later cell."""
    rows = [np.empty((0, 3), np.int64)]
    for index, pairs in enumerate(network.differences):
        ranked = np.sort(ranks[pairs], axis=1)
        rows.append(np.insert(ranked, 1, 1 << index, axis=1))
    table = np.vstack(rows)
    return _by_cell(table[:, 2], table[:, :2], network.n_cells)


def _frontiers(network: Network, ranks: Numbers) -> tuple[Indices, Indices]:
    """Every cell's frontier, or none at all where a memo would not pay."""
    last = last_partners(network, ranks)
    widths = frontier_widths(last)
    cells = np.arange(network.n_cells)
    if widths.max() > _MAX_FRONTIER_WIDTH or widths.sum() > _MAX_FRONTIER_CELLS:
        last = cells
    stays = last - cells
    members = cells.repeat(stays)
    nth_stay = np.arange(len(members)) - (stays.cumsum() - stays).repeat(stays)
    return _by_cell(members + 1 + nth_stay, members, network.n_cells)


@cache
def _forced_table(rule: Rule, n_neighbors: int) -> Bytes:
    """For each descriptor, what holds in every way of completing it that obeys the rule."""
    counts = range(n_neighbors + 1)
    table = np.zeros((len(counts), len(counts), 3, 3), np.uint8)
    lawful = [
        (ON if alive else OFF, ON if rule.next_state(alive, count) else OFF, count)
        for alive, count in itertools.product((False, True), counts)
    ]
    for cell, successor in itertools.product((UNKNOWN, OFF, ON), repeat=2):
        fitting = [w for w in lawful if cell in (UNKNOWN, w[0]) and successor in (UNKNOWN, w[1])]
        for least, most in itertools.combinations_with_replacement(counts, 2):
            ways = [way for way in fitting if least <= way[2] <= most]
            forced = _forced(ways, cell, successor, least, most)
            table[least, n_neighbors - most, successor, cell] = forced
    return table.ravel()


def _forced(
    ways: list[tuple[int, int, int]], cell: int, successor: int, low: int, high: int
) -> int:
    """What is common to the ways (cell, successor, live neighbors), and not known yet."""
    if not ways:
        return kernel.CONTRADICTION
    cells, successors, counts = map(set, zip(*ways, strict=True))
    forced = 0
    if cell == UNKNOWN and len(cells) == 1:
        forced |= cells.pop() << kernel.OF_CELL
    if successor == UNKNOWN and len(successors) == 1:
        forced |= successors.pop() << kernel.OF_SUCCESSOR
    if low < high and counts in ({low}, {high}):
        forced |= (OFF if low in counts else ON) << kernel.OF_NEIGHBORS
    return forced
