"""Grenades, rockets, plasma and BFG balls in flight."""

from fraglab.compiled import UP, ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, length, raised, unit
from fraglab.game import weapons
from fraglab.game.rules import GRAVITY, NOBODY
from fraglab.game.weapons import WEAPONS, Weapon
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.snapping import snapped, snapped_towards
from fraglab.physics.surfaces import NO_IMPACT
from fraglab.physics.sweep import Hit, stop_of
from fraglab.state.level import Level
from fraglab.worlds.arena.damage import hit, splash
from fraglab.worlds.arena.shots import box_of, first_target, strike_map, takes_damage
from fraglab.worlds.arena.state import Match, Missile

RESTING_NORMAL_Z = 0.2


@kernel
def move_missiles(level: Level, match: Match) -> None:
    missiles = match.missiles
    for index in range(len(missiles) - 1, -1, -1):
        if not _flies_on(level, match, missiles[index]):
            missiles[index] = missiles[len(missiles) - 1]
            missiles.resize(len(missiles) - 1)


@kernel
def _flies_on(level: Level, match: Match, missile: Missile) -> bool:
    if not missile.resting and not _survives_step(level, match, missile):
        return False
    if match.time_ms - missile.fired_ms < WEAPONS[missile.weapon].life_ms:
        return True
    missile.origin = snapped(missile.origin)
    _explode(level, match, missile, NOBODY)
    return False


@inline_kernel
def _survives_step(level: Level, match: Match, missile: Missile) -> bool:
    is_new, is_grenade = missile.fired_ms == match.time_ms, missile.weapon == Weapon.GRENADE
    ms = weapons.MISSILE_HEAD_START_MS if is_new else match.frame_ms
    gravity, start = GRAVITY * is_grenade, missile.origin
    travel = raised(missile.velocity, -gravity * ms / 2000) * (ms / 1000)
    target, met = _first_met(level, match, missile, travel, is_new)
    missile.origin = stop_of(met, start, start + travel)
    if met.surface & NO_IMPACT:
        return False
    bounces = is_grenade and met.fraction < 1.0
    bounces &= target == NOBODY or not takes_damage(match, target)
    flown_ms = int(ms * met.fraction) if bounces else ms
    missile.velocity = raised(missile.velocity, -gravity * flown_ms / 1000)
    if bounces:
        _bounce(missile, met.normal)
    elif met.fraction < 1.0:
        missile.origin = snapped_towards(missile.origin, missile.base)
        _explode(level, match, missile, target)
        return False
    return True


@inline_kernel
def _first_met(
    level: Level, match: Match, missile: Missile, travel: Vec, is_new: bool
) -> tuple[int, Hit]:
    start, owner = missile.origin, match.players[missile.owner]
    if is_new:  # the muzzle may be inside a low roof
        wall = strike_map(level, match, owner, start, start)
        if wall.fraction == 0.0:
            return NOBODY, wall
    target, fraction = first_target(level, match, missile.owner, start, travel, 0)
    if target == NOBODY:
        return NOBODY, strike_map(level, match, owner, start, start + travel)
    origin, high = box_of(match, target)
    return target, Hit(fraction, _face_at(start + travel * fraction - origin, high), 0, NO_BRUSH)


@inline_kernel
def _face_at(point: Vec, high: Vec) -> Vec:
    """The normal of the top or the side of a target's box that a point is on."""
    if point.z - high.z >= max(abs(point.x) - high.x, abs(point.y) - high.y):
        return UP
    return unit(Vec(point.x, 0.0, 0.0) if abs(point.x) > abs(point.y) else Vec(0.0, point.y, 0.0))


@kernel
def _bounce(missile: Missile, normal: Vec) -> None:
    reflected = missile.velocity - normal * (2 * dot(missile.velocity, normal))
    missile.velocity = reflected * weapons.GRENADE_BOUNCE
    is_slow = length(missile.velocity) < weapons.GRENADE_REST_SPEED
    if (is_slow and normal.z > RESTING_NORMAL_Z) or length(normal) == 0.0:
        missile.velocity, missile.resting = ZERO, True
    else:
        missile.origin += normal
    missile.base = missile.origin


@kernel
def _explode(level: Level, match: Match, missile: Missile, struck: int) -> None:
    weapon, owner = missile.weapon, match.players[missile.owner]
    rules, stats = WEAPONS[weapon], match.game_state.stats[missile.owner]
    dealt_before = stats.damage_dealt
    if struck != NOBODY:
        damage, way = rules.damage * missile.power, unit(missile.velocity)
        hit(level, match, struck, owner, damage, way, weapon, False)
    splash(
        level,
        match,
        owner,
        missile.origin,
        rules.splash * missile.power,
        rules.radius,
        weapon,
        struck,
    )
    stats.hits[weapon] += stats.damage_dealt > dealt_before
