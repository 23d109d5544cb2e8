"""A match with agents that answer in turn, and then all move at once.

PettingZoo's own conversion would leave the turn out of a saved state.
"""

from copy import deepcopy
from typing import Any, NamedTuple

import gymnasium
from pettingzoo import AECEnv

from fraglab.api.options import PathLike
from fraglab.api.team import TeamLike
from fraglab.envs.driver import NOT_BEGUN, Rows, checked_action
from fraglab.envs.match.parallel import ByAgent, MatchParallelEnv
from fraglab.errors import UserError

OF_A_TURN = (
    *("agents", "agent_selection", "rewards", "terminations", "truncations", "infos"),
    *("_cumulative_rewards", "_observations", "_actions"),
)


class SavedTurn(NamedTuple):
    match: object
    turn: dict[str, Any]


class MatchAecEnv(AECEnv):
    """A match in which agents answer in turn. It has the parallel one's options and methods."""

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        env = self._parallel = MatchParallelEnv(render_mode, **options)
        self.metadata, self.render_mode = env.metadata | {"is_parallelizable": True}, render_mode
        self.possible_agents, self.state_space = env.possible_agents, env.state_space
        self.action_spaces, self.observation_spaces = env.action_spaces, env.observation_spaces
        self.agents: list[str] = []
        self._observations: ByAgent = {}

    @property
    def port(self) -> int | None:
        return self._parallel.port

    def action_space(self, agent: str) -> gymnasium.spaces.Box:
        return self._parallel.action_space(agent)

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self._parallel.observation_space(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._observations, self.infos = self._parallel.reset(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self._actions: ByAgent = {}
        self.agent_selection = self.agents[0]

    def observe(self, agent: str) -> Any:
        if not self._observations:
            raise UserError(f"{NOT_BEGUN} Call reset().")
        return self._observations[self._parallel.checked_name(agent)]

    def step(self, action: Rows | None) -> None:
        if not self.agents:
            raise UserError("There is no episode under way. Call reset().")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        shape = self.action_space(agent).shape
        self._actions[agent] = checked_action(action, shape, f"The action of '{agent}'").copy()
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        if len(self._actions) == len(self.agents):
            step, self._actions = self._parallel.step(self._actions), {}
            self._observations, self.rewards, self.terminations, self.truncations, self.infos = step
        self._accumulate_rewards()
        self.agent_selection = self.agents[len(self._actions)]

    def state(self) -> Rows:
        return self._parallel.state()

    def render(self) -> Any:
        return self._parallel.render()

    def close(self) -> None:
        self.agents = []
        self._parallel.close()

    def set_teams(self, red: TeamLike | None = None, blue: TeamLike | None = None) -> None:
        self._parallel.set_teams(red, blue)

    def record_replay(self, path: PathLike, match: int = 0) -> None:
        self._parallel.record_replay(path, match)

    def save_state(self) -> object:
        match = self._parallel.save_state()
        return SavedTurn(match, deepcopy({name: getattr(self, name) for name in OF_A_TURN}))

    def restore_state(self, state: object) -> Any:
        """Gives the observation of the agent whose turn it is."""
        if not isinstance(state, SavedTurn):
            raise UserError("That is nothing that this kind of environment's save_state() gave.")
        self._parallel.restore_state(state.match)
        for name, value in deepcopy(state.turn).items():
            setattr(self, name, value)
        return self.observe(self.agent_selection)
