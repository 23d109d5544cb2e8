"""Structs: classes whose annotated fields lie in one block of memory that kernels can use.

    class Player(Struct):
        health: int
        origin: Vec
        ammo: Annotated[Array[int], 10]         # ten ints, inside the struct
        shots: Annotated[Pool[Shot], 64]        # up to 64, inside the struct
        route: Array[Vec]                       # any length, borrowed from a NumPy array

A kernel takes a struct as one pointer, however many arrays hang off it. Numba's own choices,
tuples of arrays and jitclasses, are copied or reference-counted at every call.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Self,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.compiled.lanes import WIDTH, Lanes, LanesLayout
from fraglab.compiled.vec import Vec

T = TypeVar("T")
S = TypeVar("S", bound="Struct")

U8 = Annotated[int, np.uint8]
U16 = Annotated[int, np.uint16]
I32 = Annotated[int, np.int32]
F32 = Annotated[float, np.float32]

Loans = dict[int, NDArray[Any]]  # keeps borrowed arrays alive, by address


@dataclass(frozen=True)
class ArrayLayout:
    element: Any
    capacity: int | None  # None when borrowed
    grows: bool


@cache
def layout_of(annotation: Any) -> Any:
    """Reduce an annotation to an ArrayLayout, a Struct class, Vec, Lanes or a NumPy scalar type."""
    base, detail = (
        get_args(annotation) if get_origin(annotation) is Annotated else (annotation, None)
    )
    if get_origin(base) in (Array, Pool):
        return ArrayLayout(layout_of(get_args(base)[0]), detail, get_origin(base) is Pool)
    if detail is not None:
        return detail
    for python_type, scalar in ((bool, np.bool_), (int, np.int64), (float, np.float64)):
        if issubclass(base, python_type):
            return scalar
    return base


def dtype_of(layout: Any) -> np.dtype[Any]:
    if layout is Vec:
        return np.dtype((np.float64, 3))
    if layout is LanesLayout:
        return np.dtype((np.float32, WIDTH))
    if not isinstance(layout, ArrayLayout):
        dtype: np.dtype[Any] = layout.dtype if issubclass(layout, Struct) else np.dtype(layout)
        return dtype
    if layout.capacity is None:
        return np.dtype([("length", np.int64), ("address", np.uint64)], align=True)
    rows = ("rows", dtype_of(layout.element), (layout.capacity,))
    return np.dtype([("length", np.int64), rows] if layout.grows else [rows], align=True)


def _read(layout: Any, cell: NDArray[Any], loans: Loans) -> Any:
    """The Python face of `cell`, a one-element view of some value's memory."""
    if layout is Vec:
        return Vec(*cell[0].tolist())
    if layout is LanesLayout:
        return cell[0].copy()
    if isinstance(layout, ArrayLayout):
        if layout.capacity is None:
            return Array(layout.element, loans[int(cell["address"][0])], loans)
        if layout.grows:
            return Pool(layout.element, cell["rows"][0], loans, cell["length"])
        return Array(layout.element, cell["rows"][0], loans)
    return layout.view(cell, loans) if issubclass(layout, Struct) else cell.item()


def _write(layout: Any, cell: NDArray[Any], loans: Loans, value: Any) -> None:
    if isinstance(value, Struct):
        cell.view(np.uint8)[:] = value.memory.view(np.uint8)  # NumPy would go field by field
        loans.update(value.loans)
    elif not isinstance(layout, ArrayLayout):
        cell[0] = tuple(value) if layout is Vec else value
    elif layout.capacity is None:
        rows = value.numpy
        loans[address := rows.ctypes.data] = rows
        cell[0] = (len(rows), address)
    else:
        cell["rows"][0][: len(value)] = value.numpy if isinstance(value, Array) else value
        if layout.grows:
            cell["length"] = len(value)


class Struct:
    """Starts as zeros, apart from the fields given by keyword."""

    __slots__ = ("loans", "memory")
    layouts: ClassVar[dict[str, Any]]
    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        cls.layouts = {name: layout_of(hints[name]) for name in cls.__annotations__}
        cls.dtype = np.dtype([(n, dtype_of(t)) for n, t in cls.layouts.items()], align=True)
        for name, layout in cls.layouts.items():
            setattr(cls, name, _field(name, layout))

    def __init__(self, **fields: object) -> None:
        self.memory: NDArray[Any] = np.zeros(1, self.dtype)
        self.loans: Loans = {}
        for name, value in fields.items():
            setattr(self, name, value)

    @classmethod
    def view(cls, memory: NDArray[Any], loans: Loans) -> Self:
        struct = cls.__new__(cls)
        struct.memory, struct.loans = memory, loans
        return struct

    @property
    def address(self) -> int:
        return self.memory.ctypes.data

    def copy(self) -> Self:
        """An independent struct that shares only the borrowed arrays."""
        return self.view(self.memory.copy(), dict(self.loans))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Everything in the struct, borrowed arrays included, as arrays that NumPy can save."""
        borrowed = {
            ".".join(path): self.loans[int(self._cell(path)["address"][0])]
            for path, _ in self._borrowed_fields()
        }
        return {"struct": self.memory.view(np.uint8), **borrowed}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        struct = cls.view(arrays["struct"].view(cls.dtype), {})
        for path, layout in cls._borrowed_fields():
            rows: Array[Any] = Array(layout.element, arrays[".".join(path)], {})
            _write(layout, struct._cell(path), struct.loans, rows)
        return struct

    def _cell(self, path: tuple[str, ...]) -> NDArray[Any]:
        cell = self.memory
        for name in path:
            cell = cell[name]
        return cell

    @classmethod
    def _borrowed_fields(cls) -> Iterator[tuple[tuple[str, ...], ArrayLayout]]:
        for name, layout in cls.layouts.items():
            if isinstance(layout, ArrayLayout):
                if layout.capacity is None:
                    yield (name,), layout
            elif issubclass(layout, Struct):
                for path, inner in layout._borrowed_fields():
                    yield (name, *path), inner


def scratch(kind: type[S]) -> S:
    """A struct that lasts until the calling kernel returns. There, it starts as rubbish."""
    return kind()


def clear(struct: Struct) -> None:
    """Set all of it to zeros."""
    struct.memory.view(np.uint8)[:] = 0


def overlay(kind: type[S], array: Array[Any], first: int) -> S:
    """The array's own memory from `first` on, as a struct."""
    return kind.view(array.numpy[first:].view(np.uint8)[: kind.dtype.itemsize].view(kind.dtype), {})


def _field(name: str, layout: Any) -> property:
    if isinstance(layout, type) and issubclass(layout, np.generic):  # the most used, made quick
        return property(
            lambda self: self.memory[name].item(),
            lambda self, value: self.memory.__setitem__(name, value),
        )
    return property(
        lambda self: _read(layout, self.memory[name], self.loans),
        lambda self, value: _write(layout, self.memory[name], self.loans, value),
    )


class Array(Generic[T]):
    """A row of values. Kernels index it from 0 only, and check bounds with NUMBA_BOUNDSCHECK=1."""

    def __init__(self, element: Any, rows: NDArray[Any], loans: Loans) -> None:
        self.element, self._rows, self._loans = element, rows, loans

    @overload
    @staticmethod
    def of(element: type[T], values: ArrayLike) -> Array[T]: ...

    @overload
    @staticmethod
    def of(element: object, values: ArrayLike) -> Array[Any]: ...

    @staticmethod
    def of(element: object, values: ArrayLike) -> Array[Any]:
        """An array over `values`, copied only if they are not laid out as `element`s already."""
        layout = layout_of(element)
        return Array(layout, np.ascontiguousarray(values, dtype_of(layout).base), {})

    @staticmethod
    def table(element: type[S], rows: Sequence[S]) -> Array[S]:
        """An array of structs. At module level it is a constant that kernels can read."""
        table: Array[S] = Array.of(element, np.zeros(len(rows), element.dtype))
        for index, row in enumerate(rows):
            table[index] = row
        return table

    @property
    def numpy(self) -> NDArray[Any]:
        return self._rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> T:
        value: T = _read(self.element, self.numpy[:, None][index], self._loans)
        return value

    def __setitem__(self, index: int, value: T) -> None:
        _write(self.element, self.numpy[:, None][index], self._loans, value)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))


class Pool(Array[T]):
    """An array whose length changes, up to a fixed capacity."""

    def __init__(self, element: Any, rows: NDArray[Any], loans: Loans, length: NDArray[Any]):
        super().__init__(element, rows, loans)
        self._length = length

    @property
    def numpy(self) -> NDArray[Any]:
        return self._rows[: len(self)]

    def __len__(self) -> int:
        return int(self._length[0])

    def resize(self, length: int) -> None:
        """Set the length. New rows hold whatever they held before."""
        self._length[0] = length

    def append(self, value: T) -> None:
        self.resize(len(self) + 1)
        self[len(self) - 1] = value

    def grow(self) -> T:
        """Add a row, and give it to be filled in."""
        self.resize(len(self) + 1)
        return self[len(self) - 1]


class Eight(Struct):
    """To `overlay` on an array of F32."""

    lanes: Lanes
