"""The real game's physics, for ours to be checked against: its traces, and its bots' moves."""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import Vec
from fraglab.game.rules import FRAME_MS
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.world import LiveMatch

TRACE, NO_ENTITY = 24, 1023
JUMP_HELD, KNOCKED = 2, 64  # among a player's move flags
TRACE_BYTES = 56
LONGEST_STRIDE = 100.0  # in a frame; anything longer is a teleport


@dataclass(frozen=True)
class Trace:
    starts_solid: bool
    fraction: float
    normal: Vec


def trace(link: Link, start: Vec, end: Vec, box: tuple[Vec, Vec], contents: int) -> Trace:
    points = (struct.pack("3f", *point) for point in (start, *box, end))
    _, data = link.call(TRACE, bytes(TRACE_BYTES), *points, NO_ENTITY, contents, result_at=0)
    _, starts_solid, fraction, *normal = struct.unpack_from("2if12x3f", data)
    return Trace(bool(starts_solid), fraction, Vec(*normal))


def record_players(match: LiveMatch, duration_ms: int) -> NDArray[Any]:
    """A PLAYER for each frame and client: the command that it gave, and its state after it."""
    frames = []
    for _ in range(duration_ms // FRAME_MS):
        match.advance(match.time_ms + FRAME_MS)
        frames.append(match.news.players)
    return np.array(frames)


def was_hit(sample: NDArray[Any]) -> bool:
    """A teammate's shot does no damage, but it knocks as any hit does. So does a teleporter."""
    is_knocked = sample["move_flags"] & KNOCKED != 0
    strides = np.linalg.norm(np.diff(sample["origin"], axis=0), axis=1)
    knocks = is_knocked[1:] & ~is_knocked[:-1] & (strides < LONGEST_STRIDE)
    return bool(np.ptp(sample["hits_taken"]) or is_knocked[0] or knocks.any())


def holds_jump(state: Any) -> bool:
    return bool(state["move_flags"] & JUMP_HELD)


def view_of(before: Any, after: Any) -> tuple[float, float]:
    """The pitch and yaw that a frame's command gave."""
    turns = (after["command_angles"][:2] + before["delta_angles"][:2]).astype(np.int16)
    pitch, yaw = (turns * (360 / 65536)).tolist()
    return pitch, yaw
