"""Switching and firing weapons."""

import math

from fraglab.compiled import UP, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import cross, facing, raised, unit
from fraglab.compiled.random import around_zero
from fraglab.game import weapons
from fraglab.game.items import Powerup
from fraglab.game.limits import MAX_MISSILES
from fraglab.game.rules import HASTE_FACTOR, NOBODY, QUAD_FACTOR
from fraglab.game.weapons import WEAPONS, Weapon
from fraglab.physics.snapping import snapped
from fraglab.state.game_state import eye_at
from fraglab.state.level import Level
from fraglab.worlds.arena.damage import hit
from fraglab.worlds.arena.shots import first_target, strike_map, takes_damage
from fraglab.worlds.arena.state import Match, Player, WeaponState, has_powerup


@inline_kernel
def handle_weapon(level: Level, match: Match, player: Player) -> None:
    wanted = player.controls.weapon
    if player.busy_ms > 0:
        player.busy_ms -= match.frame_ms
    may_switch = player.busy_ms <= 0 or player.weapon_state != WeaponState.FIRING
    if (
        may_switch
        and wanted != player.weapon
        and player.owned[wanted]
        and player.weapon_state != WeaponState.LOWERING
    ):
        player.weapon_state = WeaponState.LOWERING
        player.busy_ms += weapons.LOWER_MS
    if player.busy_ms > 0:
        return
    if player.weapon_state == WeaponState.LOWERING:
        player.weapon = wanted if player.owned[wanted] else player.weapon
        player.weapon_state = WeaponState.RAISING
        player.busy_ms += weapons.RAISE_MS
    elif player.weapon_state == WeaponState.RAISING or not player.controls.fire:
        player.weapon_state, player.busy_ms = WeaponState.READY, 0
    else:
        player.weapon_state = WeaponState.FIRING
        player.busy_ms += _pull_trigger(level, match, player)


@kernel
def _pull_trigger(level: Level, match: Match, player: Player) -> int:
    """Returns the time until the next shot."""
    weapon, rules = player.weapon, WEAPONS[player.weapon]
    if player.ammo[weapon] == 0:
        return weapons.DRY_FIRE_MS
    if player.ammo[weapon] != weapons.UNLIMITED:
        player.ammo[weapon] -= 1
    forward = facing(player.controls.yaw, player.controls.pitch)
    eye = eye_at(snapped(player.body.origin), player.body.crouching)
    muzzle = snapped(eye + forward * weapons.MUZZLE_OFFSET)
    power = QUAD_FACTOR if has_powerup(match, player, Powerup.QUAD) else 1
    stats = match.game_state.stats[player.number]
    dealt_before = stats.damage_dealt
    if rules.pellets == 0:
        _launch(match, player, muzzle, forward, power)
    for _ in range(rules.pellets):
        struck = _trace_shot(level, match, player, muzzle, _scatter(match, weapon, forward), power)
        if weapon == Weapon.GAUNTLET and not struck:
            return 0
    stats.shots[weapon] += 1
    stats.hits[weapon] += stats.damage_dealt > dealt_before
    hasted = has_powerup(match, player, Powerup.HASTE)
    return int(rules.refire_ms / HASTE_FACTOR) if hasted else rules.refire_ms


@inline_kernel
def _scatter(match: Match, weapon: int, forward: Vec) -> Vec:
    spread = WEAPONS[weapon].spread / weapons.SPREAD_DISTANCE
    if spread == 0.0:
        return forward
    across, up = around_zero(match.random, spread), around_zero(match.random, spread)
    if weapon != Weapon.SHOTGUN:  # whose pattern is a square
        angle = around_zero(match.random, math.pi)
        across, up = across * math.cos(angle), up * math.sin(angle)
    right = unit(cross(forward, UP))
    return forward + right * across + cross(right, forward) * up


@kernel
def _trace_shot(
    level: Level, match: Match, shooter: Player, muzzle: Vec, way: Vec, power: int
) -> bool:
    weapon, rules = shooter.weapon, WEAPONS[shooter.weapon]
    damage = match.rules.bullet_damage if weapon == Weapon.MACHINEGUN else rules.damage
    passed, has_struck = 0, False
    for _ in range(weapons.MAX_RAIL_HITS if weapon == Weapon.RAIL else 1):
        target, _ = first_target(level, match, shooter.number, muzzle, way * rules.reach, passed)
        if target == NOBODY:
            if level.terrain.has_shootables:
                strike_map(level, match, shooter, muzzle, muzzle + way * rules.reach)
            break
        hit(level, match, target, shooter, damage * power, unit(way), weapon, False)
        passed |= 1 << target
        has_struck |= takes_damage(match, target)
    return has_struck


@kernel
def _launch(match: Match, player: Player, muzzle: Vec, forward: Vec, power: int) -> None:
    count = len(match.missiles)
    if count == MAX_MISSILES:
        return
    match.missiles.resize(count + 1)
    missile = match.missiles[count]
    if player.weapon == Weapon.GRENADE:
        forward = unit(raised(forward, weapons.GRENADE_LOFT))
    missile.weapon, missile.owner, missile.power = player.weapon, player.number, power
    missile.origin, missile.velocity = muzzle, snapped(forward * WEAPONS[player.weapon].speed)
    missile.base, missile.fired_ms, missile.resting = missile.origin, match.time_ms, False
    if player.weapon == Weapon.GRENADE:
        match.grenades_until_ms = match.time_ms + WEAPONS[player.weapon].life_ms
