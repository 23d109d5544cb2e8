import numpy as np
import pytest

from fraglab.agents.perception import ITEM_RANGE, ItemOrigins, Percept, lay_out_items, perceive
from fraglab.compiled import Vec, kernel, scratch
from fraglab.game.limits import MAX_ITEMS
from fraglab.game.rules import EYE_HEIGHT
from fraglab.state.game_state import GameState
from fraglab.state.level import Level
from fraglab.state.sight import SightCache
from tests.support.scenes import level_of, map_text


@kernel
def look(level: Level, state: GameState, cache: SightCache, percept: Percept) -> None:
    items = lay_out_items(state, scratch(ItemOrigins))
    perceive(level, state, items, state.players[0], cache, percept)


def scattered(random, count):
    return random.uniform((-700, -400, 50), (700, 400, 200), (count, 3))


def in_the_open(state):
    """The first player stands at the middle of a bare floor, and looks along x."""
    state.players[0].origin, percept = Vec(0, 0, 24), Percept()
    look(level_of(map_text()), state, SightCache(), percept)
    return percept


def nearest(origins, count, is_wanted):
    offsets = origins - (0, 0, 24 + EYE_HEIGHT)
    distances, is_ahead = np.linalg.norm(offsets, axis=1), offsets[:, 0] >= abs(offsets).max(axis=1)
    wanted = np.flatnonzero(is_wanted(distances, is_ahead))
    return wanted[np.argsort(distances[wanted])][:count].tolist()


@pytest.mark.parametrize("count", [0, 1, 8, 63, 64, 65, MAX_ITEMS])
def test_the_two_nearest_items_in_view_are_seen_however_many_there_are(count):
    for seed in range(20):
        state, origins = GameState(), scattered(np.random.default_rng(seed), count)
        state.players.grow().alive = True
        state.items.resize(count)
        state.items.numpy["origin"] = origins
        wanted = nearest(origins, 2, lambda distance, is_ahead: is_ahead & (distance < ITEM_RANGE))
        assert in_the_open(state).items.numpy["origin"].tolist() == origins[wanted].tolist()


@pytest.mark.parametrize("seed", range(10))
def test_the_three_nearest_living_players_of_each_side_are_listed(seed):
    random, state, numbers = np.random.default_rng(seed), GameState(), np.arange(32)
    origins, is_alive = scattered(random, 32), (random.random(32) < 0.7) | (numbers == 0)
    state.players.resize(32)
    players, is_enemy = state.players.numpy, numbers >= 16
    players["number"], players["team"] = numbers, is_enemy
    players["origin"], players["alive"] = origins, is_alive
    enemies = nearest(origins, 3, lambda _, is_ahead: is_alive & is_enemy & is_ahead)
    teammates = nearest(origins, 3, lambda *_: is_alive & ~is_enemy & (numbers > 0))
    percept = in_the_open(state)
    assert percept.enemies.numpy["number"].tolist() == enemies
    assert percept.teammates.numpy["number"].tolist() == teammates
