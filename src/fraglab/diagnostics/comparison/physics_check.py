"""Our collision and movement, set beside the real engine's."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.policy import PolicySpec
from fraglab.compiled import ZERO, Vec
from fraglab.diagnostics.comparison import restless
from fraglab.game.items import Powerup
from fraglab.game.modes import MODES
from fraglab.game.rules import BOX_MAX, BOX_MIN, FRAME_MS, Side
from fraglab.game.statistics import wilson_interval
from fraglab.maps.catalogue import MapSource
from fraglab.physics import surfaces
from fraglab.physics.body import CONTACT, MAX_NEARBY_MOVERS
from fraglab.physics.hull import Hull
from fraglab.physics.keys import command_of_keys
from fraglab.physics.machinery import Machinery, reset_machinery, shoved, sweep_all
from fraglab.physics.movement import carry, feel_water, move_in_steps, touch_triggers
from fraglab.physics.terrain import Terrain
from fraglab.state.level import Level
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.worlds.engine import calls, oracle
from fraglab.worlds.engine.oracle import RecordedMoves
from fraglab.worlds.engine.world import RealGame
from fraglab.worlds.world import MatchSpec, TeamEntry

SWEEPS, SWEEP_TOLERANCE, NORMAL_TOLERANCE = 10_000, 0.5, 0.1
SHORTEST_SWEEP, LONGEST_SWEEP = 8.0, 4000.0
RECORDING_MS, SAMPLE_FRAMES, MOVEMENT_TOLERANCE = 300_000, 1000 // FRAME_MS, 2.0
STINT_MS = 3000
RECORDED_SIZE = 4  # players a side, at most
MIN_COLLISION, MIN_MOVEMENT = 0.99, 0.95
CONTACT_SLACK = 32.0  # two players this near to touching may have touched within the frame


def check_collision(game: RealGame, source: MapSource, level: Level, seed: int) -> dict[str, Any]:
    """Sweeps of a player's box and of a shot, in turn, that stop where and as the engine's do."""
    terrain, machinery, random = level.terrain, Machinery(), np.random.default_rng(seed)
    reset_machinery(terrain, machinery)
    kinds: list[tuple[Hull, tuple[Vec, Vec], int]] = [
        (terrain.walls, (BOX_MIN, BOX_MAX), surfaces.STOPS_BOTS),
        (terrain.solids, (ZERO, ZERO), surfaces.SOLID),
    ]
    agreed: list[bool] = []
    agreed_hits = []
    with game.live_match(_spec(source, 1, seed)) as match:
        while len(agreed) < SWEEPS:
            (start, end), (hull, box, contents) = _sweep(level, random), kinds[len(agreed) % 2]
            theirs = calls.trace(match.link, start, end, box, contents)
            if theirs.starts_solid:
                continue
            ours = sweep_all(hull, machinery, start, end)
            error = abs(ours.fraction - theirs.fraction) * math.dist(start, end)
            is_hit = min(ours.fraction, theirs.fraction) < 1
            is_askew = is_hit and math.dist(ours.normal, theirs.normal) > NORMAL_TOLERANCE
            agreed.append(error <= SWEEP_TOLERANCE and not is_askew)
            agreed_hits += agreed[-1:] * is_hit
    return _verdict(agreed, MIN_COLLISION) | {"hits": _verdict(agreed_hits, MIN_COLLISION)}


def check_movement(game: RealGame, source: MapSource, level: Level, seed: int) -> dict[str, Any]:
    """Seconds of real bots' commands that, replayed, keep within 2 units of the real track."""
    with game.live_match(_spec(source, _recorded_size(source), seed), level=level) as match:
        recording = oracle.record(match, [None] * (RECORDING_MS // FRAME_MS))
    samples = (each for each in free_samples(recording) if not oracle.was_hit(each.players))
    return _replayed(level.terrain, samples)


def check_policy(game: RealGame, source: MapSource, level: Level, seed: int) -> dict[str, Any]:
    """The same for a restless policy's commands."""
    stints = restless_stints(game, source, level, seed)
    return _replayed(level.terrain, (each for stint in stints for each in free_samples(stint)))


def restless_stints(
    game: RealGame, source: MapSource, level: Level, seed: int
) -> Iterator[RecordedMoves]:
    """Each begins with new habits in new places, since a restless player gets nowhere."""
    random, size = np.random.default_rng(seed), _recorded_size(source)
    caller = PolicySpec("restless", None, actions=restless.ACTIONS)
    with game.live_match(_spec(source, size, seed, caller)) as match:
        for _ in range(RECORDING_MS // 2 // STINT_MS):
            origins = random.choice(level.routes.grid.nodes.numpy["origin"], 2 * size)
            oracle.send_to(match, origins, random.uniform(0, 360, 2 * size))
            actions = restless.restless_actions(random, 2 * size)
            yield oracle.record(match, islice(actions, STINT_MS // FRAME_MS + 1))


def free_samples(recording: RecordedMoves) -> Iterator[RecordedMoves]:
    """Each second, of one player, in which it lived and moved, and touched no other."""
    frames = recording.players
    origins = frames["origin"]
    gaps = np.abs(origins[:, :, None] - origins[:, None]) - tuple(CONTACT)
    is_near = (gaps < CONTACT_SLACK).all(axis=3) & (frames["health"] > 0)[:, None]
    is_free = (is_near.sum(axis=2) == 1) & (frames["health"] > 0)
    for first in range(0, len(frames) - SAMPLE_FRAMES, SAMPLE_FRAMES):
        span = slice(first, first + SAMPLE_FRAMES + 1)
        for client in np.flatnonzero(is_free[span].all(axis=0)):
            if np.ptp(origins[span, client], axis=0).any():
                yield RecordedMoves(frames[span, client], recording.offsets[span])


def replay_error(terrain: Terrain, sample: RecordedMoves) -> float:
    """The farthest that our body strays from a recorded one, given the same commands."""
    body, error, movers = oracle.body_of(sample.players[0]), 0.0, terrain.movers.numpy
    feel_water(terrain, body)
    for (before, after), (old, new) in zip(*map(pairwise, sample), strict=True):
        near = _movers_near(movers, old, before["origin"])
        body.movers.resize(len(near))
        body.movers.numpy["model"], body.movers.numpy["offset"] = near + 1, old[near]
        body.speed, body.flying = float(after["speed"]), bool(before["powerups"][Powerup.FLIGHT])
        body.pitch, body.yaw = oracle.view_of(before, after)
        keys = Vec(*after["moves"].tolist())
        body.wants_to_crouch = keys.z < 0
        ms = int(after["command_ms"] - before["command_ms"])
        move_in_steps(terrain, body, command_of_keys(body, body.yaw, body.pitch, keys), ms)
        touch_triggers(terrain, body)
        for number in body.touched:
            carry(body, terrain.triggers[number])
        for number in near.tolist():
            body.origin, _ = shoved(terrain, body, number, Vec(*old[number]), Vec(*new[number]))
        error = max(error, math.dist(body.origin, after["origin"]))
    return error


def _movers_near(movers: NDArray[Any], offsets: NDArray[Any], origin: NDArray[Any]) -> NDArray[Any]:
    gaps = np.maximum(movers["low"] + offsets - origin, origin - offsets - movers["high"])
    return np.flatnonzero(gaps.max(axis=1) < oracle.LONGEST_STEP)[:MAX_NEARBY_MOVERS]


def _replayed(terrain: Terrain, samples: Iterable[RecordedMoves]) -> dict[str, Any]:
    errors = [replay_error(terrain, sample) for sample in samples]
    return _verdict([error <= MOVEMENT_TOLERANCE for error in errors], MIN_MOVEMENT)


def _recorded_size(source: MapSource) -> int:
    return min(MODES[source.mode].usual_size, RECORDED_SIZE)


def _spec(source: MapSource, size: int, seed: int, *policies: PolicySpec) -> MatchSpec:
    team = BUILT_IN_TEAMS["stock"].with_policies(policies)
    red, blue = (TeamEntry(team, side, size, skill=4) for side in Side)
    return MatchSpec(source, (red, blue), RECORDING_MS, (seed,))


def _sweep(level: Level, random: np.random.Generator) -> tuple[Vec, Vec]:
    """From near where players go, in any direction, short and long alike."""
    nodes = level.routes.grid.nodes.numpy["origin"]
    start = random.choice(nodes) + random.uniform((-32, -32, 0), (32, 32, 64))
    way = random.normal(size=3)
    reach = SHORTEST_SWEEP * (LONGEST_SWEEP / SHORTEST_SWEEP) ** random.random()
    points = np.array([start, start + way / np.linalg.norm(way) * reach], np.float32).tolist()
    return Vec(*points[0]), Vec(*points[1])


def _verdict(agreed: list[bool], least: float) -> dict[str, Any]:
    share = sum(agreed) / max(len(agreed), 1)
    return {
        "samples": len(agreed),
        "share": share,
        "share_ci95": list(wilson_interval(sum(agreed), len(agreed))),
        "agrees": share >= least,
    }
