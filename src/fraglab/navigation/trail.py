"""Finding the area of a player on the move, who mostly takes the same forks as the last time."""

from typing import Annotated

from fraglab.compiled import F32, I32, Array, Struct, Vec, inline_kernel, overlay
from fraglab.compiled.geometry import dot
from fraglab.compiled.lanes import WIDTH, bits_of, lowest_bit
from fraglab.navigation.areas import NEARBY, NO_AREA, ROOT, Atlas
from fraglab.physics.hull import Sides
from fraglab.physics.sweep import height_above

LONGEST_TRAIL = 56  # forks. Any below those are walked each time
NUMBERS_A_PLANE = 4


class Trail(Struct):
    """The forks that a search last took, so that eight can be checked at once."""

    length: int
    fronts: int  # a bit for each fork that was left by its front
    forks: Annotated[Array[I32], LONGEST_TRAIL + 1]  # and then where the last one led
    planes: Annotated[Array[F32], NUMBERS_A_PLANE * LONGEST_TRAIL]  # as rows of Sides


@inline_kernel
def area_on_trail(atlas: Atlas, trail: Trail, origin: Vec) -> int:
    """As `area_near`, but for rounding."""
    if len(atlas.areas):
        for offset in NEARBY:
            area = _follow(atlas, trail, origin + offset)
            if NO_AREA < area < len(atlas.areas):
                return area
    return NO_AREA


@inline_kernel
def _follow(atlas: Atlas, trail: Trail, point: Vec) -> int:
    fronts = 0
    for first in range(0, trail.length, WIDTH):
        planes = overlay(Sides, trail.planes, first * NUMBERS_A_PLANE)
        fronts |= bits_of(height_above(planes, point) > 0.0) << first
    depth = lowest_bit((fronts ^ trail.fronts) | 1 << trail.length)
    child, fronts = trail.forks[depth] if depth else ROOT, fronts & (1 << depth) - 1
    while child > 0:
        fork = atlas.forks[child]
        is_in_front = dot(fork.normal, point) > fork.distance
        child = fork.front if is_in_front else fork.back
        if depth < LONGEST_TRAIL:
            at = (depth & -WIDTH) * NUMBERS_A_PLANE + (depth & WIDTH - 1)
            trail.planes[at], trail.planes[at + WIDTH] = fork.normal.x, fork.normal.y
            trail.planes[at + 2 * WIDTH] = fork.normal.z
            trail.planes[at + 3 * WIDTH] = fork.distance
            fronts |= is_in_front << depth
            depth += 1
            trail.forks[depth] = child
    trail.length, trail.fronts = depth, fronts
    return -child
