"""Travelling: by the game's own routes where there are any, else by ours, a frame at a time."""

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import length
from fraglab.navigation.areas import NO_AREA, area_near
from fraglab.navigation.grid import NO_NODE, SAME_FLOOR, SPACING, node_below
from fraglab.navigation.leaps import Leap, TakeOff, begin, is_over, steer_leap
from fraglab.navigation.rides import Stage, steer_ride
from fraglab.navigation.routes import NO_HUB, Place, Routes, next_step, way_by_grid
from fraglab.physics.body import Body
from fraglab.worlds.arena.bot.aiming import look_along
from fraglab.worlds.arena.bot.course import follow_links, knows_the_way, point_ahead
from fraglab.worlds.arena.bot.escape import swerving
from fraglab.worlds.arena.bot.mind import NO_LEAP, Feet, Gait
from fraglab.worlds.arena.bot.stride import is_in_the_open, run_to
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, Player

LOOK_AHEAD_STEPS = 5
LONGEST_BOARDING = 128.0


@inline_kernel
def head_for(bot: Player, place: Place) -> None:
    bot.mind.feet.gait, bot.mind.feet.goal = Gait.TRAVEL, place


@inline_kernel
def locate(level: Level, bot: Player) -> None:
    feet, origin = bot.mind.feet, bot.body.origin
    node, area = node_below(level.routes.grid, origin), area_near(level.routes.atlas, origin)
    feet.here.origin, feet.is_on_node, feet.is_in_area = origin, node != NO_NODE, area != NO_AREA
    if feet.is_on_node:
        feet.here.node = node
    if feet.is_in_area:
        feet.here.area = area


@kernel
def steer(level: Level, match: Match, bot: Player) -> None:
    """Set this frame's movement controls."""
    feet, body, controls = bot.mind.feet, bot.body, bot.controls
    feet.coasting, feet.course.is_on_brink, feet.course.gaze = False, False, ZERO
    if is_riding(level.routes, feet):
        _ride(level, match, bot)
        return
    if feet.leap != NO_LEAP and (
        body.flying or is_over(level.routes.leaps[feet.leap], feet.passage, body, match.frame_ms)
    ):
        feet.leap = NO_LEAP
    # A leap that has left the ground is seen through, whatever else the bot has in mind.
    if feet.leap != NO_LEAP and feet.gait != Gait.TRAVEL and not feet.passage.left_ground:
        feet.leap = NO_LEAP
    if feet.leap == NO_LEAP:
        feet.coasting = feet.gait != Gait.TRAVEL
        if feet.gait != Gait.STRAFE:
            controls.wish, controls.jump = ZERO, False
        if feet.gait == Gait.TRAVEL:
            _travel(level, match, bot)
    if feet.leap != NO_LEAP and not is_riding(level.routes, feet):
        command = steer_leap(
            level.terrain, level.routes.leaps[feet.leap], feet.passage, body, match.frame_ms
        )
        controls.wish, controls.jump = command


@inline_kernel
def is_riding(routes: Routes, feet: Feet) -> bool:
    return feet.leap != NO_LEAP and routes.leaps[feet.leap].take_off == TakeOff.RIDE


@kernel
def _ride(level: Level, match: Match, bot: Player) -> None:
    feet, leap = bot.mind.feet, level.routes.leaps[bot.mind.feet.leap]
    offset = match.machinery.poses[leap.mover].offset
    bot.controls.wish = steer_ride(leap, feet.passage, bot.body, offset, match.frame_ms)
    bot.controls.jump = False
    is_waiting = feet.passage.stage == Stage.WAITING
    has_left = feet.gait != Gait.TRAVEL or length(bot.body.origin - leap.start) > LONGEST_BOARDING
    if feet.passage.stage == Stage.OVER or (is_waiting and has_left):
        feet.leap = NO_LEAP


@inline_kernel
def _travel(level: Level, match: Match, bot: Player) -> None:
    feet, body = bot.mind.feet, bot.body
    if match.time_ms < feet.swerve_until_ms and not body.launched:
        bot.controls.wish, bot.controls.jump = swerving(body, feet.swerve)
    elif follow_links(level, match, bot):
        # On a brink it minds every frame, or it would fall where the game's bots just get by.
        feet.coasting = feet.leap == NO_LEAP and not feet.course.is_on_brink
        if length(feet.course.gaze) > 0.0:
            look_along(bot, feet.course.gaze)
    elif not body.launched:
        _follow_grid(level, match, bot, feet.here.node if feet.is_on_node else NO_NODE)


@kernel
def _follow_grid(level: Level, match: Match, bot: Player, node: int) -> None:
    routes, feet, body = level.routes, bot.mind.feet, bot.body
    if node == NO_NODE or feet.goal.hub == NO_HUB:
        point = (
            feet.goal.origin
            if feet.here.node == NO_NODE or node != NO_NODE
            else routes.grid.nodes[feet.here.node].origin
        )
    else:
        step = next_step(routes, node, feet.goal.hub)
        if routes.grid.nodes[node].hub == feet.goal.hub:
            point = _last_stretch(routes, body.origin, feet.goal, node)
        elif step >= 0:
            point = _waypoint(routes, node, step, feet.goal.hub)
        elif body.flying:
            point = routes.leaps[~step].end + Vec(0.0, 0.0, SAME_FLOOR)
        elif body.walking or body.water_level >= 2 or _has_slipped_off(body, routes.leaps[~step]):
            feet.leap = ~step
            begin(feet.passage)
            return
        else:
            point = routes.leaps[~step].start
    run_to(level, match, bot, point, node)


@inline_kernel
def _has_slipped_off(body: Body, leap: Leap) -> bool:
    """Then it had best go on with the drop."""
    return leap.take_off == TakeOff.RUN and 0.0 <= leap.start.z + 8.0 - body.origin.z < SAME_FLOOR


@inline_kernel
def _waypoint(routes: Routes, node: int, step: int, hub: int) -> Vec:
    """In the open, a bot cuts the corner to the node after next."""
    nodes = routes.grid.nodes
    if is_in_the_open(routes.grid, node) and is_in_the_open(routes.grid, step):
        after = next_step(routes, step, hub)
        if after >= 0:
            return nodes[after].origin
    return nodes[step].origin


@kernel
def _last_stretch(routes: Routes, origin: Vec, goal: Place, node: int) -> Vec:
    """Near a goal's hub, a bot joins the goal's own route to the hub, and takes it backwards."""
    nodes = routes.grid.nodes
    along, point = goal.node, goal.origin
    while along >= 0:
        if along == node or length(nodes[along].origin - origin) < 1.5 * SPACING:
            return point
        onward = next_step(routes, along, goal.hub)
        if onward == along:
            break
        along, point = onward, nodes[along].origin
    step = next_step(routes, node, goal.hub)
    return nodes[step].origin if step >= 0 else routes.leaps[~step].end


@kernel
def route_ahead(routes: Routes, bot: Player, goal: Place) -> Vec:
    """The way to a point some way along the route, which is where a travelling bot looks."""
    feet = bot.mind.feet
    if knows_the_way(routes.atlas, feet, goal.area):
        return point_ahead(routes.atlas, feet, goal.area, goal.origin) - bot.body.origin
    return way_by_grid(routes, feet.here.node, bot.body.origin, goal, LOOK_AHEAD_STEPS)
