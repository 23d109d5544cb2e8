"""One finished match. Every statistic is worked out from its events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.game.events import EventKind
from fraglab.game.rules import NOBODY


@dataclass(frozen=True)
class MatchResult:
    sizes: tuple[int, int]
    duration_ms: int
    events: NDArray[Any]  # of Event, in order
    stuck_ms: int | None = None  # summed over the players; None if the world cannot tell
    longest_stuck_ms: int = 0
    notes: Sequence[Mapping[str, Any]] = ({}, {})  # of each team's leader, such as what it learned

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
        frags: NDArray[Any] = deaths[
            self.team_of(deaths["actor"]) == 1 - self.team_of(deaths["subject"])
        ]
        return frags

    def count_by_team(self, events: NDArray[Any]) -> NDArray[np.int64]:
        return np.bincount(self.team_of(events["actor"]), minlength=2)
