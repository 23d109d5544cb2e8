"""What an environment is made of, and Gymnasium's two faces for it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, ClassVar, Protocol

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from fraglab.envs.saved import SavedState, checked
from fraglab.errors import UserError
from fraglab.experiments.workers import edition

Rows = NDArray[Any]  # one for each agent of each game
Box = Any  # a gymnasium.spaces.Box, which is generic only in some versions
RENDER_MODES = ["rgb_array"]
MOST_ROWS = 65_536


class Games(Protocol):
    """Several games that begin together, and end together when their time is up.

    Kernels know their arrays by address, so a copy must be built afresh, by `__reduce__`.
    """

    action_space: Box  # these two are one agent's
    observation_space: Box
    rows: int

    @property
    def is_over(self) -> bool: ...

    @property
    def identity(self) -> object:
        """Equal for games that can take each other's snapshots."""

    def reset(self, random: np.random.Generator) -> None: ...

    def step(self, actions: Rows) -> Rows:
        """Gives the rewards."""

    def observations(self) -> Rows: ...

    def infos(self) -> dict[str, Rows]: ...

    def picture(self, row: int) -> NDArray[np.uint8]: ...

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...

    def close(self) -> None: ...


class Driver:
    """Holds some games to the rules that every interface shares."""

    np_random: np.random.Generator

    def __init__(self, games: Games, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise UserError(f"'render_mode' should be 'rgb_array' or None, not {render_mode!r}.")
        self._games, self.render_mode, self._has_begun = games, render_mode, False

    def save_state(self) -> object:
        """All of the episode so far, for `restore_state`. It can be pickled."""
        self._require_begun()
        games = self._games
        return SavedState(edition(), games.identity, games.snapshot(), deepcopy(self.np_random))

    def restore_state(self, state: object) -> Any:
        """Go back to a saved moment, from which play repeats exactly. Gives its observation."""
        saved = checked(state, self._games.identity)
        self._games.restore(saved.snapshot)
        self.np_random, self._has_begun = deepcopy(saved.random), True
        return self._present(self._games.observations())

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return vars(self), self.save_state() if self._has_begun else None

    def __setstate__(self, state: tuple[dict[str, Any], object]) -> None:
        attributes, episode = state
        vars(self).update(attributes)
        if episode:
            self.restore_state(episode)

    def _present(self, observations: Rows) -> Any:
        return observations

    def _begin(self) -> None:
        self._games.reset(self.np_random)
        self._has_begun = True

    def _play(self, actions: ArrayLike, shape: tuple[int, ...]) -> Rows:
        self._require_begun()
        if self._games.is_over:
            raise UserError("The episode has ended. Call reset().")
        rows = np.asarray(actions, np.float32)
        if rows.shape != shape:
            raise UserError(f"The action should have the shape {shape}, not {rows.shape}.")
        if np.isnan(rows).any():
            raise UserError("The action holds a NaN.")
        return self._games.step(rows.clip(-1, 1).reshape(self._games.rows, -1))

    def _picture(self, row: int = 0) -> NDArray[np.uint8] | None:
        self._require_begun()
        return self._games.picture(row) if self.render_mode else None

    def _require_begun(self) -> None:
        if not self._has_begun:
            raise UserError("The episode has not begun. Call reset().")


class OneEnv(Driver, gymnasium.Env[Rows, Rows]):
    def __init__(self, games: Games, render_mode: str | None) -> None:
        super().__init__(games, render_mode)
        self.action_space, self.observation_space = games.action_space, games.observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Rows, dict[str, Any]]:
        super().reset(seed=seed)
        self._begin()
        return self._games.observations()[0], info_of(self._games.infos(), 0)

    def step(self, action: Rows) -> tuple[Rows, float, bool, bool, dict[str, Any]]:
        games = self._games
        reward = float(self._play(action, games.action_space.shape)[0])
        return games.observations()[0], reward, False, games.is_over, info_of(games.infos(), 0)

    def render(self) -> Any:
        return self._picture()

    def close(self) -> None:
        self._games.close()

    def _present(self, observations: Rows) -> Any:
        return observations[0]


class BatchedEnv(Driver, VectorEnv[Rows, Rows, Rows]):
    BATCHED: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, games: Games, render_mode: str | None) -> None:
        super().__init__(games, render_mode)
        self.num_envs = games.rows
        self.single_action_space = games.action_space
        self.single_observation_space = games.observation_space
        self.action_space = batch_space(games.action_space, games.rows)
        self.observation_space = batch_space(games.observation_space, games.rows)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Rows, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise UserError("These environments all reset together, so they take no 'reset_mask'.")
        super().reset(seed=seed)
        self._begin()
        return self._games.observations(), self._infos()

    def step(self, actions: Rows) -> tuple[Rows, Rows, Rows, Rows, dict[str, Any]]:
        games = self._games
        if self._has_begun and games.is_over:
            self._begin()
            rewards = np.zeros(games.rows)
        else:
            rewards = self._play(actions, (games.rows, *games.action_space.shape))
        ends = np.zeros(games.rows, bool), np.full(games.rows, games.is_over)
        return games.observations(), rewards, *ends, self._infos()

    def render(self) -> Any:
        return tuple(map(self._picture, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **keywords: Any) -> None:
        self._games.close()

    def _infos(self) -> dict[str, Any]:
        infos = self._games.infos()
        return infos | {f"_{name}": np.ones(self.num_envs, bool) for name in infos}


def info_of(infos: Mapping[str, Rows], row: int) -> dict[str, Any]:
    return {name: rows[row].item() for name, rows in infos.items()}


def check_count(num_envs: int) -> int:
    if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MOST_ROWS):
        raise UserError(f"'num_envs' should be from 1 to {MOST_ROWS:,}, not {num_envs!r}.")
    return int(num_envs)


def unit_box(length: int) -> Box:
    return gymnasium.spaces.Box(-1, 1, (length,), np.float32)
