"""The colors of all figures. Nothing is told apart by color alone."""

from collections.abc import Sequence
from typing import NamedTuple

from knightgraph.drawing.style import Style

INK = "#222222"
PAPER = "#ffffff"
MUTED = "#686868"


class Palette(NamedTuple):
    light: str
    dark: str
    edge: str
    wrapped: str
    faint: str
    mark: str
    start: str
    path: tuple[str, ...]
    """The colors that a path runs through from its start to its end."""
    tints: tuple[str, ...]
    pieces: tuple[str, ...]


COLOR = Palette(
    light="#f7f0e1",
    dark="#dfcdab",
    edge="#27548a",
    wrapped="#c2571a",
    faint="#a9b1bd",
    mark="#c62f3b",
    start="#14855f",
    path=("#14855f", "#27548a", "#7a3b96", "#c62f3b"),
    tints=("#a8cdea", "#f5c98a", "#a9dcc0", "#e0b9dc", "#efe794", "#c9c4ee", "#f2b5a8", "#cfd6cf"),
    pieces=("#27548a", "#f0b13c", "#14855f", "#d99ac5", "#7a3b96", "#8fcbe8", "#c62f3b", "#c5d86d"),
)
MONOCHROME = Palette(
    light="#f6f6f6",
    dark="#d6d6d6",
    edge="#000000",
    wrapped="#000000",
    faint="#a0a0a0",
    mark="#000000",
    start="#000000",
    path=("#000000", "#000000"),
    tints=("#e8e8e8", "#a8a8a8", "#c8c8c8", "#8c8c8c"),
    pieces=("#000000", "#ffffff", "#666666", "#cccccc"),
)
_BY_INITIAL = {"W": PAPER, "B": INK, "R": COLOR.mark}


def palette_of(style: Style) -> Palette:
    return MONOCHROME if style.monochrome else COLOR


def piece_colors(kinds: Sequence[str], palette: Palette) -> dict[str, str]:
    """A color for each kind: white, black and red for W, B and R, and one for all if many."""
    if len(kinds) > len(COLOR.pieces):
        return dict.fromkeys(kinds, PAPER)
    if palette is MONOCHROME:
        ranked = sorted(kinds, key=lambda kind: (kind != "B", kind != "W"))
        if "B" not in kinds and "W" in kinds and len(kinds) > 1:
            ranked[:2] = ranked[1], ranked[0]
        return {kind: palette.pieces[i % len(palette.pieces)] for i, kind in enumerate(ranked)}
    named = {kind: _BY_INITIAL[kind] for kind in kinds if kind in _BY_INITIAL}
    spare = (color for color in palette.pieces if color not in named.values())
    return {kind: named.get(kind) or next(spare) for kind in kinds}


def ink_on(color: str) -> str:
    """Black or white, whichever is easier to read on a ``#rrggbb`` color."""
    red, green, blue = bytes.fromhex(color[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else PAPER
