"""What a replay says of a policy's mind agrees with the match, and with what its network got."""

from dataclasses import replace

import numpy as np
import pytest

from fraglab.agents.built_in import LEARNED
from fraglab.agents.outlook import probed_values
from fraglab.agents.senses.layout import SENSES_SIZE
from fraglab.game.events import EventKind
from fraglab.replays.file import read_replay
from fraglab.replays.layout import SCORE_SCALE, TURN
from fraglab.teams.players import team_of
from tests.support.replays import recorded

MOMENTS = 600


@pytest.fixture(scope="module", params=["arena", "quake3"])
def match(request, tmp_path_factory):
    request.getfixturevalue("openarena" if request.param == "arena" else "real_game")
    path = tmp_path_factory.mktemp("minds") / "match.replay"
    teams = team_of(replace(LEARNED, recorded=MOMENTS + 1)), "stock"
    result, again = recorded(path, teams, "oa_dm4", world=request.param, mode="tdm", minutes=1)
    return read_replay(path), result, again


def test_an_enemy_is_known_where_it_was_when_it_was_seen(match):
    replay, _, _ = match
    minds = replay.tables["minds"]
    minds = minds[minds["time_ms"] > 1000]
    rows, slots = np.nonzero(minds["enemy"] >= 0)
    enemies, ages = minds["enemy"][rows, slots], minds["enemy_age_ms"][rows, slots]
    assert (ages == 0).sum() > 100 < (ages > 1000).sum()
    assert set(minds["player"]) == {0, 1, 2, 3} and set(enemies) <= {4, 5, 6, 7}
    assert set(minds["delay_ms"]) == {200}  # an expert's
    then = replay.players[(minds["time_ms"][rows] - 200 - ages) // 100 - 1, enemies]
    gaps = np.hypot(*(then[axis] - minds[f"enemy_{axis}"][rows, slots] for axis in "xy"))
    assert np.quantile(gaps, 0.9) <= 20  # it may decide a frame, or 16 units, before a moment


def test_whoever_frags_had_its_victim_in_mind_and_a_lead_near_its_aim(match):
    replay, result, _ = match
    minds, frags = replay.tables["minds"], result.frags[result.frags["actor"] < 4]
    knew, misses = [], []
    for frag in frags:
        before = minds[(minds["player"] == frag["actor"]) & (minds["time_ms"] < frag["time_ms"])][
            -1
        ]
        knew.append(frag["subject"] in before["enemy"])
        yaw = int(replay.players["yaw"][before["time_ms"] // 100 - 1, frag["actor"]])
        misses.append(abs((int(before["lead_yaw"]) - yaw + TURN // 2) % TURN - TURN // 2))
    assert len(frags) > 3 and np.mean(knew) > 0.7 and np.median(misses) < TURN * 15 / 360


def test_it_expects_the_armour_that_it_took_back_in_25_s(match):
    replay, result, _ = match
    minds, waits = replay.tables["minds"], []
    for taken in result.of_kind(EventKind.ITEM):
        if replay.header.names.items[taken["detail"]] in ("item_armor_combat", "item_armor_body"):
            own = minds[(minds["player"] == taken["actor"]) & (minds["time_ms"] > taken["time_ms"])]
            waits += own[1:2]["item_wait_s"][own[1:2]["item"] == taken["detail"]][:1].tolist()
    assert np.median(waits) == 25


@pytest.mark.parametrize("match", ["arena"], indirect=True)
def test_its_outlook_is_the_probes_of_the_senses_that_it_had_and_changes_nothing(match):
    replay, result, again = match
    minds, probe = replay.tables["minds"], LEARNED.outlook.frags
    decisions = result.experience[0]["senses"][minds["player"], minds["time_ms"] // 100 - 1]
    senses = decisions.view(np.float32).reshape(-1, SENSES_SIZE)
    expected = probed_values(LEARNED.act, senses) @ probe.weights + probe.bias
    assert minds["outlook"] / SCORE_SCALE == pytest.approx(expected, abs=0.006)
    assert replay.header.teams[0].outlooks == [probe.explained] * 4
    assert np.array_equal(result.events, again().events)


def test_a_door_is_recorded_as_it_opens_and_not_while_it_rests(openarena, tmp_path):
    recorded(tmp_path / "m", ("stock", "stock"), "oa_dm5", mode="tdm", minutes=1)
    movers = read_replay(tmp_path / "m").tables["movers"]
    count = movers["number"].max() + 1
    assert movers["number"][movers["time_ms"] == 100].tolist() == list(range(count))
    for number in range(count):
        offsets = movers[movers["number"] == number][["x", "y", "z"]]
        assert (offsets[1:] != offsets[:-1]).all()
    assert len(movers) > count + 10
