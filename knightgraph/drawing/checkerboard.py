"""The board under a scene: its squares, holes, outline and coordinates."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import NDArray

from knightgraph.drawing.canvas import Canvas
from knightgraph.drawing.layouts import layer_origins, square_positions
from knightgraph.drawing.palette import INK, MUTED, PAPER, palette_of
from knightgraph.drawing.strokes import OVERHANG
from knightgraph.drawing.untangling import Points
from knightgraph.model.boards import Board, square_mask, wrapped_axes
from knightgraph.model.squares import column_name

MAX_CHECKERED = 12_000
"""More squares than this are too small to be seen, and would only shimmer."""
MAX_LAYERS_NAMED = 400
_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def board_bounds(board: Board) -> Points:
    """The bottom left and top right corners of the drawing, coordinates included."""
    n_rows, n_cols, *depths = board.shape
    origins, size = layer_origins(board), letter_size(board)
    low = origins.min(axis=0) - 0.5 - _overhangs(board) - size * np.array([_n_digits(board), 2])
    high = origins.max(axis=0) + (n_cols - 0.5, n_rows - 0.5) + _overhangs(board) + size / 3
    return np.array([low, high + np.array([0, 2 * size if depths else 0])])


def letter_size(board: Board) -> float:
    return max(0.27, max(board.shape[:2]) / 65)


def tiles(centers: Points) -> Points:
    """The corners of the squares around these centers."""
    return np.asarray(centers[:, None] + _CORNERS)


def is_dark(board: Board, squares: NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
    """As in chess, a1 is dark."""
    return np.asarray((squares.sum(axis=1) + board.shape[0]) % 2 == 1)


def draw_board(canvas: Canvas, board: Board, offset: Points) -> None:
    palette, mask = palette_of(canvas.style), square_mask(board)
    n_rows, n_cols = board.shape[:2]
    layers = layer_origins(board)[:, None] + (_CORNERS + 0.5) * (n_cols, n_rows) - 0.5
    fills = [(layers, palette.light)]
    if mask.size <= MAX_CHECKERED:
        squares = np.argwhere(mask)
        dark = squares[is_dark(board, squares)]
        fills.append((tiles(square_positions(board, dark)), palette.dark))
    holes = square_positions(board, np.argwhere(~mask))
    fills.append((tiles(holes), PAPER))
    for polygons, color in fills:
        shapes = PolyCollection(list(polygons + offset), facecolors=color, linewidths=0, zorder=1)
        canvas.ax.add_collection(shapes, autolim=False)
    crosses = (holes[:, None] + 0.2 * _CORNERS[[0, 2, 1, 3]]).reshape(-1, 2, 2)
    for lines, color in ((crosses, palette.faint), (_outline(board), INK)):
        width = min(canvas.points(0.08 * letter_size(board)), canvas.points(0.1))
        strokes = LineCollection(
            list(lines + offset), colors=color, linewidths=width, capstyle="projecting", zorder=2.5
        )
        canvas.ax.add_collection(strokes, autolim=False)
    backing = {"facecolor": PAPER, "edgecolor": "none", "pad": 0.5} if board.shape[2:] else None
    for x, y, text, size in coordinate_labels(board):  # Moves between layers pass behind them.
        canvas.text(x + offset[0], y + offset[1], text, size, color=MUTED, bbox=backing)


def _outline(board: Board) -> Points:
    """Every side of a square that has no square beyond it."""
    mask, sides = square_mask(board), []
    padded = np.pad(mask, [(1, 1), (1, 1)] + [(0, 0)] * (mask.ndim - 2))
    beyond = padded[2:, 1:-1], padded[1:-1, 2:], padded[:-2, 1:-1], padded[1:-1, :-2]
    for corner, is_square in enumerate(beyond):
        centers = square_positions(board, np.argwhere(mask & ~is_square))
        sides.append(centers[:, None] + _CORNERS[[corner, (corner + 1) % 4]])
    return np.concatenate(sides)


def coordinate_labels(board: Board) -> Iterator[tuple[float, float, str, float]]:
    """Where each label is, its text and its size. A board with layers is numbered from zero."""
    n_rows, n_cols, *depths = board.shape
    if math.prod(depths) > MAX_LAYERS_NAMED:
        return
    size = letter_size(board)
    stride = next(n * 10**k for k in range(9) for n in (1, 2, 5) if n * 10**k > 2.2 * size)
    left, bottom = -0.5 - _overhangs(board)
    for layer, (x, y) in zip(np.ndindex(*depths), layer_origins(board).tolist(), strict=True):
        for col in range(0, n_cols, stride):
            name = str(col) if depths else column_name(col)
            yield x + col, y + bottom - size, name, size
        for rank in range(stride - 1, n_rows, stride):
            name = str(n_rows - 1 - rank if depths else rank + 1)
            yield x + left - size * (0.5 + 0.32 * len(name)), y + rank, name, size
        if depths:
            top = y + n_rows - 1 - bottom + size
            yield x + (n_cols - 1) / 2, top, f"layer {','.join(map(str, layer))}", size


def _overhangs(board: Board) -> Points:
    return OVERHANG * np.array(wrapped_axes(board)[1::-1], dtype=np.float64)


def _n_digits(board: Board) -> float:
    return 0.8 + 0.65 * len(str(board.shape[0]))
