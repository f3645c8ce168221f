"""Count tours by dynamic programming over a frontier.

Squares are eliminated one at a time, and eliminating a square settles all of its remaining edges.
The edges settled so far form paths, and all that the future needs to know of them is a *state*:
the degree of each frontier square, and which loose ends belong together. A layer holds the number
of ways to reach each state. An open tour is a closed tour through one extra vertex, which is
eliminated last.

`make_plan` fixes the order (`orders`), its steps (`steps`) and the degree patterns that can still
be completed (`patterns`). Then `carry` takes each layer to the next.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knightgraph.counting.carry import carry
from knightgraph.counting.crew import Crew
from knightgraph.counting.layers import Layer
from knightgraph.counting.orders import Order, estimate_states
from knightgraph.counting.pairings import MAX_ENDS
from knightgraph.counting.patterns import live_patterns, successors
from knightgraph.counting.steps import ALL_SLOTS, Patterns, Step, list_steps
from knightgraph.model.compact import neighbors
from knightgraph.tours.question import Question


@dataclass(frozen=True)
class Plan:
    """Step i eliminates `order[i]`, and leads from the patterns `live[i]` to `live[i + 1]`."""

    order: list[int]
    """The numbers of the squares, and for open tours then `len(graph)`, the extra vertex."""
    steps: list[Step]
    later: list[list[int]]
    """For each step, the steps that eliminate its remaining neighbors, ascending."""
    live: list[Patterns]
    progress: NDArray[np.float64]
    """The estimated share of the work that is done after each step."""


def make_plan(question: Question, order: Order, crew: Crew) -> Plan | None:
    """Plan a count on two or more squares. None means that a pairing would not fit in its word."""
    graph, times = question.graph, np.argsort(order)
    crew.reserve(1000 * len(graph))
    near = [times[neighbors(graph, square)].tolist() for square in order.tolist()]
    extra, fixed = len(graph), times[question.ends].tolist()
    if not question.closed:
        near.append(fixed if len(fixed) == 2 else list(range(extra)))
        for square in near[extra]:
            near[square].append(extra)
    steps, later = list_steps(near, {(square, extra) for square in fixed}, crew.budget)
    live = live_patterns(steps, crew)
    if any(map(_has_too_many_ends, {id(patterns): patterns for patterns in live}.values())):
        return None
    work = np.append(estimate_states(graph, order), 1)[: len(steps)].cumsum()
    return Plan([*order.tolist(), extra][: len(steps)], steps, later, live, work / work[-1])


def _has_too_many_ends(patterns: Patterns) -> bool:
    if np.bitwise_count(np.bitwise_or.reduce(patterns) & ALL_SLOTS) <= MAX_ENDS:
        return False
    return bool(np.bitwise_count(patterns & ALL_SLOTS).max() > MAX_ENDS)


def layers_of(plan: Plan, crew: Crew, *, consume: bool) -> Iterator[Layer]:
    """Yield the first layer and the one after each step. With `consume`, each destroys the last."""
    yield (layer := Layer.first())
    for step, live, done in zip(plan.steps, plan.live[1:], plan.progress.tolist(), strict=True):
        yield (layer := carry(layer, step, live, crew, consume=consume))
        crew.budget.progress("Counting", done, 1)


def count_plan(plan: Plan, crew: Crew) -> int:
    return deque(layers_of(plan, crew, consume=True), maxlen=1)[0].total()


def advance(part: Layer, step: Step, live: Patterns, crew: Crew, *, consume: bool) -> Layer:
    """Carry any subset of a layer's groups through one step, into the patterns `live` after it."""
    return carry(part, step, successors(part.patterns, step, live, crew), crew, consume=consume)
