"""What happened in a match, in the terms that every world reports."""

from enum import IntEnum

from fraglab.compiled import I32, Struct


class EventKind(IntEnum):
    DEATH = 0  # actor killed subject; detail is a Weapon or a Hazard
    ITEM = 1  # actor picked up an item; detail is its kind
    FLAG_GRAB = 2  # from the stand. For every flag event, detail is the flag's Side
    FLAG_PICKUP = 3  # from the ground
    FLAG_DROP = 4
    FLAG_RETURN = 5  # actor is NOBODY when the flag went home by itself
    CAPTURE = 6


class Hazard(IntEnum):
    """Causes of death that are not weapons. The numbers follow on from Weapon's."""

    WATER = 10
    SLIME = 11
    LAVA = 12
    FALL = 13
    PIT = 14
    TELEFRAG = 15
    OTHER = 16  # crushers, and OpenArena's extra weapons


# Circumstances of a frag, as bits.
VICTIM_CARRIED_FLAG = 1
VICTIM_HURT_CARRIER = 2
NEAR_OWN_STAND = 4
NEAR_OWN_CARRIER = 8
BY_CARRIER = 16


class Event(Struct):
    """Players are numbered by team: the first team's from 0, then the second's."""

    time_ms: I32
    kind: I32
    actor: I32
    subject: I32
    detail: I32
    circumstances: I32
