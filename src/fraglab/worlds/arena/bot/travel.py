"""Travelling: by the game's own routes where there are any, else by ours, a frame at a time."""

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import length
from fraglab.navigation.areas import NO_AREA
from fraglab.navigation.grid import NO_NODE, SAME_FLOOR, node_below, node_under
from fraglab.navigation.leaps import Leap, TakeOff, begin, is_over, steer_leap
from fraglab.navigation.rides import Stage, steer_ride
from fraglab.navigation.routes import NO_HUB, Place, Routes, last_stretch, next_step, way_by_grid
from fraglab.navigation.trail import area_on_trail
from fraglab.physics.body import Body
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.aiming import look_along
from fraglab.worlds.arena.bot.course import follow_links, knows_the_way, point_ahead
from fraglab.worlds.arena.bot.escape import swerving
from fraglab.worlds.arena.bot.mind import NO_LEAP, Gait, MoveState
from fraglab.worlds.arena.bot.stride import is_in_the_open, run_to
from fraglab.worlds.arena.state import Match, Player

LOOK_AHEAD_STEPS = 5
LONGEST_BOARDING = 128.0


@inline_kernel
def head_for(bot: Player, place: Place) -> None:
    bot.mind.movement.gait, bot.mind.movement.goal = Gait.TRAVEL, place


@inline_kernel
def locate(level: Level, bot: Player) -> None:
    movement, origin, grid = bot.mind.movement, bot.body.origin, level.routes.grid
    area = area_on_trail(level.routes.atlas, movement.trail, origin)
    node = node_under(grid, origin) if area != NO_AREA else node_below(grid, origin)
    movement.here.origin, movement.is_on_node, movement.is_in_area = (
        origin,
        node != NO_NODE,
        area != NO_AREA,
    )
    if movement.is_on_node:
        movement.here.node = node
    if movement.is_in_area:
        movement.here.area = area


@inline_kernel
def steer(level: Level, match: Match, bot: Player) -> None:
    """Set this frame's movement controls."""
    movement, body, controls = bot.mind.movement, bot.body, bot.controls
    movement.coasting, movement.course.is_on_brink, movement.course.gaze = False, False, ZERO
    controls.crouch &= movement.gait == Gait.STRAFE and movement.leap == NO_LEAP
    if is_riding(level.routes, movement):
        _ride(level, match, bot)
        return
    if movement.leap != NO_LEAP and (
        body.flying
        or is_over(level.routes.leaps[movement.leap], movement.passage, body, match.frame_ms)
    ):
        movement.leap = NO_LEAP
    # A leap that has left the ground is seen through, whatever else the bot has in mind.
    if (
        movement.leap != NO_LEAP
        and movement.gait != Gait.TRAVEL
        and not movement.passage.left_ground
    ):
        movement.leap = NO_LEAP
    if movement.leap == NO_LEAP:
        movement.coasting = movement.gait != Gait.TRAVEL
        if movement.gait != Gait.STRAFE:
            controls.wish, controls.jump = ZERO, False
        if movement.gait == Gait.TRAVEL:
            _travel(level, match, bot)
    if movement.leap != NO_LEAP and not is_riding(level.routes, movement):
        command = steer_leap(
            level.terrain, level.routes.leaps[movement.leap], movement.passage, body, match.frame_ms
        )
        controls.wish, controls.jump = command


@inline_kernel
def is_riding(routes: Routes, movement: MoveState) -> bool:
    return movement.leap != NO_LEAP and routes.leaps[movement.leap].take_off == TakeOff.RIDE


@kernel
def _ride(level: Level, match: Match, bot: Player) -> None:
    movement, leap = bot.mind.movement, level.routes.leaps[bot.mind.movement.leap]
    offset = match.machinery.poses[leap.mover].offset
    bot.controls.wish = steer_ride(leap, movement.passage, bot.body, offset, match.frame_ms)
    bot.controls.jump = False
    is_waiting = movement.passage.stage == Stage.WAITING
    has_left = (
        movement.gait != Gait.TRAVEL or length(bot.body.origin - leap.start) > LONGEST_BOARDING
    )
    if movement.passage.stage == Stage.OVER or (is_waiting and has_left):
        movement.leap = NO_LEAP


@inline_kernel
def _travel(level: Level, match: Match, bot: Player) -> None:
    movement, body = bot.mind.movement, bot.body
    if match.time_ms < movement.swerve_until_ms and not body.launched:
        bot.controls.wish, bot.controls.jump = swerving(body, movement.swerve)
    elif follow_links(level, match, bot):
        # On a brink it minds every frame, or it would fall where the game's bots just get by.
        movement.coasting = movement.leap == NO_LEAP and not movement.course.is_on_brink
        if length(movement.course.gaze) > 0.0:
            look_along(bot, movement.course.gaze)
    elif not body.launched:
        _follow_grid(level, match, bot, movement.here.node if movement.is_on_node else NO_NODE)


@kernel
def _follow_grid(level: Level, match: Match, bot: Player, node: int) -> None:
    routes, movement, body = level.routes, bot.mind.movement, bot.body
    if node == NO_NODE or movement.goal.hub == NO_HUB:
        point = (
            movement.goal.origin
            if movement.here.node == NO_NODE or node != NO_NODE
            else routes.grid.nodes[movement.here.node].origin
        )
    else:
        step = next_step(routes, node, movement.goal.hub)
        if routes.grid.nodes[node].hub == movement.goal.hub:
            point = last_stretch(routes, body.origin, movement.goal, node)
        elif step >= 0:
            point = _waypoint(routes, node, step, movement.goal.hub)
        elif body.flying:
            point = routes.leaps[~step].end + Vec(0.0, 0.0, SAME_FLOOR)
        elif body.walking or body.water_level >= 2 or _has_slipped_off(body, routes.leaps[~step]):
            movement.leap = ~step
            begin(movement.passage)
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
def route_ahead(routes: Routes, bot: Player, goal: Place) -> Vec:
    """The way to a point some way along the route, which is where a travelling bot looks."""
    movement = bot.mind.movement
    if knows_the_way(routes.atlas, movement, goal.area):
        return point_ahead(routes.atlas, movement, goal.area, goal.origin) - bot.body.origin
    return way_by_grid(routes, movement.here.node, bot.body.origin, goal, LOOK_AHEAD_STEPS)
