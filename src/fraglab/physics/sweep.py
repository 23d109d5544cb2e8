"""Moving a point through a hull. A box is a point in a hull that was grown by the box."""

import math
from typing import NamedTuple

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot
from fraglab.physics.hull import Brush, Hull

SKIN = 0.125  # sweeps stop this far short of a surface
NO_BRUSH = -1
MISS = 2.0  # a fraction beyond the end of any sweep


class Hit(NamedTuple):
    fraction: float  # of the way travelled; 1 if nothing was met
    normal: Vec  # zero if the whole way lies inside a brush
    surface: int
    brush: int


@inline_kernel
def within(point: Vec, low: Vec, high: Vec) -> bool:
    return low.x <= point.x <= high.x and low.y <= point.y <= high.y and low.z <= point.z <= high.z


@inline_kernel
def filed_at(hull: Hull, point: Vec) -> tuple[int, int]:
    """The range of `hull.filed` that lists the brushes that might hold `point`."""
    at = (point - hull.low) * (1.0 / hull.cell_size)
    if not (0.0 <= at.x < hull.nx and 0.0 <= at.y < hull.ny and 0.0 <= at.z < hull.nz):
        return 0, 0
    cell = (int(at.z) * hull.ny + int(at.y)) * hull.nx + int(at.x)
    return hull.cell_starts[cell], hull.cell_starts[cell + 1]


@kernel
def holds(hull: Hull, brush: Brush, point: Vec) -> bool:
    for side in range(brush.first_plane, brush.end_plane):
        if dot(hull.planes[side].normal, point) > hull.planes[side].distance:
            return False
    return True


@kernel
def brush_at(hull: Hull, point: Vec) -> int:
    first, end = filed_at(hull, point)
    for slot in range(first, end):
        if holds(hull, hull.brushes[hull.filed[slot]], point):
            return hull.filed[slot]
    return NO_BRUSH


@kernel
def contents_at(hull: Hull, point: Vec) -> int:
    contents = 0
    first, end = filed_at(hull, point)
    for slot in range(first, end):
        brush = hull.brushes[hull.filed[slot]]
        if holds(hull, brush, point):
            contents |= brush.tag
    return contents


@inline_kernel
def enter_brush(hull: Hull, brush: Brush, start: Vec, end: Vec) -> tuple[float, int]:
    """Where the way enters a brush, and through which plane. Leaving a brush is no hit."""
    enter, leave, entered_side = -1.0, 1.0, -1
    ends_outside = False
    for side in range(brush.first_plane, brush.end_plane):
        plane = hull.planes[side]
        before = dot(plane.normal, start) - plane.distance
        after = dot(plane.normal, end) - plane.distance
        if before > 0.0:
            if after >= SKIN or after >= before:
                return MISS, -1
            fraction = max((before - SKIN) / (before - after), 0.0)
            if fraction > enter:
                enter, entered_side = fraction, side
        elif after > 0.0:
            ends_outside = True
            leave = min((before + SKIN) / (before - after), leave)
    if entered_side < 0:
        return (MISS if ends_outside else 0.0), -1
    return (enter if enter < leave else MISS), entered_side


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


@inline_kernel
def _axis(entry: float, start: float, travel: float, cells: int) -> tuple[int, int, float, float]:
    """Along one axis, in cells: the first cell, the step, the first crossing, and their spacing."""
    cell = min(max(int(entry), 0), cells - 1)
    if travel == 0.0:
        return cell, 0, math.inf, math.inf
    spacing = 1.0 / travel
    if travel > 0.0:
        return cell, 1, (cell + 1 - start) * spacing, spacing
    return cell, -1, (cell - start) * spacing, -spacing


@kernel
def sweep(hull: Hull, start: Vec, end: Vec) -> Hit:
    """The first thing met on the way from `start` to `end`."""
    travel = end - start
    entry = 0.0
    if not within(start, hull.low, hull.high):
        entry = enter_box(start, travel, hull.low, hull.high)
        if entry == MISS:
            return Hit(1.0, ZERO, 0, NO_BRUSH)
    origin, way = (start - hull.low) * (1.0 / hull.cell_size), travel * (1.0 / hull.cell_size)
    x, step_x, next_x, spacing_x = _axis(origin.x + way.x * entry, origin.x, way.x, hull.nx)
    y, step_y, next_y, spacing_y = _axis(origin.y + way.y * entry, origin.y, way.y, hull.ny)
    z, step_z, next_z, spacing_z = _axis(origin.z + way.z * entry, origin.z, way.z, hull.nz)
    low = Vec(min(start.x, end.x), min(start.y, end.y), min(start.z, end.z))
    high = Vec(max(start.x, end.x), max(start.y, end.y), max(start.z, end.z))

    nearest, nearest_side, nearest_brush = 1.0, -1, NO_BRUSH
    while 0 <= x < hull.nx and 0 <= y < hull.ny and 0 <= z < hull.nz:
        cell = (z * hull.ny + y) * hull.nx + x
        for slot in range(hull.cell_starts[cell], hull.cell_starts[cell + 1]):
            brush = hull.brushes[hull.filed[slot]]
            if _overlaps(brush, low, high):
                fraction, side = enter_brush(hull, brush, start, end)
                if fraction < nearest:
                    nearest, nearest_side, nearest_brush = fraction, side, hull.filed[slot]
        if min(next_x, next_y, next_z) >= nearest:
            break
        if next_x <= next_y and next_x <= next_z:
            x, next_x = x + step_x, next_x + spacing_x
        elif next_y <= next_z:
            y, next_y = y + step_y, next_y + spacing_y
        else:
            z, next_z = z + step_z, next_z + spacing_z
    if nearest_side < 0:
        return Hit(nearest, ZERO, 0, nearest_brush)
    return Hit(
        nearest, hull.planes[nearest_side].normal, hull.surfaces[nearest_side], nearest_brush
    )


@inline_kernel
def _overlaps(brush: Brush, low: Vec, high: Vec) -> bool:
    return (
        (brush.low.z <= high.z)
        & (brush.high.z >= low.z)
        & (brush.low.x <= high.x)
        & (brush.high.x >= low.x)
        & (brush.low.y <= high.y)
        & (brush.high.y >= low.y)
    )


@inline_kernel
def is_clear(hull: Hull, start: Vec, end: Vec) -> bool:
    return sweep(hull, start, end).fraction == 1.0


@inline_kernel
def stop_of(hit: Hit, start: Vec, end: Vec) -> Vec:
    return start + (end - start) * hit.fraction
