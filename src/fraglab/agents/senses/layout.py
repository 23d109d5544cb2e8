"""The numbers of `senses-v0`. docs/senses.md lists them, and they never change meaning.

Each is from -1 to 1. Directions are level: ahead, to the left and up, whatever the view's pitch.
"""

from typing import Annotated

from fraglab.agents.actions import ATTENTION_COUNT, DESTINATION_COUNT, WEAPON_COUNT, FullAction
from fraglab.agents.observers.vector import Bearing, Direction
from fraglab.compiled import F32, Array, Struct
from fraglab.game.items import POWERUP_COUNT

OTHERS_SHOWN, FEELERS = 2, 8
APPEAL_SCALE = 8.0  # the logarithm that shows as 1

ByWeapon = Annotated[Array[F32], WEAPON_COUNT]
ByDestination = Annotated[Array[F32], DESTINATION_COUNT]
ByAttention = Annotated[Array[F32], ATTENTION_COUNT]


class OwnSenses(Struct):
    alive: F32
    health: F32
    armour: F32
    hurt: F32  # lately
    on_ground: F32
    afloat: F32
    crouching: F32
    carrying: F32
    medkit: F32
    looking_up: F32
    velocity: Direction
    can_fire: F32
    busy_for: F32  # since it last could
    switching: F32
    asked: ByWeapon
    usable: ByWeapon  # it has the weapon, and ammunition
    ammo: ByWeapon
    powerups: Annotated[Array[F32], POWERUP_COUNT]
    delay: F32  # of its limits
    sway: F32  # 1 or -1, changing at random about once a second


class GameSenses(Struct):
    has_flags: F32
    own_flag_away: F32
    own_flag_dropped: F32
    enemy_flag_away: F32
    enemy_flag_dropped: F32
    advance: F32  # from 0 at its own stand to 1 at the enemy's
    rank: F32  # the share of its teammates who are nearer to their stand
    teammates: F32
    enemies: F32


class Turn(Struct):
    """As the action that would make it by the next decision."""

    left: F32
    up: F32


class Turns(Struct):
    """To what has its attention. The first four add up to a shot at the target."""

    enemy: Turn  # where it was seen
    drift: Turn  # on to where it should be by now
    lead: Turn  # on to where a missile would meet it
    drop: Turn  # down to its feet for a rocket, or up for a grenade's arc
    sound: Turn
    route: Turn


class TargetSenses(Struct):
    """The enemy that it fights, or saw last."""

    in_sight: F32
    freshness: F32
    bearing: Bearing
    velocity: Direction
    weapon: ByWeapon
    firing: F32
    carrying: F32
    facing_me: F32
    harm: F32  # that this player has done it in this life
    on_target: F32  # 1 if the next frame's shot would be dead on, and a half at its edge
    clear_shot: F32
    exposed: F32  # to the target, where the player stands
    exposed_left: F32  # and a step to either side
    exposed_right: F32


class OtherEnemy(Struct):
    freshness: F32
    bearing: Bearing
    firing: F32


class Ally(Struct):
    bearing: Bearing
    carrying: F32


class Dangers(Struct):
    missile: Bearing
    missile_velocity: Direction
    passes: Direction  # where the missile will come nearest
    imminence: F32
    splashes: F32
    grenade: Bearing
    wall_ahead: F32  # its nearness, along the view


class Hearing(Struct):
    freshness: F32
    forward: F32
    left: F32
    gunfire: F32
    hurt_me: F32


class RouteSenses(Struct):
    way: Direction  # its larger level part is the pace
    take_off: F32
    leaping: F32  # or riding a lift
    onward: Direction  # farther along
    waiting: F32  # for an item to come back
    stalled: F32


class Feeler(Struct):
    room: F32
    drop: F32  # larger if it is near, or deadly


class Prospects(Struct):
    is_open: ByDestination
    appeal: ByDestination  # the logarithm of the gain for each second
    nearness: ByDestination
    wait: ByDestination  # that would be left on getting there
    crowded: ByDestination  # a teammate is nearer to it
    detour: ByDestination  # from the way to the flag
    head_start: ByDestination  # over the target
    chosen: ByDestination


class Sensed(Struct):
    own: OwnSenses
    game: GameSenses
    turns: Turns
    target: TargetSenses
    others: Annotated[Array[OtherEnemy], OTHERS_SHOWN]
    allies: Annotated[Array[Ally], OTHERS_SHOWN]
    dangers: Dangers
    sound: Hearing
    route: RouteSenses
    feelers: Annotated[Array[Feeler], FEELERS]  # leftward from ahead
    momentum: Feeler  # the way that it is moving
    prospects: Prospects
    may_attend: ByAttention
    attending: ByAttention


class Senses(Struct):
    sensed: Sensed
    whims: FullAction  # noise, with which a network can draw its actions
    has_new_whims: F32  # those for weapons, destinations and attention last a second


SENSED_SIZE, SENSES_SIZE = Sensed.dtype.itemsize // 4, Senses.dtype.itemsize // 4
