"""Writing any result to a file, in the format that the extension names.

Each family has a module of its name in this package, whose ``WRITERS`` maps extensions to writers.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from knightgraph.drawing.style import Style, style_from
from knightgraph.drawing.subjects import as_result
from knightgraph.errors import InputError, either
from knightgraph.formats.files import PathLike, as_path, check_writable, replacing

Writer = Callable[[Any, Path, Style], None]


def save(result: object, path: PathLike, **options: Any) -> None:
    """Write a graph or a result, as ``-o`` does. The options are those of `draw`.

    An existing file is replaced only by a complete new one.

    >>> import knightgraph as kg
    >>> kg.save(kg.move_graph("3x3"), "ring.svg", layout="untangled")
    """
    write(result, as_path(path), style_from(options))


def write(subject: object, path: Path, style: Style) -> None:
    result = as_result(subject)
    writer = writer_for(result._family, path)
    with replacing(path) as draft:
        writer(result, draft, style)


def writer_for(family: str, path: Path) -> Writer:
    """The writer for this path, which is checked to be writable."""
    writers: Mapping[str, Writer] = import_module(f"knightgraph.formats.{family}").WRITERS
    if path.suffix.lower() not in writers:
        raise InputError(f"cannot write {path}: the extension must be {either(writers)}")
    check_writable(path)
    return writers[path.suffix.lower()]


def write_picture(result: Any, path: Path, style: Style) -> None:
    from knightgraph.drawing.figures import save_picture

    save_picture(result, path, style)


def write_animation(result: Any, path: Path, style: Style) -> None:
    from knightgraph.drawing.animation import save_gif

    save_gif(result, path, style)


def write_page(result: Any, path: Path, style: Style) -> None:
    from knightgraph.drawing.page import render_page

    path.write_text(render_page(result, style), encoding="utf-8")


PICTURES: dict[str, Writer] = dict.fromkeys((".png", ".svg", ".pdf"), write_picture)
