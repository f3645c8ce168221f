"""Two machine operations that numba has no name for."""

from typing import TYPE_CHECKING

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

if TYPE_CHECKING:

    def count_bits(mask: int) -> int: ...

    def words_at(address: int, length: int) -> NDArray[np.uint32]: ...

else:

    @intrinsic
    def count_bits(_context, mask):
        def generate(_context, builder, _signature, arguments):
            return builder.ctpop(arguments[0])

        return types.int64(types.int64), generate

    @intrinsic
    def words_at(_context, address, length):
        """View memory that Python keeps alive as an array of `length` words."""
        words = types.Array(types.uint32, 1, "C")

        def generate(context, builder, _signature, arguments):
            array = context.make_array(words)(context, builder)
            data, four = builder.inttoptr(arguments[0], array.data.type), arguments[1].type(4)
            context.populate_array(
                array, data=data, shape=[arguments[1]], strides=[four], itemsize=four, meminfo=None
            )
            return array._getvalue()

        return words(types.int64, types.int64), generate
