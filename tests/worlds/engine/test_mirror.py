"""Both worlds give the same observation of the same scene."""

import numpy as np
import pytest

from fraglab.agents.actions import Action
from fraglab.agents.limits import MAX_TURN
from fraglab.agents.policy import PolicySpec
from fraglab.compiled import ZERO, Vec
from fraglab.game.rules import FRAME_MS
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.physics.body import place
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.world import ArenaMatch
from fraglab.worlds.engine.world import RealGame
from tests.support.engines import REAL_WORLDS, cheat
from tests.support.policies import as_struct, with_policies
from tests.support.scenes import ARENA, spec_on

SETTLED_MS = 27_000  # a newcomer's spare health has worn off, and no powerup has appeared yet
# On oa_bases5, a slow door at y = -1168 parts the two red players from the blue one.
SPOTS, YAWS = ["10 -1530 -100", "-40 -1650 -100", "5 -700 -120"], [90, 80, -90]
RED, TEAMMATE, BLUE = range(3)
ROCKET = np.eye(len(Weapon))[Weapon.ROCKET - 1]
# From each frame on: who does what.
SCRIPT = {
    0: {RED: {"look_up": -0.2, "turn_left": 0.1}, BLUE: {"weapons": ROCKET, "look_up": 0.05}},
    1: {RED: {"forward": 0.8}, TEAMMATE: {"forward": 0.5, "left": -0.2, "turn_left": 0.05}},
    10: {TEAMMATE: {"jump": 1}},
    11: {},
    50: {BLUE: {"fire": 1}},
    51: {},
    62: None,
}
DOOR_IS_SHUT = 10  # frames
# See docs/observers.md.
ENEMY_NEARNESS, MISSILE_WAY, MISSILE_NEARNESS = 49, slice(116, 119), 119


def step(match, time_ms, actions):
    (group,) = match.agents.groups
    for number, row in enumerate(group.actions):
        row[:] = Action(**actions.get(number, {})).memory.view(np.float32)
    match.advance(time_ms + FRAME_MS)
    return group.observations()


def set_the_scene(real):
    for player, (spot, yaw) in enumerate(zip(SPOTS, YAWS, strict=True)):
        cheat(real, player, f"setviewpos {spot} {yaw}")
    for goods in ("weapons", "ammo"):
        cheat(real, BLUE, f"give {goods}")
    for _ in range(12):
        pitches, yaws, _ = np.array([client.state["view_angles"] for client in real.clients]).T
        turns = np.transpose([(YAWS - yaws + 180) % 360 - 180, pitches]) / MAX_TURN
        step(
            real,
            real.time_ms,
            {n: {"turn_left": x, "look_up": y} for n, (x, y) in enumerate(turns)},
        )
    step(real, SETTLED_MS - FRAME_MS, {})


def play_script(match):
    seen, actions = [], {}
    while (actions := SCRIPT.get(len(seen), actions)) is not None:
        seen.append(step(match, SETTLED_MS + len(seen) * FRAME_MS, actions))
    return np.array(seen)


def missile_offsets(seen):
    nearness = seen[..., MISSILE_NEARNESS, None].clip(1e-6)
    return seen[..., MISSILE_WAY] * (512 / nearness - 512)


@pytest.mark.parametrize("world", REAL_WORLDS)
def test_both_worlds_give_the_same_observation_of_the_same_scene(one_core, world):
    """The arena is told only where the three stand, and plays the scene by itself."""
    source, caller = find_map("oa_bases5"), [PolicySpec("caller", None)]
    spec = with_policies(spec_on(source, sizes=(2, 1)), caller, caller)
    with RealGame(world, []).live_match(spec) as real:
        set_the_scene(real)
        records = [client.state for client in real.clients]
        theirs = play_script(real)

    arena = ArenaMatch(ARENA.level(source), spec)
    arena.advance(SETTLED_MS)
    for player, record in zip(arena.state.players, records, strict=True):
        place(player.body, Vec(*record["origin"].tolist()), ZERO)
        player.controls.pitch, player.controls.yaw, _ = record["view_angles"]
    blue = arena.state.players[BLUE]
    blue.owned.numpy[1:], blue.ammo.numpy[1:] = True, 999
    publish(arena.state)
    ours = play_script(arena)

    red = [as_struct(row) for row in theirs[:, RED]]
    assert any(view.missile.bearing.nearness for view in red)
    assert (red[0].alive, red[-1].alive) == (1, 0)
    assert all(np.argmax(theirs[..., ENEMY_NEARNESS] > 0, axis=0) > DOOR_IS_SHUT)
    # A rocket's start may be cut to the next whole unit, which shows in a close bearing.
    np.testing.assert_allclose(missile_offsets(ours), missile_offsets(theirs), atol=1.5)
    ours[..., MISSILE_WAY] = theirs[..., MISSILE_WAY]
    np.testing.assert_allclose(ours, theirs, atol=0.02)
