"""The options that several commands share. `command` spreads each dataclass into its flags."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from knightgraph.formats.boards import graph_of, read_board
from knightgraph.model.compact import CompactGraph

PIECE_HELP = "A name, a leap (2,3), a sum (knight+0,3) or Betza notation (WF). [default: knight]"

Seed = Annotated[int, Option(metavar="N", help="Seed of the random choices.")]
PieceName = Annotated[str | None, Option("--piece", "-p", metavar="PIECE", help=PIECE_HELP)]
Remove = Annotated[
    list[str] | None, Option(metavar="SQUARE", help="Take a square away. Repeatable.")
]
Wrap = Annotated[
    str | None,
    Option(metavar="cylinder|torus", help="Join left to right; a torus also joins top to bottom."),
]


@dataclass
class BoardOptions:
    board: Annotated[
        str,
        Argument(
            metavar="BOARD",
            help="A size (8, 5x8, 4x4x4), a grid file, - for standard input, or a graph file.",
        ),
    ]
    piece: PieceName = None
    remove: Remove = None
    wrap: Wrap = None

    def graph(self) -> CompactGraph:
        return graph_of(read_board(self.board), self.piece, self.remove or (), self.wrap)


@dataclass
class Limits:
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Give up after this long.")
    ] = None
    memory_limit: Annotated[
        str | None,
        Option(metavar="SIZE", help="Give up rather than use more, as in 4G."),
    ] = None
