"""Noise for each number of an action. Added to a network's outputs, it draws from them.

Keys and turns get normal noise. A button gets logistic noise, so that it is down with the chance
that its logit says. A choice gets Gumbel's, so that the highest is a draw from the softmax.
"""

import math

from fraglab.agents.actions import ATTENTION_COUNT, DESTINATION_COUNT, WEAPON_COUNT
from fraglab.agents.limits import two_normals
from fraglab.agents.senses.layout import Senses
from fraglab.agents.senses.mind import PlayerMind
from fraglab.compiled import inline_kernel, kernel
from fraglab.compiled.geometry import clamp
from fraglab.compiled.random import Random, between, uniform

WHIM_SCALE = 16.0  # the draw that shows as 1
CHOICE_MS = 1000  # a choice that changed at every decision would never be seen through
SWAY_MS = (400.0, 1600.0)


@kernel
def have_whims(mind: PlayerMind, out: Senses) -> None:
    whims, keys, random = mind.whims, mind.whims.controls, mind.random
    keys.forward, keys.left = two_normals(random, 1 / WHIM_SCALE)
    keys.turn_left, keys.look_up = two_normals(random, 1 / WHIM_SCALE)
    keys.jump, keys.fire = _logistic(random), _logistic(random)
    keys.use, whims.crouch = _logistic(random), _logistic(random)
    if mind.now_ms >= mind.whims_until_ms or not mind.was_alive:
        mind.whims_until_ms, out.has_new_whims = mind.now_ms + CHOICE_MS, True
        for place in range(WEAPON_COUNT):
            keys.weapons[place] = _gumbel(random)
        for place in range(DESTINATION_COUNT):
            whims.destinations[place] = _gumbel(random)
        for place in range(ATTENTION_COUNT):
            whims.attention[place] = _gumbel(random)
    out.whims = whims
    if mind.now_ms >= mind.sway_until_ms:
        mind.sway_until_ms = mind.now_ms + int(between(random, SWAY_MS[0], SWAY_MS[1]))
        mind.sway = -1.0 if mind.sway > 0.0 else 1.0


@kernel
def _logistic(random: Random) -> float:
    share = uniform(random)
    return _shown(math.log(share / (1.0 - share)))


@kernel
def _gumbel(random: Random) -> float:
    return _shown(-math.log(-math.log(uniform(random))))


@inline_kernel
def _shown(draw: float) -> float:
    return clamp(draw / WHIM_SCALE, -1.0, 1.0)
