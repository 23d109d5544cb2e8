"""A match as PettingZoo has it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import ParallelEnv

from fraglab.agents.observers.catalogue import each_row
from fraglab.envs.driver import checked_action, checked_seed
from fraglab.envs.match.driver import MatchDriver
from fraglab.envs.match.games import MatchGames
from fraglab.envs.match.gym import METADATA
from fraglab.errors import UserError

ByAgent = dict[str, Any]
Spaces = dict[str, gymnasium.spaces.Box]


class MatchParallelEnv(MatchDriver, ParallelEnv):
    """A match in which all agents act at once. By default every player is an agent."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        games = MatchGames({"agents": ["red", "blue"]} | options)
        super().__init__(games, render_mode)
        self.metadata = self.metadata | {"name": f"fraglab_{games.mode}_v0"}
        self.possible_agents, self.np_random = list(games.names), np.random.default_rng()
        self.action_spaces: Spaces = {name: deepcopy(games.action_space) for name in games.names}
        self.observation_spaces: Spaces = {
            name: deepcopy(games.observation_space) for name in games.names
        }

    @property
    def agents(self) -> list[str]:
        """A frag ends nobody, for this interface would not let them back."""
        return [] if self._why_idle or self._has_ended else list(self.possible_agents)

    def action_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.action_spaces[self.checked_name(agent)]

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.observation_spaces[self.checked_name(agent)]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self.np_random = np.random.default_rng(checked_seed(seed))
        self._take_options(options)
        infos = self._begin()
        return self._present(self._games.observations()), self._present(infos.of_each_row())

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        names, games, shape = self.possible_agents, self._games, self._games.action_space.shape
        if not isinstance(actions, Mapping):
            raise UserError("The actions should be a dict, by agent.")
        rows = self._rows_of(actions) if self.agents else []
        rewards, infos = self._play(rows, (len(names), *shape))
        return (
            self._present(games.observations()),
            self._present(rewards.tolist()),
            *(dict.fromkeys(names, is_so) for is_so in self._ending),
            self._present(infos.of_each_row()),
        )

    def render(self) -> Any:
        """Through the first agent's eyes."""
        return self._picture()

    def close(self) -> None:
        self._close()

    def checked_name(self, name: str) -> str:
        if name not in self.possible_agents:
            raise UserError(f"{name!r} is no agent. They are {', '.join(self.possible_agents)}.")
        return name

    def _rows_of(self, actions: Mapping[str, Any]) -> list[Any]:
        names, shape = self.possible_agents, self._games.action_space.shape
        for name in dict.fromkeys([*actions, *names]):
            if self.checked_name(name) not in actions:
                raise UserError(f"'{name}' has no action.")
        return [checked_action(actions[name], shape, f"The action of '{name}'") for name in names]

    def _present(self, observations: Any) -> ByAgent:
        return dict(zip(self.possible_agents, each_row(observations), strict=True))
