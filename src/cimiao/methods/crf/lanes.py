"""A row of WIDTH 16-bit weights as one value, so that adding two rows is one or two vector instructions.

Numba's own loops over so short a row spend more on getting started than on adding. LLVM fits these operations to
whatever vector unit the machine has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import models, register_model
from numpy.typing import NDArray

WIDTH = 32
SHORTS = ir.VectorType(ir.IntType(16), WIDTH)
INTS = ir.VectorType(ir.IntType(32), WIDTH)
PAIRS = ir.VectorType(ir.IntType(32), WIDTH // 2)

intrinsic: Any = numba_intrinsic


def aligned(weights: NDArray[np.int16]) -> NDArray[np.int16]:
    """A copy in which each row is one cache line, and not the halves of two."""
    room = np.empty(weights.size + WIDTH, np.int16)
    copy = room[-room.ctypes.data // 2 % WIDTH :][: weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES = LanesType()
register_model(LanesType)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, SHORTS))


@intrinsic
def load_lanes(_: Any, weights: Any, row: Any) -> Any:
    """`weights[row]`, of a C-ordered int16 array WIDTH wide."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.load(builder.gep(builder.bitcast(data, SHORTS.as_pointer()), [arguments[1]]), align=2)

    return LANES(weights, types.int64), build


@intrinsic
def add_lanes(_: Any, first: Any, second: Any) -> Any:
    return LANES(LANES, LANES), lambda _, builder, __, arguments: builder.add(*arguments)


@intrinsic
def rectified_dot(_: Any, hidden: Any, weights: Any) -> Any:
    """`np.maximum(hidden, 0) @ weights`, in 32 bits."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        zeros = ir.Constant(SHORTS, None)
        rectified = builder.select(builder.icmp_signed(">", arguments[0], zeros), arguments[0], zeros)
        products = builder.mul(builder.sext(rectified, INTS), builder.sext(arguments[1], INTS))
        # Adding neighbours first is the shape that processors have an instruction for.
        even, odd = (ir.Constant(PAIRS, list(range(first, WIDTH, 2))) for first in (0, 1))
        pairs = builder.add(*(builder.shuffle_vector(products, products, lanes) for lanes in (even, odd)))
        reduce = ir.FunctionType(ir.IntType(32), [PAIRS])
        name = f"llvm.vector.reduce.add.v{WIDTH // 2}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, reduce, name), [pairs])

    return types.int32(LANES, LANES), build
