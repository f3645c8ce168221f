"""Still figures of any result: on an Axes, in a file, or in a notebook.

Each family has a module of its name in this package, with a function ``draw(result, canvas)``.
"""

import io
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from knightgraph.drawing.canvas import Canvas
from knightgraph.drawing.palette import PAPER
from knightgraph.drawing.style import Style, style_from
from knightgraph.drawing.subjects import as_result
from knightgraph.errors import InputError, shown
from knightgraph.limits import Budget
from knightgraph.model.results import Result

PRINT_DPI = 200
SCREEN_DPI = 100
MAX_PIXELS = 150_000_000
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw(result: object, layout: str | None = None, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw a graph, a result, or the reason in an `Impossible`, and return the Axes.

    Without ``ax`` it opens a pyplot figure. The options are ``labels`` (``name``, ``number``,
    ``degree`` or ``none``), ``title``, ``size`` (the width in inches), ``dpi``, ``monochrome``,
    ``unsolved``, ``edges`` and ``number_from``.

    >>> import knightgraph as kg
    >>> ax = kg.draw(kg.move_graph("3x3"), layout="untangled", title="A ring")
    >>> ax.get_title()
    'A ring'
    """
    subject, style = as_result(result), style_from({"layout": layout, **options})
    if ax is None:
        from matplotlib import pyplot

        return paint(subject, style, pyplot.figure(dpi=style.dpi))
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {shown(ax)}")
    return paint(subject, style, ax)


def paint(result: Result, style: Style, target: Axes | Figure) -> Axes:
    canvas = Canvas(style, target)
    family_of(result).draw(result, canvas)
    return canvas.ax


def family_of(result: Result) -> ModuleType:
    return import_module(f"knightgraph.drawing.{result._family}")


def save_picture(result: Result, path: Path, style: Style) -> None:
    figure = Figure()
    paint(result, style, figure)
    save_figure(figure, path, style.dpi or PRINT_DPI)


def save_figure(figure: Figure, path: Path, dpi: int = PRINT_DPI) -> None:
    with path.open("wb") as file:
        _render(figure, file, path.suffix[1:], dpi)


def notebook_picture(result: Result) -> bytes | None:
    """A PNG, or None for a result too large to draw, which the notebook then shows as text."""
    figure, file = Figure(), io.BytesIO()
    try:
        paint(result, Style(), figure)
    except InputError:
        return None
    _render(figure, file, "png", SCREEN_DPI)
    return file.getvalue()


def check_pixels(figure: Figure, dpi: float, n_frames: int = 1) -> None:
    width, height = (round(dpi * inches) for inches in figure.get_size_inches())
    if width * height > MAX_PIXELS or max(width, height) >= 2**16:
        raise InputError(
            f"the picture would be {width:,} by {height:,} pixels, and the limit is "
            f"{MAX_PIXELS:,} in all and 65,535 on a side: lower its size or dpi"
        )
    Budget().reserve((8 + 2 * n_frames) * width * height, "the picture")


def _render(figure: Figure, file: BinaryIO, extension: str, dpi: int) -> None:
    """The same figure always gives the same bytes, with fonts that publishers accept."""
    if extension == "png":
        check_pixels(figure, dpi)
    with mpl.rc_context({"svg.hashsalt": "knightgraph", "pdf.fonttype": 42, "savefig.bbox": None}):
        metadata = _UNDATED.get(extension)
        figure.savefig(file, format=extension, dpi=dpi, facecolor=PAPER, metadata=metadata)
