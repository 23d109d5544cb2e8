"""Riding a lift, a bobbing platform or a train: wait for it, board it, stay on it, step off."""

from enum import IntEnum

from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import capped, flat, length
from fraglab.game.rules import STEP_HEIGHT
from fraglab.navigation.leaps import Leap, Passage, run_at
from fraglab.physics.body import Body

DOCKED = 24.0  # a deck this near to its station, level, can be stepped on or off
APPROACH_RATE = 8.0  # speed for each unit of distance left
LONGEST_RIDE_MS = 30_000


class Stage(IntEnum):
    WAITING = 0
    RIDING = 1
    LEAVING = 2
    OVER = 3


@kernel
def steer_ride(leap: Leap, passage: Passage, body: Body, offset: Vec, ms: int) -> Vec:
    """The wish for one step, given where the mover is. It moves `passage.stage` on."""
    deck, is_aboard = leap.deck + offset, body.ground_model == leap.mover + 1
    passage.elapsed_ms += ms
    if passage.stage == Stage.WAITING and is_aboard:
        passage.stage = Stage.RIDING
    if passage.stage == Stage.RIDING and is_aboard and _is_at(offset, leap.alighting):
        passage.stage = Stage.LEAVING
    is_ashore = passage.stage != Stage.WAITING and body.walking and not is_aboard
    if is_ashore or passage.elapsed_ms > LONGEST_RIDE_MS:
        passage.stage = Stage.OVER

    goal = deck if passage.stage == Stage.RIDING else leap.end
    if passage.stage == Stage.WAITING:
        goal = deck if _is_at(offset, leap.boarding) else leap.start
    return run_at(body, capped(flat(goal - body.origin) * APPROACH_RATE, body.speed))


@inline_kernel
def _is_at(offset: Vec, station: Vec) -> bool:
    return length(flat(offset - station)) < DOCKED and abs(offset.z - station.z) < STEP_HEIGHT / 2
