import numpy as np
import pytest

from fraglab.agents.network import Layer, Network
from fraglab.agents.outlook import probed_values
from fraglab.agents.senses.diary import Moment
from fraglab.agents.senses.layout import SENSES_SIZE, Senses
from fraglab.training.player.probing import fit_outlook
from fraglab.training.player.rewards import DISCOUNT
from fraglab.training.player.rounds import Played
from fraglab.training.player.wiring import numbered

HEALTH = int(numbered(Senses).sensed.own.health)
# Its one hidden unit is the health above a half.
NETWORK = Network([Layer(np.eye(1, SENSES_SIZE, HEALTH), [-0.5], "relu"), Layer([[0]])])


def rounds(returns_of):
    """Without flags. The rewards are those that give each decision the return that is asked for."""
    random = np.random.default_rng(0)
    for _ in range(4):
        moments = np.zeros((10, 1100), Moment.dtype)
        own = moments["senses"]["sensed"]["own"]
        own["alive"], own["health"] = 1, random.uniform(0, 1, moments.shape)
        moments["secrets"]["nearness"] = random.uniform(0, 1, moments.shape)
        returns = returns_of(own["health"], moments["secrets"]["nearness"])
        rewards = returns - DISCOUNT * np.pad(returns[:, 1:], ((0, 0), (0, 1)))
        yield Played(moments.view(np.float32).reshape(*moments.shape, -1), rewards, {})


def test_a_probe_finds_a_return_that_a_hidden_unit_knows():
    outlook = fit_outlook(NETWORK, rounds(lambda health, _: 4 * (health - 0.5).clip(0) - 1))
    senses = np.zeros((3, SENSES_SIZE), np.float32)
    senses[:, HEALTH] = 0.1, 0.5, 1
    estimates = probed_values(NETWORK, senses) @ outlook.frags.weights + outlook.frags.bias
    assert estimates == pytest.approx([-1, -1, 1], abs=0.01)
    assert outlook.frags.explained > 0.99 and outlook.flags is None


def test_a_probe_cannot_explain_what_only_the_critic_sees():
    outlook = fit_outlook(NETWORK, rounds(lambda health, secret: health + secret))
    assert outlook.frags.explained == pytest.approx(0.5, abs=0.05)  # they vary alike


def test_there_is_no_probe_where_nothing_was_won_or_lost():
    assert fit_outlook(NETWORK, rounds(lambda health, _: 0 * health)).frags is None
