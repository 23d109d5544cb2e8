"""What a straight line meets: a player, the map, or nothing."""

from fraglab.compiled import Vec, kernel
from fraglab.compiled.geometry import dot
from fraglab.game.rules import BOX_MAX, BOX_MIN, NOBODY
from fraglab.physics.sweep import MISS, enter_box, is_clear
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match

BOX_RADIUS_SQUARED = sum(extent**2 for extent in BOX_MAX)


@kernel
def first_player(
    level: Level, match: Match, start: Vec, travel: Vec, ignored: int
) -> tuple[int, float]:
    """The first player that a shot would hit, and how far along. `ignored` has a bit per player.

    The map is looked at only if somebody is in the line, so a miss is cheap.
    """
    nearest, nearest_fraction = NOBODY, MISS
    span = dot(travel, travel)
    for player in match.players:
        origin = player.body.origin
        offset = origin - start
        is_near_line = (dot(offset, offset) - BOX_RADIUS_SQUARED) * span <= dot(offset, travel) ** 2
        if is_near_line and player.alive and not ignored >> player.number & 1:
            fraction = enter_box(start, travel, origin + BOX_MIN, origin + BOX_MAX)
            if fraction < nearest_fraction:
                nearest, nearest_fraction = player.number, fraction
    if nearest != NOBODY and is_clear(
        level.terrain.solids, start, start + travel * nearest_fraction
    ):
        return nearest, nearest_fraction
    return NOBODY, MISS
