"""Finds how nodes connect: by walking to each neighbour, and by trying leaps where that fails.

Every leap is played out with the real movement code, so no kind of map needs rules of its own.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from fraglab.compiled import I32, ZERO, Array, Struct, Vec, kernel
from fraglab.compiled.geometry import flat, leftward, length, raised, unit
from fraglab.game.rules import (
    FRAME_MS,
    REACH_MAX,
    REACH_MIN,
    RUN_SPEED,
    STEP_HEIGHT,
    WALKABLE_NORMAL_Z,
)
from fraglab.navigation.grid import (
    NO_NODE,
    SAME_FLOOR,
    SPACING,
    SWIM_SPACING,
    Footing,
    Grid,
    Spot,
    add_nodes,
    column_of,
    is_afloat,
    judge_spot,
    node_at,
)
from fraglab.navigation.leaps import Leap, Passage, TakeOff, begin, is_over, run_at, steer_leap
from fraglab.physics.body import Body, Command, place
from fraglab.physics.mechanisms import Effect
from fraglab.physics.movement import carry, fall_damage, move, touch_triggers
from fraglab.physics.sweep import is_clear, stop_of, sweep, within
from fraglab.physics.terrain import Terrain

COMPASS = Array.of(
    Vec,
    [
        (x, y, 0)
        for x, y in zip((1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1), strict=True)
    ],
)
WAYS = len(COMPASS) + 2  # a swimmer may also go up and down
STRIDE = 8.0
HOP_HEIGHT = 44.0
SLOW_PACE = 0.4
LANDING_ERROR = 48.0
BRAKING_STEPS = 4
MOST_LEAPS = 1 << 19

# The game's travel times, in 1/100 s
TIME_PER_UNIT = 0.33
HOP_TIME, DROP_TIME, JUMP_TIME, PAD_TIME, TELEPORT_TIME = 100, 70, 300, 250, 50
TIME_PER_MISHAP = 200
CLIMB_TIME, TIME_PER_FALL_DAMAGE = 400, 55


class Walk(IntEnum):
    ARRIVES = 0
    BLOCKED = 1
    FALLS = 2
    DIES = 3
    CARRIED = 4


class Landing(NamedTuple):
    safe: bool
    origin: Vec
    time: float
    launched: bool
    gate: Vec


class Survey(Struct):
    terrain: Terrain
    grid: Grid
    neighbours: Array[I32]  # (nodes, WAYS): the node that a walk or a swim reaches, or NO_NODE
    leaps: Array[Leap]
    leap_count: int
    # Scratch
    trial: Leap
    wanted: Vec  # an item's origin
    has_touched: bool
    body: Body
    passage: Passage


class Flights(Struct):
    leaps: Array[Leap]
    touch: Array[bool]


def survey_links(terrain: Terrain, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Each node's neighbours on foot, and the leaps. Also sets each node's footing."""
    survey = Survey(
        terrain=terrain,
        grid=grid,
        neighbours=Array.of(I32, np.full(len(grid.nodes) * WAYS, NO_NODE)),
        leaps=Array.of(Leap, np.zeros(MOST_LEAPS, Leap.dtype)),
    )
    _survey(survey)
    return survey.neighbours.numpy.reshape(-1, WAYS), survey.leaps.numpy[: survey.leap_count]


def survey_flights(terrain: Terrain, grid: Grid, leaps: np.ndarray, items: list[Vec]) -> np.ndarray:
    """Gives a node to each item that hangs in a jump pad's way, and the leaps through it."""
    survey, flights, found = Survey(terrain=terrain), leaps[leaps["launches"]], [leaps[:0]]
    for survey.wanted in items:
        touches = np.zeros(len(flights), bool)
        _fly_past(survey, Flights(leaps=Array.of(Leap, flights), touch=Array.of(bool, touches)))
        to_item, onward = flights[touches], flights[touches]
        to_item["target"] = onward["source"] = len(grid.nodes)
        onward["time"] = 1
        add_nodes(grid, [survey.wanted])
        found += [to_item, onward]
    return np.concatenate(found)


@kernel
def _fly_past(survey: Survey, flights: Flights) -> None:
    for number in range(len(flights.leaps)):
        survey.trial, survey.has_touched = flights.leaps[number], False
        _play(survey, survey.trial.start, survey.trial.heading * RUN_SPEED)
        flights.touch[number] = survey.has_touched


@kernel
def _survey(survey: Survey) -> None:
    for number in range(len(survey.grid.nodes)):
        node = survey.grid.nodes[number]
        for way in range(len(COMPASS)):
            neighbour = _neighbour(survey, node.origin, COMPASS[way])
            survey.neighbours[number * WAYS + way] = neighbour
            if neighbour == NO_NODE:
                node.footing = max(node.footing, _explore(survey, number, unit(COMPASS[way])))
        if is_afloat(survey.terrain, node.origin):
            first, end = column_of(survey.grid, node.origin)
            above = _swim(survey, node.origin, first, end, 1.0, math.inf)
            below = _swim(survey, node.origin, first, end, -math.inf, -1.0)
            survey.neighbours[number * WAYS + len(COMPASS)] = above
            survey.neighbours[number * WAYS + len(COMPASS) + 1] = below
            node.footing = Footing.WALL
    for number in range(survey.leap_count):
        leap = survey.leaps[number]
        if survey.grid.nodes[leap.source].footing == Footing.PERIL:
            leap.time += TIME_PER_MISHAP * _mishaps(survey, leap)


@kernel
def _neighbour(survey: Survey, origin: Vec, way: Vec) -> int:
    first, end = column_of(survey.grid, origin + way * SPACING)
    if is_afloat(survey.terrain, origin):
        swum_to = _swim(survey, origin, first, end, -2 * SAME_FLOOR, 2 * SAME_FLOOR)
        if swum_to != NO_NODE:
            return swum_to
    for node in range(first, end):
        goal = survey.grid.nodes[node].origin
        if abs(goal.z - origin.z) <= 2 * SAME_FLOOR:
            outcome, height = walk(survey.terrain, origin, goal)
            if outcome == Walk.ARRIVES and abs(height - goal.z) < 2.0:
                return node
    return NO_NODE


@kernel
def _swim(survey: Survey, origin: Vec, first: int, end: int, lowest: float, highest: float) -> int:
    """Of nodes[first:end] in a range of heights, the most level that a swimmer can reach."""
    terrain, best, best_rise = survey.terrain, NO_NODE, math.inf
    for node in range(first, end):
        goal = survey.grid.nodes[node].origin
        rise = goal.z - origin.z
        is_better = lowest <= rise <= highest and abs(rise) < best_rise
        if is_better and is_afloat(terrain, goal) and is_clear(terrain.walls, origin, goal):
            best, best_rise = node, abs(rise)
    return best


@kernel
def walk(terrain: Terrain, start: Vec, goal: Vec) -> tuple[Walk, float]:
    """Walk straight towards `goal`, up and down steps. Gives the outcome and the final height."""
    strides = max(math.ceil(length(flat(goal - start)) / STRIDE), 1)
    stride, here = flat(goal - start) * (1.0 / strides), start
    for _ in range(strides):
        lift = STEP_HEIGHT * sweep(terrain.walls, here, raised(here, STEP_HEIGHT)).fraction
        ahead = raised(here + stride, lift)
        if not is_clear(terrain.walls, raised(here, lift), ahead):
            lift, ahead = 0.0, here + stride  # there may be a low ceiling ahead
            if not is_clear(terrain.walls, here, ahead):
                return Walk.BLOCKED, here.z
        below = raised(ahead, -lift - STEP_HEIGHT - 1.0)
        ground = sweep(terrain.walls, ahead, below)
        there = stop_of(ground, ahead, below)
        spot = judge_spot(terrain, there)
        if spot != Spot.SAFE:
            return (Walk.DIES if spot == Spot.DEADLY else Walk.CARRIED), here.z
        if ground.normal.z < WALKABLE_NORMAL_Z:
            return (Walk.FALLS if there.z < here.z else Walk.BLOCKED), here.z
        here = there
    return Walk.ARRIVES, here.z


@kernel
def _explore(survey: Survey, node: int, heading: Vec) -> int:
    """Try the leaps that suit a way that cannot be walked. Returns the footing that it gives."""
    terrain, start, trial = survey.terrain, survey.grid.nodes[node].origin, survey.trial
    trial.source, trial.start, trial.heading = node, start, heading
    trial.from_water = is_afloat(terrain, start)
    if trial.from_water:
        if not is_afloat(terrain, raised(start, 2 * SWIM_SPACING)):
            _attempt(survey, TakeOff.JUMP_AT_ONCE, SLOW_PACE, heading)
        return Footing.WALL
    ahead = start + heading * (1.5 * SPACING)
    outcome, _ = walk(terrain, start, ahead)
    if outcome == Walk.ARRIVES:
        return Footing.WALL
    if outcome == Walk.BLOCKED:
        is_low = is_clear(terrain.walls, raised(start, HOP_HEIGHT), raised(ahead, HOP_HEIGHT))
        if is_low:
            _attempt(survey, TakeOff.JUMP_AT_ONCE, SLOW_PACE, heading)
        return Footing.WALL
    is_safe = _attempt(survey, TakeOff.RUN, SLOW_PACE, ZERO).safe
    if _attempt(survey, TakeOff.RUN, 1.0, ZERO).launched:
        for way in COMPASS:
            _attempt(survey, TakeOff.RUN, 1.0, unit(way))
        return Footing.PERIL
    _attempt(
        survey,
        TakeOff.JUMP_AT_EDGE if outcome == Walk.FALLS else TakeOff.JUMP_AT_ONCE,
        1.0,
        heading,
    )
    return Footing.LEDGE if is_safe else Footing.PERIL


@kernel
def _attempt(survey: Survey, take_off: TakeOff, pace: float, drift: Vec) -> Landing:
    """See where a leap lands, and keep it if a bot can repeat it."""
    trial = survey.trial
    trial.take_off, trial.pace, trial.drift, trial.homing = take_off, pace, drift, False
    landing = _play(survey, trial.start, ZERO)
    trial.target = node_at(survey.grid, landing.origin) if landing.safe else NO_NODE
    if trial.target in (NO_NODE, trial.source) or survey.leap_count == len(survey.leaps):
        return landing
    trial.end, trial.time = survey.grid.nodes[trial.target].origin, landing.time
    trial.launches = landing.launched
    trial.gate = trial.end if length(landing.gate - landing.origin) == 0.0 else landing.gate
    for homing in (True, False):
        trial.homing = homing
        if _is_repeatable(survey):
            survey.leaps[survey.leap_count] = trial
            survey.leap_count += 1
            break
    return landing


@kernel
def _is_repeatable(survey: Survey) -> bool:
    """A bot may come to a leap from a standstill, straight on, or from either side."""
    ahead = survey.trial.heading * (RUN_SPEED * (SLOW_PACE if survey.trial.from_water else 1.0))
    for velocity in (ZERO, ahead, leftward(ahead), ZERO - leftward(ahead)):
        if not _lands_well(survey, velocity):
            return False
    return True


@kernel
def _mishaps(survey: Survey, leap: Leap) -> int:
    """How often a leap goes wrong if it begins a little off its mark, as it will in a match."""
    count, survey.trial = 0, leap
    for way in range(0, len(COMPASS), 2):
        nudge = COMPASS[way] * (SPACING / 3)
        if is_clear(survey.terrain.walls, leap.start, leap.start + nudge):
            velocity = COMPASS[way] * (-RUN_SPEED / 2)
            count += not _play(survey, leap.start + nudge, velocity).safe
    return count


@kernel
def _lands_well(survey: Survey, velocity: Vec) -> bool:
    landing, body = _play(survey, survey.trial.start, velocity), survey.body
    error = landing.origin - survey.trial.end
    if landing.safe and (body.water_level >= 2 or survey.trial.from_water):
        return length(error) < 2 * LANDING_ERROR
    if not landing.safe or length(error) > LANDING_ERROR or abs(error.z) > SAME_FLOOR / 2:
        return False
    for _ in range(BRAKING_STEPS):
        move(survey.terrain, body, Command(run_at(body, ZERO), False), FRAME_MS)
    return body.walking and judge_spot(survey.terrain, body.origin) == Spot.SAFE


@kernel
def _play(survey: Survey, start: Vec, velocity: Vec) -> Landing:
    terrain, leap, body, passage = survey.terrain, survey.trial, survey.body, survey.passage
    place(body, start, ZERO)
    body.speed = RUN_SPEED
    move(terrain, body, Command(ZERO, False), 0)
    body.velocity = velocity
    begin(passage)
    launched, teleported, gate = False, False, start
    while True:
        move(terrain, body, steer_leap(terrain, leap, passage, body, FRAME_MS), FRAME_MS)
        if judge_spot(terrain, body.origin) == Spot.DEADLY:
            return Landing(False, body.origin, 0.0, launched, gate)
        touch_triggers(terrain, body)
        gate = gate if teleported else body.origin
        for number in body.touched:
            carry(body, terrain.triggers[number])
            teleported |= terrain.triggers[number].effect == Effect.TELEPORT
        launched |= body.launched
        survey.has_touched |= within(body.origin - survey.wanted, REACH_MIN, REACH_MAX)
        if is_over(leap, passage, body, FRAME_MS):
            break
    time = _charge(leap, body.origin, launched, teleported) + TIME_PER_FALL_DAMAGE * fall_damage(
        body
    )
    is_down = body.walking if body.water_level < 2 else not leap.from_water
    safe = passage.left_ground and is_down and not body.launched
    return Landing(safe, body.origin, max(time, passage.elapsed_ms / 10), launched, gate)


@kernel
def _charge(leap: Leap, end: Vec, launched: bool, teleported: bool) -> float:
    """The game's price for a leap. It overstates most of them, and so its bots prefer to walk."""
    distance = length(flat(end - leap.start))
    if launched or teleported:
        return PAD_TIME * launched + TELEPORT_TIME * teleported
    if leap.from_water:
        return CLIMB_TIME
    if leap.take_off == TakeOff.RUN:
        return DROP_TIME + (leap.start.z - end.z) / 16 + TIME_PER_UNIT * distance
    if leap.pace == SLOW_PACE:
        return HOP_TIME + TIME_PER_UNIT * distance
    return JUMP_TIME + 0.75 * distance
