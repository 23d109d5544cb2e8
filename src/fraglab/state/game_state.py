"""A moment of a game. Both worlds fill it, and all that a controller learns comes from it."""

from typing import Annotated

from fraglab.compiled import Array, Pool, Struct, Vec, inline_kernel
from fraglab.compiled.geometry import raised
from fraglab.game.limits import MAX_ITEMS, MAX_MISSILES, MAX_PLAYERS
from fraglab.game.modes import ModeRules
from fraglab.game.player_stats import PlayerStats
from fraglab.game.rules import Side
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.physics.crouching import eye_height
from fraglab.physics.machinery import Machinery


class PlayerState(Struct):
    number: int
    side: int  # of the team that brought it, even where each plays for itself
    team: int  # its side or, without teams, its own number
    alive: bool
    carrying: bool
    on_ground: bool
    crouching: bool
    can_fire: bool
    firing: bool  # it holds the trigger down
    origin: Vec
    velocity: Vec  # units a second
    yaw: float  # degrees, anticlockwise from x
    pitch: float  # degrees, downward
    health: int
    armour: int
    weapon: int  # in hand
    powerups: int  # a bit for each Powerup
    holdable: int
    owned: Annotated[Array[bool], WEAPON_SLOTS]
    ammo: Annotated[Array[int], WEAPON_SLOTS]


class ItemState(Struct):
    kind: int
    origin: Vec


class MissileState(Struct):
    weapon: int
    origin: Vec
    velocity: Vec


class Flag(Struct):
    home: bool
    carrier: int
    times_captured: int


class GameState(Struct):
    rules: ModeRules
    time_ms: int
    flags: Annotated[Array[Flag], len(Side)]
    players: Annotated[Pool[PlayerState], MAX_PLAYERS]  # by number
    stats: Annotated[Array[PlayerStats], MAX_PLAYERS]  # likewise
    machinery: Machinery
    items: Annotated[Pool[ItemState], MAX_ITEMS]  # those that are there to be taken
    missiles: Annotated[Pool[MissileState], MAX_MISSILES]


@inline_kernel
def are_enemies(one: PlayerState, other: PlayerState) -> bool:
    return one.team != other.team


@inline_kernel
def eye_at(origin: Vec, crouching: bool) -> Vec:
    return raised(origin, eye_height(crouching))
