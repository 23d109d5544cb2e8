"""Finds how nodes connect: by walking to each neighbour, and by trying leaps where that fails.

Every leap is played out with the real movement code, so no kind of map needs rules of its own.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from fraglab.compiled import I32, ZERO, Array, Struct, Vec, kernel
from fraglab.compiled.geometry import flat, leftward, length, raised, unit
from fraglab.game.rules import FRAME_MS, RUN_SPEED, STEP_HEIGHT, WALKABLE_NORMAL_Z
from fraglab.navigation.grid import (
    NO_NODE,
    SAME_FLOOR,
    SPACING,
    Footing,
    Grid,
    Spot,
    column_of,
    judge_spot,
    node_at,
)
from fraglab.navigation.leaps import Leap, Passage, TakeOff, begin, is_over, run_at, steer_leap
from fraglab.physics import surfaces
from fraglab.physics.body import Body, Command, place
from fraglab.physics.mechanisms import Effect
from fraglab.physics.movement import carry, fall_damage, move, touch_triggers
from fraglab.physics.sweep import contents_at, is_clear, stop_of, sweep
from fraglab.physics.terrain import Terrain

COMPASS = Array.of(
    Vec,
    [
        (x, y, 0)
        for x, y in zip((1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1), strict=True)
    ],
)
STRIDE = 8.0
HOP_HEIGHT = 44.0
SLOW_PACE = 0.4
LANDING_ERROR = 48.0
BRAKING_STEPS = 4
MOST_LEAPS = 1 << 19

# The game's travel times, in 1/100 s
TIME_PER_UNIT = 0.33
HOP_TIME, DROP_TIME, JUMP_TIME, PAD_TIME, TELEPORT_TIME = 100, 70, 300, 250, 50
TIME_PER_FALL_DAMAGE = 55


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


class Survey(Struct):
    terrain: Terrain
    grid: Grid
    neighbours: Array[I32]  # (nodes, COMPASS): the node that a walk reaches, or NO_NODE
    leaps: Array[Leap]
    leap_count: int
    # Scratch
    trial: Leap
    body: Body
    passage: Passage


def survey_links(terrain: Terrain, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Each node's neighbours on foot, and the leaps. Also sets each node's footing."""
    survey = Survey(
        terrain=terrain,
        grid=grid,
        neighbours=Array.of(I32, np.full(len(grid.nodes) * len(COMPASS), NO_NODE)),
        leaps=Array.of(Leap, np.zeros(MOST_LEAPS, Leap.dtype)),
    )
    _survey(survey)
    return survey.neighbours.numpy.reshape(-1, len(COMPASS)), survey.leaps.numpy[
        : survey.leap_count
    ]


@kernel
def _survey(survey: Survey) -> None:
    for number in range(len(survey.grid.nodes)):
        node = survey.grid.nodes[number]
        for way in range(len(COMPASS)):
            neighbour = _neighbour(survey, node.origin, COMPASS[way])
            survey.neighbours[number * len(COMPASS) + way] = neighbour
            if neighbour == NO_NODE:
                node.footing = max(node.footing, _explore(survey, number, unit(COMPASS[way])))


@kernel
def _neighbour(survey: Survey, origin: Vec, way: Vec) -> int:
    first, end = column_of(survey.grid, origin + way * SPACING)
    for node in range(first, end):
        goal = survey.grid.nodes[node].origin
        if abs(goal.z - origin.z) <= 2 * SAME_FLOOR:
            outcome, height = walk(survey.terrain, origin, goal)
            if outcome == Walk.ARRIVES and abs(height - goal.z) < 2.0:
                return node
    return NO_NODE


@kernel
def walk(terrain: Terrain, start: Vec, goal: Vec) -> tuple[Walk, float]:
    """Walk straight towards `goal`, up and down steps. Gives the outcome and the final height."""
    strides = max(math.ceil(length(flat(goal - start)) / STRIDE), 1)
    stride, here = flat(goal - start) * (1.0 / strides), start
    for _ in range(strides):
        lift = STEP_HEIGHT * sweep(terrain.walls, here, raised(here, STEP_HEIGHT)).fraction
        ahead = raised(here + stride, lift)
        if not is_clear(terrain.walls, raised(here, lift), ahead):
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
    ahead = start + heading * (1.5 * SPACING)
    outcome, _ = walk(terrain, start, ahead)
    if outcome == Walk.ARRIVES:
        return Footing.WALL
    if outcome == Walk.BLOCKED:
        is_low = is_clear(terrain.walls, raised(start, HOP_HEIGHT), raised(ahead, HOP_HEIGHT))
        if is_low or contents_at(terrain.volumes, start) & surfaces.WATER:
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
    landing = _play(survey, ZERO)
    trial.target = node_at(survey.grid, landing.origin) if landing.safe else NO_NODE
    if trial.target in (NO_NODE, trial.source) or survey.leap_count == len(survey.leaps):
        return landing
    trial.end, trial.time = survey.grid.nodes[trial.target].origin, landing.time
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
    ahead = survey.trial.heading * RUN_SPEED
    for velocity in (ZERO, ahead, leftward(ahead), ZERO - leftward(ahead)):
        if not _lands_well(survey, velocity):
            return False
    return True


@kernel
def _lands_well(survey: Survey, velocity: Vec) -> bool:
    landing, body = _play(survey, velocity), survey.body
    error = landing.origin - survey.trial.end
    if not landing.safe or length(error) > LANDING_ERROR or abs(error.z) > SAME_FLOOR / 2:
        return False
    for _ in range(BRAKING_STEPS):
        move(survey.terrain, body, Command(run_at(body, ZERO), False), FRAME_MS)
    return body.walking and judge_spot(survey.terrain, body.origin) == Spot.SAFE


@kernel
def _play(survey: Survey, velocity: Vec) -> Landing:
    terrain, leap, body, passage = survey.terrain, survey.trial, survey.body, survey.passage
    place(body, leap.start, ZERO)
    body.speed = RUN_SPEED
    move(terrain, body, Command(ZERO, False), 0)
    body.velocity = velocity
    begin(passage)
    launched = teleported = False
    while True:
        move(terrain, body, steer_leap(terrain, leap, passage, body, FRAME_MS), FRAME_MS)
        if judge_spot(terrain, body.origin) == Spot.DEADLY:
            return Landing(False, body.origin, 0.0, launched)
        touch_triggers(terrain, body)
        for number in body.touched:
            carry(body, terrain.triggers[number])
            teleported |= terrain.triggers[number].effect == Effect.TELEPORT
        launched |= body.launched
        if is_over(passage, body, FRAME_MS):
            break
    time = _charge(leap, body.origin, launched, teleported) + TIME_PER_FALL_DAMAGE * fall_damage(
        body
    )
    safe = passage.left_ground and body.walking and not body.launched
    return Landing(safe, body.origin, max(time, passage.elapsed_ms / 10), launched)


@kernel
def _charge(leap: Leap, end: Vec, launched: bool, teleported: bool) -> float:
    """The game's price for a leap. It overstates most of them, and so its bots prefer to walk."""
    distance = length(flat(end - leap.start))
    if launched or teleported:
        return PAD_TIME * launched + TELEPORT_TIME * teleported
    if leap.take_off == TakeOff.RUN:
        return DROP_TIME + (leap.start.z - end.z) / 16 + TIME_PER_UNIT * distance
    if leap.pace == SLOW_PACE:
        return HOP_TIME + TIME_PER_UNIT * distance
    return JUMP_TIME + 0.75 * distance
