"""What an environment is made of, and the rules that all of its interfaces share."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Protocol

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.agents.observers.catalogue import Observations
from fraglab.envs.infos import Infos
from fraglab.envs.saved import EpisodeProgress, SavedState, checked
from fraglab.errors import UserError
from fraglab.matches.workers import edition
from fraglab.render.window import Window, can_open_window

Rows = NDArray[Any]  # one for each agent of each game
Box = Any  # a gymnasium.spaces.Box, which is generic only in some versions
RENDER_MODES = ["human", "rgb_array"]
NOT_BEGUN, CLOSED = "The episode has not begun.", "The environment was closed."


class Games(Protocol):
    """Several games that are stepped together.

    Kernels know their arrays by address, so a copy must be built afresh, by `__reduce__`.
    """

    action_space: Box  # these two are one agent's
    observation_space: Box
    count: int
    rows: int
    step_ms: int

    def ends(self) -> dict[int, bool]:
        """The games that are over, and of each, whether it was decided before its time was up."""

    @property
    def identity(self) -> object:
        """Equal for games that can take each other's snapshots."""

    def reset(self, seeds: Sequence[int]) -> None:
        """One for each game."""

    def step(self, actions: Rows, restarts: Mapping[int, int]) -> Rows:
        """Gives the rewards. An action beyond 1 counts as 1.

        `restarts` are seeds, by game, for those that ended ahead of the rest and now begin again.
        """

    def observations(self) -> Observations: ...

    def infos(self) -> Infos: ...

    def conclude(self, games: Collection[int]) -> Infos:
        """Their episodes end here, whether or not they are over. Gives the last infos."""

    def picture(self, row: int) -> NDArray[np.uint8]: ...

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...

    def close(self) -> None: ...


class Driver:
    np_random: np.random.Generator
    metadata: dict[str, Any]
    _max_steps = math.inf

    def __init__(self, games: Games, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            modes = "'human', 'rgb_array' or None"
            raise UserError(f"'render_mode' should be {modes}, not {render_mode!r:.60}.")
        # Gymnasium's checker tries every mode that an environment lists.
        working = RENDER_MODES if can_open_window() else ["rgb_array"]
        self.metadata = self.metadata | metadata_for(games.step_ms) | {"render_modes": working}
        self._window = Window(self.metadata["render_fps"]) if render_mode == "human" else None
        self._games, self.render_mode, self._course = games, render_mode, EpisodeProgress()
        self._why_idle: str | None = NOT_BEGUN

    def save_state(self) -> object:
        """All of the episode so far, for `restore_state`. It can be pickled."""
        self._require_episode()
        games, random, course = self._games, deepcopy(self.np_random), deepcopy(self._course)
        return SavedState(edition(), games.identity, games.snapshot(), random, course)

    def restore_state(self, state: object) -> Any:
        """Go back to a saved moment, from which play repeats exactly. Gives its observation."""
        saved = checked(state, self._games.identity)
        self._games.restore(saved.snapshot)
        self.np_random, self._course = deepcopy((saved.random, saved.course))
        self._why_idle = None
        return self._present(self._games.observations())

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return vars(self), None if self._why_idle else self.save_state()

    def __setstate__(self, state: tuple[dict[str, Any], object]) -> None:
        attributes, episode = state
        vars(self).update(attributes)
        if episode:
            self.restore_state(episode)

    def _present(self, observations: Observations) -> Any:
        return observations

    @property
    def _has_ended(self) -> bool:
        """Every game has."""
        return len(self._course.ends) == self._games.count

    @property
    def _ending(self) -> tuple[bool, bool]:
        """Whether the first game is terminated, and whether it is truncated."""
        is_decided = self._course.ends.get(0)
        return is_decided is True, is_decided is False

    def _take_options(self, options: Mapping[str, Any] | None) -> None:
        """Those of `reset`."""

    def _begin(self) -> Infos:
        self._why_idle = NOT_BEGUN
        self._course = EpisodeProgress(own_randoms=self._course.own_randoms)
        self._games.reset(list(self._new_seeds(range(self._games.count)).values()))
        self._why_idle = None
        self._show()
        return self._games.infos()

    def _play(self, actions: ArrayLike, shape: tuple[int, ...]) -> tuple[Rows, Infos]:
        """Gives the rewards and the infos."""
        self._require_episode()
        if self._has_ended:
            raise UserError("The episode has ended. Call reset().")
        games, course, rows = self._games, self._course, checked_action(actions, shape)
        restarts = course.ends and self._new_seeds(course.ends)
        rewards = games.step(rows.reshape(games.rows, -1), restarts)
        course.steps += 1
        for game in restarts:
            course.began_at[game] = course.steps
        course.ends = self._overdue() | games.ends()
        self._show()
        return rewards, games.conclude(course.ends) if course.ends else games.infos()

    def _new_seeds(self, games: Iterable[int]) -> dict[int, int]:
        own = self._course.own_randoms
        return {
            game: int(own.get(game, self.np_random).integers(1 << 63)) for game in sorted(games)
        }

    def _overdue(self) -> dict[int, bool]:
        """The games that have reached the limit of steps."""
        if self._course.steps < self._max_steps:
            return {}
        return dict.fromkeys(filter(self._is_overdue, range(self._games.count)), False)

    def _is_overdue(self, game: int) -> bool:
        return self._course.steps - self._course.began_at.get(game, 0) >= self._max_steps

    def _show(self) -> None:
        if self._window:
            self._window.show(self._games.picture(0))

    def _picture(self, row: int = 0) -> NDArray[np.uint8] | None:
        self._require_episode()
        return self._games.picture(row) if self.render_mode == "rgb_array" else None

    def _close(self) -> None:
        self._why_idle = CLOSED
        self._games.close()
        if self._window:
            self._window.close()

    def _require_episode(self) -> None:
        if self._why_idle:
            raise UserError(f"{self._why_idle} Call reset().")


def checked_action(action: object, shape: tuple[int, ...], what: str = "The action") -> Rows:
    try:
        numbers = np.asarray(action, np.float32)
    except (TypeError, ValueError) as error:
        raise UserError(f"{what} should be numbers in the shape {shape}: {error}") from error
    if numbers.shape != shape:
        raise UserError(f"{what} should have the shape {shape}, not {numbers.shape}.")
    if np.isnan(numbers).any():
        raise UserError(f"{what} holds a NaN.")
    return numbers


def checked_seed(seed: object) -> int | None:
    if seed is None:
        return None
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UserError(f"A seed should be a whole number from 0 up, not {seed!r:.60}.")
    return int(seed)


def metadata_for(step_ms: int) -> dict[str, Any]:
    return {"render_modes": RENDER_MODES, "render_fps": 1000 / step_ms}


def unit_box(length: int) -> Box:
    return gymnasium.spaces.Box(-1, 1, (length,), np.float32)
