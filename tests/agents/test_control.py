"""Policies in the arena's step, and a person's limits."""

from pathlib import Path

import numpy as np
import pytest

from fraglab.agents.network import Layer, Network
from fraglab.agents.observers.catalogue import find_observer
from fraglab.agents.policy import PolicySpec
from fraglab.compiled import Vec
from fraglab.errors import UserError
from fraglab.maps.catalogue import MapSource, find_map
from fraglab.worlds.arena.world import ArenaMatch
from tests.support.policies import as_struct, holding, random_network, with_policies
from tests.support.scenes import ARENA, STANDING, level_of, map_text, spec_on


def on_field(first, second=(), **changes):
    source = find_map("field")
    spec = with_policies(spec_on(source, sizes=(3, 3), minutes=1), first, second, **changes)
    return ArenaMatch(ARENA.level(source), spec)


def outcome(match):
    match.advance()
    return match.result().events.tolist(), match.game_state.players.numpy["origin"].tolist()


@pytest.mark.parametrize(
    ("actions", "buttons", "crouches", "jumps"),
    [
        ("controls-v0", {4: -1}, False, False),
        ("controls-v1", {4: -1}, False, False),
        ("controls-v1", {16: 0.1}, True, False),
        ("controls-v1", {4: 1, 16: -1}, False, True),
        ("controls-v1", {4: 1, 16: 1}, False, False),
    ],
)
def test_only_the_17th_action_crouches_and_with_jump_it_cancels(actions, buttons, crouches, jumps):
    match = on_field([PolicySpec("caller", None, actions=actions)])
    match.advance(1000)
    match.agents.groups[0].actions[:, list(buttons)] = list(buttons.values())
    match.advance(1100)
    for player in list(match.game_state.players)[:3]:
        assert (player.crouching, player.velocity.z > 0) == (crouches, jumps)


class Duel:
    """Red has the policy, and stands at the origin. Blue stands behind it, and does nothing."""

    def __init__(self, act, limits, frame_skip=1):
        self.seen = []
        policy = PolicySpec(
            "red", lambda rows: self._note(rows) or act(rows), frame_skip=frame_skip
        )
        spec = spec_on(MapSource("test", Path("test.toml")), sizes=(1, 1))
        spec = with_policies(spec, [policy], [PolicySpec("blue", holding())], limits=limits)
        self.match = ArenaMatch(level_of(map_text()), spec)
        self.red, self.blue = self.match.state.players
        self.step(20)
        self.red.body.origin, self.red.controls.yaw = Vec(0, 0, STANDING), 0
        self.blue.body.origin = Vec(-400, 0, STANDING)
        self.match.game_state.players[0].yaw = 0
        self.step(20)
        del self.seen[:-2]

    def step(self, frames=1):
        self.match.advance(self.match.state.time_ms + 50 * frames)

    def turns(self, frames):
        views = []
        for _ in range(frames + 1):
            self.red.controls.pitch = self.match.game_state.players[0].pitch = 0
            self.step()
            views.append((self.red.controls.yaw, self.red.controls.pitch))
        yaws, pitches = np.array(views).T
        return np.diff(np.unwrap(yaws, period=360)), pitches

    def _note(self, rows):
        self.seen.append((self.match.state.time_ms, as_struct(rows[0])))


def test_a_network_plays_the_same_match_compiled_and_as_a_function():
    network = random_network(activation="tanh")
    compiled = outcome(on_field([PolicySpec("n", network)]))
    assert compiled == outcome(on_field([PolicySpec("f", lambda rows: network(rows))]))
    assert compiled != outcome(on_field([PolicySpec("n", random_network(seed=1))]))


def test_members_of_one_team_may_have_different_controllers():
    match = on_field([PolicySpec("still", holding()), None, PolicySpec("fires", holding(fire=1))])
    match.advance(3050)  # it appears in the first frame, and cannot fire in the second
    still, bot, fires = (match.game_state.players[number] for number in range(3))
    assert still.velocity.x == fires.velocity.x == 0 != bot.velocity.x
    assert match.result().stats["shots"]["rows"].sum(axis=1)[[0, 2]].tolist() == [0, 30]


def test_a_function_that_plays_both_teams_never_sees_them_together():
    batches = []

    def act(rows):
        batches.append(rows.tolist())
        return holding()(rows)

    sides = PolicySpec("side", act, find_observer(lambda view: [view.me.side]))
    on_field([sides], [sides]).advance(50)
    assert sorted(batches) == [[[0]] * 3, [[1]] * 3]


def test_a_restored_match_repeats_with_its_limits_and_its_networks_memory():
    weights = np.random.default_rng(0).normal(0, 0.3, (16, 123 + 16))
    policy = PolicySpec("memory", Network([Layer(weights, None, "tanh", recurrent=True)]))
    match, other = (on_field([policy], limits="beginner") for _ in range(2))
    match.advance(7050)
    other.restore(match.snapshot())
    assert outcome(match) == outcome(other)


@pytest.mark.parametrize(
    ("limits", "delay_ms"), [("none", 0), ("expert", 200), ("average", 300), ("beginner", 450)]
)
def test_an_enemy_is_seen_late_and_ones_own_health_at_once(limits, delay_ms):
    lates = []
    for phase in range(2):
        duel = Duel(holding(), limits)
        duel.step(phase)
        duel.blue.body.origin, duel.red.armour = Vec(400, 0, STANDING), 50
        changed_ms = duel.match.state.time_ms + 50
        duel.step(20)
        saw_ms = next(ms for ms, seen in duel.seen if seen.enemies[0].motion.bearing.nearness)
        felt_ms = next(ms for ms, seen in duel.seen if seen.armour)
        lates.append((saw_ms - changed_ms, felt_ms - changed_ms))
    assert np.min(lates, axis=0).tolist() == [delay_ms, 0]
    assert np.max(lates, axis=0).tolist() == [delay_ms + 50 * bool(delay_ms), 50 * bool(delay_ms)]


def test_turning_round_shows_a_standing_enemy_no_sooner_than_the_delay():
    first_ms = {}
    for limits in ("none", "expert"):
        duel = Duel(holding(), limits)
        duel.red.controls.yaw = duel.match.game_state.players[0].yaw = 180
        duel.step(20)
        first_ms[limits] = next(ms for ms, s in duel.seen if s.enemies[0].motion.bearing.nearness)
    assert first_ms["expert"] - first_ms["none"] >= 200


@pytest.mark.parametrize(
    ("limits", "frame_skip", "interval_ms"),
    [("none", 1, 50), ("none", 3, 150), ("expert", 1, 100), ("expert", 4, 200)],
)
def test_decisions_come_as_often_as_limits_and_frame_skip_allow(limits, frame_skip, interval_ms):
    times = [ms for ms, _ in Duel(holding(), limits, frame_skip).seen]
    assert set(np.diff(times)) == {interval_ms}


def test_an_experts_turn_is_off_by_23_percent_along_it_and_a_fifth_of_that_across():
    along, across = Duel(holding(turn_left=0.4), "expert").turns(2000)
    assert along.mean() == pytest.approx(8, abs=0.15)
    assert along.std() == pytest.approx(np.hypot(0.23 * 8, 0.2), rel=0.06)
    assert across.std() == pytest.approx(np.hypot(0.19 * 0.23 * 8, 0.2), rel=0.06)


@pytest.mark.parametrize(("limits", "most"), [("none", 20), ("average", 12), ("beginner", 3)])
def test_no_action_turns_faster_than_the_limit(limits, most):
    along, _ = Duel(holding(turn_left=1e9), limits).turns(50)
    assert along.max() == pytest.approx(most)


def fails(observations):
    raise KeyError("missing")


OVERFLOWS = Network([Layer(np.full((2, 123), 3e38) * [[1], [-1]]), Layer(np.ones((16, 2)))])


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (fails, "mine raised KeyError: 'missing'"),
        (lambda rows: np.zeros(16), r"mine gave the shape \(16,\).*\(3, 16\)"),
        (lambda rows: None, "mine gave None"),
        (lambda rows: "left", "mine gave 'left'"),
        (holding(jump=np.nan), "mine gave a NaN"),
        (OVERFLOWS, "mine gave a NaN"),
        (random_network((100, 4)), "mine takes 100 inputs and gives 4 outputs.*123 and gives 16"),
    ],
)
def test_a_faulty_policy_is_named_with_its_fault(act, cause):
    with pytest.raises(UserError, match=cause):
        on_field([PolicySpec("mine", act)]).advance()
