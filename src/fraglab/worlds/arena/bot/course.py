"""Following the game's own routes, from area to area, with one decision in each thought."""

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import length, raised, unit
from fraglab.game.rules import WALKABLE_NORMAL_Z
from fraglab.navigation.areas import (
    NO_AREA,
    NO_LINK,
    UNREACHABLE,
    Atlas,
    LinkKind,
    area_at,
    exit_to,
    is_way_fatal,
    may_take,
    time_after,
    way_to,
)
from fraglab.physics.body import Body
from fraglab.physics.vicinity import sweep_nearby
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.crossing import approach_goal, cross, finish_crossing
from fraglab.worlds.arena.bot.grenades import nears_a_grenade
from fraglab.worlds.arena.bot.mind import THINK_MS, Behaviour, Course, MoveState
from fraglab.worlds.arena.state import Match, Player

LINK_MS, WORN_MS, MAX_TRIES = 5000, 6000, 4
MAX_ARRIVALS, ARRIVING_AGAIN_MS = 3, 1000
MAX_SETBACKS = 3
GOING_ROUND_MS = 2000
NEAR_GROUND, RISING_SPEED = 10.0, 100.0
LOOK_AHEAD, MAX_LINKS_AHEAD = 300.0, 16
PAD_SECONDS, PAD_STRIDE = 0.2, 2.0  # a bot may only graze a pad


@inline_kernel
def follow_links(level: Level, match: Match, bot: Player) -> bool:
    """Set the controls until the next thought. False if the atlas knows no way from here."""
    atlas, movement, course, body = (
        level.routes.atlas,
        bot.mind.movement,
        bot.mind.movement.course,
        bot.body,
    )
    if movement.goal.area == NO_AREA or body.flying or match.time_ms < course.in_doubt_until_ms:
        return False
    if not _has_footing(level, body):
        if body.launched:
            _notice_pad(atlas, bot)
        if course.link != NO_LINK:
            finish_crossing(level, bot, atlas.links[course.link])
    elif not movement.is_in_area:
        course.link = NO_LINK
    elif movement.here.area == movement.goal.area:
        course.link, course.area = NO_LINK, NO_AREA
        approach_goal(bot)
        return True
    elif bot.carrying and _would_lose_flag(atlas, movement):
        course.link, course.in_doubt_until_ms = NO_LINK, match.time_ms + GOING_ROUND_MS
    else:
        if _keep_link_current(atlas, match, movement):
            _wait_for_grenade(match, bot)
            return True
        if course.link != NO_LINK:
            cross(level, match, bot, atlas.links[course.link])
    return course.link != NO_LINK


@inline_kernel
def knows_the_way(atlas: Atlas, movement: MoveState, goal_area: int) -> bool:
    return goal_area != NO_AREA and way_to(atlas, movement.here.area, goal_area).time != UNREACHABLE


@kernel
def point_ahead(atlas: Atlas, movement: MoveState, goal_area: int, goal: Vec) -> Vec:
    """Some way along the route, or where it leaves the ground for long."""
    area, point, left = movement.here.area, movement.here.origin, LOOK_AHEAD
    for _ in range(MAX_LINKS_AHEAD):
        if area == goal_area:
            break
        link = exit_to(atlas, area, goal_area)
        if length(link.start - point) > left:
            return point + unit(link.start - point) * left
        if link.kind >= LinkKind.TELEPORT:
            return link.start
        left -= length(link.start - point) + length(link.end - link.start)
        if left <= 0.0:
            return link.end
        area, point = link.target, link.end
    return point + unit(goal - point) * min(left, length(goal - point))


@inline_kernel
def _would_lose_flag(atlas: Atlas, movement: MoveState) -> bool:
    """The game's carriers take such a way every time, so that nobody could capture."""
    return atlas.has_fatal_links and is_way_fatal(atlas, movement.here.area, movement.goal.area)


@inline_kernel
def _has_footing(level: Level, body: Body) -> bool:
    """A bot on its way down a stair still counts as on the ground."""
    if body.walking or body.water_level >= 2:
        return True
    if body.launched or body.velocity.z > RISING_SPEED:
        return False
    below = raised(body.origin, -NEAR_GROUND)
    floor = sweep_nearby(level.terrain.walls, body.vicinity, body.origin, below)
    return floor.normal.z >= WALKABLE_NORMAL_Z


@inline_kernel
def _keep_link_current(atlas: Atlas, match: Match, movement: MoveState) -> bool:
    """True if grenades bar every way on."""
    course, area, goal = movement.course, movement.here.area, movement.goal.area
    has_same_goal, is_barred = goal == course.goal_area, False
    if (
        course.link == NO_LINK
        or not has_same_goal
        or area != course.area
        or match.time_ms > course.until_ms
    ):
        came_from = course.area if has_same_goal else NO_AREA
        is_worn = course.tries > MAX_TRIES and match.time_ms < course.worn_until_ms
        _count_setback(course, way_to(atlas, area, goal).time, has_same_goal)
        course.link, is_barred = _best_link(
            atlas, match, movement, area, came_from, course.worn_link if is_worn else NO_LINK
        )
        course.until_ms, course.has_jumped = match.time_ms + LINK_MS, False
        _count_try(course, match.time_ms)
        if course.link != NO_LINK and atlas.links[course.link].target == goal:
            _count_arrival(course, match.time_ms, has_same_goal)
    course.area, course.goal_area = area, goal
    return is_barred


@inline_kernel
def _wait_for_grenade(match: Match, bot: Player) -> None:
    """It stands for this thought, and gives up the item that it was going for."""
    mind = bot.mind
    is_detour = mind.behaviour == Behaviour.DETOUR or mind.behaviour == Behaviour.BATTLE_DETOUR
    (mind.detour if is_detour else mind.item_goal).until_ms = 0
    mind.movement.anchor_ms = match.time_ms  # a wait that it chose is no sign of being stuck
    mind.movement.progress.since_ms += THINK_MS
    mind.movement.progress.counted_ms += THINK_MS


@inline_kernel
def _count_try(course: Course, now_ms: int) -> None:
    """A bot watches one link at a time, and gives it up if it takes it again and again."""
    if now_ms >= course.worn_until_ms:
        course.worn_link, course.tries = course.link, 0
    if course.link == course.worn_link:
        course.tries, course.worn_until_ms = course.tries + 1, now_ms + WORN_MS


@inline_kernel
def _count_setback(course: Course, time: int, has_same_goal: bool) -> None:
    if has_same_goal and time >= course.least_time:
        course.setbacks += 1
    else:
        course.least_time, course.setbacks = time, 0


@inline_kernel
def _count_arrival(course: Course, now_ms: int, has_same_goal: bool) -> None:
    """A goal's area may be a crack, which a bot steps over to and fro. Then our routes finish."""
    is_again = has_same_goal and now_ms - course.arriving_ms < ARRIVING_AGAIN_MS
    course.arrivals, course.arriving_ms = course.arrivals * is_again + 1, now_ms
    if course.arrivals > MAX_ARRIVALS:
        course.in_doubt_until_ms = now_ms + ARRIVING_AGAIN_MS


@kernel
def _best_link(
    atlas: Atlas, match: Match, movement: MoveState, area: int, came_from: int, worn: int
) -> tuple[int, bool]:
    """Its number or NO_LINK, and whether there is none because of grenades."""
    best, least, goal, is_barred = NO_LINK, UNREACHABLE, movement.goal.area, False
    is_circling = movement.course.setbacks > MAX_SETBACKS
    ceiling = _time_to_beat(atlas, area, goal, came_from, worn) if is_circling else UNREACHABLE
    for number in range(atlas.areas[area].first_link, atlas.areas[area].end_link):
        link = atlas.links[number]
        is_open = link.target != came_from and number != worn and may_take(atlas, link, goal)
        if is_open and way_to(atlas, link.target, goal).time < ceiling:
            time = link.time + time_after(atlas, link, goal)
            if time < least:
                if nears_a_grenade(match, movement.here.origin, link):
                    is_barred = True
                else:
                    best, least = number, time
    return best, is_barred and best == NO_LINK


@inline_kernel
def _time_to_beat(atlas: Atlas, area: int, goal: int, came_from: int, worn: int) -> int:
    """For a bot that circles, a link must lead nearer, unless the planned one is ruled out.

    An area's time may date from a way that was later changed. A neighbour whose own way leads
    back through it can then look best, and the bot would go round in circles.
    """
    way = way_to(atlas, area, goal)
    planned = atlas.areas[area].first_link + way.exit
    if way.time == UNREACHABLE or area == goal or planned == worn:
        return UNREACHABLE
    return UNREACHABLE if atlas.links[planned].target == came_from else way.time


@kernel
def _notice_pad(atlas: Atlas, bot: Player) -> None:
    """A pad throws a bot before it has stood in the pad's area, so it looks back for that."""
    course, body = bot.mind.movement.course, bot.body
    if course.link != NO_LINK and atlas.links[course.link].kind == LinkKind.PAD:
        _take_last_flight(atlas, course, atlas.links[course.link].source)
        return
    stride = unit(body.velocity) * PAD_STRIDE
    for count in range(1 + int(length(body.velocity) * PAD_SECONDS / PAD_STRIDE)):
        area = area_at(atlas, body.origin - stride * float(count))
        is_pad = area < len(atlas.areas) and atlas.areas[area].is_pad
        if is_pad and _take_last_flight(atlas, course, area):
            return


@inline_kernel
def _take_last_flight(atlas: Atlas, course: Course, pad: int) -> bool:
    """The game's bots steer for the last landing that the file lists, whatever their goal."""
    for number in range(atlas.areas[pad].end_link - 1, atlas.areas[pad].first_link - 1, -1):
        if atlas.links[number].kind == LinkKind.PAD:
            course.area, course.link = pad, number
            return True
    return False
