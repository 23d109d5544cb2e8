"""Where a bot points its weapon, and how its view gets there."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import (
    clamp,
    dot,
    flat,
    length,
    pitch_of,
    raised,
    unit,
    wrapped,
    yaw_of,
)
from fraglab.compiled.random import around_zero, chance
from fraglab.game.items import Powerup
from fraglab.game.rules import GROUND_FRICTION, NOBODY, STEEPEST_PITCH
from fraglab.game.weapons import WEAPONS, Weapon
from fraglab.physics.sweep import is_clear, stop_of, sweep
from fraglab.state.level import Level
from fraglab.worlds.arena.state import Match, Player, WeaponState, eye_of, has_powerup

AIM_HEIGHT = 8.0
AIM_LAG = 0.04  # seconds, fitted: without it, shots hit more often than the game's do
SAMPLE_MS = 500
POSITION_NOISE = Vec(20.0, 20.0, 10.0)
DIRECTION_NOISE = 0.3
POINT_BLANK = 150.0
IDLE_VIEW_FACTOR, IDLE_TURN_RATE = 0.05, 360.0
CARRY = 0.45


@kernel
def aim_at_enemy(level: Level, match: Match, bot: Player) -> None:
    mind, weapon = bot.mind, bot.controls.weapon
    if _is_too_early(match, bot):
        return
    enemy = match.players[mind.target.enemy]
    accuracy = _accuracy(match, bot, enemy)
    point = raised(mind.target.last_seen, AIM_HEIGHT)
    if mind.target.in_sight:
        point = _for_splash(level, bot, enemy, point + _lead(bot, enemy))
        point -= enemy.body.velocity * AIM_LAG
        point += _noise(match, POSITION_NOISE) * (1 - accuracy)
    mind.aim.point = point

    way = point - eye_of(bot)
    if WEAPONS[weapon].pellets and weapon != Weapon.GAUNTLET:
        accuracy *= 0.6 + 0.4 * min(length(way) / POINT_BLANK, 1.0)
    if accuracy < 0.8:
        way = unit(way) + _noise(match, Vec(1.0, 1.0, 1.0)) * (DIRECTION_NOISE * (1 - accuracy))
    look_along(bot, way)


@inline_kernel
def alerted_for_ms(match: Match, bot: Player) -> int:
    return match.time_ms - max(bot.mind.target.noticed_ms, bot.teleported_ms)


@kernel
def look_along(bot: Player, way: Vec) -> None:
    bot.mind.aim.yaw, bot.mind.aim.pitch = yaw_of(way), pitch_of(way)


@inline_kernel
def turn(match: Match, bot: Player) -> None:
    """One frame of turning. It overshoots a little, as the game's bots do."""
    aim, controls, traits = bot.mind.aim, bot.controls, bot.mind.traits
    gain, rate = IDLE_VIEW_FACTOR, IDLE_TURN_RATE
    if bot.mind.target.enemy != NOBODY:
        gain, rate = traits.view_factor, traits.turn_rate
    limit, keep = rate * match.frame_ms / 1000, CARRY * (1 - gain)
    yaw_step = 2 * aim.yaw_carry + gain * wrapped(aim.yaw - controls.yaw)
    pitch_step = 2 * aim.pitch_carry + gain * (aim.pitch - controls.pitch)
    aim.yaw_carry, aim.pitch_carry = keep * yaw_step, keep * pitch_step
    controls.yaw = wrapped(controls.yaw + clamp(yaw_step, -limit, limit))
    controls.pitch = clamp(
        controls.pitch + clamp(pitch_step, -limit, limit), -STEEPEST_PITCH, STEEPEST_PITCH
    )


@inline_kernel
def _is_too_early(match: Match, bot: Player) -> bool:
    """The best shots look on as they did for the first half of their time to react."""
    traits = bot.mind.traits
    is_sharp = traits.aim_skill[Weapon.MACHINEGUN] > 0.95
    return is_sharp and alerted_for_ms(match, bot) < traits.reaction_ms / 2


@kernel
def _noise(match: Match, most: Vec) -> Vec:
    random = match.random
    return Vec(
        around_zero(random, most.x), around_zero(random, most.y), around_zero(random, most.z)
    )


@inline_kernel
def _accuracy(match: Match, bot: Player, enemy: Player) -> float:
    target, traits, weapon = bot.mind.target, bot.mind.traits, bot.controls.weapon
    if match.time_ms >= target.sample_at_ms:
        target.sample_at_ms = match.time_ms + SAMPLE_MS
        target.sampled_origin, target.sampled_velocity = enemy.body.origin, enemy.body.velocity
    accuracy = traits.accuracy[weapon]
    if traits.aim_skill[weapon] < 0.9 and dot(target.sampled_velocity, enemy.body.velocity) < 0:
        accuracy *= 0.7
    if (
        has_powerup(match, enemy, Powerup.INVISIBILITY)
        and not enemy.carrying
        and chance(match.random, 0.9)
    ):
        accuracy *= 0.4
    return accuracy


@inline_kernel
def _lead(bot: Player, enemy: Player) -> Vec:
    """How far ahead of the enemy to aim a missile."""
    weapon, body = bot.controls.weapon, enemy.body
    speed, skill = WEAPONS[weapon].speed, bot.mind.traits.aim_skill[weapon]
    distance = length(body.origin - bot.body.origin)
    seems_still = distance > 100 and length(body.origin - bot.mind.target.sampled_origin) < 32
    # OpenArena's bot files give the BFG no speed.
    if speed == 0.0 or weapon == Weapon.BFG or skill <= 0.4 or seems_still:
        return Vec(0.0, 0.0, 0.0)
    seconds = distance / speed
    if skill > 0.8 and bot.weapon_state == WeaponState.READY:
        # The game's finer prediction supposes that the enemy lets go of its keys.
        seconds = min(seconds, 1 / GROUND_FRICTION + (0.0 if body.walking else 0.3))
    return flat(body.velocity) * seconds


@inline_kernel
def _for_splash(level: Level, bot: Player, enemy: Player, point: Vec) -> Vec:
    """The floor under `point`, if a blast there would do; otherwise `point`."""
    weapon, solids = bot.controls.weapon, level.terrain.solids
    is_above = enemy.body.origin.z >= bot.body.origin.z + 16
    if not WEAPONS[weapon].splash or bot.mind.traits.aim_skill[weapon] <= 0.6 or is_above:
        return point
    start, end = enemy.body.origin, raised(enemy.body.origin, -64.0)
    ground = sweep(solids, start, end)
    floor = Vec(point.x, point.y, stop_of(ground, start, end).z)
    is_far = length(floor - eye_of(bot)) > 100
    return (
        floor
        if ground.fraction < 1.0 and is_far and is_clear(solids, eye_of(bot), floor)
        else point
    )
