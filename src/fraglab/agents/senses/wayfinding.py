"""The way to the chosen destination, as a player who knows the map would recall it."""

from fraglab.agents.actions import Destination
from fraglab.agents.observers.vector import note_direction
from fraglab.agents.perception import PlayerView, Viewpoint
from fraglab.agents.senses.layout import RouteSenses
from fraglab.agents.senses.mind import NONE, Journey, Minds, PlayerMind
from fraglab.agents.senses.remembering import is_there
from fraglab.compiled import ZERO, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import capped, dot, flat, length, raised, unit
from fraglab.game.rules import RUN_SPEED, STEP_HEIGHT
from fraglab.navigation.grid import SPACING, Footing, is_afloat
from fraglab.navigation.leaps import Leap, TakeOff, begin, is_over, run_at, steer_leap
from fraglab.navigation.rides import Stage, steer_ride
from fraglab.navigation.routes import (
    NO_HUB,
    Place,
    Routes,
    last_stretch,
    next_step,
    point_along,
    time_by_grid,
)
from fraglab.physics.body import Body, Command
from fraglab.physics.hull import WORLD
from fraglab.physics.machinery import Machinery
from fraglab.physics.sweep import within
from fraglab.state.level import Level

ONWARD_STEPS, MAX_STEPS_AHEAD = 6, 3
BRAKING_DISTANCE, SLOWEST_PACE = 40.0, 0.4
LEFT_THE_LEAP = 4 * SPACING
GIVE_UP_MS, SHUN_MS, MOST_FAILURES = 4000, 20_000, 5
NEW_GOAL = 4 * SPACING  # a goal that moves less is the same one
CHEST = 16.0


@kernel
def set_out(mind: PlayerMind, destination: int) -> None:
    journey, goal = mind.journey, mind.places[destination]
    if length(goal.origin - journey.goal.origin) > NEW_GOAL or not mind.was_alive:
        journey.least_time, journey.gained_ms = 1 << 30, mind.now_ms
        if not (journey.passage.left_ground or journey.passage.stage) or not mind.was_alive:
            journey.leap = NONE
    journey.destination, journey.supply, journey.goal = (
        destination,
        mind.supplies[destination],
        goal,
    )


@kernel
def find_way(
    level: Level,
    machinery: Machinery,
    view: PlayerView,
    frame: Viewpoint,
    mind: PlayerMind,
    out: RouteSenses,
) -> Vec:
    """Gives the way to a point some way along the route."""
    journey, me, body = mind.journey, view.me, scratch(Body)
    body.origin, body.velocity, body.walking = me.origin, me.velocity, me.on_ground
    body.speed, body.launched, body.jump_held = RUN_SPEED, False, False
    body.water_level = 2 * is_afloat(level.terrain, me.origin)
    wish, jump = _steer(level, machinery, view.node, journey, body, mind.step_ms)
    forward, left = dot(wish, frame.forward), dot(wish, frame.left)
    scale = min(length(flat(wish)), 1.0) / max(abs(forward), abs(left), 1e-9)
    out.way.forward, out.way.left, out.way.up = forward * scale, left * scale, wish.z
    out.take_off, out.leaping = jump, journey.leap != NONE
    point, _ = point_along(level.routes, view.node, journey.goal, ONWARD_STEPS)
    if journey.leap != NONE:
        point = level.routes.leaps[journey.leap].gate
    onward = ZERO if is_there(me.origin, point) else point - me.origin
    note_direction(out.onward, frame, unit(onward))
    return onward


@kernel
def judge_progress(
    level: Level, view: PlayerView, minds: Minds, row: int, out: RouteSenses
) -> None:
    """An item or a patrol that it has long got no nearer to is given up."""
    mind = minds.minds[row]
    journey, first = mind.journey, row * len(minds.supplies)
    time = time_by_grid(level.routes, view.node, journey.goal)
    is_supply, has_arrived = journey.supply != NONE, is_there(view.me.origin, journey.goal.origin)
    is_due = is_supply and minds.beliefs[first + journey.supply].due_ms <= mind.now_ms
    out.waiting = is_supply and not is_due
    is_riding = journey.leap != NONE and level.routes.leaps[journey.leap].take_off == TakeOff.RIDE
    if time < journey.least_time or len(view.seen.enemies) or is_riding or has_arrived > is_due:
        journey.least_time, journey.gained_ms = time, mind.now_ms
    out.stalled = min((mind.now_ms - journey.gained_ms) / GIVE_UP_MS, 1.0)
    if out.stalled == 1.0:
        journey.least_time, journey.gained_ms, journey.leap = time, mind.now_ms, NONE
        mind.loot_until_ms = 0
        if is_supply:
            belief = minds.beliefs[first + journey.supply]
            belief.failures = min(belief.failures + 1, MOST_FAILURES)
            belief.shunned_until_ms = mind.now_ms + SHUN_MS * belief.failures**2
        elif journey.destination == Destination.ENEMY:
            mind.hunted_ms, mind.patrol.hub = mind.now_ms - mind.delay_ms, NO_HUB


@inline_kernel
def _steer(
    level: Level, machinery: Machinery, node: int, journey: Journey, body: Body, ms: int
) -> Command:
    routes = level.routes
    if journey.leap != NONE and _has_ended(routes.leaps[journey.leap], journey, body, ms):
        journey.leap = NONE
    if journey.leap == NONE:
        step = next_step(routes, node, journey.goal.hub)
        is_last_stretch = routes.grid.nodes[node].hub == journey.goal.hub
        if step >= 0 or is_last_stretch or not (body.walking or body.water_level):
            return Command(_run(routes, node, journey.goal, body), False)
        journey.leap = ~step
        begin(journey.passage)
    leap = routes.leaps[journey.leap]
    if leap.take_off != TakeOff.RIDE:
        return steer_leap(level.terrain, leap, journey.passage, body, ms)
    offset, mover = machinery.poses[leap.mover].offset, level.terrain.movers[leap.mover]
    is_aboard = body.walking and abs(body.origin.z - leap.deck.z - offset.z) < STEP_HEIGHT
    is_aboard &= within(body.origin - offset, mover.low, raised(mover.high, STEP_HEIGHT))
    body.ground_model = leap.mover + 1 if is_aboard else WORLD
    return Command(steer_ride(leap, journey.passage, body, offset, ms), False)


@inline_kernel
def _has_ended(leap: Leap, journey: Journey, body: Body, ms: int) -> bool:
    passage = journey.passage
    has_begun = passage.left_ground or passage.stage != Stage.WAITING or not body.walking
    if not has_begun and length(body.origin - leap.start) > LEFT_THE_LEAP:
        return True
    if leap.take_off == TakeOff.RIDE:
        return passage.stage == Stage.OVER
    return is_over(leap, passage, body, ms)


@kernel
def _run(routes: Routes, node: int, goal: Place, body: Body) -> Vec:
    """It looks ahead as far as the floor is open, and comes up to a leap at that leap's pace."""
    nodes, pace = routes.grid.nodes, 1.0
    if nodes[node].hub == goal.hub:
        point = last_stretch(routes, body.origin, goal, node)
    else:
        point = nodes[node].origin
        for _ in range(MAX_STEPS_AHEAD):
            step = next_step(routes, node, goal.hub)
            if step < 0:
                pace = max(routes.leaps[~step].pace, SLOWEST_PACE)
                break
            node, point = step, nodes[step].origin
            if nodes[node].footing != Footing.OPEN and length(point - body.origin) > SPACING:
                break
    if body.water_level:
        return unit(raised(point, CHEST) - body.origin)
    offset = flat(point - body.origin)
    if length(flat(goal.origin - point)) < 1.0:
        return run_at(body, capped(offset * (1 / BRAKING_DISTANCE), 1.0) * RUN_SPEED)
    return run_at(body, unit(offset) * (pace * RUN_SPEED))
