"""Policies move the real game's players."""

from ipaddress import ip_address

import numpy as np
import pytest

from fraglab.agents.network import Layer, Network
from fraglab.agents.policy import PolicySpec
from fraglab.errors import UserError
from fraglab.game.events import EventKind
from fraglab.game.rules import FRAME_MS, NOBODY, Side
from fraglab.game.weapons import Weapon
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client
from fraglab.worlds.engine.roster import EVERY_PLACE, number_players
from fraglab.worlds.engine.world import RealGame
from tests.support.engines import REAL_WORLDS, cheat, eventually, set_up_client, type_in_client
from tests.support.policies import holding, run_for_the_flag, with_policies
from tests.support.scenes import ARENA, spec_on
from tests.support.servers import listening_addresses

pytestmark = pytest.mark.usefixtures("one_core")
both_modules = pytest.mark.parametrize("world", REAL_WORLDS)


def spec_with(act, others=None, **options):
    first, second = ([PolicySpec("mine", each)] if each else [] for each in (act, others))
    return with_policies(spec_on(find_map("ps37ctf2"), **options), first, second)


def loopback():
    return Address(ip_address("127.0.0.1"), 0).checked()


@both_modules
def test_a_written_policy_runs_shoots_and_scores_as_it_does_in_the_arena(world):
    def deeds(game):
        stats = game.play(spec_with(run_for_the_flag, holding(), sizes=(1, 3), minutes=5)).stats[0]
        return stats["captures"], stats["frags"]

    captures, frags = deeds(RealGame(world, []))
    assert captures >= 5
    assert frags > 0
    assert captures == pytest.approx(deeds(ARENA)[0], rel=0.25)


def test_a_network_plays_as_the_same_sums_in_python_do():
    weights = np.zeros((16, 123), np.float32)
    weights[[0, 1, 2, 5], [42, 43, 43, 0]] = 1  # along the route to their stand, firing
    tracks = []
    for act in (Network([Layer(weights)]), lambda seen: seen @ weights.T):
        with RealGame("quake3", []).live_match(spec_with(act, holding(), sizes=(1, 1))) as match:
            start = match.game_state.players[0].origin
            match.advance(5000)
            tracks.append(tuple(match.game_state.players[0].origin - start))
            assert match.result().stats[0]["shots"]["rows"][Weapon.MACHINEGUN] >= 45
    assert np.linalg.norm(tracks[0]) > 500
    assert tracks[0] == pytest.approx(tracks[1], abs=0.1)


@both_modules
@pytest.mark.parametrize("fire", [0, 1])
def test_the_dead_come_back_and_then_fire_only_if_they_mean_to(world, fire):
    with RealGame(world, []).live_match(
        spec_with(holding(fire=fire), holding(), sizes=(1, 1))
    ) as match:
        me, bullets = match.game_state.players[0], []
        cheat(match, 0, "kill")
        died_ms = match.time_ms
        match.advance(died_ms + FRAME_MS)
        while not me.alive and match.time_ms < died_ms + 5000:
            match.advance(match.time_ms + FRAME_MS)
        assert 1700 <= match.time_ms - died_ms <= 1800
        for _ in range(3):
            bullets.append(me.ammo[Weapon.MACHINEGUN])
            match.advance(match.time_ms + FRAME_MS)
    assert bullets == [100, 100, 100 - fire]


def test_controls_last_two_frames_and_the_bot_goes_on_from_the_view_that_they_left():
    with RealGame("quake3", []).live_match(spec_with(holding(look_up=1), sizes=(1, 1))) as match:
        match.advance(1000)
        match.link.play_until(0)
        records = [match.link.next_frame().players[match.clients[0].number]]
        for _ in range(40):
            match.link.answer()  # as when we are late
            records.append(match.link.next_frame().players[match.clients[0].number])
    pitches, moves = (np.array(records)[name] for name in ("view_angles", "moves"))
    pitches = pitches[:, 0]
    assert pitches[:2] == pytest.approx(-87, abs=0.01)
    assert not moves[:2].any()
    assert moves[2].any()
    assert pitches[1] < pitches[2] < pitches[1] + 20
    assert abs(pitches[-1]) < 45


@pytest.mark.parametrize(
    ("act", "cause"),
    [(lambda _: 1 / 0, "mine raised ZeroDivisionError"), (holding(left=np.nan), "mine gave a NaN")],
)
def test_a_policy_that_fails_ends_the_match_with_its_cause(act, cause):
    with pytest.raises(UserError, match=cause):
        RealGame("quake3", []).play(spec_with(act, sizes=(1, 1)))


def test_where_the_arena_has_no_routes_a_leader_plays_on_and_a_policy_is_refused(
    monkeypatch, caplog
):
    def load_level(source):
        raise UnplayableMapError(source.name, "is too large")

    monkeypatch.setattr("fraglab.worlds.engine.levels.load_level", load_level)
    game, source = RealGame("quake3", []), find_map("ps37ctf2")
    game.play(spec_on(source, "champion", minutes=0.1))
    assert not caplog.messages
    assert game.play(spec_on(source, "adaptive", minutes=0.5)).of_kind(EventKind.ITEM).size
    assert "ps37ctf2 is too large" in caplog.text
    with pytest.raises(UserError, match="ps37ctf2 is too large, and a policy"):
        game.play(spec_with(holding()))


def test_a_crowd_takes_no_number_from_a_bot():
    people = [Client(number, "Red01", False, Side.RED, None) for number in range(62)]
    others = [
        Client(62, "watcher", False, None, None),
        Client(63, "Blue01", True, Side.BLUE, None, EVERY_PLACE[1]),
    ]
    numbers = number_players([*people, *others], EVERY_PLACE[:2])
    assert (numbers[63], numbers[0], numbers[30]) == (1, 2, 0)
    assert sorted(numbers.values()) == list(range(32))


def test_a_match_is_opened_only_where_a_client_on_this_machine_can_join():
    spec = spec_with(holding(), sizes=(1, 1))
    for world, address, cause in (
        ("openarena", Address(ip_address("0.0.0.0"), 0), "loopback only"),
        ("quake3", loopback(), "No client can join"),
    ):
        with pytest.raises(UserError, match=cause), RealGame(world, []).live_match(spec, address):
            pass


@pytest.mark.slow
def test_a_person_joins_a_match_that_its_caller_steps(screen, tmp_path):
    set_up_client()
    game, address = RealGame("openarena", []), loopback()
    with (
        game.live_match(spec_with(holding(), holding(), sizes=(1, 1)), address) as match,
        running_client(find_client([]), game.install, [], address, tmp_path / "log") as client,
    ):
        state = match.game_state

        def playing_until(condition):
            """The game ignores a client that asks twice in a second."""
            return lambda: match.advance(match.time_ms + 1200) or condition()

        assert listening_addresses(match.link.process.pid) == [f"0100007F:{address.port:04X}"]
        eventually(playing_until(lambda: match.message.players["team"][2]))
        assert len(state.players) == 2
        type_in_client(client.pid, "team blue", playing_until(lambda: len(state.players) == 3))
        eventually(playing_until(lambda: state.players[2].alive))
        assert state.players[2].side == Side.BLUE
        type_in_client(client.pid, "kill", playing_until(lambda: state.stats[2].suicides))
        result = match.result()
    assert set(result.of_kind(EventKind.DEATH)["subject"]) == {NOBODY}
    assert result.stats["deaths"].tolist() == [0, 0]
