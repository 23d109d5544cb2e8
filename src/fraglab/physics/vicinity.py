"""The brushes around a body, kept from step to step so that most questions need no search."""

from typing import Annotated

from fraglab.compiled import I32, Array, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import flat, highest, lowest, raised, unit
from fraglab.compiled.lanes import set_bits
from fraglab.physics.boxes import MAX_BOXES, NOWHERE, BoxArray, add_box, boxes_between
from fraglab.physics.hull import MARGIN, Hull
from fraglab.physics.search import NO_BRUSH, Search, finds_more, search_between
from fraglab.physics.sweep import NO_SIDE, SKIN, Hit, enter_brush, hit_on, sweep, within

SLACK = Vec(96.0, 96.0, 64.0)
LEAD = 48.0  # a body mostly goes on the way that it was going
# A move that does not descend cannot meet what it starts above, such as the floor that it is on.
FLOOR_CLEARANCE = MARGIN - SKIN / 2


class Vicinity(Struct):
    low: Vec
    high: Vec
    is_cluttered: bool  # there are more brushes than there is room for
    boxes: BoxArray
    brushes: Annotated[Array[I32], MAX_BOXES]


class Clearing(Struct):
    """A region, and whether a sparse hull has nothing in it."""

    low: Vec
    high: Vec
    is_empty: bool


@inline_kernel
def sweep_nearby(hull: Hull, vicinity: Vicinity, start: Vec, end: Vec) -> Hit:
    low, high = lowest(start, end), highest(start, end)
    if not (within(low, vicinity.low, vicinity.high) & within(high, vicinity.low, vicinity.high)):
        lead = unit(flat(end - start)) * LEAD
        look_around(hull, vicinity, low + lead - SLACK, high + lead + SLACK)
    if vicinity.is_cluttered:
        return sweep(hull, start, end)
    nearest, nearest_side, nearest_brush = 1.0, NO_SIDE, NO_BRUSH
    low = raised(low, FLOOR_CLEARANCE * (end.z >= start.z))
    for number in set_bits(boxes_between(vicinity.boxes, low, high)):
        fraction, side = enter_brush(hull, vicinity.brushes[number], start, end)
        if fraction < nearest:
            nearest, nearest_side, nearest_brush = fraction, side, vicinity.brushes[number]
    return hit_on(hull, nearest_brush, nearest_side, nearest)


@inline_kernel
def is_in_the_clear(hull: Hull, clearing: Clearing, point: Vec) -> bool:
    """If so, no brush holds the point. If not, one may."""
    if len(hull.brushes) == 0:
        return True
    if not within(point, clearing.low, clearing.high):
        _find_clearing(hull, clearing, point)
    return clearing.is_empty


@kernel
def _find_clearing(hull: Hull, clearing: Clearing, point: Vec) -> None:
    """Start wide, and for each brush nearby, pull in the side that loses least."""
    low, high = point - SLACK * 4.0, point + SLACK * 4.0
    search = search_between(scratch(Search), low, high)
    clearing.is_empty = True
    while finds_more(hull, search):
        for brush in search.found:
            bounds = hull.bounds[brush]
            ahead, behind = bounds.low - point, point - bounds.high
            gap = max(ahead.x, ahead.y, ahead.z, behind.x, behind.y, behind.z)
            if gap <= 0.0:
                clearing.low, clearing.high, clearing.is_empty = bounds.low, bounds.high, False
                return
            high = lowest(high, point + _only(ahead, gap))
            low = highest(low, point - _only(behind, gap))
    clearing.low, clearing.high = low, high


@inline_kernel
def _only(gaps: Vec, gap: float) -> Vec:
    x, y, z = gaps.x, gaps.y, gaps.z
    return Vec(x if x == gap else NOWHERE, y if y == gap else NOWHERE, z if z == gap else NOWHERE)


@kernel
def look_around(hull: Hull, vicinity: Vicinity, low: Vec, high: Vec) -> None:
    vicinity.low, vicinity.high, vicinity.boxes.count, vicinity.is_cluttered = low, high, 0, False
    search = search_between(scratch(Search), low, high)
    while finds_more(hull, search):
        if vicinity.boxes.count + len(search.found) > MAX_BOXES:
            vicinity.is_cluttered = True
            return
        for brush in search.found:
            vicinity.brushes[vicinity.boxes.count] = brush
            add_box(vicinity.boxes, hull.bounds[brush].low, hull.bounds[brush].high)
