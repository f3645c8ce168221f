"""Which tours are asked for."""

from typing import NamedTuple

from knightgraph.errors import InputError, shown
from knightgraph.model.compact import CompactGraph, GraphLike, as_compact, name_of, number_of
from knightgraph.model.squares import Node


class Question(NamedTuple):
    """Tours of a graph. ``start`` and ``end`` are numbers of squares, or None where free."""

    graph: CompactGraph
    closed: bool = False
    start: int | None = None
    end: int | None = None

    @property
    def ends(self) -> list[int]:
        """The squares that are known to have only one move of the tour."""
        return [] if self.closed else [v for v in (self.start, self.end) if v is not None]

    @property
    def noun(self) -> str:
        return "closed tour" if self.closed else "tour"

    def name(self, number: int) -> str:
        return name_of(self.graph, self.graph.nodes[number])


def ask(graph: GraphLike, closed: bool, start: Node | None, end: Node | None) -> Question:
    """The question that a public function's arguments stand for."""
    compact = as_compact(graph)
    first, last = (None if node is None else number_of(compact, node) for node in (start, end))
    question = Question(compact, switch("closed", closed), first, last)
    if first is not None and first == last and len(compact) > 1:
        raise InputError(
            f"the start and the end are both {question.name(first)}: "
            "to return to the start, ask for a closed tour and give no end"
        )
    return question


def switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)
