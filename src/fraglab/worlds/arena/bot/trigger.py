"""When a bot shoots."""

from fraglab.compiled import inline_kernel
from fraglab.compiled.geometry import facing, length
from fraglab.compiled.random import chance
from fraglab.game.rules import NOBODY
from fraglab.game.weapons import WEAPONS, Weapon
from fraglab.physics.machinery import is_all_clear
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.aiming import alerted_for_ms
from fraglab.worlds.arena.bot.mind import THINK_MS
from fraglab.worlds.arena.bot.senses import CLOSE_QUARTERS, gaze_of, is_in_view
from fraglab.worlds.arena.shots import first_player, is_open
from fraglab.worlds.arena.state import Match, Player, are_teammates, eye_of

FIRING_VIEW, CLOSE_FIRING_VIEW = 50.0, 120.0
GAUNTLET_RANGE = 60.0
LINE_CHECKED = 1000.0
SURFACE_SLACK = 0.98  # an aim point on the floor is not hidden by that floor


@inline_kernel
def wants_to_fire(level: Level, match: Match, bot: Player) -> bool:
    mind, now = bot.mind, match.time_ms
    is_startled = alerted_for_ms(match, bot) < mind.traits.reaction_ms
    if is_startled or now - mind.aim.weapon_chosen_ms < THINK_MS:
        return False
    if not _throttle_allows(match, bot):
        return False
    eye = eye_of(bot)
    way = mind.aim.point - eye
    if bot.controls.weapon == Weapon.GAUNTLET and length(way) > GAUNTLET_RANGE:
        return False
    if not is_in_view(
        gaze_of(bot), way, CLOSE_FIRING_VIEW if length(way) < CLOSE_QUARTERS else FIRING_VIEW
    ):
        return False
    is_exposed = is_all_clear(level.terrain.sight, match.machinery, eye, eye + way * SURFACE_SLACK)
    return is_exposed and _is_safe(level, match, bot)


@inline_kernel
def _throttle_allows(match: Match, bot: Player) -> bool:
    aim, now, throttle = bot.mind.aim, match.time_ms, bot.mind.traits.fire_throttle
    if now < aim.hold_fire_until_ms:
        return False
    if now >= aim.burst_until_ms:
        if chance(match.random, throttle):
            aim.burst_until_ms = now + round(1000 * (1 - throttle))
        else:
            aim.hold_fire_until_ms = now + round(1000 * throttle)
    return True


@inline_kernel
def _is_safe(level: Level, match: Match, bot: Player) -> bool:
    """No teammate in the line, and no wall so near that the blast would come back."""
    eye, forward = eye_of(bot), facing(bot.controls.yaw, bot.controls.pitch)
    first, _ = first_player(level, match, eye, forward * LINE_CHECKED, 1 << bot.number)
    if first != NOBODY:
        return not are_teammates(match.players[first], bot)
    radius = WEAPONS[bot.controls.weapon].radius
    return radius == 0.0 or is_open(level, match, eye, eye + forward * radius)
