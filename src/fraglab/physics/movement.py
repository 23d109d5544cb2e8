"""Quake III's player movement: a body plus a command gives a new body."""

import math

import numpy as np

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import (
    capped,
    dot,
    facing,
    flat,
    heading,
    leftward,
    length,
    raised,
    unit,
)
from fraglab.game import rules
from fraglab.physics import surfaces
from fraglab.physics.body import (
    MAX_TOUCHED,
    PLAYER_BRUSH,
    Body,
    Command,
    has_room_to_stand,
    model_of,
    place,
    sweep_body,
)
from fraglab.physics.crouching import eye_height, holds_crouched
from fraglab.physics.hull import WORLD, Hull
from fraglab.physics.mechanisms import Effect, Trigger
from fraglab.physics.search import NO_BRUSH, Search, finds_more, search_between
from fraglab.physics.sliding import clip, slide, slide_and_step
from fraglab.physics.sweep import brush_at, contents_at, holds
from fraglab.physics.terrain import Terrain
from fraglab.physics.vicinity import is_in_the_clear

GROUND_PROBE = 0.25
KICK_OFF_SPEED = 10.0
ANKLE_HEIGHT = rules.BOX_MIN.z + 1.0


@kernel
def move(terrain: Terrain, body: Body, command: Command, ms: int) -> None:
    seconds = ms / 1000
    body.timer_ms = max(body.timer_ms - ms, 0)
    body.sliding &= body.timer_ms > 0
    body.vaulting &= body.timer_ms > 0
    body.jump_held &= command.jump
    body.bumped, body.blocking_model = False, WORLD
    if len(body.movers) or not body.ground_known:
        feel_water(terrain, body)
        _feel_ground(terrain, body)
    if body.wants_to_crouch or body.crouching:
        body.crouching = body.wants_to_crouch or not has_room_to_stand(terrain, body)
    _kick_off(body)
    was_walking, height, rise = body.walking, body.origin.z, body.velocity.z

    if body.flying:
        _fly(terrain, body, command, seconds)
    elif body.vaulting or (body.water_level == 2 and _starts_vault(terrain, body, command)):
        _vault(terrain, body, seconds)
    elif body.water_level >= 2:
        _swim(terrain, body, command, seconds)
    elif body.walking and not _jump(body, command):
        _walk(terrain, body, command, seconds)
    else:
        _fall(terrain, body, command, seconds)

    if not (was_walking and body.origin.z == height and _keeps_floor(terrain, body)):
        _feel_ground(terrain, body)
    _kick_off(body)
    body.landing_speed, body.landing_water_level = 0.0, body.water_level
    feel_water(terrain, body)
    body.launched &= body.water_level < 2
    if body.walking and not was_walking:
        dropped = height - body.origin.z
        body.landing_speed = math.sqrt(max(rise * rise + 2 * terrain.gravity * dropped, 0.0))
        body.launched = False
        if body.vaulting:
            body.vaulting, body.timer_ms = False, 0
        if rise < -rules.HARD_LANDING_SPEED:
            body.timer_ms = rules.LANDING_MS
    velocity = body.velocity
    body.velocity = Vec(np.rint(velocity.x), np.rint(velocity.y), np.rint(velocity.z))


@inline_kernel
def move_in_steps(terrain: Terrain, body: Body, command: Command, ms: int) -> None:
    while ms > 0:
        move(terrain, body, command, min(ms, rules.LONGEST_MOVE_MS))
        ms -= rules.LONGEST_MOVE_MS


@kernel
def fall_damage(body: Body) -> int:
    """What the landing in the last step cost."""
    if body.ground_surface & surfaces.NO_FALL_DAMAGE or body.landing_water_level == 3:
        return 0
    severity = (
        body.landing_speed**2 / 10_000 * (1 + body.crouching) / (1 << body.landing_water_level)
    )
    if severity > rules.WORST_FALL_SEVERITY:
        return rules.WORST_FALL_DAMAGE
    return rules.HARD_FALL_DAMAGE if severity > rules.HARD_FALL_SEVERITY else 0


@inline_kernel
def touch_triggers(terrain: Terrain, body: Body) -> None:
    """List the triggers whose zones the body is in."""
    body.touched.resize(0)
    if not is_in_the_clear(terrain.trigger_zones, body.clear_of_triggers, body.origin):
        _list_zones(terrain.trigger_zones, body)


@kernel
def _list_zones(zones: Hull, body: Body) -> None:
    search = search_between(scratch(Search), body.origin, body.origin)
    while finds_more(zones, search):
        for brush in search.found:
            is_in = holds(zones, brush, body.origin) and len(body.touched) < MAX_TOUCHED
            if is_in and (not body.crouching or holds_crouched(zones, brush, body.origin)):
                body.touched.append(zones.brushes[brush].tag)


@kernel
def carry(body: Body, trigger: Trigger) -> None:
    """Let a jump pad or a teleporter act."""
    if trigger.effect == Effect.TELEPORT:
        teleport(body, trigger.destination, trigger.yaw)
    elif trigger.effect == Effect.PUSH and not body.flying:
        body.velocity, body.launched = trigger.velocity, True


@kernel
def teleport(body: Body, destination: Vec, yaw: float) -> None:
    jump_held, crouching = body.jump_held, body.crouching
    place(body, destination, facing(yaw, 0.0) * rules.TELEPORT_SPEED)
    body.jump_held, body.crouching = jump_held, crouching
    body.timer_ms, body.sliding = rules.TELEPORT_SLIDE_MS, True


@inline_kernel
def _keeps_floor(terrain: Terrain, body: Body) -> bool:
    """Whether a body that has moved level is still over the same level brush, as it mostly is."""
    is_plain = body.walking & body.ground_known & (body.ground_model == WORLD)
    if not is_plain or body.crouching or body.ground_normal.z != 1.0:
        return False
    return holds(terrain.walls, body.ground_brush, raised(body.origin, -GROUND_PROBE))


@inline_kernel
def _feel_ground(terrain: Terrain, body: Body) -> None:
    hit = sweep_body(terrain, body, body.origin, raised(body.origin, -GROUND_PROBE))
    body.grounded = hit.fraction < 1.0
    body.walking = hit.normal.z >= rules.WALKABLE_NORMAL_Z
    body.ground_normal, body.ground_surface, body.ground_brush = hit.normal, hit.surface, hit.brush
    body.ground_model = model_of(terrain, hit) if len(body.movers) else WORLD
    body.ground_known = hit.brush != PLAYER_BRUSH  # the map stays put, but players do not


@inline_kernel
def _kick_off(body: Body) -> None:
    if body.velocity.z > 0.0 and dot(body.velocity, body.ground_normal) > KICK_OFF_SPEED:
        body.grounded = body.walking = body.ground_known = False


@inline_kernel
def feel_water(terrain: Terrain, body: Body) -> None:
    body.water_level = 0
    if is_in_the_clear(terrain.volumes, body.clear_of_volumes, raised(body.origin, ANKLE_HEIGHT)):
        return
    eye = eye_height(body.crouching)
    for height in (ANKLE_HEIGHT, (rules.BOX_MIN.z + eye) / 2, eye):
        liquid = contents_at(terrain.volumes, raised(body.origin, height)) & surfaces.LIQUID
        if not liquid:
            return
        body.water_level += 1
        body.liquid = liquid


@inline_kernel
def _jump(body: Body, command: Command) -> bool:
    if not command.jump or body.jump_held:
        return False
    body.velocity = raised(flat(body.velocity), rules.JUMP_SPEED)
    body.jump_held, body.walking, body.grounded = True, False, False
    return True


@inline_kernel
def _has_grip(body: Body) -> bool:
    return body.walking and not body.sliding and not body.ground_surface & surfaces.SLICK


@inline_kernel
def _wish_velocity(body: Body, command: Command) -> Vec:
    """Holding jump or crouch takes a share of the speed, even where it lifts nothing."""
    up = 1.0 * command.jump - 1.0 * body.wants_to_crouch if command.wish.z == 0.0 else 0.0
    return capped(raised(command.wish, up), 1.0) * body.speed


@inline_kernel
def _walking_wish(body: Body, command: Command) -> Vec:
    """The game ignores a jump key that is still held from the last jump, so it takes no share."""
    if not command.jump:
        return flat(_wish_velocity(body, command))
    wish, ahead = flat(command.wish), heading(body.yaw)
    if command.wish.z > 0.0:  # that of a full press, by which the other keys can be measured
        firmest = max(abs(dot(wish, ahead)), abs(dot(wish, leftward(ahead))))
        wish = unit(wish) * (firmest / command.wish.z)
    return capped(wish, 1.0) * body.speed


@inline_kernel
def _apply_friction(body: Body, seconds: float) -> None:
    speed = length(flat(body.velocity) if body.walking else body.velocity)
    if speed < 1.0:
        body.velocity = Vec(0.0, 0.0, body.velocity.z)
        return
    loss = speed * rules.WATER_FRICTION * body.water_level
    if _has_grip(body) and body.water_level < 2:
        loss += max(speed, rules.STOP_SPEED) * rules.GROUND_FRICTION
    if body.flying:
        loss += speed * rules.FLIGHT_FRICTION
    body.velocity *= max(speed - loss * seconds, 0.0) / speed


@inline_kernel
def _accelerate(body: Body, direction: Vec, speed: float, rate: float) -> None:
    """Only the speed along `direction` is capped, which is what permits strafe jumping."""
    room = speed - dot(body.velocity, direction)
    if room > 0.0:
        body.velocity += direction * min(rate * speed, room)


@inline_kernel
def _follow_ground(body: Body) -> None:
    if body.ground_normal.z != 1.0 or body.velocity.z != 0.0:
        body.velocity = unit(clip(body.velocity, body.ground_normal)) * length(body.velocity)


@inline_kernel
def _along_ground(body: Body, wish: Vec) -> Vec:
    """The game lays the forward and the sideways key on a slope one by one."""
    if body.ground_normal.z == 1.0:
        return wish
    ahead = heading(body.yaw)
    forward, left = (
        unit(clip(ahead, body.ground_normal)),
        unit(clip(leftward(ahead), body.ground_normal)),
    )
    return forward * dot(wish, ahead) + left * dot(wish, leftward(ahead))


@inline_kernel
def _walk(terrain: Terrain, body: Body, command: Command, seconds: float) -> None:
    _apply_friction(body, seconds)
    wish = _along_ground(body, _walking_wish(body, command))
    speed = length(wish)
    if body.crouching:
        speed = min(speed, body.speed * rules.DUCK_SCALE)
    if body.water_level:
        speed = min(speed, body.speed * rules.WADE_SCALE)
    acceleration = rules.GROUND_ACCELERATION if _has_grip(body) else rules.AIR_ACCELERATION
    _accelerate(body, unit(wish), speed, acceleration * seconds)
    if not _has_grip(body):
        body.velocity = raised(body.velocity, -terrain.gravity * seconds)
    _follow_ground(body)
    if body.velocity.x != 0.0 or body.velocity.y != 0.0:
        slide_and_step(terrain, body, seconds, 0.0)


@inline_kernel
def _fall(terrain: Terrain, body: Body, command: Command, seconds: float) -> None:
    if body.water_level:
        _apply_friction(body, seconds)
    wish = flat(_wish_velocity(body, command))
    _accelerate(body, unit(wish), length(wish), rules.AIR_ACCELERATION * seconds)
    if body.grounded:
        body.velocity = clip(body.velocity, body.ground_normal)
    slide_and_step(terrain, body, seconds, terrain.gravity)


@kernel
def _fly(terrain: Terrain, body: Body, command: Command, seconds: float) -> None:
    _apply_friction(body, seconds)
    wish = _wish_velocity(body, command)
    _accelerate(body, unit(wish), length(wish), rules.FLIGHT_ACCELERATION * seconds)
    slide_and_step(terrain, body, seconds, 0.0)


@kernel
def _swim(terrain: Terrain, body: Body, command: Command, seconds: float) -> None:
    _apply_friction(body, seconds)
    wish = capped(_wish_velocity(body, command), body.speed * rules.SWIM_SCALE)
    if length(wish) == 0.0:
        wish = raised(ZERO, -rules.SINK_SPEED)
    _accelerate(body, unit(wish), length(wish), rules.WATER_ACCELERATION * seconds)
    if body.grounded and dot(body.velocity, body.ground_normal) < 0.0:
        _follow_ground(body)
    slide(terrain, body, seconds, 0.0)


@inline_kernel
def _starts_vault(terrain: Terrain, body: Body, command: Command) -> bool:
    """A swimmer at the surface who faces a low ledge is thrown up onto it."""
    gaze = facing(body.yaw, body.pitch) if body.has_gaze else unit(flat(command.wish))
    spot = body.origin + unit(flat(gaze)) * 30.0
    if body.timer_ms > 0 or brush_at(terrain.solids, raised(spot, 4.0)) == NO_BRUSH:
        return False
    if brush_at(terrain.sight, raised(spot, 20.0)) != NO_BRUSH:
        return False
    body.velocity = raised(flat(gaze) * rules.WATER_JUMP_FORWARD, rules.WATER_JUMP_UP)
    body.vaulting, body.timer_ms = True, rules.WATER_JUMP_MS
    return True


@kernel
def _vault(terrain: Terrain, body: Body, seconds: float) -> None:
    """The game applies gravity twice."""
    slide_and_step(terrain, body, seconds, terrain.gravity)
    body.velocity = raised(body.velocity, -terrain.gravity * seconds)
    if body.velocity.z < 0.0:
        body.vaulting, body.timer_ms = False, 0
