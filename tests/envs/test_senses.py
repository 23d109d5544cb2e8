"""An observation holds what a player could know, and the same in each world."""

import numpy as np
import pytest

from fraglab.compiled import Vec
from fraglab.envs import ctf_v0
from fraglab.envs.ctf.pitches import EnginePitch
from fraglab.envs.ctf.senses import Senses, sense
from fraglab.game.items import Category, Powerup
from fraglab.game.rules import NEVER
from tests.envs.test_envs import action, named
from tests.support.bsp_writer import ENTITIES, FLOOR, bsp_bytes
from tests.support.engines import REAL_WORLDS
from tests.support.scenes import Scene

WALL = "{ from = [100, 20, 0], to = [116, 200, 200] }"
ITEMS = """items = [
    { kind = "item_health", at = [[150, 80, 0], [190, 80, 0]] },
    { kind = "item_armor_body", at = [[400, -100, 0]] },
]"""


@pytest.fixture
def scene():
    """Red looks along x, with a wall ahead on its left."""
    scene = Scene(WALL, ITEMS)
    scene.put(scene.red, 0)
    return scene


def sensed(scene):
    senses = Senses()
    sense(scene.match.level, scene.state, scene.red, senses)
    return senses


def test_items_behind_a_wall_change_nothing(scene):
    before, items = sensed(scene), scene.state.items.numpy
    assert before.items[0].category[Category.ARMOUR] == 1
    items["appears_ms"][items["origin"][:, 1] == 80] = NEVER
    assert sensed(scene).memory == before.memory


def test_a_missile_behind_a_wall_changes_nothing(scene):
    missiles = scene.state.missiles
    missiles.resize(2)
    for missile, origin in zip(missiles, (Vec(512, 0, 50), Vec(150, 80, 50)), strict=True):
        missile.origin, missile.velocity = origin, Vec(-900, 0, 0)
    before = sensed(scene)
    assert before.missile.bearing.nearness == pytest.approx(0.5)
    missiles.resize(1)
    assert sensed(scene).memory == before.memory


def test_an_enemy_behind_a_closed_door_changes_no_pixel(tmp_path):
    door = '{ "classname" "func_door" "model" "*1" "angle" "-1" }'
    file = tmp_path / "door.bsp"
    file.write_bytes(bsp_bytes(ENTITIES + door, (FLOOR, ((100, -64, 0), (116, 64, 128)))))
    env = ctf_v0.parallel_env(map=file, size=1, observation="pixels", render_mode="rgb_array")
    env.reset(seed=1)
    red, blue = env._games._batch.matches[0].players
    red.body.origin, red.controls.yaw = Vec(-100, 0, 24), 0

    def view(x, y):
        blue.body.origin = Vec(x, y, 24)
        return env.render()

    at_its_back = view(-300, 0)
    assert np.array_equal(view(300, 0), at_its_back)
    assert not np.array_equal(view(300, 300), at_its_back)


@pytest.mark.parametrize("world", ["arena", *REAL_WORLDS])
def test_the_bots_skill_is_no_handicap_for_an_agent(world, request):
    if world != "arena":
        request.getfixturevalue("real_game")
    where = {"world": world, "agents": ["red_1", "blue_0"], "size": 2}
    env = ctf_v0.parallel_env(skill=1, opponent_skill=2, **where)
    observations, _ = env.reset(seed=1)
    bots = env._games._batch.matches[0].players.numpy["health"][[0, 3]].tolist()
    env.close()
    # A player spawns with 25 over its most, which is 50 at skill 1 and 70 at skill 2.
    healths = [named(seen).health * 200 for seen in observations.values()]
    assert healths == pytest.approx([125, 125], abs=1)
    assert bots == pytest.approx([75, 95], abs=1)


def test_an_invisible_bot_shows_while_it_shoots_in_the_real_game(real_game, monkeypatch):
    def sightings():
        env = ctf_v0.parallel_env(world="quake3", agents="red", size=3, blue="rush")
        env.reset(seed=1)
        turning = dict.fromkeys(env.agents, action(turn_left=0.5))
        views = [seen for _ in range(600) for seen in env.step(turning)[0].values()]
        env.close()
        enemies = [enemy for seen in views for enemy in named(seen).enemies]
        return sum(e.motion.bearing.nearness > 0 and not e.carrying for e in enemies)

    def cloak_everybody(pitch, mirror):
        reflect(pitch, mirror)
        mirror.players.numpy["powerup_until_ms"]["rows"][:, Powerup.INVISIBILITY] = NEVER

    in_plain_sight, reflect = sightings(), EnginePitch._reflect_players
    monkeypatch.setattr(EnginePitch, "_reflect_players", cloak_everybody)
    assert 0 < sightings() < in_plain_sight
