"""What every world offers: it takes a fixture, and gives back what happened."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fraglab.errors import UserError
from fraglab.game.result import MatchResult
from fraglab.game.rules import Side
from fraglab.maps.catalogue import MapSource
from fraglab.replays.moments import Watcher
from fraglab.teams.tactician import Tactician
from fraglab.teams.team import Team

UNHANDICAPPED_SKILL = 4  # below it, the game cuts a bot's health and the damage that it does


@dataclass(frozen=True)
class Entry:
    team: Team
    side: Side
    size: int
    skill: int  # of its bots
    agent_seats: tuple[int, ...] = ()  # whose controls an environment holds

    def skill_of(self, seat: int) -> int:
        return UNHANDICAPPED_SKILL if seat in self.agent_seats else self.skill


@dataclass(frozen=True)
class Fixture:
    """All that decides a match. It holds plain values, so it can be sent to any worker."""

    map: MapSource
    entries: tuple[Entry, Entry]
    duration_ms: int
    seed: tuple[int, ...]
    most_captures: int | None = None  # by both teams together, which end it early

    @property
    def has_scripts(self) -> bool:
        return any(entry.team.scripts for entry in self.entries)

    def new_tacticians(self) -> dict[Side, Tactician]:
        made = {
            e.side: e.team.new_tactician((*self.seed, 1 + e.side), self.map.name)
            for e in self.entries
        }
        return {side: tactician for side, tactician in made.items() if tactician}

    def notes_of(self, tacticians: Mapping[Side, Tactician]) -> list[Mapping[str, Any]]:
        return [tacticians[e.side].notes() if e.side in tacticians else {} for e in self.entries]


def turn_order(fixture: Fixture, random: np.random.Generator) -> NDArray[np.int64]:
    """Who moves first has an edge. So the teams take turns, and a coin says which begins."""
    turns = [random.permutation(entry.size) for entry in fixture.entries]
    return np.argsort(np.concatenate([2 * turns[0], 2 * turns[1] + random.choice([-1, 1])]))


class MatchLostError(UserError):
    """The world broke down in mid-match. Playing it again may well work."""


class World(Protocol):
    def prepare(self, source: MapSource) -> None:
        """Do the slow work that a map needs, and raise UserError if it cannot be played."""

    def why_unplayable(self, source: MapSource) -> str | None:
        """It may be quicker than `prepare`."""

    def play(self, fixture: Fixture, watcher: Watcher | None = None) -> MatchResult:
        """May be called from several threads at once. Being watched changes nothing."""

    def abandoning(self) -> AbstractContextManager[None]:
        """Meanwhile nobody wants its matches, so it ends those that would take long."""
