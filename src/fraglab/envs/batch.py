"""Gymnasium's two faces for a batch of games."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from fraglab.agents.observers.catalogue import Observations, each_row
from fraglab.envs.driver import Driver, Games, Rows, checked_seed
from fraglab.errors import UserError

MAX_ROWS = 65_536
NO_STEP_LIMIT = (None, -1)  # as `gymnasium.make` has it

Seeds = Sequence[int | None] | Rows


class OneEnv(Driver, gymnasium.Env[Any, Rows]):
    def __init__(self, games: Games, render_mode: str | None) -> None:
        super().__init__(games, render_mode)
        self.action_space, self.observation_space = games.action_space, games.observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=checked_seed(seed))
        self._take_options(options)
        infos = self._begin()
        return self._present(self._games.observations()), infos.of_each_row()[0]

    def step(self, action: Rows) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games = self._games
        rewards, infos = self._play(action, games.action_space.shape)
        observation = self._present(games.observations())
        return observation, float(rewards[0]), *self._ending, infos.of_each_row()[0]

    def render(self) -> Any:
        return self._picture()

    def close(self) -> None:
        self._close()

    def _present(self, observations: Observations) -> Any:
        return each_row(observations)[0]


class BatchedEnv(Driver, VectorEnv[Any, Rows, Rows]):
    BATCHED: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        games = self._new_games(options, _checked_count(num_envs))
        super().__init__(games, render_mode)
        self.num_envs, self._max_steps = games.rows, _checked_step_limit(max_episode_steps)
        self._every_row = np.ones(games.rows, bool)
        self.single_action_space = games.action_space
        self.single_observation_space = games.observation_space
        self.action_space = batch_space(games.action_space, games.rows)
        self.observation_space = batch_space(games.observation_space, games.rows)

    def reset(
        self, *, seed: int | Seeds | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise UserError("A batch resets as a whole, so it takes no 'reset_mask'.")
        if isinstance(seed, list | tuple | range | np.ndarray):
            self._seed_each(seed)
        elif seed is not None:
            super().reset(seed=checked_seed(seed))
            self._course.own_randoms.clear()
        self._take_options(options)
        infos = self._begin()
        return self._games.observations(), infos.of_all_rows(self._every_row.copy())

    def step(self, actions: Rows) -> tuple[Any, Rows, Rows, Rows, dict[str, Any]]:
        self._require_episode()
        games = self._games
        if self._has_ended:
            rewards, infos = np.zeros(games.rows), self._begin()
        else:
            rewards, infos = self._play(actions, (games.rows, *games.action_space.shape))
        terminated, truncated = ~self._every_row, ~self._every_row
        for game, is_decided in self._course.ends.items():
            (terminated if is_decided else truncated).reshape(games.count, -1)[game] = True
            if self._is_overdue(game):  # even if it was decided in that step, as TimeLimit has it
                truncated.reshape(games.count, -1)[game] = True
        every_info = infos.of_all_rows(self._every_row.copy())
        return games.observations(), rewards, terminated, truncated, every_info

    def render(self) -> Any:
        is_wanted = self.render_mode == "rgb_array"
        return tuple(map(self._picture, range(self.num_envs))) if is_wanted else None

    def close_extras(self, **keywords: Any) -> None:
        self._close()

    @abstractmethod
    def _new_games(self, options: dict[str, Any], rows: int) -> Games: ...

    def _seed_each(self, seeds: Seeds) -> None:
        """The rows of one game seed it together."""
        given, count = np.array(seeds, object), self._games.count
        if given.shape not in {(self.num_envs,), (count,)}:
            or_games = f", or for each of the {count} matches" * (count != self.num_envs)
            raise UserError(f"Give a seed for each of the {self.num_envs} environments{or_games}.")
        by_game = [list(map(checked_seed, own)) for own in given.reshape(count, -1)]
        for game, own in enumerate(by_game):
            if numbers := [seed for seed in own if seed is not None]:
                self._course.own_randoms[game] = np.random.default_rng(numbers)


def _checked_count(num_envs: int) -> int:
    if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MAX_ROWS):
        raise UserError(f"'num_envs' should be from 1 to {MAX_ROWS:,}, not {num_envs!r}.")
    return int(num_envs)


def _checked_step_limit(steps: object) -> float:
    if steps in NO_STEP_LIMIT:
        return math.inf
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise UserError(f"'max_episode_steps' should be a whole number from 1 up, not {steps!r}.")
    return int(steps)
