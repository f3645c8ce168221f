"""Compiling inner loops with numba.

Kernels release the GIL, so they run side by side on a thread pool. They check no bounds and ignore
Ctrl-C, so a long one is resumable and is run in `Budget.slices`. The cache on disk misses a change
to a function that a kernel calls from another file: clear ``__pycache__`` after making one.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

N_THREADS: int = numba.config.NUMBA_NUM_THREADS
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says otherwise."""


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code on disk."""
    return _cached(_compile(function))


def lean_kernel(function: Function) -> Function:
    """A `kernel` that neither allocates nor returns arrays, and so counts no references.

    Counting them costs an atomic operation for every array handed to a helper.
    """
    return _cached(_compile(function, _nrt=False))


def lean_inline(function: Function) -> Function:
    """A small lean helper, compiled into each kernel that calls it. From Python it would crash."""
    return _compile(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)


def _compile(function: Function, **options: bool) -> Function:
    decorate = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(Function, decorate(function))


def _cached(compiled: Function) -> Function:
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
        cast(Any, compiled).enable_caching()
    return compiled


def _bit_instruction(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    """One machine instruction, from an integer of any type to an int64."""

    def typed(typing_context: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return context.cast(builder, emit(builder, arguments[0]), word, numba.int64)

        return numba.int64(word), generate

    return cast(Callable[[Any], int], intrinsic(typed))


count_bits = _bit_instruction(lambda builder, word: builder.ctpop(word))
"""In a kernel: how many bits are set."""

lowest_bit = _bit_instruction(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
"""In a kernel: the place of the lowest set bit, or the word's width if it has none."""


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
