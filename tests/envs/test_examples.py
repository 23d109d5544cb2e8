import numpy as np
import pytest

import fraglab
from examples.flag_runner import runner
from fraglab.replays.file import read_replay


def test_the_written_policy_captures_flags_as_a_team():
    result = fraglab.match(runner, "stock", size=3, opponent_skill=1, minutes=2, matches=4)
    ours, theirs = (team["captures"] for team in result["teams"])
    assert ours > theirs


@pytest.mark.slow
def test_a_model_of_stable_baselines_plays_the_real_game_as_a_file(
    training_libraries, real_game, tmp_path
):
    from examples import ppo_ctf

    model, path = ppo_ctf.train(steps=12_000), str(tmp_path / "raider.onnx")
    ppo_ctf.export(model, path)
    policy, seen = fraglab.Policy(path), model.rollout_buffer.observations.reshape(-1, 123)
    expected = model.predict(seen, deterministic=True)[0]
    assert policy(seen).clip(-1, 1) == pytest.approx(expected, abs=1e-5)
    assert np.ptp(expected) > 0.1 and policy.frame_skip == 2
    model.env.env_method("set_teams", blue=path)  # to play on against its frozen self
    model.env.env_method("record_replay", tmp_path / "self.replay", indices=0)
    model.learn(1)
    model.env.close()
    teams = read_replay(tmp_path / "self.replay").header.teams
    assert [team.name for team in teams] == ["agents+stock", "raider"]
    result = ppo_ctf.test(path, "quake3", matches=1, minutes=1)
    assert result["teams"][0]["name"] == "raider" and result["game_seconds"] == 60


@pytest.mark.slow
def test_the_rooms_example_trains_and_reports_kills(training_libraries, capsys):
    from examples import ppo

    model = ppo.train(steps=4096)
    model.action_space.seed(1)
    ppo.test("Random", lambda seen: model.action_space.sample())
    kills = float(capsys.readouterr().out.split()[1])
    assert model.num_timesteps == 4096 and 0.5 < kills < 2  # docs/environments.md gives 1.2
