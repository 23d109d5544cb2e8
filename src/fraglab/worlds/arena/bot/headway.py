"""Noticing that a bot gets nowhere."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import facing, length
from fraglab.compiled.random import around_zero, chance
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.rides import Stage
from fraglab.navigation.routes import Routes, time_by_grid, travel_time
from fraglab.navigation.trials import TIME_PER_UNIT
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.course import knows_the_way
from fraglab.worlds.arena.bot.escape import escape, has_come_down, is_at_node
from fraglab.worlds.arena.bot.mind import NO_LEAP, THINK_MS, Gait, MoveState
from fraglab.worlds.arena.bot.travel import is_riding
from fraglab.worlds.arena.state import Match, Player

HEADWAY = 48.0
STALLED_MS, WRIGGLE_MS = 800, 300
CHECK_MS, STUCK_MS, DOUBT_MS = 1000, 3000, 2500
MIN_GAIN, SETBACK = 15, 150  # travel times
NEW_GROUND = 96.0
EXPLORING_MS = 12_000  # then a lost bot goes back to where it fell in, where it can be shot


@inline_kernel
def watch_headway(level: Level, match: Match, bot: Player) -> None:
    """A traveller that gets nowhere wriggles in a random direction, and may jump."""
    movement, now = bot.mind.movement, match.time_ms
    movement.progress.has_new_goal |= movement.goal.hub != movement.progress.hub
    if now >= movement.progress.checked_ms + CHECK_MS:
        _count_stuck_time(level, match, bot)
    if movement.gait != Gait.TRAVEL or length(bot.body.origin - movement.anchor) > HEADWAY:
        movement.anchor, movement.anchor_ms = bot.body.origin, now
        return
    stalled_ms = now - movement.anchor_ms
    is_waiting = is_riding(level.routes, movement) or _is_opening(
        match, bot.body.blocking_model - 1
    )
    is_due = stalled_ms > 0 and stalled_ms % STALLED_MS < THINK_MS
    if is_due and not is_waiting and not _is_escaping(movement, now):
        way = facing(around_zero(match.random, 180.0), 0.0)
        movement.swerve = Vec(way.x, way.y, 1.0 if chance(match.random, 0.5) else 0.0)
        movement.swerve_until_ms, movement.leap = now + WRIGGLE_MS, NO_LEAP


@kernel
def _count_stuck_time(level: Level, match: Match, bot: Player) -> None:
    """Stuck is having no goal, or getting no nearer to it by the route, whatever the bot does."""
    movement, progress, now = bot.mind.movement, bot.mind.movement.progress, match.time_ms
    time = _time_left(level.routes, movement)
    has_moved = length(bot.body.origin - progress.origin) > NEW_GROUND
    is_new_way = progress.has_new_goal or time > progress.time + SETBACK
    is_under_way = (
        has_moved if is_new_way or time == UNREACHABLE else time <= progress.time - MIN_GAIN
    )
    is_occupied = movement.gait == Gait.STRAFE or movement.gait == Gait.WAIT
    is_thrown = bot.body.launched or bot.teleported_ms > progress.since_ms
    is_carried = is_thrown or _has_ridden_on(level.routes, bot)
    progress.checked_ms = now
    if progress.is_lost:
        progress.is_lost = not (_has_link(level, movement) or is_at_node(level, bot.body))
    if (is_under_way and not progress.is_lost) or is_occupied or is_carried:
        progress.origin, progress.hub, progress.time = bot.body.origin, movement.goal.hub, time
        progress.since_ms = progress.counted_ms = now
        progress.has_new_goal = progress.is_lost = False
        return
    if now - progress.since_ms >= STUCK_MS:
        movement.stuck_ms += now - progress.counted_ms
        movement.longest_stuck_ms = max(movement.longest_stuck_ms, now - progress.since_ms)
        progress.counted_ms, movement.course.in_doubt_until_ms = now, now + DOUBT_MS
    if has_come_down(bot.body) and not is_riding(level.routes, movement):
        _seek_way_back(level, match, bot)


@inline_kernel
def _seek_way_back(level: Level, match: Match, bot: Player) -> None:
    """The game's own routes have the first try, where they know a way."""
    movement, now = bot.mind.movement, match.time_ms
    is_stranded = not is_at_node(level, bot.body)
    has_link = _has_link(level, movement)
    movement.progress.is_lost = is_stranded and not has_link
    is_doubtful = not has_link or now < movement.course.in_doubt_until_ms
    if is_stranded and is_doubtful and not _is_escaping(movement, now):
        is_hopeful = now - movement.progress.since_ms < EXPLORING_MS
        escape(level, match, bot, is_hopeful and not has_link)


@inline_kernel
def _has_link(level: Level, movement: MoveState) -> bool:
    return movement.is_in_area and knows_the_way(level.routes.atlas, movement, movement.goal.area)


@inline_kernel
def _has_ridden_on(routes: Routes, bot: Player) -> bool:
    """Routes have no places along a ride, so there a bot's progress goes by distance."""
    movement = bot.mind.movement
    if not is_riding(routes, movement) or movement.passage.stage != Stage.RIDING:
        return False
    end = routes.leaps[movement.leap].end
    return length(end - movement.progress.origin) - length(end - bot.body.origin) > NEW_GROUND


@inline_kernel
def _is_escaping(movement: MoveState, now_ms: int) -> bool:
    """No other swerve lasts so long."""
    return movement.swerve_until_ms > now_ms + WRIGGLE_MS


@inline_kernel
def _time_left(routes: Routes, movement: MoveState) -> int:
    if not knows_the_way(routes.atlas, movement, movement.goal.area):
        return time_by_grid(routes, movement.here.node, movement.goal)
    last_leg = int(TIME_PER_UNIT * length(movement.goal.origin - movement.here.origin))
    return (
        last_leg
        if movement.here.area == movement.goal.area
        else travel_time(routes, movement.here, movement.goal)
    )


@inline_kernel
def _is_opening(match: Match, mover: int) -> bool:
    return mover >= 0 and match.machinery.poses[mover].heading > 0
