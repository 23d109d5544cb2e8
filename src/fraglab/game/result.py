"""One finished match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.game.events import EventKind
from fraglab.game.modes import MODES, ModeName
from fraglab.game.player_stats import PlayerStats
from fraglab.game.rules import NOBODY


@dataclass(frozen=True)
class MatchResult:
    sizes: tuple[int, int]
    duration_ms: int
    events: NDArray[Any]  # of Event, in order
    mode: ModeName = "ctf"
    # Of PlayerStats, by number
    stats: NDArray[Any] = field(default_factory=lambda: np.zeros(0, PlayerStats.dtype))
    watched_players: int = 0  # those of whom the world can tell when they are stuck
    stuck_ms: int = 0  # summed over them
    longest_stuck_ms: int = 0
    notes: Sequence[Mapping[str, Any]] = ({}, {})  # of each team's leader, such as what it learned
    experience: Sequence[NDArray[Any]] = ()  # of each policy that was recorded

    def team_of(self, players: NDArray[Any]) -> NDArray[np.int64]:
        """0 for the first team, 1 for the second, and NOBODY for nobody."""
        return np.where(players == NOBODY, NOBODY, players >= self.sizes[0])

    def of_kind(self, kind: EventKind) -> NDArray[Any]:
        events: NDArray[Any] = self.events[self.events["kind"] == kind]
        return events

    @property
    def frags(self) -> NDArray[Any]:
        """The deaths that an enemy caused."""
        deaths = self.of_kind(EventKind.DEATH)
        frags: NDArray[Any] = deaths[self.is_frag(deaths)]
        return frags

    @property
    def points(self) -> NDArray[np.int64]:
        """By team: captures, or without flags, frags."""
        has_flags = MODES[self.mode].rules.has_flags
        return self.count_by_team(self.of_kind(EventKind.CAPTURE) if has_flags else self.frags)

    def is_frag(self, deaths: NDArray[Any]) -> NDArray[np.bool_]:
        killers, victims = deaths["actor"], deaths["subject"]
        if MODES[self.mode].rules.has_teams:
            killers, victims = self.team_of(killers), self.team_of(victims)
        return np.asarray((killers != NOBODY) & (victims != NOBODY) & (killers != victims))

    def count_by_team(self, events: NDArray[Any]) -> NDArray[np.int64]:
        return np.bincount(self.team_of(events["actor"]), minlength=2)
