"""An episode is a match: its teams, rewards, statistics and replay."""

import pickle
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import fraglab
from examples.flag_runner import runner
from fraglab import Policy, Team, UserError
from fraglab.envs import ctf_v0
from fraglab.replays.file import read_replay
from tests.envs.test_envs import BRIEF, action, actions_for, named
from tests.support.engines import REAL_WORLDS
from tests.support.policies import holding, random_network
from tests.support.scenes import map_text

FIELD = {"map": "field", "size": 2, "minutes": 0.5}


def play(env, policy=runner, **reset):
    """A parallel environment's episode: its summed rewards, and its last infos."""
    observations, _ = env.reset(**{"seed": 1} | reset)
    total = np.zeros(len(env.agents))
    while env.agents:
        actions = dict(zip(env.agents, policy(np.stack(list(observations.values()))), strict=True))
        observations, rewards, _, _, infos = env.step(actions)
        total += list(rewards.values())
    return total, infos


@pytest.mark.parametrize(
    ("world", "limits", "frame_skip", "opponent"),
    [
        ("arena", "none", 1, "adaptive"),
        ("arena", "expert", 1, "stock"),
        ("arena", "beginner", 3, "adaptive"),
        ("arena", "none", 4, Policy(runner, limits="average")),
        ("quake3", "expert", 1, "stock"),
    ],
)
def test_a_policy_plays_the_same_match_stepped_and_as_a_team(
    world, limits, frame_skip, opponent, tmp_path, request
):
    if world != "arena":
        request.getfixturevalue("real_game")
    options = {"world": world, "limits": limits, "size": 2, "minutes": 0.5}
    options["map"] = "field" if world == "arena" else "ps37ctf2"
    env = ctf_v0.parallel_env(agents="red", blue=opponent, frame_skip=frame_skip, **options)
    info = play(env, options={"replay": tmp_path / "env.replay"})[1]["red_0"]
    env.close()
    team, path = Policy(runner, frame_skip=frame_skip), tmp_path / "match.replay"
    fraglab.match(team, opponent, seed=info["match_seed"], matches=1, replay=path, **options)
    stepped, played = read_replay(tmp_path / "env.replay"), read_replay(path)
    assert stepped.is_whole and len(played.players) == 300 and len(played.tables["events"]) > 3
    assert np.array_equal(stepped.players[:300], played.players)
    events = stepped.tables["events"]
    assert np.array_equal(events[events["time_ms"] <= 30_000], played.tables["events"])
    assert stepped.points() == [info["captures"], info["conceded"]]


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({}, 120),
        ({"frame_skip": 7}, 18),
        ({"limits": "expert"}, 60),
        ({"opponent_limits": "expert"}, 120),
        ({"opponent_limits": "expert", "agents": ["red_0", "blue_0"]}, 60),
    ],
)
def test_a_step_is_one_decision_of_the_slowest_agent(options, steps):
    env = gymnasium.make_vec("fraglab/Ctf-v0", 2, **BRIEF, **options)
    env.reset(seed=1)
    assert [env.step(each)[3][0] for each in actions_for(env, steps)] == [0] * (steps - 1) + [1]
    assert env.metadata["render_fps"] == pytest.approx(steps / 6, rel=0.05)


@pytest.mark.parametrize(
    ("name", "options", "keys"),
    [
        ("Ctf", FIELD | {"rewards": {"damage_taken": -1}}, action(forward=1, fire=1)),
        ("Room", {"enemy_speed": 0}, [0.3, 0, 0, 1]),
    ],
)
def test_a_skipping_step_is_so_many_steps_with_their_rewards_summed(name, options, keys):
    slow, quick = (
        gymnasium.make_vec(f"fraglab/{name}-v0", 4, frame_skip=n, **options) for n in (1, 5)
    )
    actions, total = np.tile(keys, (4, 1)), 0
    slow.reset(seed=1), quick.reset(seed=1)
    for _ in range(120):
        steps, step = [slow.step(actions) for _ in range(5)], quick.step(actions)
        assert np.array_equal(step[0], steps[-1][0])
        assert np.array_equal(step[1], sum(each[1] for each in steps))
        total += abs(step[1]).sum()
    assert total > 0


def test_each_reward_is_its_weight_times_what_the_statistics_say():
    names = {
        **{"frag": "frags", "death": "deaths", "grab": "flag_grabs", "recovery": "flag_returns"},
        **{name: name for name in ("damage_dealt", "damage_taken")},
    }
    weights = dict(zip([*names, "capture", "conceded"], 1 + np.arange(8) ** 3 / 7, strict=True))
    env = ctf_v0.parallel_env(rewards=weights, agents="red", map="field", size=3, minutes=2)
    total, infos = play(env)
    counts = [
        [*(info["stats"][name] for name in names.values()), info["captures"], info["conceded"]]
        for info in infos.values()
    ]
    assert np.sum(counts, axis=0).all()
    assert total == pytest.approx(np.dot(counts, list(weights.values())))


@pytest.mark.parametrize("world", ["arena", *REAL_WORLDS])
def test_infos_count_an_agents_shots_and_at_the_end_everybodys(world, request):
    if world != "arena":
        request.getfixturevalue("real_game")
    env = ctf_v0.parallel_env(world=world, agents=["red_1", "blue_0"], size=2, minutes=0.05)
    infos = play(env, lambda rows: [action(fire=1, look_up=1), action()])[1]
    env.close()
    players = infos["blue_0"]["players"]
    assert list(players) == ["red_0", "red_1", "blue_0", "blue_1"]
    assert players["red_1"] == infos["red_1"]["stats"]
    assert players["red_1"]["shots"]["machinegun"] == pytest.approx(30, abs=1)  # ten a second
    assert not any(infos["blue_0"]["stats"]["shots"].values())


def test_a_batchs_infos_are_as_gymnasiums_own_would_be():
    ours, theirs = (
        DictInfoToList(RecordEpisodeStatistics(gymnasium.make_vec("fraglab/Ctf-v0", 2, m, **BRIEF)))
        for m in (None, "sync")
    )
    assert ours.reset(seed=[1, 2])[1] == theirs.reset(seed=[1, 2])[1]
    for actions in actions_for(ours, 120):
        infos, expected = ours.step(actions)[4], theirs.step(actions)[4]
        episodes = [info.pop("episode", None) for info in (*infos, *expected)]
        assert infos == expected
    assert [episode["l"] for episode in episodes] == [120] * 4 and "players" in infos[0]


def nearer_the_flag(before, after):
    return after["observation"][:, 45] - before["observation"][:, 45]


def test_a_reward_function_is_told_of_each_step_before_and_after():
    told = []

    def rewards(before, after):
        told.append((before, after))
        return nearer_the_flag(before, after)

    env = gymnasium.make_vec("fraglab/Ctf-v0", 4, agents="blue", rewards=rewards, **FIELD)
    first = seen = env.reset(seed=1)[0]
    total = 0
    for _ in range(40):
        seen, reward, *_ = env.step(runner(seen) + action(fire=1))
        total += reward
    assert total == pytest.approx((seen - first)[:, 45]) and total.min() > 0
    before, after = told[-1]
    assert data_equivalence(before, told[-2][1]) and after["player"].tolist() == [2, 3, 2, 3]
    assert np.array_equal(after["state"], env.state()[[0, 0, 1, 1]])
    assert after["stats"]["shots"]["machinegun"].tolist() == [20] * 4
    saved, reward = env.save_state(), env.step(runner(seen))[1]
    env.reset()
    env.restore_state(saved)
    assert np.array_equal(env.step(runner(seen))[1], reward)


def speeds(env, frames=3):
    """Of each player, from the state, before a runner can reach a wall."""
    for _ in range(frames):
        env.step(np.zeros(env.action_space.shape, np.float32))
    state = env.call("state")[0] if hasattr(env, "call") else env.unwrapped.state()
    return abs(np.ravel(state)[125 : 125 + 4 * 42].reshape(4, 42)[:, 10:12]).sum(axis=1) > 0


STILL, RUNS = holding(), holding(forward=1)


@pytest.mark.parametrize("mode", ["single", "vector_entry_point", "sync"])
def test_frozen_policies_play_beside_and_against_and_change_between_episodes(mode):
    options = {"red": RUNS, "blue": Team(player=[STILL, RUNS]), **BRIEF}
    if mode == "single":
        env = gymnasium.make("fraglab/Ctf-v0", **options)
        set_teams = env.get_wrapper_attr("set_teams")
    else:
        env = gymnasium.make_vec("fraglab/Ctf-v0", 2, mode, **options)
        set_teams = getattr(env, "set_teams", lambda **teams: env.call("set_teams", **teams))
    env.reset(seed=1)
    set_teams(blue=STILL)
    assert speeds(env).tolist() == [0, 1, 0, 1]
    env.reset()
    assert speeds(env).tolist() == [0, 1, 0, 0]
    env.reset(options={"red": STILL, "blue": RUNS})
    assert speeds(env).tolist() == [0, 0, 1, 1]


def own_numbers(view):
    return [*view.me.origin, len(view.seen.enemies)]


@pytest.mark.parametrize("observation", ["vector", "retina", own_numbers])
@pytest.mark.parametrize("copied", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_saving_and_copying_carry_teams_limits_and_observers_along(observation, copied, tmp_path):
    Policy(random_network()).save(file := tmp_path / "old.safetensors")
    options = {"limits": "beginner", "frame_skip": 3, "observation": observation, "red": runner}
    env = gymnasium.make_vec("fraglab/Ctf-v0", 2, blue=file, **options, **BRIEF)
    actions = actions_for(env, 50)
    env.reset(seed=1)
    seen = [env.step(each)[0] for each in actions[:20]][-1]
    env.set_teams(blue="rush")
    file.unlink()
    twin, state = copied(env), pickle.dumps(env.save_state())
    future = [env.step(each) for each in actions]
    assert any(step[3].all() for step in future[:-1])
    env.reset(options={"blue": STILL})
    assert np.array_equal(env.restore_state(pickle.loads(state)), seen)
    for again in (env, twin):
        assert data_equivalence([again.step(each) for each in actions], future, exact=True)


def test_a_state_fits_an_environment_that_has_read_the_same_policy(tmp_path):
    def against(seed):
        Policy(random_network(seed=seed)).save(tmp_path / "blue.safetensors")
        return ctf_v0.parallel_env(agents="red", blue=tmp_path / "blue.safetensors", **BRIEF)

    first = (env := against(0)).reset(seed=1)[0]
    assert data_equivalence(against(0).restore_state(env.save_state()), first)
    with pytest.raises(UserError, match="other teams"):
        against(1).restore_state(env.save_state())


def test_any_match_of_a_batch_can_be_replayed_however_its_episode_ends(tmp_path):
    def batch():
        return gymnasium.make_vec("fraglab/Ctf-v0", 3, max_episode_steps=40, **BRIEF)

    env, unwatched = batch(), batch()
    env.reset(seed=[1, 2, 3], options={"replay": {0: tmp_path / "0", 2: tmp_path / "2"}})
    unwatched.reset(seed=[1, 2, 3])
    env.record_replay(tmp_path / "next", match=1)
    for _ in range(41 + 20):
        actions = np.tile(action(forward=1), (3, 1))
        assert data_equivalence(env.step(actions), unwatched.step(actions), exact=True)
    env.close()
    single = gymnasium.make("fraglab/Ctf-v0", replay=tmp_path / "single", **BRIEF)
    single.reset(seed=3)
    for _ in range(120):
        single.step(action(forward=1))
    replays = {path.name: read_replay(path) for path in tmp_path.iterdir()}
    lengths = {name: len(replay.players) for name, replay in replays.items()}
    assert lengths == {"0": 21, "2": 21, "next": 10, "single": 61}
    assert [name for name, replay in replays.items() if replay.is_whole] == ["single"]
    assert np.array_equal(replays["2"].players[:20], replays["single"].players[:20])
    assert not np.array_equal(replays["2"].players, replays["0"].players)
    assert [team.name for team in replays["0"].header.teams] == ["agents+stock", "stock"]


def test_environments_on_one_map_share_it_until_its_file_changes(tmp_path):
    def level():
        return ctf_v0.parallel_env(map=file)._games.backend.level

    (file := tmp_path / "map.toml").write_text(map_text())
    first = level()
    assert level() is first
    file.write_text(map_text(more='items = [{ kind = "item_quad", at = [[0, 0, 0]] }]'))
    assert len(level().items) == len(first.items) + 1


def test_a_long_episode_of_many_events_goes_on_to_its_end():
    env = gymnasium.make("fraglab/Ctf-v0", map="field", size=16, minutes=10, frame_skip=1000)
    env.reset(seed=1)
    *_, is_over, info = [env.step(action()) for _ in range(12)][-1]
    assert is_over and sum(stats["deaths"] for stats in info["players"].values()) > 1000


@pytest.mark.parametrize("world", ["arena", *REAL_WORLDS])
def test_the_bots_skill_is_no_handicap_for_an_agent(world, request):
    if world != "arena":
        request.getfixturevalue("real_game")
    where = {"world": world, "agents": ["red_1", "blue_0"], "size": 2}
    env = ctf_v0.parallel_env(skill=1, opponent_skill=2, **where)
    observations, _ = env.reset(seed=1)
    state = env.state()
    env.close()
    # A player spawns with 25 over its most, which is 50 at skill 1 and 70 at skill 2.
    healths = [named(seen).health * 200 for seen in observations.values()]
    assert healths == pytest.approx([125, 125], abs=1)
    assert state[130::42][:4] * 200 == pytest.approx([75, 125, 125, 95], abs=1)


def begun(**options):
    env = gymnasium.make_vec("fraglab/Ctf-v0", 2, **BRIEF, **options)
    env.reset(seed=1)
    return env


def step(env):
    return [env.step(np.zeros((2, 16))) for _ in range(2)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: step(begun(rewards=lambda before, after: 1)), r"<lambda> gave the shape \(\)"),
        (lambda: step(begun(rewards=lambda info: 1)), "reward function <lambda> raised TypeError"),
        (lambda: step(begun(blue=holding(fire=np.nan))), "gave a NaN"),
        (lambda: begun().set_teams(blue="rsh"), "Did you mean 'rush'"),
        (lambda: begun().reset(options=["blue"]), "should be a dict"),
        (lambda: begun().record_replay("a.replay", match=2), "from 0 to 1"),
        (lambda: begun(replay={0: "a.replay", 1: "a.replay"}), "a file of its own"),
        (lambda: begun(replay=__file__), "is no replay"),
        (lambda: begun(opponent="rush"), "'red' and 'blue' take the two teams"),
        (lambda: begun(frame_skip=0), "frame_skip"),
        (lambda: begun(port=27960), "only the real game has a port"),
        (lambda: ctf_v0.parallel_env().state(), "has not begun"),
    ],
)
def test_a_mistake_names_its_cause(call, cause):
    with pytest.raises(UserError, match=cause):
        call()


def test_a_misspelt_option_of_reset_is_pointed_out(caplog):
    begun().reset(options={"bleu": "rush", "opponent": "rush"})
    assert "ignores 'opponent'. It takes red, blue, replay." in caplog.text
    assert "ignores 'bleu'. Did you mean 'blue'?" in caplog.text
