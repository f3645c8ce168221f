"""The order in which backtracking chooses cells.

An order sweeps over the box and takes the generations of one place together. It starts at the
top left, except that it meets a moving pattern from the front: few leading edges are possible, and
many trailing ones, so that direction is often thousands of times faster.
"""

import numpy as np

from knightgraph.life.network import N_CONSTANTS, Network, Numbers

_STRAIGHT = ("rows", "columns", "diagonals")
ORDERS = ("auto", *_STRAIGHT, "center")


def rank_cells(network: Network, order: str) -> Numbers:
    """Each cell's position in the order; the constant cells keep theirs.

    The automatic order is the sweep with the narrowest frontiers, since the number of partial
    patterns grows exponentially with their width.
    """
    if order != "auto":
        return _sweep(network, order)
    sweeps = {name: _sweep(network, name) for name in _STRAIGHT}
    return sweeps[min(sweeps, key=lambda name: _difficulty(network, name, sweeps[name]))]


def last_partners(network: Network, ranks: Numbers) -> Numbers:
    """By rank: the highest rank with which the cell shares a constraint.

    A cell is on the frontier from the rank after its own until that one.
    """
    last = np.arange(network.n_cells)
    for constraints in (network.transitions, *network.differences):
        ranked = ranks[constraints]
        np.maximum.at(last, ranked.ravel(), ranked.max(axis=1).repeat(ranked.shape[1]))
    last[:N_CONSTANTS] = range(N_CONSTANTS)
    return last


def frontier_widths(last: Numbers) -> Numbers:
    """By rank: the number of cells on the frontier."""
    leaving = np.bincount(last, minlength=len(last))
    return np.asarray(np.arange(len(last)) - leaving.cumsum() + leaving)


def _sweep(network: Network, order: str) -> Numbers:
    generation, row, col = network.places[N_CONSTANTS:].T
    n_rows, n_cols = network.first.shape
    down = (row - (n_rows - 1) / 2) * (-1 if network.shift[0] > 0 else 1)
    right = (col - (n_cols - 1) / 2) * (-1 if network.shift[1] > 0 else 1)
    major, minor = {
        "rows": (down, right),
        "columns": (right, down),
        "diagonals": (down + right, right),
        "center": (np.hypot(down, right).round(), np.arctan2(down, right).round(6)),
    }[order]
    ranks = np.arange(network.n_cells)
    ranks[N_CONSTANTS + np.lexsort((generation, minor, major))] = ranks[N_CONSTANTS:].copy()
    return ranks


def _difficulty(network: Network, order: str, ranks: Numbers) -> float:
    """A guess at how hard a sweep is, from its frontiers; starting at a ship's front helps."""
    vertical, horizontal = map(abs, network.shift)
    follows_motion = {"rows": vertical > horizontal, "columns": horizontal > vertical}
    discount = 0.5 if follows_motion.get(order, vertical == horizontal > 0) else 1
    return discount * float((frontier_widths(last_partners(network, ranks)) ** 3.0).sum())
