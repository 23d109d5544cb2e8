"""A finished player's outlook, by ridge regression. Unlike the critic, it sees no secrets."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from fraglab.agents.network import Network
from fraglab.agents.outlook import Outlook, Probe, probed_places, probed_values
from fraglab.agents.policy import PolicySpec
from fraglab.agents.senses.diary import Moment
from fraglab.agents.senses.layout import SENSED_SIZE, SENSES_SIZE
from fraglab.matches.progress import Progress
from fraglab.training.player.rewards import DISCOUNT
from fraglab.training.player.rounds import Played, Rounds

FITTING, TUNING, TESTING = range(3)
USES = (FITTING, TUNING, FITTING, TESTING)  # of each round, in turn
MAX_ROUNDS = 32
FIRST_ROUND = 1 << 30  # so that no training meets these matches
STRIDE = 4  # neighbouring decisions are much alike
CUT_OFF = 300  # a match's last decisions, which lack too much of their return
RIDGES = np.logspace(-4, 2, 13)  # for each decision, on standardised values
LEAST_SPREAD = 0.05  # or a sense that is seldom on would get a wild weight
DIGITS = 6

Sums = NDArray[np.float64]  # of the products of each two of: 1, the probed values, the return


def rounds_to_probe(trained: int) -> int:
    """A short training is not kept waiting."""
    return min(max(trained // len(USES), len(USES)), MAX_ROUNDS)


def with_outlook(player: PolicySpec, rounds: Rounds, count: int, progress: Progress) -> PolicySpec:
    """It plays `count` more rounds, in which only the score is rewarded."""

    def played() -> Iterator[Played]:
        for number in range(count):
            progress("Fitting its outlook", number, count)
            yield rounds.play(FIRST_ROUND + number, player, [], hints=0.0)

    assert isinstance(player.act, Network)
    return replace(player, outlook=fit_outlook(player.act, played()))


def fit_outlook(network: Network, rounds: Iterable[Played]) -> Outlook:
    size = len(probed_places(network)) + 2
    sums = np.zeros((2, TESTING + 1, size, size))  # by whether there are flags, and by use
    for number, played in enumerate(rounds):
        senses, returns = samples_of(played)
        for has_flags in (0, 1):
            own = senses["sensed"]["game"]["has_flags"] == has_flags
            inputs = senses[own].view(np.float32).reshape(-1, SENSES_SIZE)
            values = probed_values(network, inputs)
            values[:, SENSED_SIZE:SENSES_SIZE] = 0  # whims are only noise
            rows = np.column_stack([np.ones(len(values)), values, returns[own]])
            sums[has_flags, USES[number % len(USES)]] += rows.T @ rows
    return Outlook(frags=_probe_of(sums[0]), flags=_probe_of(sums[1]))


def samples_of(played: Played) -> tuple[NDArray[Any], NDArray[Any]]:
    """Senses of the living, and the discounted return that followed each."""
    returns = scipy.signal.lfilter([1], [1, -DISCOUNT], played.rewards[:, ::-1])[:, ::-1]
    length = returns.shape[1]
    kept = np.s_[:, : max(length - CUT_OFF, length // 2) : STRIDE]
    senses = played.moments.view(Moment.dtype)[..., 0]["senses"][kept]
    is_alive = senses["sensed"]["own"]["alive"] > 0
    return senses[is_alive], returns[kept][is_alive]


def _probe_of(sums: Sums) -> Probe | None:
    """None without play, or if some share of it had nothing to predict."""
    if not all(own[0, 0] and _covariances(own)[-1, -1] > 0 for own in sums):
        return None
    ridge = max(RIDGES, key=lambda ridge: _explained(_solved(sums[FITTING], ridge), sums[TUNING]))
    line = _solved(sums[FITTING] + sums[TUNING], ridge).round(DIGITS)
    explained = round(_explained(line, sums[TESTING]), 3)
    return Probe(weights=line[1:].tolist(), bias=line[0], explained=explained)


def _covariances(sums: Sums) -> Sums:
    means = sums[0, 1:] / sums[0, 0]
    return np.asarray(sums[1:, 1:] / sums[0, 0] - np.outer(means, means))


def _solved(sums: Sums, ridge: float) -> NDArray[np.float64]:
    """The bias, and then the weights."""
    covariances, means = _covariances(sums), sums[0, 1:] / sums[0, 0]
    among = covariances[:-1, :-1]
    penalties = ridge * np.diag(among.diagonal().clip(LEAST_SPREAD**2))
    weights = np.linalg.solve(among + penalties, covariances[:-1, -1])
    return np.append(means[-1] - weights @ means[:-1], weights)


def _explained(line: NDArray[np.float64], sums: Sums) -> float:
    miss = np.append(line, -1)
    return float(1 - miss @ sums @ miss / sums[0, 0] / _covariances(sums)[-1, -1])
