"""The game cuts many places and velocities to whole units, to spare the network."""

import numpy as np

from fraglab.compiled import Vec, inline_kernel


@inline_kernel
def snapped(v: Vec) -> Vec:
    return Vec(_cut(v.x), _cut(v.y), _cut(v.z))


@inline_kernel
def snapped_towards(v: Vec, goal: Vec) -> Vec:
    return Vec(_towards(v.x, goal.x), _towards(v.y, goal.y), _towards(v.z, goal.z))


@inline_kernel
def _cut(value: float) -> float:
    """In the game's 32 bits, so that 899.9999999 is 900."""
    return float(np.trunc(np.float32(value)))


@inline_kernel
def _towards(value: float, goal: float) -> float:
    return float(np.floor(value) if goal <= value else np.ceil(value))
