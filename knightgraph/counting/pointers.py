"""Kernels take a list of blocks as a table of addresses, since numba's own lists are slow."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.extending import intrinsic

from knightgraph.counting.layers import Words


def _words_at(_typing_context: Any, _address: Any, _length: Any) -> Any:
    words = types.Array(types.uint32, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, length = arguments
        array, four = context.make_array(words)(context, builder), length.type(4)
        data = builder.inttoptr(address, array.data.type)
        context.populate_array(
            array, data=data, shape=[length], strides=[four], itemsize=four, meminfo=None
        )
        return array._getvalue()

    return words(types.int64, types.int64), generate


words_at = cast(Callable[[int, int], Words], intrinsic(_words_at))
"""In a kernel: the array of a given address and length, which Python must keep alive."""
