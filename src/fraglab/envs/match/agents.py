"""The caller's agents in a batch of matches: their actions, observations, rewards and infos."""

from collections.abc import Mapping, Sequence
from copy import deepcopy

import numpy as np

from fraglab.agents.group import AgentGroup, compiled_size
from fraglab.agents.observers.audience import Audience
from fraglab.agents.observers.catalogue import Observations, Observer
from fraglab.compiled import Array
from fraglab.envs.driver import Rows
from fraglab.envs.infos import Columns, InfoLayout, Infos
from fraglab.envs.match.backends import LiveMatch
from fraglab.envs.match.scoring import (
    AgentRecord,
    MatchLink,
    RewardWeights,
    ScoreSheet,
    record_and_reward,
)
from fraglab.envs.match.settings import MatchEnvSettings
from fraglab.game.player_stats import PlayerStats, as_numbers, stats_summary
from fraglab.state.game_state import GameState
from fraglab.state.level import Level

RECORD_WIDTH, STATS_WIDTH = AgentRecord.dtype.itemsize // 8, PlayerStats.dtype.itemsize // 8


def _stats_columns(first: int) -> Columns:
    return stats_summary(np.arange(first, first + STATS_WIDTH).view(PlayerStats.dtype)[0])


COLUMNS = {
    name: _stats_columns(column) if name == "stats" else column
    for column, name in enumerate(AgentRecord.layouts)
}
LAYOUT = InfoLayout(COLUMNS)


def _callers_groups(match: LiveMatch) -> list[AgentGroup]:
    return [group for group in match.agents.groups if group.policy.act is None]


class CallersAgents:
    """Each is a row, match after match. The matches share that array, so a step gathers nothing."""

    def __init__(
        self, settings: MatchEnvSettings, level: Level, observer: Observer, rows: int
    ) -> None:
        self.players = settings.agent_numbers  # in each match
        self._player_names, self._level, self._look = settings.player_names, level, observer.look
        self._rows = np.zeros((rows, compiled_size(observer) + settings.action_size), np.float32)
        self._observations, self._actions = np.hsplit(self._rows, [compiled_size(observer)])
        self._records = np.zeros((rows, RECORD_WIDTH), np.int64)
        self.rewards, self.infos = np.zeros(rows), Infos(LAYOUT, self._records)
        self._blank_sheet = ScoreSheet(
            players=Array.of(int, self.players),
            weights=RewardWeights(**dict(settings.rewards)),
            rewards=Array.of(float, self.rewards),
            records=Array.of(AgentRecord, self._records.view(AgentRecord.dtype).ravel()),
        )
        self._seeds = self._blank_sheet.records.numpy["match_seed"].reshape(-1, len(self.players))
        self._matches: dict[int, LiveMatch] = {}
        self._kept: Observations | None = None
        self._links: dict[int, MatchLink] = {}

    def join(self, matches: Mapping[int, LiveMatch], seeds: Mapping[int, int]) -> None:
        """Both are by number. Other matches go on as they were."""
        for number, match in matches.items():
            self._matches[number], self._seeds[number] = match, seeds[number]
            self._links[number] = MatchLink(state=Array.of(GameState, match.game_state.memory))
            first = number * len(self.players)
            for group in _callers_groups(match):
                group.move_rows(self._rows[first : first + len(group.players)])
                first += len(group.players)
        self.links = Array.table(MatchLink, list(self._links.values()))
        self._sheet = self._blank_sheet.copy()  # which lets go of the last episode's arrays
        self._sheet.matches = self.links
        if self._look:
            self._audience = Audience(
                [
                    (m.game_state, g.batch)
                    for m in self._matches.values()
                    for g in _callers_groups(m)
                ]
            )

    @property
    def seeds(self) -> list[int]:
        """By match."""
        return list(map(int, self._seeds[:, 0]))

    @seeds.setter
    def seeds(self, seeds: Sequence[int]) -> None:
        self._seeds[:] = np.reshape(seeds, (-1, 1))

    def act(self, actions: Rows) -> None:
        self._actions[:] = actions

    def observe_and_reward(self) -> None:
        """The rewards are for what has happened since the last call."""
        record_and_reward(self._sheet)
        self._kept = None

    def observations(self, is_asked_again: bool = False) -> Observations:
        """The caller's to keep. A look is taken only here, so that its pictures need no copying."""
        if not self._look:
            return self._observations.copy()
        seen = self._look(self._level, self._audience) if self._kept is None else self._kept
        self._kept = deepcopy(seen) if is_asked_again else None
        return seen

    def last_infos(self) -> Infos:
        """With the statistics of every player, agent or not."""
        names = self._player_names
        stats = [
            as_numbers(m.game_state.stats.numpy[: len(names)]).ravel()
            for m in self._matches.values()
        ]
        players = {
            name: _stats_columns(RECORD_WIDTH + number * STATS_WIDTH)
            for number, name in enumerate(names)
        }
        table = np.hstack([self._records, np.repeat(stats, len(self.players), axis=0)])
        return Infos(InfoLayout({**COLUMNS, "players": players}), table)
