"""Noticing that a bot gets nowhere."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import facing, length
from fraglab.compiled.random import around_zero, chance
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.routes import Routes, time_by_grid, travel_time
from fraglab.navigation.trials import TIME_PER_UNIT
from fraglab.worlds.arena.bot.course import knows_the_way
from fraglab.worlds.arena.bot.escape import escape, has_come_down, is_at_node
from fraglab.worlds.arena.bot.mind import NO_LEAP, THINK_MS, Feet, Gait
from fraglab.worlds.arena.bot.travel import is_riding
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, Player

HEADWAY = 48.0
STALLED_MS, WRIGGLE_MS = 800, 300
CHECK_MS, STUCK_MS, DOUBT_MS = 1000, 3000, 2500
LEAST_GAIN, SETBACK = 15, 150  # travel times
NEW_GROUND = 96.0
EXPLORING_MS = 12_000  # then a lost bot goes back to where it fell in, where it can be shot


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
    is_due = stalled_ms > 0 and stalled_ms % STALLED_MS < THINK_MS
    if is_due and not is_waiting and not _is_escaping(feet, now):
        way = facing(around_zero(match.random, 180.0), 0.0)
        feet.swerve = Vec(way.x, way.y, 1.0 if chance(match.random, 0.5) else 0.0)
        feet.swerve_until_ms, feet.leap = now + WRIGGLE_MS, NO_LEAP


@kernel
def _count_stuck_time(level: Level, match: Match, bot: Player) -> None:
    """Stuck is having no goal, or getting no nearer to it by the route, whatever the bot does."""
    feet, progress, now = bot.mind.feet, bot.mind.feet.progress, match.time_ms
    time = _time_left(level.routes, feet)
    has_moved = length(bot.body.origin - progress.origin) > NEW_GROUND
    is_new_way = progress.has_new_goal or time > progress.time + SETBACK
    is_under_way = (
        has_moved if is_new_way or time == UNREACHABLE else time <= progress.time - LEAST_GAIN
    )
    is_occupied = feet.gait == Gait.STRAFE or feet.gait == Gait.WAIT
    is_carried = bot.body.launched or bot.teleported_ms > progress.since_ms
    progress.checked_ms = now
    if progress.is_lost:
        progress.is_lost = not (_has_link(level, feet) or is_at_node(level, bot.body))
    if (is_under_way and not progress.is_lost) or is_occupied or is_carried:
        progress.origin, progress.hub, progress.time = bot.body.origin, feet.goal.hub, time
        progress.since_ms = progress.counted_ms = now
        progress.has_new_goal = progress.is_lost = False
        return
    if now - progress.since_ms >= STUCK_MS:
        feet.stuck_ms += now - progress.counted_ms
        feet.longest_stuck_ms = max(feet.longest_stuck_ms, now - progress.since_ms)
        progress.counted_ms, feet.course.in_doubt_until_ms = now, now + DOUBT_MS
    if has_come_down(bot.body) and not is_riding(level.routes, feet):
        _seek_way_back(level, match, bot)


@inline_kernel
def _seek_way_back(level: Level, match: Match, bot: Player) -> None:
    """The game's own routes have the first try, where they know a way."""
    feet, now = bot.mind.feet, match.time_ms
    is_stranded = not is_at_node(level, bot.body)
    has_link = _has_link(level, feet)
    feet.progress.is_lost = is_stranded and not has_link
    is_doubtful = not has_link or now < feet.course.in_doubt_until_ms
    if is_stranded and is_doubtful and not _is_escaping(feet, now):
        is_hopeful = now - feet.progress.since_ms < EXPLORING_MS
        escape(level, match, bot, is_hopeful and not has_link)


@inline_kernel
def _has_link(level: Level, feet: Feet) -> bool:
    return feet.is_in_area and knows_the_way(level.routes.atlas, feet, feet.goal.area)


@inline_kernel
def _is_escaping(feet: Feet, now_ms: int) -> bool:
    """No other swerve lasts so long."""
    return feet.swerve_until_ms > now_ms + WRIGGLE_MS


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
