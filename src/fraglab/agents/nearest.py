"""The nearest few of some numbered things, kept in order with no branch to guess wrong."""

from typing import Annotated

from fraglab.compiled import Array, Struct, Vec, inline_kernel
from fraglab.compiled.geometry import dot

MAX_NEAREST = 3
NUMBER_BITS = 12
STEPS_A_UNIT = 1024.0  # of a distance's square. Of things that are as near, the lowest number leads
NOTHING = 1 << 62


class Nearest(Struct):
    keys: Annotated[Array[int], MAX_NEAREST]  # a distance's square, and below it the thing's number


@inline_kernel
def emptied(nearest: Nearest) -> Nearest:
    for place in range(MAX_NEAREST):
        nearest.keys[place] = NOTHING
    return nearest


@inline_kernel
def would_keep(nearest: Nearest, room: int, number: int, offset: Vec) -> bool:
    return _key(number, offset) < nearest.keys[room - 1]


@inline_kernel
def keep(nearest: Nearest, number: int, offset: Vec, is_wanted: bool) -> None:
    key = _key(number, offset) | NOTHING * (not is_wanted)
    for place in range(MAX_NEAREST):
        nearest.keys[place], key = min(nearest.keys[place], key), max(nearest.keys[place], key)


@inline_kernel
def kept_count(nearest: Nearest, room: int) -> int:
    count = 0
    for place in range(room):
        count += nearest.keys[place] < NOTHING
    return count


@inline_kernel
def number_at(nearest: Nearest, place: int) -> int:
    return nearest.keys[place] & (1 << NUMBER_BITS) - 1


@inline_kernel
def _key(number: int, offset: Vec) -> int:
    return int(dot(offset, offset) * STEPS_A_UNIT) << NUMBER_BITS | number
