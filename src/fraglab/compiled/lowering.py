"""Teaches Numba about Vec, Struct, Array and Pool."""

import hashlib
import operator
from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, config
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    bound_function,
    infer_global,
)
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    make_attribute_wrapper,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from fraglab.compiled.lane_lowering import FLOATS, LANES
from fraglab.compiled.lanes import LanesLayout
from fraglab.compiled.struct import (
    Array,
    ArrayLayout,
    Struct,
    clear,
    dtype_of,
    layout_of,
    overlay,
    scratch,
)
from fraglab.compiled.vec import Vec

INT = ir.IntType(64)


def numba_type(annotation: Any) -> Any:
    """The Numba type of a kernel's argument or result."""
    if annotation is type(None):
        return types.none
    if get_origin(annotation) is tuple:
        return types.Tuple([numba_type(part) for part in get_args(annotation)])
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        parts = [numba_type(part) for part in get_type_hints(annotation).values()]
        return types.BaseTuple.from_types(parts, annotation)
    return _value_type(layout_of(annotation))


@cache
def _value_type(layout: Any) -> Any:
    if layout is Vec:
        return VEC
    if layout is LanesLayout:
        return LANES
    if isinstance(layout, ArrayLayout):
        return ArrayType(layout)
    if issubclass(layout, Struct):
        return StructType(layout)
    return types.int64 if issubclass(layout, np.integer) else from_dtype(np.dtype(layout))


# Vec: three doubles, passed by value.


class VecType(types.Type):
    pass


VEC = VecType("Vec")
typeof_impl.register(Vec)(lambda value, context: VEC)


@register_model(VecType)
class VecModel(models.StructModel):
    def __init__(self, manager: Any, kind: VecType) -> None:
        super().__init__(manager, kind, [(axis, types.float64) for axis in "xyz"])


for _axis in "xyz":
    make_attribute_wrapper(VecType, _axis, _axis)


@type_callable(Vec)
def _type_vec(context: Any) -> Any:
    return lambda x, y, z: VEC


@lower_builtin(Vec, types.Number, types.Number, types.Number)
def _make_vec(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    typed = zip(args, signature.args, strict=True)
    parts = [context.cast(builder, value, kind, types.float64) for value, kind in typed]
    return cgutils.make_anonymous_struct(builder, parts)


@lower_constant(VecType)
def _constant_vec(context: Any, builder: Any, kind: Any, value: Vec) -> Any:
    return ir.Constant.literal_struct([ir.DoubleType()(float(part)) for part in value])


@unbox(VecType)
def _unbox_vec(kind: Any, vec: Any, c: Any) -> Any:
    parts = [_unbox_attribute(c, vec, axis, types.float64) for axis in "xyz"]
    return NativeValue(cgutils.make_anonymous_struct(c.builder, parts))


@box(VecType)
def _box_vec(kind: Any, vec: Any, c: Any) -> Any:
    parts = [c.box(types.float64, c.builder.extract_value(vec, axis)) for axis in range(3)]
    vec_class = c.pyapi.unserialize(c.pyapi.serialize_object(Vec))
    boxed = c.pyapi.call_function_objargs(vec_class, parts)
    for temporary in (*parts, vec_class):
        c.pyapi.decref(temporary)
    return boxed


def _unbox_attribute(c: Any, owner: Any, name: str, kind: Any) -> Any:
    attribute = c.pyapi.object_getattr_string(owner, name)
    value = c.unbox(kind, attribute).value
    c.pyapi.decref(attribute)
    return value


def _declare(function: Any, owner: type, signature_for: Callable[..., Any]) -> None:
    """Type calls of `function` whose first argument is an `owner`."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_for(args[0]) if isinstance(args[0], owner) else None


def _define_vec_operator(functions: tuple[Any, ...], instruction: str, other: Any) -> None:
    def apply(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = cgutils.unpack_tuple(builder, args[0], 3)
        right = cgutils.unpack_tuple(builder, args[1], 3) if other is VEC else [args[1]] * 3
        parts = list(map(getattr(builder, instruction), left, right))
        return cgutils.make_anonymous_struct(builder, parts)

    for function in functions:
        _declare(function, VecType, lambda vec: VEC(VEC, other))
        lower_builtin(function, VEC, other)(apply)


_define_vec_operator((operator.add, operator.iadd), "fadd", VEC)
_define_vec_operator((operator.sub, operator.isub), "fsub", VEC)
_define_vec_operator((operator.mul, operator.imul), "fmul", types.float64)


# Structs and arrays: a pointer to their memory.


class StructType(types.Type):
    def __init__(self, layout: type[Struct]) -> None:
        self.layout = layout
        super().__init__(f"{layout.__module__}.{layout.__name__}")


class ArrayType(types.IterableType):
    def __init__(self, layout: ArrayLayout) -> None:
        self.layout = layout
        self.element = _value_type(layout.element)
        element = f"{layout.element.__module__}.{layout.element.__name__}"
        super().__init__(f"Array({element}, {layout.capacity}, {layout.grows})")

    @property
    def iterator_type(self) -> Any:
        return ArrayIteratorType(self)


class ArrayIteratorType(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", array.element)


register_model(StructType)(models.OpaqueModel)
register_model(ArrayType)(models.OpaqueModel)
typeof_impl.register(Struct)(lambda value, context: numba_type(type(value)))
typeof_impl.register(Array)(
    lambda value, context: _value_type(ArrayLayout(value.element, len(value), grows=False))
)


@register_model(ArrayIteratorType)
class ArrayIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: ArrayIteratorType) -> None:
        members = [("array", kind.array), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@unbox(StructType)
def _unbox_struct(kind: Any, struct: Any, c: Any) -> Any:
    address = _unbox_attribute(c, struct, "address", types.uintp)
    return NativeValue(c.builder.inttoptr(address, cgutils.voidptr_t))


@box(StructType)
def _box_struct(kind: Any, struct: Any, c: Any) -> Any:
    c.pyapi.err_set_string("PyExc_TypeError", "only a kernel can call one that returns a struct")
    return c.pyapi.get_null_object()


class StructClassType(types.Dummy):
    def __init__(self, layout: type[Struct]) -> None:
        self.instance = StructType(layout)
        super().__init__(f"type[{self.instance}]")


register_model(StructClassType)(models.OpaqueModel)
_typeof_class = typeof_impl.dispatch(type)
typeof_impl.register(type)(
    lambda value, context: (
        StructClassType(value) if issubclass(value, Struct) else _typeof_class(value, context)
    )
)
_declare(scratch, StructClassType, lambda kind: kind.instance(kind))


@lower_builtin(scratch, StructClassType)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = ir.ArrayType(INT, -(-signature.return_type.layout.dtype.itemsize // 8))
    with builder.goto_entry_block():
        return builder.bitcast(builder.alloca(words), cgutils.voidptr_t)


_declare(clear, StructType, lambda struct: types.none(struct))


@lower_builtin(clear, StructType)
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], INT(signature.args[0].layout.dtype.itemsize), 0)
    return context.get_dummy_value()


@lower_constant(ArrayType)
def _constant_array(context: Any, builder: Any, kind: Any, value: Array[Any]) -> Any:
    data = value.numpy.tobytes()
    name = f".table.{hashlib.sha256(data).hexdigest()}"
    constant = context.insert_unique_const(builder.module, name, cgutils.make_bytearray(data))
    constant.align = 8
    return builder.bitcast(constant, cgutils.voidptr_t)


def _stored_type(layout: Any) -> Any:
    return VEC if layout is Vec else from_dtype(np.dtype(layout))


def _load(context: Any, builder: Any, layout: Any, address: Any) -> Any:
    kind = _value_type(layout)
    if isinstance(kind, StructType | ArrayType):
        return address
    if kind is LANES:
        return builder.load(builder.bitcast(address, FLOATS.as_pointer()), align=4)
    stored = _stored_type(layout)
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    return context.cast(builder, context.unpack_value(builder, stored, pointer), stored, kind)


def _store(context: Any, builder: Any, layout: Any, address: Any, value: Any) -> None:
    kind = _value_type(layout)
    if isinstance(kind, StructType | ArrayType):
        cgutils.raw_memmove(builder, address, value, INT(dtype_of(layout).itemsize), 1)
        return
    if kind is LANES:
        builder.store(value, builder.bitcast(address, FLOATS.as_pointer()), align=4)
        return
    stored = _stored_type(layout)
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    context.pack_value(builder, stored, context.cast(builder, value, kind, stored), pointer)


def _member(builder: Any, layout: Any, address: Any, name: str) -> Any:
    fields: Any = dtype_of(layout).fields
    return builder.gep(address, [INT(fields[name][1])], inbounds=True)


@infer_getattr
class StructFields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        layout = struct.layout.layouts.get(name)
        return None if layout is None else _value_type(layout)


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, address: Any, name: str) -> Any:
    field = _member(builder, struct.layout, address, name)
    return _load(context, builder, struct.layout.layouts[name], field)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, given = signature.args
    layout = struct.layout.layouts[name]
    value = context.cast(builder, args[1], given, _value_type(layout))
    _store(context, builder, layout, _member(builder, struct.layout, args[0], name), value)


def _length(context: Any, builder: Any, layout: ArrayLayout, array: Any) -> Any:
    if layout.capacity is not None and not layout.grows:
        return INT(layout.capacity)
    return _load(context, builder, np.int64, _member(builder, layout, array, "length"))


def _check_index(context: Any, builder: Any, index: Any, length: Any) -> None:
    if config.BOUNDSCHECK:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, (f"in {builder.module.name}",))


def _row(context: Any, builder: Any, layout: ArrayLayout, array: Any, index: Any) -> Any:
    _check_index(context, builder, index, _length(context, builder, layout, array))
    if layout.capacity is None:
        address = _member(builder, layout, array, "address")
        rows = builder.load(builder.bitcast(address, cgutils.voidptr_t.as_pointer()))
    else:
        rows = _member(builder, layout, array, "rows")
    offset = builder.mul(index, INT(dtype_of(layout.element).itemsize), flags=["nsw"])
    return builder.gep(rows, [offset], inbounds=True)


_declare(len, ArrayType, lambda array: types.int64(array))
_declare(operator.getitem, ArrayType, lambda array: array.element(array, types.int64))
_declare(operator.setitem, ArrayType, lambda array: types.none(array, types.int64, array.element))


@type_callable(overlay)
def _type_overlay(context: Any) -> Any:
    return lambda kind, array, first: kind.instance


@lower_builtin(overlay, StructClassType, ArrayType, types.int64)
def _overlay(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout, (_, array, first) = signature.args[1].layout, args
    count = signature.return_type.layout.dtype.itemsize // dtype_of(layout.element).itemsize
    _row(context, builder, layout, array, builder.add(first, INT(count - 1)))  # checks its end
    return _row(context, builder, layout, array, first)


@lower_builtin(len, ArrayType)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _length(context, builder, signature.args[0].layout, args[0])


@lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    return _load(context, builder, layout.element, _row(context, builder, layout, *args))


@lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    _store(context, builder, layout.element, _row(context, builder, layout, *args[:2]), args[2])
    return context.get_dummy_value()


@lower_builtin("getiter", ArrayType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(
        builder, [args[0], cgutils.alloca_once_value(builder, INT(0))]
    )


@lower_builtin("iternext", ArrayIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    layout = signature.args[0].array.layout
    array, counter = cgutils.unpack_tuple(builder, args[0], 2)
    index = builder.load(counter)
    more = builder.icmp_signed("<", index, _length(context, builder, layout, array))
    result.set_valid(more)
    with builder.if_then(more):
        row = _row(context, builder, layout, array, index)
        result.yield_(_load(context, builder, layout.element, row))
        builder.store(builder.add(index, INT(1)), counter)


@infer_getattr
class PoolMethods(AttributeTemplate):
    key = ArrayType

    @bound_function("pool.resize")
    def resolve_resize(self, pool: ArrayType, args: Any, keywords: Any) -> Any:
        return types.none(types.int64) if pool.layout.grows else None

    @bound_function("pool.append")
    def resolve_append(self, pool: ArrayType, args: Any, keywords: Any) -> Any:
        return types.none(pool.element) if pool.layout.grows else None

    @bound_function("pool.grow")
    def resolve_grow(self, pool: ArrayType, args: Any, keywords: Any) -> Any:
        return pool.element() if pool.layout.grows else None


def _set_length(context: Any, builder: Any, layout: ArrayLayout, pool: Any, length: Any) -> None:
    _check_index(context, builder, length, INT((layout.capacity or 0) + 1))
    _store(context, builder, np.int64, _member(builder, layout, pool, "length"), length)


def _new_row(context: Any, builder: Any, layout: ArrayLayout, pool: Any) -> Any:
    last = _length(context, builder, layout, pool)
    _set_length(context, builder, layout, pool, builder.add(last, INT(1)))
    return _row(context, builder, layout, pool, last)


@lower_builtin("pool.resize", ArrayType, types.int64)
def _resize(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _set_length(context, builder, signature.args[0].layout, *args)
    return context.get_dummy_value()


@lower_builtin("pool.append", ArrayType, types.Any)
def _append(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    _store(context, builder, layout.element, _new_row(context, builder, layout, args[0]), args[1])
    return context.get_dummy_value()


@lower_builtin("pool.grow", ArrayType)
def _grow(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    return _load(context, builder, layout.element, _new_row(context, builder, layout, args[0]))
