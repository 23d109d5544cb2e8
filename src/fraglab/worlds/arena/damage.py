"""Hurting, pushing and killing."""

import math

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import highest, length, lowest, raised, unit
from fraglab.compiled.lanes import set_bits
from fraglab.compiled.random import between
from fraglab.game import events, rules
from fraglab.game.events import EventKind, Hazard
from fraglab.game.items import Powerup
from fraglab.game.rules import BOX_MIN, NOBODY
from fraglab.physics.boxes import boxes_between
from fraglab.physics.snapping import snapped
from fraglab.physics.sweep import is_clear
from fraglab.state.level import Level
from fraglab.worlds.arena.corpses import maul
from fraglab.worlds.arena.drops import drop_everything
from fraglab.worlds.arena.shots import FIRST_CORPSE, box_of, is_open, is_there, takes_damage
from fraglab.worlds.arena.state import (
    Match,
    Player,
    are_teammates,
    eye_of,
    has_powerup,
    own_carrier,
    record,
)

SHORTEST_SLIDE_MS, LONGEST_SLIDE_MS = 50, 200
SPLASH_LIFT = 24.0
SPLASH_CORNER = 15.0
BOX_PADDING = Vec(1.0, 1.0, 1.0)  # the game measures a blast's distance to a box that much larger
# When a dead bot asks to come back: after a taunt of 2 s or, with chat off, after 1 to 2 s.
TAUNTING_RESPAWN_MS, SILENT_RESPAWN_MS = (2050.0, 2200.0), (1050.0, 2200.0)


@kernel
def hit(
    level: Level,
    match: Match,
    target: int,
    attacker: Player,
    damage: int,
    direction: Vec,
    weapon: int,
    is_splash: bool,
) -> None:
    """The effects come in the game's order."""
    is_own = attacker.number == target
    if not is_own:
        damage = damage * attacker.full_health // 100
    if target >= FIRST_CORPSE:
        if takes_damage(match, target):
            maul(match.corpses[target - FIRST_CORPSE], damage)
        return
    victim = match.players[target]
    if victim.alive:
        _knock_back(victim, direction, damage)
    if are_teammates(attacker, victim) and not is_own:
        return
    if victim.alive and has_powerup(match, victim, Powerup.BATTLE_SUIT):
        if is_splash:
            return
        damage //= 2
    if is_own:
        damage //= 2
    elif victim.carrying:
        attacker.hurt_carrier_ms = match.time_ms
    _wound(level, match, victim, attacker.number, damage, weapon)


@kernel
def harm(level: Level, match: Match, victim: Player, damage: int, hazard: Hazard) -> None:
    """Damage done by the map."""
    if has_powerup(match, victim, Powerup.BATTLE_SUIT):
        if hazard != Hazard.PIT:
            return
        damage //= 2
    _wound(level, match, victim, NOBODY, damage, hazard)


@kernel
def splash(
    level: Level,
    match: Match,
    attacker: Player,
    centre: Vec,
    damage: int,
    radius: float,
    weapon: int,
    spared: int,
) -> None:
    reach = Vec(radius, radius, radius) + BOX_PADDING * 2.0
    low, high = centre - reach, centre + reach
    near = boxes_between(match.crowd, low, high)
    for target in set_bits(near | boxes_between(match.corpse_boxes, low, high) << FIRST_CORPSE):
        if target == spared or not is_there(match, target):
            continue
        origin, corner = box_of(match, target)
        least, most = (
            snapped(origin) + BOX_MIN - BOX_PADDING,
            snapped(origin) + corner + BOX_PADDING,
        )
        distance = length(centre - lowest(highest(centre, least), most))
        if distance < radius and _is_exposed(level, match, (least + most) * 0.5, centre):
            push = unit(raised(origin - centre, SPLASH_LIFT))
            share = 1 - distance / radius
            hit(level, match, target, attacker, int(damage * share), push, weapon, True)


@kernel
def kill(level: Level, match: Match, victim: Player, killer: int, cause: int) -> None:
    death = record(match, EventKind.DEATH, killer, cause)
    death.subject = victim.number
    if (
        match.rules.has_flags
        and killer != NOBODY
        and not are_teammates(match.players[killer], victim)
    ):
        death.circumstances = _circumstances(level, match, match.players[killer], victim)
    drop_everything(level, match, victim)
    victim.alive, victim.health = False, min(victim.health, 0)
    victim.controls.fire = False
    asks_ms = TAUNTING_RESPAWN_MS if match.rules.bots_chat else SILENT_RESPAWN_MS
    wait = int(between(match.random, *asks_ms)) if victim.is_bot else 0
    victim.respawn_at_ms = match.time_ms + max(wait, rules.RESPAWN_MS)


@inline_kernel
def _knock_back(victim: Player, direction: Vec, damage: int) -> None:
    body, force = victim.body, min(damage, rules.MAX_KNOCKBACK_DAMAGE)
    body.velocity += direction * (rules.KNOCKBACK_PER_DAMAGE * force)
    if force > 0 and body.timer_ms == 0:
        body.timer_ms = min(max(2 * force, SHORTEST_SLIDE_MS), LONGEST_SLIDE_MS)
        body.sliding = True


@kernel
def _wound(
    level: Level, match: Match, victim: Player, attacker: int, damage: int, cause: int
) -> None:
    damage = max(damage, 1)
    absorbed = 0
    if cause != Hazard.WATER:
        absorbed = min(math.ceil(damage * rules.ARMOUR_PROTECTION), victim.armour)
    lost, stats = absorbed + min(damage - absorbed, victim.health), match.game_state.stats
    victim.armour -= absorbed
    victim.health -= damage - absorbed
    if not victim.alive:
        return
    stats[victim.number].damage_taken += lost
    if attacker not in (NOBODY, victim.number):
        stats[attacker].damage_dealt += lost
    if victim.health <= 0:
        kill(level, match, victim, attacker, cause)


@kernel
def _is_exposed(level: Level, match: Match, middle: Vec, centre: Vec) -> bool:
    if is_open(level, match, centre, middle):
        return True
    for corner in range(8):
        offset = Vec(corner % 2 - 0.5, corner // 2 % 2 - 0.5, corner // 4 - 0.5) * (
            2 * SPLASH_CORNER
        )
        if is_open(level, match, centre, middle + offset):
            return True
    return False


@kernel
def _circumstances(level: Level, match: Match, killer: Player, victim: Player) -> int:
    bits = events.VICTIM_CARRIED_FLAG * victim.carrying + events.BY_CARRIER * killer.carrying
    carrier = own_carrier(match, killer)
    if carrier != NOBODY and match.time_ms - victim.hurt_carrier_ms < rules.CARRIER_HURT_MS:
        bits |= events.VICTIM_HURT_CARRIER
    if _guards(level, killer, victim, level.items[killer.side].origin):
        bits |= events.NEAR_OWN_STAND
    if carrier not in (NOBODY, killer.number) and _guards(
        level, killer, victim, match.players[carrier].body.origin
    ):
        bits |= events.NEAR_OWN_CARRIER
    return bits


@kernel
def _guards(level: Level, killer: Player, victim: Player, spot: Vec) -> bool:
    """The game asks whether either could perhaps see the spot. We ask whether either does."""
    for player in (killer, victim):
        is_near = length(player.body.origin - spot) < rules.GUARD_RADIUS
        if is_near and is_clear(level.terrain.solids, eye_of(player), spot):
            return True
    return False
