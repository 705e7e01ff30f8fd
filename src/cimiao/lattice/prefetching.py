"""A hint to the processor, which Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import extending, types

intrinsic: Any = extending.intrinsic


@intrinsic
def prefetch(_typing: Any, array: Any, offset: Any) -> Any:
    """In a kernel, `prefetch(array, offset)` starts loading that item of the flattened array, and does not wait."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data, word = context.make_array(array)(context, builder, arguments[0]).data, ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape), [address, word(0), word(3), word(1)]
        )
        return context.get_dummy_value()

    return types.void(array, offset), generate
