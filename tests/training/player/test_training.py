import json

import numpy as np
import pytest

import fraglab
from fraglab.agents.senses.diary import Moment
from fraglab.agents.senses.layout import SENSES_SIZE
from fraglab.errors import UserError
from fraglab.training.player import wiring
from fraglab.training.player.rewards import rewards_of
from fraglab.training.player.run import PLAYER_FILE, read_rounds
from fraglab.training.player.settings import TrainSettings

BRIEF = {"decisions": 3000, "warm_up": 4, "minutes": 0.5, "test_matches": 2, "maps": ["quarry"]}


def random_actor():
    random = np.random.default_rng(0)
    shapes = wiring.new_actor(random).items()
    return {key: random.normal(0, 0.1, w.shape).astype(np.float32) for key, w in shapes}


def test_a_saved_player_gives_back_the_weights_that_made_it():
    actor = random_actor()
    found = wiring.actor_of(wiring.network_of(actor, temperature=0.3), "saved")
    assert found.keys() == actor.keys()
    for key, weights in actor.items():
        assert found[key] == pytest.approx(weights, abs=1e-4), key


def test_rewards_fall_on_the_decision_before_the_deed():
    moments = np.zeros((1, 5), Moment.dtype)
    moments["ledger"]["frags"][0, 2:] = 1
    moments["ledger"]["deaths"][0, 4:] = 1
    moments["ledger"]["damage_dealt"][0, 1:] = 100
    assert np.sign(rewards_of(moments, has_flags=False, hints=0)).tolist() == [[0, 1, 0, -1, 0]]
    assert rewards_of(moments, has_flags=False, hints=0.5)[0, 0] == pytest.approx(0.2)


def test_respawning_with_full_health_earns_nothing():
    moments = np.zeros((1, 3), Moment.dtype)
    own = moments["senses"]["sensed"]["own"]
    own["alive"][0, 1:], own["health"][0] = 1, (0, 0.5, 1)
    first, second, _ = rewards_of(moments, has_flags=False, hints=1)[0]
    assert first == 0 < second


@pytest.mark.parametrize(("given", "hours"), [({}, 0.5), ({"rounds": 9}, None), ({"hours": 2}, 2)])
def test_the_usual_hours_do_not_cut_rounds_short(given, hours):
    assert TrainSettings(**given).made_portable().hours == hours


def test_each_mode_gets_the_maps_that_were_made_for_it():
    sources = TrainSettings(maps=["quarry", "bastion"]).sources()
    names = {mode: [source.name for source in own] for mode, own in sources.items()}
    assert names == {"duel": ["quarry"], "tdm": ["quarry"], "ctf": ["bastion"]}
    with pytest.raises(UserError, match="None of the maps can host 'ctf'"):
        TrainSettings(maps=["quarry"]).sources()


@pytest.mark.slow
@pytest.mark.usefixtures("training_libraries")
class TestWithGradients:
    def test_the_learner_computes_what_the_network_plays(self):
        from fraglab.training.player import learner

        actor, random = random_actor(), np.random.default_rng(1)
        moments = random.uniform(-1, 1, (9, Moment.dtype.itemsize // 4)).astype(np.float32)
        own = learner.PlayerLearner(actor | learner.new_critic(random))
        outputs = own._outputs(own._tensor(moments)).detach().cpu().numpy()
        played = wiring.network_of(actor, temperature=0)(moments[:, learner.SENSES])
        assert played.shape[1] < SENSES_SIZE
        assert (played - wiring.MIDDLE) / wiring.UNIT == pytest.approx(outputs, abs=0.01)

    def test_a_short_training_learns_to_frag(self, tmp_path):
        options = {"modes": ["tdm"], "maps": ["quarry"], "decisions": 24_000, "test_matches": 2}
        untaught = fraglab.train(tmp_path / "none", **BRIEF | {"modes": ["tdm"]}, rounds=1)
        result = fraglab.train(tmp_path / "short", **options, rounds=16)
        before, after = (each["tests"]["tdm"]["player"] for each in (untaught, result))
        assert before["share"] < 0.1 and after["share"] > 0.3 and after["teams"][0]["frags"] > 40
        assert set(result["tests"]["tdm"]) == {"teacher", "imitation", "player"}
        assert "Team deathmatch against stock" in (tmp_path / "short" / "report.html").read_text()

    def test_a_resumed_run_ends_as_one_that_never_stopped(self, tmp_path):
        whole, parted = tmp_path / "whole", tmp_path / "parted"
        fraglab.train(whole, **BRIEF, modes=["duel"], rounds=7, workers=1)
        fraglab.train(parted, **BRIEF, modes=["duel"], rounds=5, workers=2)
        fraglab.resume(parted, rounds=7)
        players = [fraglab.Policy(run / PLAYER_FILE)._policy.act for run in (whole, parted)]
        for first, second in zip(*(player.layers for player in players), strict=True):
            assert np.array_equal(first.weights, second.weights)
        outlooks = [fraglab.Policy(run / PLAYER_FILE)._policy.outlook for run in (whole, parted)]
        assert outlooks[0] == outlooks[1]
        assert [row.round for row in read_rounds(parted)] == list(range(1, 8))

    def test_training_goes_on_from_the_shipped_player(self, tmp_path):
        result = fraglab.train(tmp_path, **BRIEF, modes=["tdm"], rounds=5, start="learned")
        assert result["tests"]["tdm"]["player"]["share"] > 0.35
        assert {row.stage for row in read_rounds(tmp_path)} == {"appraising", "reinforcing"}
        outlook = fraglab.Policy(tmp_path / PLAYER_FILE)._policy.outlook
        assert outlook.frags and not outlook.flags
        assert json.loads((tmp_path / "team.json").read_text())["player"] == PLAYER_FILE

    @pytest.mark.parametrize("start", ["stock", "teacher"])
    def test_training_cannot_go_on_from_what_it_did_not_make(self, start, tmp_path):
        with pytest.raises(UserError, match="cannot go on from it"):
            fraglab.train(tmp_path / "run", **BRIEF, modes=["duel"], start=start)
        assert not (tmp_path / "run").exists()
