"""A kernel that another calls by address. Each is compiled alone, and only if it is used."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fraglab.compiled.kernel import address_of
from fraglab.compiled.struct import Struct


class Plugin(Struct):
    """Zeros do nothing."""

    code: int
    context: int


def plugin_of(function: Callable[..., None], context: Struct) -> Plugin:
    """The kernel takes three structs from its caller, and then `context`, which must stay alive."""
    return Plugin(code=address_of(function), context=context.address)


@intrinsic
def _call(typing: Any, code: Any, context: Any, first: Any, second: Any, third: Any) -> Any:
    def lower(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        kinds, convention = [types.voidptr] * 4, target.call_conv
        shape = convention.get_function_type(types.none, kinds)
        structs = [*args[2:], builder.inttoptr(args[1], cgutils.voidptr_t)]
        callee = builder.inttoptr(args[0], shape.as_pointer())
        status, _ = convention.call_function(builder, callee, types.none, kinds, structs)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return target.get_dummy_value()

    return types.none(types.int64, types.int64, first, second, third), lower


# For compiled code only. It takes a plugin's `code` and `context`.
call_plugin: Callable[[int, int, Struct, Struct, Struct], None] = _call
