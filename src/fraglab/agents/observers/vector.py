"""The observer `vector-v0`. docs/observers.md lists its numbers, which never change meaning."""

from typing import Annotated

from fraglab.agents.actions import WEAPON_COUNT
from fraglab.agents.perception import PlayerView, SeenPlayer, Viewpoint, viewpoint_of
from fraglab.compiled import F32, Array, Struct, Vec, clear, inline_kernel, kernel
from fraglab.compiled.geometry import clamp, dot, leftward, length, unit
from fraglab.game.items import ITEMS, Category
from fraglab.game.rules import MAX_AMMO
from fraglab.game.weapons import UNLIMITED
from fraglab.navigation.grid import NO_NODE, SAME_FLOOR, Grid, node_between
from fraglab.navigation.signposts import way_to_stand
from fraglab.state.game_state import PlayerState
from fraglab.state.level import Level

FEELERS, FEELER_LENGTH = 8, 64.0
DEEPEST_FLOOR, HIGHEST_FLOOR = 2 * SAME_FLOOR - 0.01, SAME_FLOOR - 0.01  # just short of those
PLAYERS_SHOWN, ITEMS_SHOWN = 3, 2
HALF_NEAR = 512.0  # the distance at which nearness is a half
HALF_NEAR_TIME = 500.0  # likewise for a travel time
FULL_SPEED, FULL_MISSILE_SPEED, FULL_VITALS = 640.0, 2000.0, 200.0


class Direction(Struct):
    """Along the view, and across it."""

    forward: F32
    left: F32
    up: F32


class Bearing(Struct):
    way: Direction  # of length 1
    nearness: F32  # 1 at no distance, and 0 if there is nothing


class Motion(Struct):
    bearing: Bearing
    velocity: Direction


class OtherPlayer(Struct):
    motion: Motion
    carrying: F32


class Pickup(Struct):
    bearing: Bearing
    category: Annotated[Array[F32], len(Category)]


class VectorObservation(Struct):
    """Each from -1 to 1. Lists are nearest first. All but the flags are 0 for the dead."""

    alive: F32
    own_flag_away: F32
    enemy_flag_away: F32
    carrying: F32
    health: F32
    armour: F32
    on_ground: F32
    can_fire: F32
    looking_up: F32
    velocity: Direction
    weapon: Annotated[Array[F32], WEAPON_COUNT]
    ammo: Annotated[Array[F32], WEAPON_COUNT]  # -1 for a weapon that it lacks
    floor: Annotated[Array[F32], FEELERS]  # whether it could stand a step away, leftward from ahead
    own_stand: Bearing  # these two go by the route
    enemy_stand: Bearing
    enemies: Annotated[Array[OtherPlayer], PLAYERS_SHOWN]
    teammates: Annotated[Array[OtherPlayer], PLAYERS_SHOWN]
    items: Annotated[Array[Pickup], ITEMS_SHOWN]
    missile: Motion


VECTOR_SIZE = VectorObservation.dtype.itemsize // 4


@kernel
def observe_vector(level: Level, view: PlayerView, out: VectorObservation) -> None:
    clear(out)
    me, seen = view.me, view.seen
    out.own_flag_away, out.enemy_flag_away = seen.own_flag_away, seen.enemy_flag_away
    if not me.alive:
        return
    viewpoint = viewpoint_of(me)
    _note_self(out, viewpoint, me)
    _feel_floor(out, viewpoint, level.routes.grid, me.origin)
    _note_route(out.own_stand, viewpoint, level, view, me.side)
    _note_route(out.enemy_stand, viewpoint, level, view, 1 - me.side)
    for place in range(min(len(seen.enemies), PLAYERS_SHOWN)):
        _note_player(out.enemies[place], viewpoint, seen.enemies[place])
    for place in range(min(len(seen.teammates), PLAYERS_SHOWN)):
        _note_player(out.teammates[place], viewpoint, seen.teammates[place])
    for place in range(min(len(seen.items), ITEMS_SHOWN)):
        note_bearing(out.items[place].bearing, viewpoint, seen.items[place].origin)
        out.items[place].category[ITEMS[seen.items[place].kind].category] = 1.0
    if len(seen.missiles):
        missile = seen.missiles[0]
        note_bearing(out.missile.bearing, viewpoint, missile.origin)
        note_direction(out.missile.velocity, viewpoint, missile.velocity * (1 / FULL_MISSILE_SPEED))


@inline_kernel
def _note_self(out: VectorObservation, viewpoint: Viewpoint, me: PlayerState) -> None:
    out.alive, out.carrying, out.on_ground = True, me.carrying, me.on_ground
    out.health, out.armour = min(me.health / FULL_VITALS, 1.0), min(me.armour / FULL_VITALS, 1.0)
    out.can_fire, out.looking_up = me.can_fire, clamp(viewpoint.forward.z, -1.0, 1.0)
    note_direction(out.velocity, viewpoint, me.velocity * (1 / FULL_SPEED))
    for slot in range(WEAPON_COUNT):
        out.weapon[slot], out.ammo[slot] = me.weapon == slot + 1, ammo_share(me, slot + 1)


@inline_kernel
def ammo_share(player: PlayerState, weapon: int) -> float:
    """Of the most that it could hold, or -1 for a weapon that it lacks."""
    ammo = player.ammo[weapon]
    share = 1.0 if ammo == UNLIMITED else min(ammo / MAX_AMMO, 1.0)
    return share if player.owned[weapon] else -1.0


@inline_kernel
def _feel_floor(out: VectorObservation, viewpoint: Viewpoint, grid: Grid, origin: Vec) -> None:
    step = leftward(viewpoint.left) * -FEELER_LENGTH
    for feeler in range(FEELERS):
        node = node_between(grid, origin + step, -DEEPEST_FLOOR, HIGHEST_FLOOR)
        out.floor[feeler] = node != NO_NODE
        step = (step + leftward(step)) * 0.5**0.5  # an eighth of a turn


@inline_kernel
def _note_route(
    bearing: Bearing, viewpoint: Viewpoint, level: Level, view: PlayerView, side: int
) -> None:
    way, time = way_to_stand(level.signposts, view.node, view.me.origin, side)
    note_direction(bearing.way, viewpoint, unit(way))
    bearing.nearness = HALF_NEAR_TIME / (HALF_NEAR_TIME + time)


@inline_kernel
def _note_player(other: OtherPlayer, viewpoint: Viewpoint, player: SeenPlayer) -> None:
    note_bearing(other.motion.bearing, viewpoint, player.origin)
    note_direction(other.motion.velocity, viewpoint, player.velocity * (1 / FULL_SPEED))
    other.carrying = player.carrying


@inline_kernel
def note_bearing(bearing: Bearing, viewpoint: Viewpoint, point: Vec) -> None:
    note_direction(bearing.way, viewpoint, unit(point - viewpoint.eye))
    bearing.nearness = HALF_NEAR / (HALF_NEAR + length(point - viewpoint.eye))


@inline_kernel
def note_direction(direction: Direction, viewpoint: Viewpoint, vector: Vec) -> None:
    direction.forward = clamp(dot(vector, viewpoint.forward), -1.0, 1.0)
    direction.left = clamp(dot(vector, viewpoint.left), -1.0, 1.0)
    direction.up = clamp(dot(vector, viewpoint.up), -1.0, 1.0)
