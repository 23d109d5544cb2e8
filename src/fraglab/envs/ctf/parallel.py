"""Capture the flag as PettingZoo has it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import ParallelEnv

from fraglab.envs.batch import Driver, info_of
from fraglab.envs.ctf.games import CtfGames
from fraglab.envs.ctf.gym import METADATA
from fraglab.errors import UserError

ByAgent = dict[str, Any]
Spaces = dict[str, gymnasium.spaces.Box]


class CtfParallelEnv(Driver, ParallelEnv):
    metadata = METADATA | {"name": "fraglab_ctf_v0"}

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        games = CtfGames({"agents": ["red", "blue"]} | options)
        super().__init__(games, render_mode)
        self.possible_agents, self.np_random = list(games.names), np.random.default_rng()
        self.action_spaces: Spaces = {name: deepcopy(games.action_space) for name in games.names}
        self.observation_spaces: Spaces = {
            name: deepcopy(games.observation_space) for name in games.names
        }

    @property
    def agents(self) -> list[str]:
        """A frag ends nobody, for this interface would not let them back."""
        return list(self.possible_agents) if self._has_begun and not self._games.is_over else []

    def action_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self._begin()
        return self._present(self._games.observations()), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        names, games, shape = self.possible_agents, self._games, self._games.action_space.shape
        if not isinstance(actions, Mapping):
            raise UserError("The actions should be a dict, by agent.")
        for name in dict.fromkeys([*actions, *names]) if self.agents else ():
            if name not in names or name not in actions:
                raise UserError(f"'{name}' {'has no action' if name in names else 'is no agent'}.")
            if np.shape(actions[name]) != shape:
                raise UserError(f"The action of '{name}' should have the shape {shape}.")
        rewards = self._play([actions.get(name, ()) for name in names], (len(names), *shape))
        return (
            self._present(games.observations()),
            self._present(rewards.tolist()),
            dict.fromkeys(names, False),
            dict.fromkeys(names, games.is_over),
            self._infos(),
        )

    def render(self) -> Any:
        """Through the first agent's eyes."""
        return self._picture()

    def close(self) -> None:
        self._games.close()

    def _present(self, observations: Any) -> ByAgent:
        return dict(zip(self.possible_agents, observations, strict=True))

    def _infos(self) -> ByAgent:
        infos = self._games.infos()
        return self._present([info_of(infos, row) for row in range(self._games.rows)])
