"""The moves of the real game's players, for our physics to be checked against."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.compiled import Vec
from fraglab.game.rules import FRAME_MS
from fraglab.physics.body import Body
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.mirror import CROUCHING
from fraglab.worlds.engine.protocol import TURN
from fraglab.worlds.engine.world import EngineMatch

JUMP_HELD, KNOCKED, VAULTING = 2, 64, 256  # among a player's move flags
LONGEST_STEP = 100.0  # in a frame; anything longer is a teleport


class RecordedMoves(NamedTuple):
    players: NDArray[Any]  # a PLAYER by frame and client: its command, and its state after that
    offsets: NDArray[np.float64]  # by frame and mover


def record(match: EngineMatch, actions: Iterable[ArrayLike | None]) -> RecordedMoves:
    """A frame for each of `actions`, which are for the players that the caller moves, if any."""
    players, offsets = [], []
    for rows in actions:
        for group in match.agents.groups:
            group.actions[:] = rows
        match.advance(match.time_ms + FRAME_MS)
        players.append(match.message.players)
        offsets.append(match.game_state.machinery.poses.numpy["offset"].copy())
    return RecordedMoves(np.array(players), np.array(offsets))


def send_to(match: EngineMatch, origins: ArrayLike, yaws: Iterable[float]) -> None:
    """By a cheat, which throws each player forward as a teleporter does."""
    calls.force_setting(match.link, "sv_cheats", 1)
    match.advance(match.time_ms + FRAME_MS)
    for client, (x, y, z), yaw in zip(match.clients, np.asarray(origins), yaws, strict=True):
        calls.type_for(match.link, client, f"setviewpos {x:.1f} {y:.1f} {z:.1f} {yaw:.0f}")


def was_hit(sample: NDArray[Any]) -> bool:
    """A teammate's shot does no damage, but it knocks as any hit does. So does a teleporter."""
    is_knocked = sample["move_flags"] & KNOCKED != 0
    strides = np.linalg.norm(np.diff(sample["origin"], axis=0), axis=1)
    knocks = is_knocked[1:] & ~is_knocked[:-1] & (strides < LONGEST_STEP)
    return bool(np.ptp(sample["hits_taken"]) or is_knocked[0] or knocks.any())


def body_of(state: Any) -> Body:
    flags = int(state["move_flags"])
    return Body(
        origin=Vec(*state["origin"].tolist()),
        velocity=Vec(*state["velocity"].tolist()),
        has_gaze=True,
        crouching=bool(flags & CROUCHING),
        jump_held=bool(flags & JUMP_HELD),
        sliding=bool(flags & KNOCKED),
        vaulting=bool(flags & VAULTING),
        timer_ms=int(state["timer_ms"]),
    )


def view_of(before: Any, after: Any) -> tuple[float, float]:
    """The pitch and yaw that a frame's command gave."""
    turns = (after["command_angles"][:2] + before["delta_angles"][:2]).astype(np.int16)
    pitch, yaw = (turns * (360 / TURN)).tolist()
    return pitch, yaw
