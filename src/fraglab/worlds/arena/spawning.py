"""Putting players into the map: at the start, after death, and by teleport."""

from typing import Annotated

from fraglab.compiled import ZERO, Array, Struct, Vec, kernel, scratch
from fraglab.compiled.geometry import dot
from fraglab.compiled.random import one_of
from fraglab.game import rules
from fraglab.game.events import Hazard
from fraglab.game.items import POWERUP_COUNT, Holdable
from fraglab.game.weapons import UNLIMITED, WEAPON_SLOTS, Weapon
from fraglab.physics.body import place, touching
from fraglab.physics.mechanisms import Span
from fraglab.state.level import Level
from fraglab.worlds.arena.corpses import leave_corpse
from fraglab.worlds.arena.damage import kill
from fraglab.worlds.arena.state import Match, Player, WeaponState, update_crowd

NO_SPAWN = -1
MAX_RANKED_SPAWNS = 128  # as in the game


class SpawnDistances(Struct):
    squares: Annotated[Array[float], MAX_RANKED_SPAWNS]


@kernel
def spawn(level: Level, match: Match, player: Player) -> int:
    """Gives the spawn point. With none free, a newcomer waits; any other kills to get in."""
    span = (level.later_spawns if player.has_played else level.opening_spawns)[player.side]
    if match.rules.has_flags:
        number = free_spawn(level, match, span)
    else:
        number = _far_spawn(level, match, span, player.body.origin)
    if number == NO_SPAWN and not player.has_played:
        return number
    number = span.first if number == NO_SPAWN else number
    spot = level.spawns[number]
    if player.has_played:
        leave_corpse(level, match, player)
    _equip(match, player)
    place(player.body, spot.origin, ZERO)
    player.head_start_ms = player.body.timer_ms = rules.SPAWN_HEAD_START_MS
    player.body.sliding = True
    arrive(level, match, player, spot.yaw)
    return number


@kernel
def free_spawn(level: Level, match: Match, span: Span) -> int:
    chosen, free = NO_SPAWN, 0
    for number in range(span.first, span.first + span.count):
        if not _is_occupied(match, level.spawns[number].origin):
            free += 1
            if one_of(match.random, free) == 0:
                chosen = number
    return chosen


@kernel
def _far_spawn(level: Level, match: Match, span: Span, avoided: Vec) -> int:
    """Any of the farther half of those that are free."""
    distances, free = scratch(SpawnDistances).squares, 0
    count = min(span.count, MAX_RANKED_SPAWNS)
    for spot in range(count):
        origin = level.spawns[span.first + spot].origin
        is_free = not _is_occupied(match, origin)
        distances[spot] = dot(origin - avoided, origin - avoided) if is_free else -1.0
        free += is_free
    farthest = NO_SPAWN
    for _ in range(1 + one_of(match.random, free // 2) if free else 0):
        farthest = 0
        for spot in range(count):
            farthest = spot if distances[spot] > distances[farthest] else farthest
        distances[farthest] = -1.0
    return NO_SPAWN if farthest == NO_SPAWN else span.first + farthest


@kernel
def arrive(level: Level, match: Match, player: Player, yaw: float) -> None:
    """Finish a spawn or a teleport, which kills whoever was on the spot."""
    player.controls.yaw, player.controls.pitch = yaw, 0.0
    player.teleported_ms = match.teleport_ms = match.time_ms
    match.teleport_exit = player.body.origin
    update_crowd(match, player)
    for other in match.players:
        if (
            other.alive
            and other.number != player.number
            and touching(player.body.origin, other.body.origin, other.body.crouching)
        ):
            other.health = rules.GIB_HEALTH
            kill(level, match, other, player.number, Hazard.TELEFRAG)


@kernel
def breathe(match: Match, player: Player) -> None:
    player.breath_until_ms, player.drowning_damage = match.time_ms + rules.BREATH_MS, 2


@kernel
def _is_occupied(match: Match, origin: Vec) -> bool:
    for player in match.players:
        if player.alive and touching(origin, player.body.origin, player.body.crouching):
            return True
    return False


@kernel
def _equip(match: Match, player: Player) -> None:
    player.alive = player.has_played = True
    player.health, player.armour = player.full_health + rules.SPAWN_HEALTH_BONUS, 0
    for weapon in range(WEAPON_SLOTS):
        player.owned[weapon], player.ammo[weapon] = False, 0
    player.owned[Weapon.GAUNTLET], player.ammo[Weapon.GAUNTLET] = True, UNLIMITED
    player.owned[Weapon.MACHINEGUN], player.ammo[Weapon.MACHINEGUN] = (
        True,
        match.rules.spawn_bullets,
    )
    player.weapon = player.controls.weapon = Weapon.MACHINEGUN
    player.weapon_state, player.busy_ms, player.holdable = WeaponState.READY, 0, Holdable.NONE
    for powerup in range(POWERUP_COUNT):
        player.powerup_until_ms[powerup] = 0
    player.next_second_ms = match.time_ms + 1000
    breathe(match, player)
    player.hurt_carrier_ms = -rules.NEVER
