"""The rows of a replay's tables as compiled code fills them, in the order of `layout.py`."""

from enum import IntEnum
from typing import Annotated

from fraglab.compiled import I32, Array, Struct
from fraglab.game.items import ITEMS
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.replays.layout import AWAITED_ITEMS, KNOWN_ENEMIES

MOMENT_MS, THOUGHT_MS, STRETCH_MS = 100, 500, 10_000


class Activity(IntEnum):
    UNKNOWN = 0  # the real game keeps it to itself
    ROAMING = 1
    RAIDING = 2
    RECOVERING_THE_FLAG = 3
    RUNNING_HOME = 4
    DEFENDING = 5
    ESCORTING = 6
    MAKING_A_DETOUR = 7
    FIGHTING = 8
    CHASING = 9
    RETREATING = 10
    CAMPING = 11


class Noise(IntEnum):
    NOTHING = 0
    FOOTSTEPS = 1
    GUNFIRE = 2
    A_HIT_ON_ITSELF = 3


class PlayerRow(Struct):
    x: I32
    y: I32
    z: I32
    yaw: I32
    pitch: I32
    health: I32  # 0 while dead
    shot: I32  # how far it reached
    weapon: I32
    carrying: I32
    order: I32
    activity: I32
    has_goal: I32
    goal_x: I32
    goal_y: I32
    goal_z: I32
    armour: I32
    crouching: I32


class ThoughtRow(Struct):
    weapon_scores: Annotated[Array[I32], WEAPON_SLOTS]
    usable_weapons: I32
    chosen_weapon: I32
    item_scores: Annotated[Array[I32], len(ITEMS)]
    chosen_item: I32
    is_detour: I32
    owned_weapons: I32  # these two are as of now, and `usable_weapons` as of the choice
    loaded_weapons: I32


class ItemRow(Struct):
    time_ms: I32
    kind: I32
    x: I32
    y: I32
    z: I32
    is_there: I32


class MissileRow(Struct):
    time_ms: I32
    weapon: I32
    x: I32
    y: I32
    z: I32
    speed_x: I32
    speed_y: I32


class MoverRow(Struct):
    """Its offset from rest, whenever that has changed."""

    time_ms: I32
    number: I32
    x: I32
    y: I32
    z: I32


ByEnemy = Annotated[Array[I32], KNOWN_ENEMIES]
ByItem = Annotated[Array[I32], AWAITED_ITEMS]


class MindRow(Struct):
    """Of a living player that a policy moves, as of its latest decision."""

    time_ms: I32
    player: I32
    attention: I32  # NOTHING for one that only sees, and has no senses
    destination: I32
    sound: I32  # a Noise
    has_lead: I32
    outlook: I32  # or NO_SCORE
    delay_ms: I32  # by which it sees late
    aim: I32  # how far its line of sight reaches
    lead_yaw: I32  # the view that its senses say would hit the target
    lead_pitch: I32
    sound_yaw: I32
    sound_age_ms: I32
    goal_x: I32
    goal_y: I32
    goal_z: I32
    enemy: ByEnemy  # or NOBODY. With senses, the first is its target
    enemy_age_ms: ByEnemy  # 0 while in sight
    enemy_x: ByEnemy  # where it was seen
    enemy_y: ByEnemy
    enemy_z: ByEnemy
    item: ByItem  # a kind that it believes to be away
    item_wait_s: ByItem  # 0 for none
    item_x: ByItem
    item_y: ByItem
    item_z: ByItem
