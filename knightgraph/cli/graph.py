"""``knightgraph graph``."""

from typing import Annotated

from typer import Option

from knightgraph.cli.options import BoardOptions
from knightgraph.cli.report import BoardReport
from knightgraph.cli.running import command
from knightgraph.errors import plural
from knightgraph.formats.boards import graph_of, read_source
from knightgraph.formats.grids import Grid, format_grid
from knightgraph.model.boards import Board
from knightgraph.model.compact import describe
from knightgraph.model.squares import Square, column_name

MAX_ECHOED_SIDE = 26


@command("graphs")
def graph(
    board: BoardOptions,
    *,
    no_edges: Annotated[bool, Option("--no-edges", help="Draw the squares alone.")] = False,
    report: BoardReport,
) -> None:
    """Describe, draw or export the graph of a piece's moves.

    -o writes .png, .svg, .pdf, .graphml, .g6, .hcp, .edges or a .txt grid.

    \b
    Example:
      knightgraph graph 3x3 --layout untangled -o ring.png
    """
    from knightgraph.model.facts import facts_of

    source = read_source(board.board)
    base, pieces = (source.board, source.start) if isinstance(source, Grid) else (source, {})
    moves = graph_of(base, board.piece, board.remove or (), board.wrap)
    report.say(describe(moves))
    if moves.board and len(moves.board.shape) == 2 and max(moves.board.shape) <= MAX_ECHOED_SIDE:
        report.say(_diagram(moves.board, pieces))
    facts = facts_of(moves)
    report.keys.update(facts._asdict())
    report.say(f"components: {facts.n_components:,}")
    report.say(f"bipartite: {'yes' if facts.bipartite else 'no'}")
    tally = (f"{degree} ({plural(n, 'square')})" for degree, n in facts.degrees.items())
    report.say(f"degrees: {', '.join(tally)}")
    report.restyle(edges=not no_edges)
    report.deliver(moves)


def _diagram(board: Board, pieces: dict[Square, str]) -> str:
    n_rows, n_cols = board.shape
    rows = format_grid(board, {square: kind for square, kind in pieces.items() if square in board})
    lines = [f"{n_rows - row:>3} {' '.join(cells)}" for row, cells in enumerate(rows)]
    return "\n".join([*lines, f"    {' '.join(map(column_name, range(n_cols)))}"])
