"""What a bot sees, and whom it takes for its enemy."""

from typing import NamedTuple

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, flat, heading, length
from fraglab.compiled.lanes import set_bits
from fraglab.game.items import Powerup
from fraglab.game.rules import NEVER, NOBODY
from fraglab.state.level import Level
from fraglab.state.sight import has_line_of_sight, is_cloaked
from fraglab.worlds.arena.bot.temper import wants_to_retreat
from fraglab.worlds.arena.state import Match, Player, eye_of, has_powerup

BASE_RANGE, ALERT_RANGE = 900.0, 4000.0
NARROWEST_VIEW, WIDEST_VIEW_DISTANCE = 90.0, 810.0
CLOSE_QUARTERS = 100.0
SUBMERGED = 3  # a water level
ARRIVAL_RADIUS, ARRIVAL_GRACE_MS = 70.0, 3000


class Gaze(NamedTuple):
    ahead: Vec  # level
    tilt: Vec  # the cosine and sine of the pitch


@kernel
def can_see(level: Level, match: Match, bot: Player, other: Player) -> bool:
    """Whether there is a clear line, whichever way the bot faces. A liquid's surface hides."""
    if other.body.water_level == (0 if bot.body.water_level == SUBMERGED else SUBMERGED):
        return False
    cache, origin = bot.mind.bot_memory.sight, other.body.origin
    return has_line_of_sight(
        level, match.machinery, cache, eye_of(bot), other.number, origin, other.body.crouching
    )


@inline_kernel
def gaze_of(player: Player) -> Gaze:
    return Gaze(heading(player.controls.yaw), heading(player.controls.pitch))


@inline_kernel
def is_in_view(gaze: Gaze, offset: Vec, width: float) -> bool:
    """Whether `offset` lies within half of `width` degrees of the view, in yaw and in pitch."""
    edge, across = heading(width / 2).x, length(flat(offset))
    in_yaw = dot(gaze.ahead, offset) >= across * edge
    return in_yaw & (across * gaze.tilt.x - offset.z * gaze.tilt.y >= length(offset) * edge)


@inline_kernel
def is_hidden(match: Match, player: Player) -> bool:
    invisible = has_powerup(match, player, Powerup.INVISIBILITY)
    return is_cloaked(invisible, player.carrying, player.controls.fire)


@kernel
def find_enemy(level: Level, match: Match, bot: Player, current: int) -> bool:
    """Take the first enemy noticed; or, given a `current` one, a nearer one or a flag carrier."""
    farthest = BASE_RANGE + ALERT_RANGE * bot.mind.traits.alertness
    rival_distance = farthest
    if current != NOBODY:
        if match.players[current].carrying:
            return False
        rival_distance = min(length(match.players[current].body.origin - bot.body.origin), farthest)
    gaze, is_busy = gaze_of(bot), current != NOBODY
    is_hurt, turns = bot.health < bot.mind.last_health, 0
    # The cheap tests come first, and take no branch that the processor could guess wrong.
    for turn in range(len(bot.mind.foes)):
        other = match.players[bot.mind.foes[turn]]
        offset, limit = (
            other.body.origin - bot.body.origin,
            farthest if other.carrying else rival_distance,
        )
        stands_out = (not is_busy) & (other.controls.fire | is_hurt)
        is_noticeable = (dot(offset, offset) <= limit**2) & (
            stands_out | (dot(gaze.ahead, offset) >= 0)
        )
        turns |= (is_noticeable & other.alive & (other.number != current)) << turn
    for turn in set_bits(turns):
        other = match.players[bot.mind.foes[turn]]
        if _notices(level, match, bot, gaze, other, is_busy):
            target = bot.mind.target
            target.enemy, target.died_ms = other.number, NEVER
            # Turning on a second enemy takes no time to react.
            target.noticed_ms = match.time_ms if current == NOBODY else -NEVER
            target.seen_ms, target.last_seen = match.time_ms, other.body.origin
            return True
    return False


@inline_kernel
def _notices(
    level: Level, match: Match, bot: Player, gaze: Gaze, other: Player, is_busy: bool
) -> bool:
    if is_hidden(match, other) or _has_just_arrived(match, other):
        return False
    if not is_busy and (other.controls.fire or bot.health < bot.mind.last_health):
        return can_see(level, match, bot, other)
    offset = other.body.origin - bot.body.origin
    distance = length(offset)
    width = NARROWEST_VIEW * (1 + min(distance / WIDEST_VIEW_DISTANCE, 1.0) ** 2)
    if not is_in_view(gaze, offset, width) or not can_see(level, match, bot, other):
        return False
    # A bot that would rather not fight leaves alone an enemy who has not seen it.
    if (
        is_busy
        or distance <= CLOSE_QUARTERS
        or is_in_view(gaze_of(other), offset * -1.0, NARROWEST_VIEW)
    ):
        return True
    return not wants_to_retreat(match, bot, other)


@inline_kernel
def _has_just_arrived(match: Match, player: Player) -> bool:
    is_recent = match.time_ms - match.teleport_ms < ARRIVAL_GRACE_MS
    return is_recent and length(player.body.origin - match.teleport_exit) < ARRIVAL_RADIUS


@inline_kernel
def track_enemy(level: Level, match: Match, bot: Player) -> bool:
    """Look for the current enemy all round, and note where it was seen."""
    target = bot.mind.target
    enemy = match.players[target.enemy]
    target.in_sight = can_see(level, match, bot, enemy)
    if target.in_sight:
        target.seen_ms, target.last_seen = match.time_ms, enemy.body.origin
    return target.in_sight
