"""A finished player's outlook, by LSTD(λ) (Boyan 2002). Unlike the critic, it sees no secrets.

Regressing on whole returns predicts as well overall, but follows a match's ups and downs worse.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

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
STRIDE = 5  # decisions to a step, since neighbouring ones are much alike
STEP_DISCOUNT, TRACE_DECAY = DISCOUNT**STRIDE, 0.9
CUT_OFF = 300  # a match's last decisions, which lack too much of their return to judge by
RIDGES = np.logspace(-3, 2, 11)  # for each step, on standardised values
LEAST_SPREAD = 0.05  # or a sense that is seldom on would get a wild weight
DIGITS = 6

Matrix = NDArray[np.float64]


class ProbedSteps(NamedTuple):
    """Each is by player and step."""

    values: NDArray[Any]  # 1 for the bias, and then what a probe reads
    returns: NDArray[Any]
    is_judged: NDArray[np.bool_]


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
    # By whether there are flags, and by use
    products, equations = np.zeros((2, 3, size, size)), np.zeros((2, 3, size - 1, size))
    for number, played in enumerate(rounds):
        for has_flags in (False, True):
            steps, at = steps_of(network, played, has_flags), (+has_flags, USES[number % len(USES)])
            rows = np.column_stack([steps.values[steps.is_judged], steps.returns[steps.is_judged]])
            products[at] += rows.T @ rows
            equations[at] += _equations_of(steps)
    frags, flags = map(_probe_of, products, equations)
    return Outlook(frags=frags, flags=flags)


def steps_of(network: Network, played: Played, has_flags: bool) -> ProbedSteps:
    senses = played.moments.view(Moment.dtype)[:, ::STRIDE, 0]["senses"]
    own = senses["sensed"]["game"]["has_flags"][:, 0] == has_flags
    senses, rewards = senses[own], played.rewards[own]
    values = probed_values(network, senses.view(np.float32).reshape(-1, SENSES_SIZE))
    values[:, SENSED_SIZE:SENSES_SIZE] = 0  # whims are only noise
    rows = np.column_stack([np.ones(len(values)), values])
    returns = scipy.signal.lfilter([1], [1, -DISCOUNT], rewards[:, ::-1])[:, ::-1]
    length, is_alive = rewards.shape[1], senses["sensed"]["own"]["alive"] > 0
    is_early = np.arange(0, length, STRIDE) < max(length - CUT_OFF, length // 2)
    return ProbedSteps(
        rows.reshape(*senses.shape, rows.shape[1]), returns[:, ::STRIDE], is_alive & is_early
    )


def _equations_of(steps: ProbedSteps) -> Matrix:
    """Boyan's A, with his b as a last column. They are scaled as sums of squares would be."""
    rows = np.dstack([steps.values, steps.returns])
    falls = rows[:, :-1] - STEP_DISCOUNT * rows[:, 1:]  # a return's is the step's reward
    decay = STEP_DISCOUNT * TRACE_DECAY
    traces = scipy.signal.lfilter([1], [1, -decay], steps.values[:, :-1], axis=1)
    sums = np.tensordot(traces, falls, ((0, 1), (0, 1)))
    return np.asarray(sums * (1 - decay) / (1 - STEP_DISCOUNT))


def _probe_of(products: Matrix, equations: Matrix) -> Probe | None:
    """None without play, or if some share of it had nothing to predict."""
    if not all(own[0, 0] and _spreads(own)[-1] > 0 for own in products):
        return None

    def solved(ridge: float, uses: list[int]) -> Matrix:
        """The bias, which has no penalty, and then the weights."""
        own, sums = equations[uses].sum(axis=0), products[uses].sum(axis=0)
        spreads = _spreads(sums)[1:-1].clip(sums[0, 0] * LEAST_SPREAD**2)
        return np.linalg.solve(own[:, :-1] + ridge * np.diag([0, *spreads]), own[:, -1])

    ridge = max(RIDGES, key=lambda ridge: _explained(solved(ridge, [FITTING]), products[TUNING]))
    line = solved(ridge, [FITTING, TUNING]).round(DIGITS)
    explained = round(_explained(line, products[TESTING]), 3)
    return Probe(weights=line[1:].tolist(), bias=line[0], explained=explained)


def _spreads(products: Matrix) -> Matrix:
    """Sums of squares about the mean. `products` are of each two of: the values, and the return."""
    return np.asarray(products.diagonal() - products[0] ** 2 / products[0, 0])


def _explained(line: Matrix, products: Matrix) -> float:
    miss = np.append(line, -1)
    return float(1 - miss @ products @ miss / _spreads(products)[-1])
