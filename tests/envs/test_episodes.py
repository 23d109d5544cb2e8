"""Seeds, step limits, copies and the ends of an episode."""

import gc
import pickle
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from fraglab import Role, Team, UserError, Weapon
from fraglab.envs import ctf_v0
from tests.envs.test_envs import BRIEF, action, actions_for

CASES = [("fraglab/Room-v0", {}), ("fraglab/Ctf-v0", BRIEF)]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_a_batch_takes_seeds_and_a_step_limit_as_gymnasiums_own_does(name, options):
    ours, theirs = (
        gymnasium.make_vec(name, 3, mode, max_episode_steps=7, **options) for mode in (None, "sync")
    )
    for seeds in ([5, 9, 5], [None, 2, None]):
        assert data_equivalence(ours.reset(seed=seeds)[0], theirs.reset(seed=seeds)[0], exact=True)
        ends = []
        for actions in actions_for(ours, 20):
            step = ours.step(actions)
            assert data_equivalence(step[:4], theirs.step(actions)[:4], exact=True)
            ends.append(step[3].all())
        assert np.flatnonzero(ends).tolist() == [6, 14]


def test_a_match_of_several_agents_takes_one_seed_or_one_for_each():
    env = gymnasium.make_vec("fraglab/Ctf-v0", 4, agents="red", **BRIEF)
    alone = ctf_v0.parallel_env(agents="red", **BRIEF).reset(seed=np.int64(8))[0]
    assert np.array_equal(env.reset(seed=np.array([3, 8]))[0][2:], list(alone.values()))
    first, second = (env.reset(seed=[1, 2, 3, last])[0] for last in (4, 5))
    assert np.array_equal(first[:2], second[:2]) and not np.array_equal(first[2:], second[2:])
    assert np.array_equal(env.reset(seed=8)[0][:2], list(alone.values()))
    with pytest.raises(UserError, match="each of the 4 environments, or for each of the 2 matches"):
        env.reset(seed=[1, 2, 3])


def test_a_saved_state_keeps_the_count_of_steps_and_each_games_seeds():
    env = gymnasium.make_vec("fraglab/Room-v0", 2, max_episode_steps=5)
    actions = actions_for(env, 12)
    env.reset(seed=[1, 2])
    env.step(actions[0])
    state, future = env.save_state(), [env.step(each) for each in actions]
    env.reset(seed=3)
    env.restore_state(state)
    assert data_equivalence([env.step(each) for each in actions], future, exact=True)


@pytest.mark.parametrize("world", ["arena", "quake3"])
def test_a_closed_environment_takes_no_step_until_it_is_reset(world, request):
    if world != "arena":
        request.getfixturevalue("real_game")
    env = gymnasium.make("fraglab/Ctf-v0", world=world, size=1)
    env.reset(seed=1)
    first = env.step(action())
    env.close()
    with pytest.raises(UserError, match=r"was closed. Call reset\(\)"):
        env.step(action())
    env.reset(seed=1)
    assert data_equivalence(env.step(action()), first)
    env.close()


def test_a_real_game_that_failed_in_mid_step_asks_for_a_reset(real_game):
    blue = Team(items=lambda bot, item: 1 / 0)
    env = gymnasium.make("fraglab/Ctf-v0", world="quake3", size=1, blue=blue)
    with pytest.raises(ZeroDivisionError):
        env.reset(seed=1)
        for _ in range(2000):
            env.step(action())
    with pytest.raises(UserError, match=r"Call reset\(\)"):
        env.unwrapped.step(action())
    env.close()


def gauntlet(bot):
    return Weapon.GAUNTLET


def nearest(bot, item):
    return 1 / item.travel_time


def attack(player, squad):
    return Role.ATTACK


@pytest.mark.parametrize("copied", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_with_functions_for_decisions_outlives_its_original(copied):
    def begun(**decisions):
        env = gymnasium.make_vec("fraglab/Ctf-v0", 2, map="field", size=2, blue=Team(**decisions))
        env.reset(seed=1)
        return env

    env = begun(weapons=gauntlet, items=nearest, leader=attack)
    twin, state, actions = copied(env), env.save_state(), actions_for(env, 500)
    future = [env.step(each) for each in actions]
    del env
    gc.collect()
    other = begun(weapons=lambda bot: Weapon.RAIL, items=nearest, leader=attack)
    assert data_equivalence([twin.step(each) for each in actions], future, exact=True)
    with pytest.raises(UserError, match="other functions"):
        other.restore_state(state)


def room_batch(**options):
    env = gymnasium.make_vec("fraglab/Room-v0", 2, **options)
    env.reset()
    return env


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: room_batch(max_episode_steps=0), "'max_episode_steps' should be"),
        (lambda: room_batch().reset(seed=[1, -2]), "A seed should be"),
        (lambda: room_batch().reset(seed=1.5), "A seed should be"),
        (lambda: room_batch().step({"turn": 1}), "should be numbers"),
        (lambda: room_batch().step([[0] * 4, [0]]), "should be numbers"),
        (lambda: ctf_v0.parallel_env().reset(seed=[1]), "A seed should be"),
        (lambda: ctf_v0.parallel_env().action_space("red"), "'red' is no agent. They are red_0"),
    ],
)
def test_a_mistake_names_its_cause(call, cause):
    with pytest.raises(UserError, match=cause):
        call()
