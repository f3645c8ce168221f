"""What a command puts out: text or JSON, files and a window."""

import json
import os
import sys
import warnings
from contextvars import Context
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from knightgraph.cli.progress import clear_progress
from knightgraph.drawing.style import LABELS, LAYOUTS, Style
from knightgraph.drawing.subjects import evidence
from knightgraph.errors import GaveUp, Impossible, InputError
from knightgraph.formats.saving import PICTURES, write, writer_for
from knightgraph.model.compact import CompactGraph

_VERDICTS = {"impossible": "Impossible", "gave-up": "Gave up"}


@dataclass
class TextReport:
    """The output of a command that draws nothing."""

    as_json: Annotated[bool, Option("--json", help="Print JSON instead of text.")] = False
    keys: dict[str, Any] = field(default_factory=dict, init=False)
    """What the closing JSON object holds beside ``status``, whatever the outcome."""
    is_stream: bool = field(default=False, init=False)
    """Whether the JSON is an object on each line, and so needs no closing object for success."""
    is_unread: bool = field(default=False, init=False)
    """Whether the reader has seen enough. That ends a stream, but files are still written."""
    verdicts: dict[str, str] = field(default_factory=_VERDICTS.copy, init=False)
    """The words that open the text of each failure."""

    def prepare(self, family: str) -> None:
        """Check the options before the work starts."""

    def say(self, text: str = "") -> None:
        """Print text, unless JSON was asked for."""
        if not self.as_json:
            self._print(text)

    def stream(self, text: str, **keys: Any) -> None:
        """Print one of many answers, as text or as a line of JSON."""
        self.is_stream = True
        self._print(json.dumps({"status": "ok", **keys}) if self.as_json else text)
        if self.is_unread:
            raise Exit

    def succeed(self) -> None:
        if not self.is_stream:
            self._close("ok")

    def fail(self, outcome: Impossible | GaveUp) -> None:
        reason = outcome.reason
        status = "impossible" if isinstance(outcome, Impossible) else "gave-up"
        self.say(f"{self.verdicts[status]}: {reason.text.rstrip('.')}.")
        self.keys["reason"] = {"kind": reason.kind, "text": reason.text, "squares": reason.squares}
        self._close(status)

    def _print(self, text: str) -> None:
        clear_progress()
        try:
            print(text, flush=True)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            self.is_unread = True

    def _close(self, status: str) -> None:
        if self.as_json:
            self._print(json.dumps({"status": status, **self.keys}))


@dataclass
class Report(TextReport):
    """The output of a command that draws."""

    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a file; its extension picks the format. Repeatable.",
        ),
    ] = None
    show: Annotated[bool, Option("--show", help="Open a window.")] = False
    title: Annotated[str | None, Option(metavar="TEXT", help="The figure's title.")] = None
    size: Annotated[float | None, Option(metavar="INCHES", help="The figure's width.")] = None
    dpi: Annotated[int | None, Option(metavar="N", help="Pixels to the inch.")] = None
    monochrome: Annotated[bool, Option("--monochrome", help="Draw without color.")] = False
    style: Style = field(default_factory=Style, init=False)

    @property
    def wants_files(self) -> bool:
        return bool(self.output) or self.show

    def prepare(self, family: str) -> None:
        self.restyle(
            **{f.name: getattr(self, f.name) for f in fields(Style) if hasattr(self, f.name)}
        )
        for path in self.output or ():
            writer_for(family, path)
        if self.show:
            from knightgraph.drawing.animation import check_display

            check_display()

    def restyle(self, **options: Any) -> None:
        """Add a command's own options to the figure's."""
        self.style = replace(self.style, **options)

    def deliver(self, result: object) -> None:
        """Write the result to each output file, and show it if that was asked for."""
        while self.output:
            write(result, self.output[0], self.style)
            del self.output[0]  # If a limit stops this, `fail` speaks of the others only.
        self._show(result)

    def fail(self, outcome: Impossible | GaveUp) -> None:
        super().fail(outcome)
        shows = evidence(outcome)
        formats = {*PICTURES, ".gif", ".csv"} if shows is not None else set()
        for path in self.output or ():
            if path.suffix.lower() not in formats:
                warnings.warn(f"{path} was not written", stacklevel=1)
                continue
            try:
                write(shows, path, self.style)
            except (GaveUp, InputError) as obstacle:
                warnings.warn(f"{path} was not written: {obstacle}", stacklevel=1)
        if shows is not None:
            self._show(shows)

    def _show(self, result: object) -> None:
        if self.show:
            from knightgraph.drawing.animation import show

            clear_progress()
            Context().run(show, result, self.style)  # An empty context has no limits.


@dataclass
class BoardReport(Report):
    """The output of a command that draws boards."""

    layout: Annotated[
        str | None, Option(metavar="|".join(LAYOUTS), help="Where the squares are drawn.")
    ] = None
    labels: Annotated[
        str | None, Option(metavar="|".join(LABELS), help="What is written on the squares.")
    ] = None
    unsolved: Annotated[bool, Option("--unsolved", help="Draw it without its answer.")] = False

    def expect(self, graph: CompactGraph, n_lines: int) -> None:
        """Refuse, before the work, figures of this graph with so many lines that cannot be made."""
        extensions = {path.suffix.lower() for path in self.output or ()}
        if self.show or extensions & {*PICTURES, ".gif", ".html"}:
            from knightgraph.drawing.layouts import layout_name
            from knightgraph.drawing.painter import check_n_lines

            layout_name(graph, self.layout)
            check_n_lines(n_lines)
        if ".html" in extensions:
            from knightgraph.drawing.page import small_enough

            small_enough(graph)


Frames = Annotated[int, Option(metavar="N", help="Thin an animation to this many frames.")]
"""For commands that animate: ``frames: Frames = Style.frames``, then ``report.restyle``."""
