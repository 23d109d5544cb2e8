"""What a straight line meets: a target, the map, or nothing.

Targets are numbered: the players, alive or dead, and from FIRST_CORPSE on, the match's corpses.
"""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.lanes import set_bits
from fraglab.game.limits import MAX_PLAYERS
from fraglab.game.rules import BOX_MIN, CORPSE_MAX, MAX_CORPSES, NOBODY
from fraglab.physics.boxes import beam, boxes_in_way
from fraglab.physics.crouching import box_max
from fraglab.physics.machinery import is_all_clear, sweep_all
from fraglab.physics.mechanisms import Effect
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.sweep import MISS, Hit, enter_box
from fraglab.state.level import Level
from fraglab.worlds.arena.corpses import stops_shots
from fraglab.worlds.arena.state import Match, Player, activate

FIRST_CORPSE = MAX_PLAYERS
ALL_CORPSES = (1 << MAX_CORPSES) - 1 << FIRST_CORPSE


@inline_kernel
def is_there(match: Match, target: int) -> bool:
    if target < FIRST_CORPSE:
        return stops_shots(match.players[target])
    return match.time_ms <= match.corpses[target - FIRST_CORPSE].until_ms


@inline_kernel
def takes_damage(match: Match, target: int) -> bool:
    return target < FIRST_CORPSE or not match.corpses[target - FIRST_CORPSE].is_gibbed


@inline_kernel
def box_of(match: Match, target: int) -> tuple[Vec, Vec]:
    """Its origin, and its upper corner from there. The lower is always BOX_MIN."""
    if target >= FIRST_CORPSE:
        return match.corpses[target - FIRST_CORPSE].origin, CORPSE_MAX
    player = match.players[target]
    return player.body.origin, box_max(player.body.crouching) if player.alive else CORPSE_MAX


@kernel
def first_target(
    level: Level, match: Match, shooter: int, start: Vec, travel: Vec, ignored: int
) -> tuple[int, float]:
    """The first that a shot would hit, and how far along. `ignored` has a bit for each.

    The map is looked at only if one is in the line, so a miss is cheap.
    """
    nearest, nearest_fraction, way = NOBODY, MISS, beam(start, start, travel)
    met = boxes_in_way(match.crowd, way) | boxes_in_way(match.corpse_boxes, way) << FIRST_CORPSE
    for target in set_bits(met & ~ignored):
        owner = target if target < FIRST_CORPSE else match.corpses[target - FIRST_CORPSE].owner
        if owner != shooter and is_there(match, target):
            origin, high = box_of(match, target)
            fraction = enter_box(start, travel, origin + BOX_MIN, origin + high)
            if fraction < nearest_fraction:
                nearest, nearest_fraction = target, fraction
    if nearest != NOBODY and is_open(level, match, start, start + travel * nearest_fraction):
        return nearest, nearest_fraction
    return NOBODY, MISS


@inline_kernel
def first_player(
    level: Level, match: Match, start: Vec, travel: Vec, ignored: int
) -> tuple[int, float]:
    return first_target(level, match, NOBODY, start, travel, ignored | ALL_CORPSES)


@kernel
def is_open(level: Level, match: Match, start: Vec, end: Vec) -> bool:
    """Whether the map lets a shot through."""
    return is_all_clear(level.terrain.solids, match.machinery, start, end)


@kernel
def strike_map(level: Level, match: Match, shooter: Player, start: Vec, end: Vec) -> Hit:
    """Where a shot meets the map. It starts a door or a button that is made to be shot."""
    terrain = level.terrain
    hit = sweep_all(terrain.solids, match.machinery, start, end)
    if terrain.has_shootables and hit.brush != NO_BRUSH:
        mover = terrain.solids.brushes[hit.brush].model - 1
        if mover >= 0:
            opened = terrain.movers[mover].when_shot
            for number in range(opened.first, opened.first + opened.count):
                activate(level, match, shooter, terrain.triggers[number].mover, Effect.OPEN)
    return hit
