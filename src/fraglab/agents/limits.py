"""A person's delay and unsteady hand. docs/policies.md has the figures' sources."""

import math
from typing import Literal

from fraglab.compiled import Struct, inline_kernel, kernel
from fraglab.compiled.geometry import clamp
from fraglab.compiled.random import Random, uniform
from fraglab.game.rules import FRAME_MS

LimitsName = Literal["none", "expert", "average", "beginner"]

MAX_TURN = 20.0  # degrees a frame, about either axis
SIDEWAYS_NOISE = 0.19  # across a turn, as a share of the noise along it
DECISION_MS = 100
WANDER_KEPT = 0.9  # from one decision to the next, so that an error lasts for about a second


class Limits(Struct):
    delay_frames: int  # by which it sees all but itself late
    decision_frames: int  # from one decision to the next
    turn_noise: float  # a standard deviation, as a share of each frame's turn
    tremor: float  # another, in degrees
    max_turn: float
    wander: float  # of its aim, which it does not notice: a standard deviation, in degrees
    slowness: float  # the share of its running speed that it lacks


class AimError(Struct):
    yaw: float
    pitch: float


def person(delay_ms: int, **body: float) -> Limits:
    frames = {"delay_frames": delay_ms // FRAME_MS, "decision_frames": DECISION_MS // FRAME_MS}
    return Limits(**frames, **body)


LIMITS: dict[LimitsName, Limits] = {
    "none": Limits(decision_frames=1, max_turn=MAX_TURN),
    "expert": person(delay_ms=200, turn_noise=0.23, tremor=0.2, max_turn=MAX_TURN),
    "average": person(delay_ms=300, turn_noise=0.25, tremor=0.5, max_turn=12.0),
    "beginner": person(delay_ms=450, turn_noise=0.35, tremor=2.5, max_turn=3.0),
}


@inline_kernel
def unsteady_turn(limits: Limits, random: Random, left: float, up: float) -> tuple[float, float]:
    """The turn that a hand makes of the one that was meant, in degrees."""
    most = limits.max_turn
    left, up = clamp(left, -most, most), clamp(up, -most, most)
    if limits.turn_noise == limits.tremor == 0.0:
        return left, up
    along, across = two_normals(random, limits.turn_noise)
    shake_left, shake_up = two_normals(random, limits.tremor)
    return (
        clamp(left * (1 + along) - up * across * SIDEWAYS_NOISE + shake_left, -most, most),
        clamp(up * (1 + along) + left * across * SIDEWAYS_NOISE + shake_up, -most, most),
    )


@kernel
def let_wander(limits: Limits, random: Random, error: AimError) -> None:
    yaw, pitch = two_normals(random, limits.wander * math.sqrt(1 - WANDER_KEPT**2))
    error.yaw, error.pitch = WANDER_KEPT * error.yaw + yaw, WANDER_KEPT * error.pitch + pitch / 2


@kernel
def two_normals(random: Random, deviation: float) -> tuple[float, float]:
    """By Box and Muller's transform."""
    radius = deviation * math.sqrt(-2 * math.log(1 - uniform(random)))
    angle = 2 * math.pi * uniform(random)
    return radius * math.cos(angle), radius * math.sin(angle)
