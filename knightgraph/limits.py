"""Time, memory and progress, for every long computation.

A public function makes one `Budget` from its ``time_limit`` and ``memory_limit`` and hands it down.
A budget made inside ``with outer.active():`` also obeys the outer one and reports progress to its
watcher, which is how the command line sets limits once for a whole command.
"""

import math
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TypeVar

import psutil

from knightgraph.errors import GaveUp, InputError, Reason, shown

Watcher = Callable[[str, float, float | None], None]
"""Is told what is being done, how much of it is done, and the total if that is known."""

SLICE_SECONDS = 0.1
SHARE_OF_MEMORY = 0.85
_Item = TypeVar("_Item")
_ITEMS_UNCHECKED = 20_000
_UNITS = "KMGT"
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_active: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class Budget:
    """A deadline, and a ceiling on the resident memory of the whole process."""

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self._seconds = math.inf if time_limit is None else _parse_seconds(time_limit)
        self._deadline = time.monotonic() + self._seconds
        self._bytes = None if memory_limit is None else parse_bytes(memory_limit)
        self._watcher = watcher
        if outer := _active.get():
            if outer._deadline < self._deadline:
                self._seconds, self._deadline = outer._seconds, outer._deadline
            self._bytes = min(filter(None, (self._bytes, outer._bytes)), default=None)
            self._watcher = watcher or outer._watcher

    @contextmanager
    def active(self) -> Iterator["Budget"]:
        """Make every budget created in this block obey this one."""
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)

    def prolonged(self, seconds: float) -> "Budget":
        """The same budget, with at least so much time left."""
        later = copy(self)
        later._deadline = max(self._deadline, time.monotonic() + seconds)
        return later

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @cached_property
    def memory_limit(self) -> int:
        """The stated limit in bytes, or else most of what the process can have."""
        available = _memory_available()
        return min(self._bytes, available) if self._bytes else int(SHARE_OF_MEMORY * available)

    @property
    def bytes_left(self) -> int:
        return self.memory_limit - _memory_used()

    def check(self) -> None:
        """Give up if the time is over."""
        if self.seconds_left < 0:
            raise GaveUp(Reason("time-limit", f"the time limit of {self._seconds:g} s was reached"))

    def reserve(self, n_bytes: float, what: str) -> None:
        """Give up unless ``n_bytes`` more would fit. Call it before allocating them."""
        needed = _memory_used() + n_bytes
        if needed > self.memory_limit:
            text = (
                f"{what} needs at least {format_bytes(needed)} of memory, "
                f"and the limit is {format_bytes(self.memory_limit)}"
            )
            raise GaveUp(Reason("memory-limit", text))

    def progress(self, what: str, done: float = 0, total: float | None = None) -> None:
        """Report how far the work is, and give up if the time is over."""
        if self._watcher:
            self._watcher(what, done, total)
        self.check()

    def checking(self, items: Iterable[_Item], what: str) -> Iterator[_Item]:
        """The items of a long Python loop, with time and memory checked every so often."""
        for i, item in enumerate(items):
            if not i % _ITEMS_UNCHECKED:
                self.check()
                self.reserve(0, what)
            yield item

    def slices(self, first: int = 1000) -> Iterator[int]:
        """Endless step counts for a resumable kernel, each sized to take about 0.1 s.

        The sizes depend on the clock, so a result must never depend on them.
        """
        n_steps = first
        while True:
            self.check()
            began = time.monotonic()
            yield n_steps
            growth = SLICE_SECONDS / max(time.monotonic() - began, SLICE_SECONDS / 4)
            n_steps = min(max(1, int(n_steps * growth)), 2**40)


def parse_bytes(size: int | str) -> int:
    """A number of bytes, from an int or from text with a binary unit.

    >>> parse_bytes("1.5 GB") == 3 * 2**29
    True
    """
    if isinstance(size, int) and size > 0:
        return size
    if match := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *([KMGT])(?:I?B)?", str(size).strip().upper()):
        n_bytes = int(float(match[1]) * 1024 ** (1 + _UNITS.index(match[2])))
        if n_bytes:
            return n_bytes
    raise InputError(f"the memory limit must be a size such as 500M or 4G, not {shown(size)}")


def format_bytes(n_bytes: float) -> str:
    """
    >>> format_bytes(3 * 2**29)
    '1.5 GB'
    """
    for unit in _UNITS:
        n_bytes /= 1024
        if n_bytes < 1024 or unit == _UNITS[-1]:
            break
    return f"{n_bytes:,.{2 if n_bytes < 10 else 1}f}".rstrip("0").rstrip(".") + f" {unit}B"


def _parse_seconds(seconds: object) -> float:
    if isinstance(seconds, Real) and float(seconds) >= 0:
        return float(seconds)
    raise InputError(f"the time limit must be a number of seconds, not {shown(seconds)}")


def _memory_used() -> int:
    return psutil.Process().memory_info().rss


def _memory_available() -> int:
    """The most that this process can hold: on this machine, in its container, under its ulimit."""
    mine = psutil.Process().memory_info()
    ceilings = [mine.rss + psutil.virtual_memory().available]
    if sys.platform == "linux":
        for path in _CGROUP_LIMITS:
            with suppress(OSError, ValueError):  # No such container, or its limit is "max".
                ceilings.append(int(Path(path).read_text()))
        address_space = psutil.Process().rlimit(psutil.RLIMIT_AS)[0]
        if address_space != psutil.RLIM_INFINITY:
            ceilings.append(mine.rss + address_space - mine.vms)
    return min(ceilings)
