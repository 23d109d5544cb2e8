"""How the game's bots judge a step in a fight, before they take it."""

from enum import IntEnum

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, flat, length, raised, unit
from fraglab.game.rules import (
    AIR_ACCELERATION,
    GROUND_ACCELERATION,
    GROUND_FRICTION,
    RUN_SPEED,
    STEP_HEIGHT,
    STOP_SPEED,
)
from fraglab.navigation.gaps import NO_GAP, gap_ahead
from fraglab.navigation.grid import (
    NO_NODE,
    Safety,
    is_afloat,
    judge_spot,
    node_at,
)
from fraglab.physics.body import Body
from fraglab.physics.sliding import clip
from fraglab.physics.sweep import stop_of, sweep
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.stride import is_in_the_open

TICK, WALK_SECONDS, HOP_SECONDS = 0.1, 0.2, 0.7  # the game foresees in whole ticks
HOP_HEIGHT, HARMLESS_DROP = 40.0, 200.0
LEAST_HEADWAY = 20.0


class Step(IntEnum):
    NONE = 0
    WALK = 1
    HOP = 2


@kernel
def judge_step(level: Level, body: Body, way: Vec, wants_to_hop: bool) -> Step:
    """From the ground. Towards a drop, a bot hops or does not go at all."""
    grid = level.routes.grid
    node = node_at(grid, body.origin)
    if wants_to_hop or _has_gap(level, node, body.origin, way):
        return Step.HOP if _may_hop(level, body, way) else Step.NONE
    if is_in_the_open(grid, node):  # no wall is near enough
        return Step.WALK
    travel = _after_a_tick(body, way, GROUND_ACCELERATION) * WALK_SECONDS
    end = _slide(level, raised(body.origin, STEP_HEIGHT), travel)
    return Step.WALK if length(flat(end - body.origin)) >= LEAST_HEADWAY else Step.NONE


@inline_kernel
def _may_hop(level: Level, body: Body, way: Vec) -> bool:
    """It reckons with friction at take-off, where there is none, and so it may overshoot."""
    terrain, velocity = level.terrain, _after_a_tick(body, way, AIR_ACCELERATION)
    top = raised(body.origin, HOP_HEIGHT)
    top = stop_of(sweep(terrain.walls, body.origin, top), body.origin, top)
    top = _slide(level, top, velocity * HOP_SECONDS)
    if length(flat(top - body.origin)) < LEAST_HEADWAY:
        return False
    bottom = Vec(top.x, top.y, body.origin.z - HARMLESS_DROP)
    floor = sweep(terrain.walls, top, bottom)
    landing = stop_of(floor, top, bottom)
    if is_afloat(terrain, landing):
        return True
    if floor.fraction == 1.0 or judge_spot(terrain, landing) == Safety.DEADLY:
        return False
    node = node_at(level.routes.grid, landing)
    return not (
        _has_gap(level, node, landing, unit(velocity)) or _has_gap(level, node, landing, way)
    )


@inline_kernel
def _after_a_tick(body: Body, way: Vec, acceleration: float) -> Vec:
    speed = length(flat(body.velocity))
    kept = max(speed - max(speed, STOP_SPEED) * GROUND_FRICTION * TICK, 0.0)
    velocity = unit(flat(body.velocity)) * kept
    lacking = max(RUN_SPEED - dot(velocity, way), 0.0)
    return velocity + way * min(acceleration * RUN_SPEED * TICK, lacking)


@kernel
def _slide(level: Level, start: Vec, travel: Vec) -> Vec:
    """Up to a wall, and on along it."""
    wall = sweep(level.terrain.walls, start, start + travel)
    turn = stop_of(wall, start, start + travel)
    if wall.fraction == 1.0:
        return turn
    end = turn + clip(travel * (1 - wall.fraction), wall.normal)
    return stop_of(sweep(level.terrain.walls, turn, end), turn, end)


@kernel
def _has_gap(level: Level, node: int, origin: Vec, way: Vec) -> bool:
    grid = level.routes.grid
    if node != NO_NODE and grid.gaps[node] == 0:
        return False
    return gap_ahead(level.terrain, grid, node, origin, way) != NO_GAP
