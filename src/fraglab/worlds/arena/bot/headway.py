"""Noticing that a bot gets nowhere."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import facing, length
from fraglab.compiled.random import around_zero, chance
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.routes import Routes, time_by_grid, travel_time
from fraglab.navigation.trials import TIME_PER_UNIT
from fraglab.worlds.arena.bot.course import knows_the_way
from fraglab.worlds.arena.bot.mind import NO_LEAP, THINK_MS, Feet, Gait
from fraglab.worlds.arena.bot.travel import is_riding
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, Player

HEADWAY = 48.0
STALLED_MS, WRIGGLE_MS = 800, 300
CHECK_MS, STUCK_MS, DOUBT_MS = 1000, 3000, 2500
LEAST_GAIN, SETBACK = 15, 150  # travel times
NEW_GROUND = 96.0


@kernel
def watch_headway(level: Level, match: Match, bot: Player) -> None:
    """A traveller that gets nowhere wriggles in a random direction, and may jump."""
    feet, now = bot.mind.feet, match.time_ms
    feet.progress.has_new_goal |= feet.goal.hub != feet.progress.hub
    if now >= feet.progress.checked_ms + CHECK_MS:
        _count_stuck_time(level, match, bot)
    if feet.gait != Gait.TRAVEL or length(bot.body.origin - feet.anchor) > HEADWAY:
        feet.anchor, feet.anchor_ms = bot.body.origin, now
        return
    stalled_ms = now - feet.anchor_ms
    is_waiting = is_riding(level.routes, feet) or _is_opening(match, bot.body.blocking_model - 1)
    if stalled_ms > 0 and stalled_ms % STALLED_MS < THINK_MS and not is_waiting:
        way = facing(around_zero(match.random, 180.0), 0.0)
        feet.swerve = Vec(way.x, way.y, 1.0 if chance(match.random, 0.5) else 0.0)
        feet.swerve_until_ms, feet.leap = now + WRIGGLE_MS, NO_LEAP


@kernel
def _count_stuck_time(level: Level, match: Match, bot: Player) -> None:
    """Stuck is getting no nearer to the goal by the route, however much the bot moves about."""
    feet, progress, now = bot.mind.feet, bot.mind.feet.progress, match.time_ms
    time = _time_left(level.routes, feet)
    has_moved = length(bot.body.origin - progress.origin) > NEW_GROUND
    is_new_way = progress.has_new_goal or time > progress.time + SETBACK
    is_under_way = (
        has_moved if is_new_way or time == UNREACHABLE else time <= progress.time - LEAST_GAIN
    )
    is_excused = (
        feet.gait != Gait.TRAVEL or bot.body.launched or bot.teleported_ms > progress.since_ms
    )
    if is_under_way or is_excused:
        progress.origin, progress.hub, progress.time = bot.body.origin, feet.goal.hub, time
        progress.since_ms = progress.counted_ms = now
        progress.has_new_goal = False
    elif now - progress.since_ms >= STUCK_MS:
        feet.stuck_ms += now - progress.counted_ms
        feet.longest_stuck_ms = max(feet.longest_stuck_ms, now - progress.since_ms)
        progress.counted_ms, feet.course.in_doubt_until_ms = now, now + DOUBT_MS
    progress.checked_ms = now


@inline_kernel
def _time_left(routes: Routes, feet: Feet) -> int:
    if not knows_the_way(routes.atlas, feet, feet.goal.area):
        return time_by_grid(routes, feet.here.node, feet.goal)
    last_leg = int(TIME_PER_UNIT * length(feet.goal.origin - feet.here.origin))
    return (
        last_leg if feet.here.area == feet.goal.area else travel_time(routes, feet.here, feet.goal)
    )


@inline_kernel
def _is_opening(match: Match, mover: int) -> bool:
    return mover >= 0 and match.machinery.poses[mover].heading > 0
