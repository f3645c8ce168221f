"""What can be drawn and saved."""

import networkx as nx

from knightgraph.errors import GaveUp, Impossible, InputError, shown
from knightgraph.model.compact import as_compact
from knightgraph.model.results import Result


def as_result(subject: object) -> Result:
    """The result that stands for a graph, a result, or an `Impossible` or `GaveUp`."""
    if isinstance(subject, nx.Graph):
        return as_compact(subject)
    if isinstance(subject, Impossible | GaveUp):
        if (result := evidence(subject)) is None:
            raise InputError(f"there is no figure for this outcome: {subject}")
        return result
    if not isinstance(subject, Result):
        raise InputError(f"expected a graph or a result of knightgraph, not {shown(subject)}")
    return subject


def evidence(outcome: Impossible | GaveUp) -> Result | None:
    """What there is to show in place of an answer."""
    shows = outcome.witness if isinstance(outcome, Impossible) else outcome.best
    return shows if isinstance(shows, Result) else None
