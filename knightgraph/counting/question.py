"""Which tours are to be counted."""

from collections.abc import Hashable
from dataclasses import dataclass

from knightgraph.errors import InputError
from knightgraph.model.compact import CompactGraph, GraphLike, as_compact, number_of


@dataclass(frozen=True)
class Question:
    """The tours of a graph, each once with its reverse. Squares are given by number."""

    graph: CompactGraph
    closed: bool = False
    start: int | None = None
    end: int | None = None

    @property
    def fixed_ends(self) -> list[int]:
        """The squares where a tour must stop. A closed tour passes its start anyway."""
        return [] if self.closed else [end for end in (self.start, self.end) if end is not None]


def ask(graph: GraphLike, closed: bool, start: Hashable | None, end: Hashable | None) -> Question:
    """Check a user's arguments."""
    compact = as_compact(graph)
    if closed and end is not None:
        raise InputError("a closed tour has no end: leave out the end, or count open tours")
    first, last = (None if where is None else number_of(compact, where) for where in (start, end))
    return Question(compact, bool(closed), first, last)
