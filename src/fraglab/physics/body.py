"""A player's body, what it is told to do, and what it bumps into."""

from typing import Annotated, NamedTuple

from fraglab.compiled import ZERO, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import raised
from fraglab.game.limits import MAX_PLAYERS
from fraglab.game.rules import BOX_MAX, BOX_MIN, CROUCH_DROP
from fraglab.physics.crouching import is_inside, sweep_crouched, sweep_player
from fraglab.physics.hull import WORLD
from fraglab.physics.sweep import SKIN, Hit
from fraglab.physics.terrain import Terrain
from fraglab.physics.vicinity import Clearing, Vicinity, sweep_nearby

PLAYER_BRUSH = -2  # stands for another player in a Hit
MAX_NEARBY_MOVERS = MAX_TOUCHED = 8
CONTACT = BOX_MAX - BOX_MIN  # two standing players touch when their origins are this far apart


class Command(NamedTuple):
    wish: Vec  # which way to go; its length, up to 1, is the share of full speed
    jump: bool


class NearbyMover(Struct):
    model: int
    offset: Vec


class Neighbour(Struct):
    origin: Vec
    crouching: bool


class Body(Struct):
    origin: Vec
    velocity: Vec
    speed: float  # running speed
    yaw: float
    pitch: float
    has_gaze: bool  # if not, it is taken to look where it wishes to go
    flying: bool
    wants_to_crouch: bool
    crouching: bool  # for as long as it wants to, or has no room to stand
    walking: bool  # on ground that is flat enough
    grounded: bool  # on any ground
    ground_normal: Vec
    ground_surface: int
    ground_brush: int
    ground_model: int  # WORLD, unless it stands on a mover
    ground_known: bool  # the last look at the ground still holds
    water_level: int  # 1 to 3: feet, waist, eyes
    liquid: int
    timer_ms: int  # after a knock or a landing. While it runs, walls do not take speed away
    sliding: bool  # no ground friction until the timer runs out
    vaulting: bool  # out of water
    jump_held: bool
    launched: bool  # in the air because of a jump pad
    landing_speed: float  # if the last step ended a fall
    landing_water_level: int  # the game goes by that of the step's start
    bumped: bool  # into another player, in the last step
    blocking_model: int  # the mover that it ran into in the last step, or WORLD
    touched: Annotated[Pool[int], MAX_TOUCHED]  # triggers
    movers: Annotated[Pool[NearbyMover], MAX_NEARBY_MOVERS]
    neighbours: Annotated[Pool[Neighbour], MAX_PLAYERS]  # the players that it could bump into
    clear_of_volumes: Clearing  # around the feet
    clear_of_triggers: Clearing
    vicinity: Vicinity


@kernel
def place(body: Body, origin: Vec, velocity: Vec) -> None:
    """Put a body somewhere new, at once."""
    body.origin, body.velocity = origin, velocity
    body.walking = body.grounded = body.ground_known = body.launched = body.jump_held = False
    body.sliding = body.vaulting = body.crouching = False
    body.water_level = body.timer_ms = body.ground_model = 0


@inline_kernel
def add_neighbour(body: Body, other: Body) -> None:
    neighbour = body.neighbours.grow()
    neighbour.origin, neighbour.crouching = other.origin, other.crouching


@inline_kernel
def _contact(offset: Vec, crouching: bool, other_crouching: bool) -> tuple[Vec, Vec]:
    """From one origin less the other: the same of their boxes' middles, and where those touch."""
    drop, other_drop = CROUCH_DROP / 2 * crouching, CROUCH_DROP / 2 * other_crouching
    return raised(offset, other_drop - drop), raised(CONTACT, -drop - other_drop)


@inline_kernel
def touching(origin: Vec, other: Vec, other_crouching: bool) -> bool:
    """Whether one who stands at `origin` touches another."""
    apart, contact = _contact(origin - other, False, other_crouching)
    return abs(apart.x) <= contact.x and abs(apart.y) <= contact.y and abs(apart.z) <= contact.z


@inline_kernel
def _approach(offset: float, travel: float, contact: float) -> tuple[float, float]:
    """Along one axis: the fractions of `travel` at which contact begins and ends."""
    if offset < 0.0:
        offset, travel = -offset, -travel
    if travel >= 0.0:
        if offset > contact:
            return 1.0, -1.0
        return -1.0, ((contact - offset) / travel if travel > 0.0 else 1.0)
    begins = max((offset - contact - SKIN) / -travel, 0.0) if offset > contact else -1.0
    return begins, (offset + contact) / -travel


@kernel
def _bump(start: Vec, end: Vec, crouching: bool, other: Neighbour) -> tuple[float, Vec]:
    """Where a move meets another player. Players who already overlap pass through each other."""
    offset, contact = _contact(start - other.origin, crouching, other.crouching)
    travel = end - start
    begins_x, ends_x = _approach(offset.x, travel.x, contact.x)
    begins_y, ends_y = _approach(offset.y, travel.y, contact.y)
    begins_z, ends_z = _approach(offset.z, travel.z, contact.z)
    begins = max(begins_x, begins_y, begins_z)
    if begins < 0.0 or begins >= min(ends_x, ends_y, ends_z):
        return 1.0, ZERO
    if begins == begins_x:
        return begins, Vec(1.0 if offset.x > 0.0 else -1.0, 0.0, 0.0)
    if begins == begins_y:
        return begins, Vec(0.0, 1.0 if offset.y > 0.0 else -1.0, 0.0)
    return begins, Vec(0.0, 0.0, 1.0 if offset.z > 0.0 else -1.0)


@inline_kernel
def model_of(terrain: Terrain, hit: Hit) -> int:
    return terrain.walls.brushes[hit.brush].model if hit.brush >= 0 else WORLD


@kernel
def sweep_body(terrain: Terrain, body: Body, start: Vec, end: Vec) -> Hit:
    walls, crouching = terrain.walls, body.crouching
    if crouching:
        hit = sweep_crouched(walls, WORLD, start, end)
    else:
        hit = sweep_nearby(walls, body.vicinity, start, end)
    for mover in body.movers:
        offset = mover.offset
        on_mover = sweep_player(walls, mover.model, start - offset, end - offset, crouching)
        if on_mover.fraction < hit.fraction:
            hit = on_mover
    for other in body.neighbours:
        fraction, normal = _bump(start, end, crouching, other)
        if fraction < hit.fraction:
            hit = Hit(fraction, normal, 0, PLAYER_BRUSH)
    return hit


@kernel
def has_room_to_stand(terrain: Terrain, body: Body) -> bool:
    has_room = not is_inside(terrain.walls, WORLD, body.origin, False)
    for mover in body.movers:
        has_room &= not is_inside(terrain.walls, mover.model, body.origin - mover.offset, False)
    for other in body.neighbours:
        has_room &= not touching(body.origin, other.origin, other.crouching)
    return has_room
