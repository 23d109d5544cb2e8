"""Sarge's character, which every bot in the arena has."""

from functools import cache
from typing import Annotated

import numpy as np

from fraglab.compiled import Array, Struct
from fraglab.game.weapons import WEAPON_SLOTS

# The game gives traits for these skills, and blends the rest.
_SKILLS = (1, 4, 5)
_GENERAL = {
    "attack_skill": (0.25, 1, 1),
    "view_factor": (0.25, 0.9, 1),
    "turn_rate": (90, 240, 360),
    "reaction_ms": (2000, 1250, 0),
    "alertness": (0.9, 1, 1),
    "fire_throttle": (0.3, 0.2, 0.1),
    "jumper": (0.9, 0.9, 1),
    "croucher": (0.2, 0.1, 0),
    "camper": (0.8, 0.7, 0),
}
# By weapon number. Only the launchers have an aim skill of their own.
_PLAIN, _LAUNCHER = (0.25, 1, 1), (0.5, 0.9, 1)
_AIM_SKILL = (
    _PLAIN,
    _PLAIN,
    _PLAIN,
    _PLAIN,
    _LAUNCHER,
    _LAUNCHER,
    _PLAIN,
    _PLAIN,
    _LAUNCHER,
    _LAUNCHER,
)
_ACCURACY = (
    _PLAIN,
    _PLAIN,
    (0.7, 0.9, 0.9),
    *((low, 0.9, 1) for low in (0.5, 0.5, 0.6, 0.7, 0.4, 0.45, 0.8)),
)

HANDICAPS = {1: 50, 2: 70, 3: 90}
SLOWEST_REACTION_MS = 1000
SLOWEST_TURN = 240.0


class Traits(Struct):
    attack_skill: float
    view_factor: float
    turn_rate: float  # degrees a second
    reaction_ms: float
    alertness: float
    fire_throttle: float
    jumper: float
    croucher: float
    camper: float
    aim_skill: Annotated[Array[float], WEAPON_SLOTS]
    accuracy: Annotated[Array[float], WEAPON_SLOTS]


@cache
def traits_at(skill: int) -> Traits:
    """Shared, so copy it."""
    traits = Traits(
        **{name: np.interp(skill, _SKILLS, values) for name, values in _GENERAL.items()},
        aim_skill=[np.interp(skill, _SKILLS, values) for values in _AIM_SKILL],
        accuracy=[np.interp(skill, _SKILLS, values) for values in _ACCURACY],
    )
    traits.reaction_ms = min(traits.reaction_ms, SLOWEST_REACTION_MS)
    traits.turn_rate = max(traits.turn_rate, SLOWEST_TURN)
    return traits
