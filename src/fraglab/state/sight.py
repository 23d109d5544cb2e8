"""Whether one player can see another."""

from typing import Annotated

from fraglab.compiled import I32, Array, Struct, Vec, inline_kernel
from fraglab.compiled.geometry import raised
from fraglab.game.limits import MAX_PLAYERS
from fraglab.game.rules import BOX_MAX, BOX_MIN, CROUCH_DROP
from fraglab.physics.machinery import Machinery, misses_movers
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.sweep import blocks, find_blocker
from fraglab.state.level import Level

SIGHT_HEIGHTS = (BOX_MAX.z - 1, BOX_MIN.z + 1, (BOX_MIN.z + BOX_MAX.z) / 2)
CROUCH_DROPS = (CROUCH_DROP, 0.0, CROUCH_DROP / 2)  # of those heights
SIGHT_LINES = len(SIGHT_HEIGHTS)


class SightCache(Struct):
    """The brush that last hid each player. It usually still does, which saves the sweep.

    It changes no answer. Brushes count from NO_BRUSH, so that zeros are an empty cache.
    """

    blockers: Annotated[Array[I32], MAX_PLAYERS * SIGHT_LINES]


@inline_kernel
def has_line_of_sight(
    level: Level,
    machinery: Machinery,
    cache: SightCache,
    eye: Vec,
    number: int,
    origin: Vec,
    crouching: bool,
) -> bool:
    """To the top, the bottom or the middle of the player who has this number and origin."""
    sight, above = level.terrain.sight, NO_BRUSH
    for line in range(SIGHT_LINES):
        height = SIGHT_HEIGHTS[line] - CROUCH_DROPS[line] * crouching
        point, slot = raised(origin, height), number * SIGHT_LINES + line
        blocker = cache.blockers[slot] + NO_BRUSH
        if blocker == NO_BRUSH or not blocks(sight, blocker, eye, point):
            blocker = find_blocker(sight, above, eye, point)
            cache.blockers[slot] = blocker - NO_BRUSH
        if blocker == NO_BRUSH and misses_movers(sight, machinery, eye, point):
            return True
        if line == 1 and blocker == above != NO_BRUSH:
            return False  # a brush that hides the top and the bottom hides the middle
        above = blocker
    return False


@inline_kernel
def is_cloaked(is_invisible: bool, carrying: bool, firing: bool) -> bool:
    return is_invisible and not carrying and not firing
