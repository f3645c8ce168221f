"""Compiling inner loops with numba.

Kernels release the GIL, so they run side by side on a thread pool. They check no bounds and ignore
Ctrl-C, so a long one is resumable and is run in `Budget.slices`. The cache on disk misses a change
to a function that a kernel calls from another file: clear ``__pycache__`` after making one.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

N_THREADS: int = numba.config.NUMBA_NUM_THREADS
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says otherwise."""


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        logging.getLogger(__name__).debug("%s is compiled on every run", function.__name__)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(nogil=True, error_model="numpy", forceinline=True)(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause, the first time in a run that a kernel is not in the cache."""

    announced = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("knightgraph."):
            self.announced = True
            logging.getLogger(__name__).info("compiling for this machine, on first use only")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
