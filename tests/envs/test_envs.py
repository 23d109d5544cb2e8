import pickle
import re
from copy import deepcopy
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test, state_test

from fraglab import UserError
from fraglab.agents.actions import CROUCH_BUTTON, Action
from fraglab.agents.observers.vector import VectorObservation
from fraglab.envs import ctf_v0
from fraglab.envs.match.global_state import FlagFacts, MatchFacts, PlayerFacts
from tests.support.engines import REAL_WORLDS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BRIEF = {"minutes": 0.1, "size": 2}
GYM_CASES = [
    ("fraglab/Room-v0", {}),
    ("fraglab/Room-v0", {"observation": "frame", "room": "hard"}),
    ("fraglab/Ctf-v0", BRIEF),
    ("fraglab/Ctf-v0", BRIEF | {"observation": "pixels", "agents": "blue_1"}),
    ("fraglab/Ctf-v0", BRIEF | {"observation": "retina-v0", "limits": "expert"}),
    ("fraglab/Ctf-v0", BRIEF | {"actions": "controls-v1"}),
]


def action(**keys):
    return Action(**keys).memory.view(np.float32)


def named(observation):
    return VectorObservation.view(observation.view(VectorObservation.dtype), {})


@pytest.mark.parametrize("mode", ["Ctf", "Tdm"])
def test_with_controls_v1_each_row_of_a_batch_can_crouch(mode):
    def stance(view):
        return [view.me.crouching]

    options = BRIEF | {"map": "keep", "agents": "red", "observation": stance}
    assert gymnasium.make_vec(f"fraglab/{mode}-v0", 4, **options).action_space.shape == (4, 16)
    env = gymnasium.make_vec(f"fraglab/{mode}-v0", 4, actions="controls-v1", **options)
    env.reset(seed=1)
    actions = np.zeros(env.action_space.shape)
    actions[:, 16] = [1, -1, 0, 1]
    assert env.step(actions)[0].ravel().tolist() == [1, 0, 0, 1]


def actions_for(env, count):
    env.action_space.seed(1)
    return [env.action_space.sample() for _ in range(count)]


@pytest.mark.parametrize(("name", "options"), GYM_CASES)
def test_gymnasium_finds_no_fault(name, options):
    check_env(gymnasium.make(name, **options).unwrapped)


@pytest.mark.parametrize("options", [{}, {"agents": ["red_0", "blue"], "observation": "pixels"}])
def test_pettingzoo_finds_no_fault(options):
    parallel_api_test(
        pettingzoo.make("parallel", "fraglab/Ctf-v0", minutes=0.02, size=2, **options)
    )
    parallel_seed_test(lambda: ctf_v0.parallel_env(minutes=0.02, size=2, **options))


@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")  # for the dead
@pytest.mark.parametrize("options", [{}, {"agents": ["red_0", "blue"], "limits": "expert"}])
def test_pettingzoo_finds_no_fault_with_turns_or_with_the_state(options):
    options = {"minutes": 0.02, "size": 2, **options}
    api_test(pettingzoo.make("aec", "fraglab/Ctf-v0", **options))
    seed_test(lambda: ctf_v0.env(**options))
    state_test(ctf_v0.env(**options), ctf_v0.parallel_env(**options))


def test_turns_come_to_the_parallel_step_and_can_be_saved_midway():
    turns, parallel = ctf_v0.env(**BRIEF), ctf_v0.parallel_env(**BRIEF)
    turns.reset(seed=1), parallel.reset(seed=1)
    actions = {name: action(turn_left=0.1 * n) for n, name in enumerate(parallel.agents)}
    expected = parallel.step(actions)[0]
    turns.step(actions["red_0"])
    state, twin = turns.unwrapped.save_state(), pickle.loads(pickle.dumps(turns))
    turns.reset(seed=2)
    turns.unwrapped.restore_state(state)
    for env in (turns, twin):
        for name in env.agent_iter(3):
            env.step(actions[name])
        assert data_equivalence({name: env.observe(name) for name in env.agents}, expected)


@pytest.mark.parametrize(("name", "options"), GYM_CASES)
def test_the_first_of_a_batch_plays_as_a_single_environment_does(name, options):
    single, batch = gymnasium.make(name, **options), gymnasium.make_vec(name, 3, **options)
    assert type(batch.unwrapped).__module__.startswith("fraglab")
    assert data_equivalence(single.reset(seed=4)[0], batch.reset(seed=4)[0][0])
    for actions in actions_for(batch, 60):
        one, many = single.step(actions[0]), batch.step(actions)
        assert many[0] in batch.observation_space
        assert np.array_equal(one[0], many[0][0]) and one[1] == many[1][0]
    assert not np.array_equal(many[0][0], many[0][1])


def test_a_batch_is_truncated_on_time_and_begins_again_at_the_next_step():
    env = gymnasium.make_vec("fraglab/Ctf-v0", 8, agents=["red", "blue"], **BRIEF)
    env.reset(seed=1)
    ends = [env.step(actions)[3].all() for actions in actions_for(env, 242)]
    assert np.flatnonzero(ends).tolist() == [119, 240]  # 6 s, a reset, and 6 s


@pytest.mark.parametrize(
    ("name", "options"), [GYM_CASES[0], ("fraglab/Ctf-v0", {"blue": "adaptive", "map": "field"})]
)
def test_a_restored_state_plays_on_exactly_even_in_another_environment(name, options):
    env, other = (gymnasium.make_vec(name, 2, **options) for _ in range(2))
    actions = actions_for(env, 900)
    env.reset(seed=2)
    seen = [env.step(each)[0] for each in actions[:300]][-1]
    state = pickle.dumps(env.save_state())
    future = [env.step(each) for each in actions[300:]]
    for again in (env, other):
        assert np.array_equal(again.restore_state(pickle.loads(state)), seen)
        assert data_equivalence([again.step(each) for each in actions[300:]], future, exact=True)
    with pytest.raises(UserError, match="other settings"):
        gymnasium.make_vec(name, 3, **options).restore_state(pickle.loads(state))


@pytest.mark.parametrize("copied", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(("name", "options"), [("fraglab/Room-v0", {}), ("fraglab/Ctf-v0", BRIEF)])
def test_a_copy_or_a_restored_state_plays_on_alike_into_the_next_episode(name, options, copied):
    env = gymnasium.make_vec(name, 2, **options)
    unused, actions = copied(env), actions_for(env, 1000)
    assert np.array_equal(env.reset(seed=2)[0], unused.reset(seed=2)[0])
    env.step(actions[0])
    twin, state = copied(env), env.save_state()
    future = [env.step(each) for each in actions]
    assert any(step[3].all() for step in future[:-1])
    env.restore_state(state)
    for again in (env, twin):
        assert data_equivalence([again.step(each) for each in actions], future, exact=True)


def test_a_parallel_environment_can_be_pickled():
    env = ctf_v0.parallel_env(**BRIEF)
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(twin.reset(seed=1), env.reset(seed=1), exact=True)


def test_the_retina_is_the_block_means_of_the_frame():
    retina = gymnasium.make("fraglab/Room-v0", retina="uniform")
    frame = gymnasium.make("fraglab/Room-v0", observation="frame")
    for env in (retina, frame):
        env.reset(seed=3)
    for each in actions_for(retina, 50):
        values, pixels = retina.step(each)[0], frame.step(each)[0]
    halves = pixels[97:143].reshape(2, 23, 2, 160).mean(axis=(1, 3))
    assert values.reshape(2, 2, 7).mean(axis=2) * 255 == pytest.approx(halves, abs=2)


def test_the_rooms_rewards_are_its_kills():
    env = gymnasium.make_vec("fraglab/Room-v0", 8, enemy_speed=0)
    env.reset(seed=1)
    steps = [env.step(np.tile([0.3, 0, 0, 1], (8, 1))) for _ in range(960)]
    assert steps[-1][3].all() and not steps[-2][3].any()
    assert sum(step[1] for step in steps).tolist() == steps[-1][4]["kills"].tolist()
    assert steps[-1][4]["kills"].sum() > 0


@pytest.fixture(params=["arena", *REAL_WORLDS])
def duel(request, openarena):
    if request.param != "arena":
        request.getfixturevalue("real_game")
    env = ctf_v0.parallel_env(world=request.param, map="ps37ctf2", size=1)
    env.reset(seed=1)

    def hold(frames, **keys):
        for _ in range(frames):
            seen = env.step({"red_0": action(**keys), "blue_0": action()})[0]
        return named(seen["red_0"])

    hold(40)
    yield hold
    env.close()


def test_the_controls_do_the_same_in_every_world(duel):
    rested = duel(1)
    assert (rested.alive, rested.on_ground, rested.can_fire, rested.armour) == (1, 1, 1, 0)
    assert rested.ammo.numpy.tolist() == [1, 0.5] + [-1] * 7
    assert duel(3, look_up=0.5).looking_up == pytest.approx(0.5, abs=0.01)  # the sine of 30°
    before = duel(3, look_up=-0.5).enemy_stand.way
    after = duel(9, turn_left=0.5).enemy_stand.way  # a quarter turn
    assert (after.forward, after.left) == pytest.approx((before.left, -before.forward), abs=0.02)
    assert duel(1, jump=1).velocity.up * 640 == pytest.approx(270 - 40, abs=2)
    duel(30)
    assert duel(1, forward=1).velocity.forward * 640 == pytest.approx(160, abs=2)
    duel(20)
    assert duel(1, left=1).velocity.left * 640 == pytest.approx(160, abs=2)
    assert duel(20, fire=1).ammo[1] * 200 == pytest.approx(90)
    assert duel(20, weapons=[0.5, 0, 1]).weapon[0] == 1  # it has no shotgun


@pytest.mark.parametrize("world", REAL_WORLDS)
def test_the_real_game_has_pixels_too(world, real_game):
    env = gymnasium.make("fraglab/Ctf-v0", world=world, observation="pixels", size=1)
    first = env.reset(seed=1)[0]
    sky = [env.step(action(look_up=1))[0] for _ in range(5)][-1]
    env.close()
    assert len(np.unique(first)) > 20 and (first != sky).mean() > 0.5


def test_the_fragged_come_back_and_the_rewards_count_deaths_and_captures():
    rewards = {"frag": 0, "death": 1, "grab": 0, "recovery": 0, "conceded": 1000}
    env = gymnasium.make("fraglab/Ctf-v0", map="field", size=1, blue="rush", rewards=rewards)
    env.reset(seed=1)
    steps = [env.step(action()) for _ in range(4000)]
    alive = np.array([step[0][0] for step in steps])
    deaths, conceded = (np.diff(alive) < 0).sum(), steps[-1][4]["conceded"]
    assert deaths > 1 and conceded > 1 and not any(step[2] for step in steps)
    assert sum(step[1] for step in steps) == deaths + 1000 * conceded


def test_an_enemy_is_sensed_only_while_in_view():
    env = ctf_v0.parallel_env(map="field", size=1)
    env.reset(seed=1)
    turning = {"red_0": action(turn_left=0.25), "blue_0": action()}
    bearings = [named(env.step(turning)[0]["red_0"]).enemies[0].motion.bearing for _ in range(72)]
    seen = [bearing.way.forward for bearing in bearings if bearing.nearness]
    assert len(seen) == pytest.approx(72 / 4, abs=1) and min(seen) > 0.7


def test_walls_hide_the_enemy():
    env = ctf_v0.parallel_env(map="bastion", size=1)
    env.reset(seed=1)
    turning = {"red_0": action(turn_left=0.25), "blue_0": action()}
    seen = [named(env.step(turning)[0]["red_0"]) for _ in range(72)]
    assert not any(senses.enemies.numpy.view(np.float32).any() for senses in seen)


@pytest.mark.parametrize(
    ("page", "layouts", "more"),
    [
        ("observers", [VectorObservation], set()),
        (
            "environments",
            [Action, MatchFacts, FlagFacts, PlayerFacts],
            {(str(CROUCH_BUTTON), "crouch")},
        ),
    ],
)
def test_the_manual_gives_each_fields_place(page, layouts, more):
    manual = (Path(__file__).parents[2] / f"docs/{page}.md").read_text()
    rows = set(re.findall(r"^\| (\d+)[^|]*\| `(\w+)`", manual, re.MULTILINE))
    fields = (field for layout in layouts for field in layout.dtype.fields.items())
    assert rows == {(str(offset // 4), name) for name, (_, offset) in fields} | more


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ctf_v0.parallel_env(agents=["red_6"]), "no player 'red_6'"),
        (lambda: ctf_v0.parallel_env(rewards={"frags": 1}), "Did you mean 'frag'"),
        (lambda: ctf_v0.parallel_env(observation="pixel"), "Did you mean 'pixels-v0'"),
        (lambda: ctf_v0.env().step(action()), "no episode under way"),
        (lambda: ctf_v0.parallel_env(render_mode="ansi"), "'rgb_array' or None"),
        (lambda: ctf_v0.parallel_env().step({}), "has not begun"),
        (lambda: gymnasium.make("fraglab/Ctf-v0", agents="red"), "one agent"),
        (lambda: gymnasium.make_vec("fraglab/Ctf-v0", 8, agents="red"), "a multiple"),
    ],
)
def test_a_mistake_in_the_options_names_its_cause(make, cause):
    with pytest.raises(UserError, match=cause):
        make()


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({}, "'red_0' has no action"),
        ({"red_0": action(), "red_1": action()}, "'red_1' is no agent"),
        ({"red_0": [1, 0]}, r"shape \(16,\)"),
        ({"red_0": action(fire=np.nan)}, "NaN"),
    ],
)
def test_a_bad_action_is_refused(actions, cause):
    env = ctf_v0.parallel_env(agents="red_0")
    env.reset()
    with pytest.raises(UserError, match=cause):
        env.step(actions)
