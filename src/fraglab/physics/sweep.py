"""Moving a point through a hull. A box is a point in a hull that was grown by the box."""

import math
from typing import NamedTuple

import numpy as np

from fraglab.compiled import ZERO, Lanes, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.lanes import WIDTH, bits_of, in_all_lanes, lowest_bit
from fraglab.physics.boxes import beam
from fraglab.physics.hull import WORLD, Hull, Sides
from fraglab.physics.search import NO_BRUSH, Search, begin_search, finds_more, search_between

SKIN = 0.125  # sweeps stop this far short of a surface
NO_SIDE = -1
MISS = 2.0  # a fraction beyond the end of any sweep


class Hit(NamedTuple):
    fraction: float  # of the way travelled; 1 if nothing was met
    normal: Vec  # zero if the whole way lies inside a brush
    surface: int
    brush: int


@inline_kernel
def within(point: Vec, low: Vec, high: Vec) -> bool:
    inside_x = (low.x <= point.x) & (point.x <= high.x)
    inside_y = (low.y <= point.y) & (point.y <= high.y)
    return inside_x & inside_y & (low.z <= point.z) & (point.z <= high.z)


@inline_kernel
def height_above(sides: Sides, point: Vec) -> Lanes:
    return sides.x * point.x + sides.y * point.y + sides.z * point.z - sides.distance


@inline_kernel
def holds(hull: Hull, brush: int, point: Vec) -> bool:
    for row in range(hull.brushes[brush].first_sides, hull.brushes[brush].end_sides):
        if np.any(height_above(hull.sides[row], point) > 0.0):
            return False
    return True


@kernel
def brush_at(hull: Hull, point: Vec) -> int:
    search = search_between(scratch(Search), point, point)
    while finds_more(hull, search):
        for brush in search.found:
            if holds(hull, brush, point):
                return brush
    return NO_BRUSH


@kernel
def contents_at(hull: Hull, point: Vec) -> int:
    contents, search = 0, search_between(scratch(Search), point, point)
    while finds_more(hull, search):
        for brush in search.found:
            if holds(hull, brush, point):
                contents |= hull.brushes[brush].tag
    return contents


@inline_kernel
def enter_brush(hull: Hull, brush: int, start: Vec, end: Vec) -> tuple[float, int]:
    """Where the way enters a brush, and through which side. Leaving a brush is no hit."""
    return enter_brush_lowered(hull, brush, start, end, 0.0)


@inline_kernel
def enter_brush_lowered(
    hull: Hull, brush: int, start: Vec, end: Vec, drop: float
) -> tuple[float, int]:
    """For a box whose top is `drop` lower than that by which the hull was grown."""
    enter, entered_side, leaves, ends_outside = -1.0, NO_SIDE, in_all_lanes(1.0), False
    for row in range(hull.brushes[brush].first_sides, hull.brushes[brush].end_sides):
        before, after = height_above(hull.sides[row], start), height_above(hull.sides[row], end)
        if drop:  # only the sides that face downward feel the top
            headroom = np.minimum(hull.sides[row].z, 0.0) * drop
            before, after = before - headroom, after - headroom
        is_before = before > 0.0
        if np.any(is_before & (after >= np.minimum(before, SKIN))):
            return MISS, NO_SIDE
        fractions = (before - np.where(is_before, SKIN, -SKIN)) / (before - after)
        is_leaving = ~is_before & (after > 0.0)
        leaves = np.minimum(leaves, np.where(is_leaving, fractions, 1.0))
        ends_outside |= bool(np.any(is_leaving))
        enters = np.where(is_before, np.maximum(fractions, 0.0), -1.0)
        latest = np.max(enters)
        if latest > enter:
            enter, entered_side = latest, row * WIDTH + lowest_bit(bits_of(enters == latest))
    if entered_side == NO_SIDE:
        return (MISS if ends_outside else 0.0), NO_SIDE
    return (MISS if np.any(leaves <= enter) else enter), entered_side


@inline_kernel
def blocks(hull: Hull, brush: int, start: Vec, end: Vec) -> bool:
    """Whether a line passes through a brush, or lies in it. It has no regard to the skin."""
    enters, leaves = in_all_lanes(-1.0), in_all_lanes(1.0)
    for row in range(hull.brushes[brush].first_sides, hull.brushes[brush].end_sides):
        before, after = height_above(hull.sides[row], start), height_above(hull.sides[row], end)
        fractions = before / (before - after)
        enters = np.maximum(
            enters, np.where(before > 0.0, np.where(after > 0.0, MISS, fractions), -1.0)
        )
        leaves = np.minimum(leaves, np.where(after > 0.0, fractions, 1.0))
    latest = np.max(enters)
    return not np.any(leaves < (latest if latest >= 0.0 else 1.0))


@inline_kernel
def hit_on(hull: Hull, brush: int, side: int, fraction: float) -> Hit:
    if side == NO_SIDE:
        return Hit(fraction, ZERO, 0, brush)
    sides, lane = hull.sides[side // WIDTH], side % WIDTH
    return Hit(
        fraction, Vec(sides.x[lane], sides.y[lane], sides.z[lane]), hull.surfaces[side], brush
    )


@kernel
def sweep_model(hull: Hull, model: int, start: Vec, end: Vec) -> Hit:
    """The first thing met on the way from `start` to `end`."""
    search = begin_search(scratch(Search), model, beam(start, start, end - start))
    nearest, nearest_side, nearest_brush = 1.0, NO_SIDE, NO_BRUSH
    while finds_more(hull, search):
        for brush in search.found:
            fraction, side = enter_brush(hull, brush, start, end)
            if fraction < nearest:
                nearest, nearest_side, nearest_brush = fraction, side, brush
    return hit_on(hull, nearest_brush, nearest_side, nearest)


@inline_kernel
def sweep(hull: Hull, start: Vec, end: Vec) -> Hit:
    return sweep_model(hull, WORLD, start, end)


@kernel
def any_blocker(hull: Hull, start: Vec, end: Vec) -> int:
    """Some brush in the way, or NO_BRUSH. It is quicker to find than the first."""
    search = begin_search(scratch(Search), WORLD, beam(start, start, end - start))
    while finds_more(hull, search):
        for brush in search.found:
            if blocks(hull, brush, start, end):
                return brush
    return NO_BRUSH


@inline_kernel
def find_blocker(hull: Hull, suspect: int, start: Vec, end: Vec) -> int:
    """Like `any_blocker`, but it tries a likely brush first."""
    if suspect != NO_BRUSH and blocks(hull, suspect, start, end):
        return suspect
    return any_blocker(hull, start, end)


@inline_kernel
def is_clear(hull: Hull, start: Vec, end: Vec) -> bool:
    return any_blocker(hull, start, end) == NO_BRUSH


@inline_kernel
def stop_of(hit: Hit, start: Vec, end: Vec) -> Vec:
    return start + (end - start) * hit.fraction


@inline_kernel
def _slab(start: float, travel: float, low: float, high: float) -> tuple[float, float]:
    if travel == 0.0:
        return (-math.inf, math.inf) if low <= start <= high else (math.inf, -math.inf)
    near, far = (low - start) / travel, (high - start) / travel
    return (near, far) if near < far else (far, near)


@kernel
def enter_box(start: Vec, travel: Vec, low: Vec, high: Vec) -> float:
    """The fraction of `travel` at which it enters a box: 0 from inside, MISS if it never does."""
    near_x, far_x = _slab(start.x, travel.x, low.x, high.x)
    near_y, far_y = _slab(start.y, travel.y, low.y, high.y)
    near_z, far_z = _slab(start.z, travel.z, low.z, high.z)
    near = max(near_x, near_y, near_z, 0.0)
    return near if near <= min(far_x, far_y, far_z, 1.0) else MISS
