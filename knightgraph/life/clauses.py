"""A network as clauses for a SAT solver.

Cell n is variable n + 1. Live neighbors are added up in unary by a tree of partial sums, the
totalizer of Bailleux and Boufkhad. Adjacent cells have neighbors in common, so equal partial sums
are built once, as in Knuth's encoding of Life (The Art of Computer Programming, 7.2.2.2).
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

from knightgraph.life.network import ALIVE, DEAD, Network
from knightgraph.life.rules import Rule

Unary = tuple[int, ...]  # Literal i is true when the sum exceeds i.
TRUE, FALSE = ALIVE + 1, -(ALIVE + 1)


def literal(cell: int) -> int:
    """The literal that is true when the cell is alive."""
    return FALSE if cell == DEAD else cell + 1


class Encoder:
    """Writes clauses, one at a time, to a solver."""

    def __init__(self, network: Network, add_clause: Callable[[list[int]], object]) -> None:
        self._network = network
        self._add_clause = add_clause
        self._variables = itertools.count(network.n_cells + 1)
        self._sums: dict[tuple[tuple[int, ...], int], Unary] = {}

    def encode(self) -> None:
        """Write the whole network."""
        self._add_clause([TRUE])
        self._add_clause([-(DEAD + 1)])
        rule = self._network.automaton.rule
        cap = max(rule.births | rule.survivals, default=0) + 1
        spans = list(_spans(rule, cap))
        for transition in self._network.transitions.tolist():
            cell, successor, *neighbors = map(literal, transition)
            at_least = _at_least(self.add_up(neighbors, cap))
            for state, low, high, outcome in spans:
                other_state = FALSE if state is None else -cell if state else cell
                above = at_least(high + 1) if high < cap else FALSE
                self.add(other_state, -at_least(low), above, successor if outcome else -successor)
        for pairs in self._network.differences:
            self.add(*(self._unequal(literal(a), literal(b)) for a, b in pairs.tolist()))

    def add(self, *literals: int) -> None:
        """Require one of the literals."""
        if TRUE not in literals:
            self._add_clause([item for item in literals if item != FALSE] or [FALSE])

    def add_up(self, literals: Sequence[int], cap: int) -> Unary:
        """The number of true literals, or `cap` if that is less."""
        terms = tuple(item for item in literals if item != FALSE)
        if len(terms) <= 1:
            return terms
        if (terms, cap) not in self._sums:
            half = len(terms) // 2
            left, right = self.add_up(terms[:half], cap), self.add_up(terms[half:], cap)
            self._sums[terms, cap] = self._merge(left, right, cap)
        return self._sums[terms, cap]

    def _merge(self, left: Unary, right: Unary, cap: int) -> Unary:
        total = tuple(itertools.islice(self._variables, min(cap, len(left) + len(right))))
        lefts, rights = (TRUE, *left, FALSE), (TRUE, *right, FALSE)
        for i, j in itertools.product(range(len(left) + 1), range(len(right) + 1)):
            if 0 < i + j <= len(total):
                self.add(-lefts[i], -rights[j], total[i + j - 1])
            if i + j < len(total):
                self.add(lefts[i + 1], rights[j + 1], -total[i + j])
        return total

    def _unequal(self, one: int, other: int) -> int:
        """A literal that can be true only where the two differ."""
        if abs(one) == TRUE:
            return other if one == FALSE else -other
        witness = next(self._variables)
        self.add(-witness, one, other)
        self.add(-witness, -one, -other)
        return witness


def _at_least(total: Unary) -> Callable[[int], int]:
    return lambda n: TRUE if n == 0 else total[n - 1] if n <= len(total) else FALSE


def _spans(rule: Rule, cap: int) -> Iterator[tuple[bool | None, int, int, bool]]:
    """The rule as (state, least count, most count, next state), over the longest runs of counts.

    The runs for either state (None) are redundant, but they propagate while a cell is unknown.
    """
    for state in (False, True, None):
        states = (False, True) if state is None else (state,)
        outcomes = [{rule.next_state(s, count) for s in states} for count in range(cap + 1)]
        for outcome, run in itertools.groupby(range(cap + 1), outcomes.__getitem__):
            counts = list(run)
            if len(outcome) == 1:
                yield state, counts[0], counts[-1], True in outcome
