"""Carrying a body along its velocity: sliding along what it meets, and up steps."""

from typing import Annotated

from fraglab.compiled import ZERO, Pool, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import cross, dot, flat, raised, unit
from fraglab.game.rules import STEP_HEIGHT, WALKABLE_NORMAL_Z
from fraglab.physics.body import PLAYER_BRUSH, Body, model_of, sweep_body
from fraglab.physics.sweep import stop_of
from fraglab.physics.terrain import Terrain

OVERCLIP = 1.001
MAX_SWEEPS, MAX_PLANES = 4, 5
SAME_PLANE = 0.99  # the cosine of the angle between two normals
GRAZE = 0.1  # slower than this away from a plane counts as running into it


class Planes(Struct):
    """Those that one step has met. The game tries them in this order, which decides corners."""

    normals: Annotated[Pool[Vec], MAX_PLANES]


@inline_kernel
def clip(velocity: Vec, normal: Vec) -> Vec:
    """`velocity` less its part into a plane, and a little more so that it comes free."""
    into = dot(velocity, normal)
    return velocity - normal * (into * OVERCLIP if into < 0.0 else into / OVERCLIP)


@kernel
def _deflect(planes: Planes, velocity: Vec, final: Vec) -> tuple[Vec, Vec, bool]:
    """The mean and final velocities, along a plane or a crease; and whether it is cornered."""
    normals, first = planes.normals, 0
    while first < len(normals) and dot(velocity, normals[first]) >= GRAZE:
        first += 1
    if first == len(normals):
        return velocity, final, False
    along, final_along = clip(velocity, normals[first]), clip(final, normals[first])
    for second in range(len(normals)):
        if second == first or dot(along, normals[second]) >= GRAZE:
            continue
        along, final_along = clip(along, normals[second]), clip(final_along, normals[second])
        if dot(along, normals[first]) >= 0.0:
            continue
        crease = unit(cross(normals[first], normals[second]))
        along, final_along = crease * dot(crease, velocity), crease * dot(crease, final)
        for third in range(len(normals)):
            if third not in (first, second) and dot(along, normals[third]) < GRAZE:
                return ZERO, ZERO, True
    return along, final_along, False


@kernel
def _meet(planes: Planes, normal: Vec, velocity: Vec, final: Vec) -> tuple[Vec, Vec, bool]:
    """As `_deflect`, for a plane that has just been hit."""
    if dot(normal, normal) == 0.0:  # it is inside a wall
        return flat(velocity), ZERO, True
    if len(planes.normals) == MAX_PLANES:
        return ZERO, ZERO, True
    for known in planes.normals:
        if dot(normal, known) > SAME_PLANE:
            return velocity + normal, final, False  # which nudges it free
    planes.normals.append(normal)
    return _deflect(planes, velocity, final)


@kernel
def slide(terrain: Terrain, body: Body, seconds: float, gravity: float) -> bool:
    """Move for `seconds`. True if anything was in the way."""
    before = body.velocity
    final = raised(before, -gravity * seconds)
    velocity = (before + final) * 0.5
    if gravity > 0.0 and body.grounded:
        velocity = clip(velocity, body.ground_normal)
    planes, unobstructed, obstructed = scratch(Planes), final, False
    for _ in range(MAX_SWEEPS):
        end = body.origin + velocity * seconds
        hit = sweep_body(terrain, body, body.origin, end)
        body.origin = stop_of(hit, body.origin, end)
        if hit.fraction == 1.0:
            break
        if not obstructed:  # neither the ground nor the way it came may be turned against
            planes.normals.resize(0)
            if body.grounded:
                planes.normals.append(body.ground_normal)
            planes.normals.append(unit(velocity))
        obstructed = True
        body.bumped |= hit.brush == PLAYER_BRUSH
        body.blocking_model = max(body.blocking_model, model_of(terrain, hit))
        seconds -= seconds * hit.fraction
        velocity, final, is_cornered = _meet(planes, hit.normal, velocity, final)
        if is_cornered:
            body.velocity = velocity
            return True
    if body.timer_ms > 0:
        body.velocity = unobstructed
    else:
        body.velocity = final if gravity > 0.0 else velocity
    return obstructed


@kernel
def slide_and_step(terrain: Terrain, body: Body, seconds: float, gravity: float) -> None:
    """Slide; and if something was in the way, try again a step higher."""
    start, start_velocity = body.origin, body.velocity
    if not slide(terrain, body, seconds, gravity):
        return
    if body.velocity.z > 0.0:
        below = sweep_body(terrain, body, start, raised(start, -STEP_HEIGHT))
        if below.normal.z < WALKABLE_NORMAL_Z:
            return
    lift = STEP_HEIGHT * sweep_body(terrain, body, start, raised(start, STEP_HEIGHT)).fraction
    body.origin, body.velocity = raised(start, lift), start_velocity
    slide(terrain, body, seconds, gravity)
    down = sweep_body(terrain, body, body.origin, raised(body.origin, -lift))
    body.origin = raised(body.origin, -lift * down.fraction)
    if down.fraction < 1.0:
        body.velocity = clip(body.velocity, down.normal)
