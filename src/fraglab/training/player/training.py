"""A player in training: round after round of playing and learning.

The next round is played while the last is learned from, so it has the weights from before that.
"""

import math
from collections.abc import Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.policy import PolicySpec
from fraglab.agents.senses.player import player_policy
from fraglab.agents.teacher import Teacher
from fraglab.matches.runner import Purpose
from fraglab.training.player.learner import PlayerLearner, new_critic
from fraglab.training.player.rewards import HALF_FADED, hint_share
from fraglab.training.player.rounds import Played, Rounds
from fraglab.training.player.settings import TrainSettings
from fraglab.training.player.wiring import Weights, network_of, new_actor

TAUGHT_SHARE = 1 / 4  # of the warm-up, in which the teacher itself plays
HALF_PACE = 80e6  # the decisions after which the learning rate has halved
AVERAGED_SHARE, MOST_AVERAGED = 0.1, 100  # of the rounds so far, for the player that is saved
SELF_EVERY, SELVES_KEPT = 100, 4
PLAYING_TEMPERATURE = 0.3
HEAD_START = HALF_FADED  # the decisions that a saved player is taken to have behind it


class PlayerTraining:
    def __init__(self, settings: TrainSettings, start: Weights | None) -> None:
        self.settings, self._is_taught = settings, start is None
        random = self._random(0)
        self.learner = PlayerLearner((start or new_actor(random)) | new_critic(random))
        self.round, self.decisions, self.seconds = 0, 0, 0.0
        self._playing = self._average = self.learner.weights("actor")
        self._selves: list[Weights] = []

    @property
    def is_over(self) -> bool:
        rounds, hours = self.settings.rounds or math.inf, self.settings.hours or math.inf
        return self.round >= rounds or self.seconds >= hours * 3600

    def player(self) -> PolicySpec:
        """The mean of its latest weights, which plays better than any one of them."""
        network = network_of(self._average, PLAYING_TEMPERATURE)
        return player_policy("player", network, self.settings.limits)

    def stage_of(self, number: int) -> str:
        if number > self.settings.warm_up:
            return "reinforcing"
        if not self._is_taught:
            return "appraising"
        return "watching" if number <= TAUGHT_SHARE * self.settings.warm_up + 1 else "imitating"

    def go_on(self, rounds: Rounds) -> Generator[Played, None, None]:
        """For ever. At each yield it has learned from a round, and may be saved."""
        background = ThreadPoolExecutor(1)
        try:
            coming = self._begin(rounds, background)
            while True:
                played = coming.result()
                self.round, self.decisions = self.round + 1, self.decisions + played.rewards.size
                self._playing = self.learner.weights("actor")
                if self.round >= self.settings.warm_up and self.round % SELF_EVERY == 0:
                    self._selves = [self._average, *self._selves][:SELVES_KEPT]
                coming = self._begin(rounds, background)
                self._learn(played)
                yield played
        finally:
            background.shutdown(wait=False)

    def state(self) -> dict[str, NDArray[Any]]:
        parts = {
            "weights": self.learner.weights(),
            "momenta": self.learner.momenta(),
            "playing": self._playing,
            "average": self._average,
            **{f"self-{number}": own for number, own in enumerate(self._selves)},
        }
        arrays = {f"{part}/{key}": w for part, own in parts.items() for key, w in own.items()}
        return arrays | {"counts": np.array([self.round, self.decisions, len(self._selves)])}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        def part(name: str, like: Weights) -> Weights:
            return {key: arrays[f"{name}/{key}"].reshape(w.shape) for key, w in like.items()}

        self.round, self.decisions, selves = arrays["counts"].tolist()
        actor = self._playing
        self.learner = PlayerLearner(part("weights", self.learner.weights()))
        self.learner.restore_momenta({key.removeprefix("momenta/"): arrays[key] for key in arrays})
        self._playing, self._average = part("playing", actor), part("average", actor)
        self._selves = [part(f"self-{number}", actor) for number in range(selves)]

    @property
    def _experience(self) -> float:
        return self.decisions + HEAD_START * (not self._is_taught)

    def _begin(self, rounds: Rounds, background: ThreadPoolExecutor) -> Future[Played]:
        number, limits = self.round + 1, self.settings.limits
        act = Teacher() if self.stage_of(number) == "watching" else network_of(self._playing)
        selves = [
            player_policy("earlier", network_of(own, PLAYING_TEMPERATURE), limits)
            for own in self._selves
        ]
        player, hints = player_policy("pupil", act, limits), hint_share(self._experience)
        return background.submit(rounds.play, number, player, selves, hints)

    def _learn(self, played: Played) -> None:
        random, warm_up = self._random(self.round), self.settings.warm_up
        if self.round > warm_up:
            self.learner.reinforce(played, random, HALF_PACE / (HALF_PACE + self._experience))
        else:
            self.learner.appraise(played, random)
            if self._is_taught:
                self.learner.imitate(played, random, min(2 * (1 - (self.round - 1) / warm_up), 1))
        share = 1 / np.clip(AVERAGED_SHARE * (self.round - warm_up), 1, MOST_AVERAGED)
        self._average = {
            key: self._average[key] + np.float32(share) * (latest - self._average[key])
            for key, latest in self.learner.weights("actor").items()
        }

    def _random(self, number: int) -> np.random.Generator:
        return np.random.default_rng((Purpose.LEARNER, number, self.settings.seed))
