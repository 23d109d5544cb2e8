"""What a player could know of the rest of a game. Observers get this, and never the game itself."""

from typing import Annotated, NamedTuple

from fraglab.agents.nearest import Nearest, emptied, keep, kept_count, number_at, would_keep
from fraglab.compiled import (
    F32,
    Array,
    Eight,
    Lanes,
    Pool,
    Struct,
    Vec,
    inline_kernel,
    kernel,
    overlay,
    scratch,
)
from fraglab.compiled.geometry import cross, dot, facing, heading, leftward
from fraglab.compiled.lanes import WIDTH, bits_of, set_bits
from fraglab.game.items import ITEM_KINDS, Powerup
from fraglab.game.limits import MAX_ITEMS
from fraglab.physics.boxes import MAX_BOXES, NOWHERE
from fraglab.physics.machinery import is_all_clear
from fraglab.state.game_state import (
    GameState,
    ItemState,
    MissileState,
    PlayerState,
    are_enemies,
    eye_at,
)
from fraglab.state.level import Level
from fraglab.state.scorekeeping import points_of
from fraglab.state.sight import SightCache, has_line_of_sight, is_cloaked

PLAYERS_SEEN, ITEMS_SEEN, MISSILES_SEEN = 3, 2, 1  # players are of each side
ITEM_RANGE = 512.0


class SeenPlayer(Struct):
    """What shows from outside."""

    number: int
    origin: Vec
    velocity: Vec
    yaw: float
    pitch: float
    weapon: int
    carrying: bool
    firing: bool
    crouching: bool


class Percept(Struct):
    """Lists are nearest first, and empty for the dead."""

    own_flag_away: bool
    enemy_flag_away: bool
    captures: int  # these two are points, which without flags are frags
    conceded: int
    enemies: Annotated[Pool[SeenPlayer], PLAYERS_SEEN]  # in sight
    teammates: Annotated[Pool[SeenPlayer], PLAYERS_SEEN]  # a team always knows where its own are
    items: Annotated[Pool[ItemState], ITEMS_SEEN]  # in sight, and within ITEM_RANGE
    missiles: Annotated[Pool[MissileState], MISSILES_SEEN]  # in sight, and coming closer


class PlayerView(Struct):
    """All that an observer gets, but for the map. docs/observers.md lists its fields."""

    ITEM_NAMES = tuple(ITEM_KINDS)  # by an item's kind

    me: PlayerState
    node: int  # of the routes: where it last stood
    seen: Percept  # as late as its limits make it


class Viewpoint(NamedTuple):
    eye: Vec
    forward: Vec
    left: Vec
    up: Vec


class ItemOrigins(Struct):
    """Laid out so that a player looks at eight at once."""

    x: Annotated[Array[F32], MAX_ITEMS + WIDTH]
    y: Annotated[Array[F32], MAX_ITEMS + WIDTH]
    z: Annotated[Array[F32], MAX_ITEMS + WIDTH]


@inline_kernel
def lay_out_items(state: GameState, origins: ItemOrigins) -> ItemOrigins:
    """Once for all who look at the same moment."""
    for number in range(len(state.items)):
        origin = state.items[number].origin
        origins.x[number], origins.y[number], origins.z[number] = origin.x, origin.y, origin.z
    for spare in range(len(state.items), len(state.items) + WIDTH):
        origins.x[spare] = origins.y[spare] = origins.z[spare] = NOWHERE
    return origins


@kernel
def perceive(
    level: Level,
    state: GameState,
    items: ItemOrigins,
    me: PlayerState,
    cache: SightCache,
    percept: Percept,
) -> None:
    ours, theirs = state.flags[me.side], state.flags[1 - me.side]
    percept.own_flag_away, percept.enemy_flag_away = not ours.home, not theirs.home
    percept.captures, percept.conceded = points_of(state, me)
    percept.enemies.resize(0)
    percept.teammates.resize(0)
    percept.items.resize(0)
    percept.missiles.resize(0)
    if me.alive:
        view = viewpoint_of(me)
        _see_players(level, state, me, view, cache, percept)
        _see_items(level, state, items, view, percept)
        _see_missiles(level, state, view, percept)


@inline_kernel
def viewpoint_of(player: PlayerState) -> Viewpoint:
    forward, left = facing(player.yaw, player.pitch), leftward(heading(player.yaw))
    return Viewpoint(eye_at(player.origin, player.crouching), forward, left, cross(forward, left))


@inline_kernel
def shows(player: PlayerState) -> bool:
    is_invisible = player.powerups >> Powerup.INVISIBILITY & 1 != 0
    return player.alive and not is_cloaked(is_invisible, player.carrying, player.firing)


@inline_kernel
def _see_players(
    level: Level,
    state: GameState,
    me: PlayerState,
    view: Viewpoint,
    cache: SightCache,
    percept: Percept,
) -> None:
    enemies, teammates, in_view = emptied(scratch(Nearest)), emptied(scratch(Nearest)), 0
    for other in state.players:
        offset = other.origin - view.eye
        if are_enemies(me, other):
            in_view |= (is_in_view(view, offset) & other.alive) << other.number
        else:
            keep(teammates, other.number, offset, other.alive & (other.number != me.number))
    for number in set_bits(in_view):
        other = state.players[number]
        offset = other.origin - view.eye
        if would_keep(enemies, PLAYERS_SEEN, number, offset) and shows(other):
            is_seen = has_line_of_sight(
                level, state.machinery, cache, view.eye, number, other.origin, other.crouching
            )
            keep(enemies, number, offset, is_seen)
    for place in range(kept_count(enemies, PLAYERS_SEEN)):
        _describe(percept.enemies.grow(), state.players[number_at(enemies, place)])
    for place in range(kept_count(teammates, PLAYERS_SEEN)):
        _describe(percept.teammates.grow(), state.players[number_at(teammates, place)])


@inline_kernel
def _see_items(
    level: Level, state: GameState, origins: ItemOrigins, view: Viewpoint, percept: Percept
) -> None:
    nearest, count = emptied(scratch(Nearest)), len(state.items)
    for first in range(0, count, MAX_BOXES):
        in_view = 0
        for place in range(0, min(count - first, MAX_BOXES), WIDTH):
            in_view |= _items_in_view(view, origins, first + place) << place
        for place in set_bits(in_view):
            origin = state.items[first + place].origin
            _keep_if_in_sight(level, state, view.eye, nearest, ITEMS_SEEN, first + place, origin)
    for place in range(kept_count(nearest, ITEMS_SEEN)):
        percept.items.append(state.items[number_at(nearest, place)])


@inline_kernel
def _see_missiles(level: Level, state: GameState, view: Viewpoint, percept: Percept) -> None:
    nearest = emptied(scratch(Nearest))
    for number in range(len(state.missiles)):
        missile = state.missiles[number]
        offset = missile.origin - view.eye
        if (dot(offset, missile.velocity) < 0.0) & is_in_view(view, offset):
            _keep_if_in_sight(
                level, state, view.eye, nearest, MISSILES_SEEN, number, missile.origin
            )
    for place in range(kept_count(nearest, MISSILES_SEEN)):
        percept.missiles.append(state.missiles[number_at(nearest, place)])


@inline_kernel
def _describe(seen: SeenPlayer, player: PlayerState) -> None:
    seen.number, seen.origin, seen.velocity = player.number, player.origin, player.velocity
    seen.yaw, seen.pitch, seen.weapon = player.yaw, player.pitch, player.weapon
    seen.carrying, seen.firing, seen.crouching = player.carrying, player.firing, player.crouching


@inline_kernel
def is_in_view(view: Viewpoint, offset: Vec) -> bool:
    """It is 90° wide, and as high."""
    ahead = dot(offset, view.forward)
    return (abs(dot(offset, view.left)) <= ahead) & (abs(dot(offset, view.up)) <= ahead)


@inline_kernel
def _items_in_view(view: Viewpoint, origins: ItemOrigins, first: int) -> int:
    """A bit for each of eight that is in view and within range."""
    x = overlay(Eight, origins.x, first).lanes - view.eye.x
    y = overlay(Eight, origins.y, first).lanes - view.eye.y
    z = overlay(Eight, origins.z, first).lanes - view.eye.z
    ahead, is_near = _along(view.forward, x, y, z), x * x + y * y + z * z < ITEM_RANGE**2
    left, up = abs(_along(view.left, x, y, z)), abs(_along(view.up, x, y, z))
    return bits_of(is_near & (left <= ahead) & (up <= ahead))


@inline_kernel
def _along(way: Vec, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return x * way.x + y * way.y + z * way.z


@kernel
def _keep_if_in_sight(
    level: Level, state: GameState, eye: Vec, nearest: Nearest, room: int, number: int, point: Vec
) -> None:
    """What is hidden must take no place from what is not."""
    if would_keep(nearest, room, number, point - eye):
        is_seen = is_all_clear(level.terrain.sight, state.machinery, eye, point)
        keep(nearest, number, point - eye, is_seen)
