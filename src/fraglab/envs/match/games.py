"""A batch of matches whose controller, for some players, is the caller."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from fraglab.agents.observers.catalogue import Observations, Observer, find_observer
from fraglab.agents.observers.pixels import seen_by
from fraglab.api.options import settings_of
from fraglab.envs.driver import Rows, unit_box
from fraglab.envs.infos import Infos
from fraglab.envs.match.agents import CallersAgents
from fraglab.envs.match.backends import ArenaBackend, EngineBackend, EnvBackend, LiveMatch
from fraglab.envs.match.custom_reward import CustomReward
from fraglab.envs.match.global_state import GlobalState
from fraglab.envs.match.lineup import EnvLineup, EnvLineups
from fraglab.envs.match.replays import EpisodeReplays
from fraglab.envs.match.settings import MatchEnvSettings
from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.game.rules import FRAME_MS
from fraglab.matches.runner import Purpose
from fraglab.worlds.world import MatchSpec

MAX_MATCHES = 4096
MAY_BE_FUNCTIONS = ("red", "blue", "observation", "rewards")
OF_AN_EPISODE = ("red", "blue", "replay")


class GamesSnapshot(NamedTuple):
    lineups: list[str]
    seeds: list[int]
    matches: Any


def _space_of(observer: Observer) -> Any:
    if observer.parts:
        return gymnasium.spaces.Dict({part.name: _space_of(part) for part in observer.parts})
    return gymnasium.spaces.Box(observer.low, observer.high, observer.shape, observer.dtype)


class MatchGames:
    def __init__(self, options: Mapping[str, Any], rows: int | None = None) -> None:
        """Without `rows`, it is one match."""
        self._arguments = {**options, **dict.fromkeys(OF_AN_EPISODE)}, rows
        own = {name: options[name] for name in MAY_BE_FUNCTIONS if callable(options.get(name))}
        settings = self._settings = settings_of(MatchEnvSettings, {**options, **dict.fromkeys(own)})
        observer = self._observer = find_observer(own.get("observation", settings.observation))
        red, blue = own.get("red", settings.red), own.get("blue", settings.blue)
        self.lineups = EnvLineups(settings, observer, red, blue)
        self._seated: dict[int, EnvLineup] = {}  # by match, as are these
        self._matches: dict[int, LiveMatch] = {}
        self.names = [settings.player_names[number] for number in settings.agent_numbers]
        self.mode, self.rows = settings.mode, rows or len(self.names)
        self.count = self._match_count(is_batch=bool(rows))
        self.step_ms, self._end_ms = settings.step_frames * FRAME_MS, settings.episode_ms
        self._map = settings.map_source(settings.map)
        self.backend: EnvBackend = (
            ArenaBackend(self._map, self.count)
            if settings.world == "arena"
            else EngineBackend(self._map, settings)
        )
        self._agents = CallersAgents(settings, self.backend.level, observer, self.rows)
        self._global_state = GlobalState(
            self.backend.level, MODES[settings.mode].rules.has_flags, 2 * settings.size, self.count
        )
        self._custom_reward = (
            CustomReward(own["rewards"], self._agents) if "rewards" in own else None
        )
        self.replays = EpisodeReplays(settings.world, self.backend, self.count)
        self.replays.want_each(options.get("replay", settings.replay))  # whose keys are numbers
        self.action_space = unit_box(settings.action_size)
        self.state_space = unit_box(self._global_state.size)
        self.observation_space = _space_of(observer)

    def __reduce__(self) -> tuple[Any, ...]:
        return MatchGames, self._arguments, {"lineups": self.lineups}

    @cached_property
    def identity(self) -> object:
        return self._settings.model_dump(), self._observer.name, self.rows, self._map.digest()

    def ends(self) -> dict[int, bool]:
        ends, times = dict.fromkeys(self.backend.decided, True), self.backend.times_ms
        if max(times) < self._end_ms:
            return ends
        return {number: False for number, ms in enumerate(times) if ms >= self._end_ms} | ends

    def reset(self, seeds: Sequence[int]) -> None:
        self.replays.close()
        self._begin_next(dict(enumerate(seeds)))
        self.backend.advance([FRAME_MS] * self.count)
        self._look_afresh()

    def step(self, actions: Rows, restarts: Mapping[int, int]) -> Rows:
        self._agents.act(actions)
        if restarts:
            self._begin_next(restarts)
        step_ms, times = self.step_ms, self.backend.times_ms
        # Steps end at FRAME_MS, in which everybody appears, and at each `step_ms` after it.
        self.replays.advance([ms + step_ms - (ms - FRAME_MS) % step_ms for ms in times])
        self._agents.observe_and_reward()
        if self._custom_reward:
            rewards = self._custom_reward.of_step(self.states())
        else:
            rewards = self._agents.rewards.copy()
        for number in restarts:
            rewards.reshape(self.count, -1)[number] = 0
        return rewards

    def observations(self) -> Observations:
        return self._agents.observations()

    def infos(self) -> Infos:
        return self._agents.infos

    def conclude(self, games: Collection[int]) -> Infos:
        self.replays.conclude(games)
        return self._agents.last_infos()

    def states(self) -> Rows:
        """A row for each match."""
        end_ms, times = self._end_ms, self.backend.times_ms
        return self._global_state.at([(end_ms - ms) / (end_ms - FRAME_MS) for ms in times])

    def picture(self, row: int) -> NDArray[np.uint8]:
        match, agent = divmod(row, len(self.names))
        state = self._matches[match].game_state
        return seen_by(self.backend.level, state, self._agents.players[agent])

    def snapshot(self) -> GamesSnapshot:
        return GamesSnapshot(self.lineups.save(), self._agents.seeds, self.backend.snapshot())

    def restore(self, snapshot: GamesSnapshot) -> None:
        self.lineups.restore(snapshot.lineups)
        self.replays.close()
        if self._seated != self.lineups.current:
            self._begin(dict(enumerate(snapshot.seeds)))
        self.backend.restore(snapshot.matches)
        self._agents.seeds = snapshot.seeds
        self._look_afresh()

    def close(self) -> None:
        self.replays.close()
        self.backend.close()

    def _begin_next(self, seeds: Mapping[int, int]) -> None:
        self.lineups.current |= dict.fromkeys(seeds, self.lineups.next)
        self.replays.begin(self._begin(seeds))

    def _begin(self, seeds: Mapping[int, int]) -> dict[int, MatchSpec]:
        """Each is seeded as the first of `fraglab match --seed`."""
        lineups = self.lineups.current
        specs = {
            number: MatchSpec(
                self._map,
                lineups[number].entries,
                self._end_ms,
                seed=(Purpose.MATCH, 0, 0, seed),
                frag_limit=self._settings.frag_limit,
            )
            for number, seed in seeds.items()
        }
        begun = self.backend.begin(specs)
        self._seated, self._matches = dict(lineups), self._matches | dict(begun)
        self._agents.join(begun, seeds)
        self._global_state.join(self._agents.links)
        return specs

    def _look_afresh(self) -> None:
        """The next step's rewards count from here."""
        self._agents.observe_and_reward()
        if self._custom_reward:
            self._custom_reward.begin(self.states())

    def _match_count(self, is_batch: bool) -> int:
        count, spare = divmod(self.rows, len(self.names))
        if spare or count > MAX_MATCHES:
            raise UserError(
                f"Each of a match's {len(self.names)} agents is an environment, so 'num_envs' "
                f"should be a multiple of that, for at most {MAX_MATCHES} matches."
            )
        if is_batch and self._settings.world != "arena":
            raise UserError("Only the arena is batched. Use vectorization_mode='async'.")
        return count
