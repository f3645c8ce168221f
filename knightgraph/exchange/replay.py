"""Playing a solution through under the rules, with nothing of the search's machinery."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from knightgraph.exchange.problem import Ints, Problem
from knightgraph.exchange.results import Exchange, Move, Position, runs_of
from knightgraph.model.compact import neighbors

KindAt = dict[int, int]


def kind_at(problem: Problem, position: Ints) -> KindAt:
    return dict(zip(position.tolist(), problem.kind_of_piece.tolist(), strict=True))


def attacks(problem: Problem, pieces: KindAt) -> Iterator[tuple[int, int]]:
    """Each square whose piece attacks one of another kind, with the square of its victim."""
    for square, kind in pieces.items():
        for target in _in_reach(problem, pieces, square):
            if pieces.get(target, kind) != kind:
                yield square, target


def verified(problem: Problem, moves: Sequence[tuple[int, int]], lower_bound: int) -> Exchange:
    """The solution that these moves make, if they are legal and lead to the goal."""
    moves = _in_long_runs(moves) if problem.is_plain else moves
    pieces, nodes = kind_at(problem, problem.start), problem.board.nodes
    for turn, (origin, target) in enumerate(moves):
        is_legal = (
            origin in pieces
            and target not in pieces
            and target in _in_reach(problem, pieces, origin)
            and (not problem.alternate or pieces[origin] == turn % len(problem.kinds))
        )
        if is_legal:
            pieces[target] = pieces.pop(origin)
        if not is_legal or (problem.no_attack and any(attacks(problem, pieces))):
            raise AssertionError(f"move {turn + 1} of the solution breaks the rules")
    named = tuple((nodes[origin], nodes[target]) for origin, target in moves)
    cost = len(runs_of(named) if problem.puzzle.metric == "runs" else named)
    if pieces != kind_at(problem, problem.goal) or cost < lower_bound:
        raise AssertionError("the solution misses the goal, or beats its own lower bound")
    return Exchange(problem.puzzle, named, cost, lower_bound)


def positions_along(start: Position, moves: Iterable[Move]) -> Iterator[Position]:
    """The start, and the position after each move."""
    position = dict(start)
    yield dict(position)
    for origin, target in moves:
        position[target] = position.pop(origin)
        yield dict(position)


def _in_long_runs(moves: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The same plain moves in an order that is easier to follow, with longer runs.

    Any order will do that keeps the order of the moves to and from each square.
    """
    waiting: dict[int, deque[int]] = defaultdict(deque)
    for number, move in enumerate(moves):
        for square in move:
            waiting[square].append(number)

    def run_from(square: int) -> list[int]:
        run: list[int] = []
        while len(waiting[square]) > bool(run):
            number = waiting[square][bool(run)]
            square = moves[number][1]
            if waiting[square][0] != number:
                break
            run.append(number)
        return run

    ordered: list[tuple[int, int]] = []
    while waiting:
        leaving = [square for square, queue in waiting.items() if moves[queue[0]][0] == square]
        for number in max(map(run_from, leaving), key=len):
            ordered.append(moves[number])
            for square in moves[number]:
                waiting[square].popleft()
        waiting = {square: queue for square, queue in waiting.items() if queue}
    return ordered


def _in_reach(problem: Problem, pieces: KindAt, square: int) -> Iterator[int]:
    graph = problem.graph_of_kind[pieces[square]]
    for target in neighbors(problem.graphs[graph], square).tolist():
        routes = problem.routes[graph].get((square, target), [()])
        if any(pieces.keys().isdisjoint(route) for route in routes):
            yield target
