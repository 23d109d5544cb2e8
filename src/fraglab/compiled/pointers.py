"""Calling a function by its address, so that the caller need not be compiled again for it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fraglab.compiled.struct import Struct


@intrinsic
def _call_at(typing: Any, address: Any, first: Any, second: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [args[1].type, args[2].type])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

    return types.float64(types.int64, first, second), lower


# For compiled code only. In C, the function is `double (void *, void *)`.
call_at: Callable[[int, Struct, Struct], float] = _call_at
