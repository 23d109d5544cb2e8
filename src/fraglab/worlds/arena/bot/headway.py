"""Noticing that a bot gets nowhere."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import facing, length
from fraglab.compiled.random import around_zero, chance
from fraglab.worlds.arena.bot.mind import NO_LEAP, THINK_MS, Gait
from fraglab.worlds.arena.bot.travel import is_riding
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, Player

HEADWAY = 48.0
STALLED_MS, WRIGGLE_MS = 800, 300
STUCK_MS = 3000  # without headway, after which the time counts as stuck


@kernel
def watch_headway(level: Level, match: Match, bot: Player) -> None:
    """A traveller that gets nowhere wriggles in a random direction, and may jump."""
    feet, now = bot.mind.feet, match.time_ms
    if feet.gait != Gait.TRAVEL or length(bot.body.origin - feet.anchor) > HEADWAY:
        feet.anchor, feet.anchor_ms = bot.body.origin, now
        return
    stalled_ms = now - feet.anchor_ms
    if stalled_ms > STUCK_MS:
        feet.stuck_ms += THINK_MS
        feet.longest_stuck_ms = max(feet.longest_stuck_ms, stalled_ms)
    is_waiting = is_riding(level.routes, feet) or _is_opening(match, bot.body.blocking_model - 1)
    if stalled_ms > 0 and stalled_ms % STALLED_MS < THINK_MS and not is_waiting:
        way = facing(around_zero(match.random, 180.0), 0.0)
        feet.swerve = Vec(way.x, way.y, 1.0 if chance(match.random, 0.5) else 0.0)
        feet.swerve_until_ms, feet.leap = now + WRIGGLE_MS, NO_LEAP


@inline_kernel
def _is_opening(match: Match, mover: int) -> bool:
    return mover >= 0 and match.machinery.poses[mover].heading > 0
