"""What every world offers: it takes a fixture, and gives back what happened."""

from dataclasses import dataclass
from typing import Protocol

from fraglab.game.result import MatchResult
from fraglab.game.rules import Side
from fraglab.maps.catalogue import MapSource
from fraglab.teams.team import Team


@dataclass(frozen=True)
class Entry:
    team: Team
    side: Side
    size: int
    skill: int


@dataclass(frozen=True)
class Fixture:
    """All that decides a match. It holds plain values, so it can be sent to any worker."""

    map: MapSource
    entries: tuple[Entry, Entry]
    duration_ms: int
    seed: tuple[int, ...]


class World(Protocol):
    def prepare(self, source: MapSource) -> None:
        """Do the slow work that a map needs, and raise UserError if it cannot be played."""

    def play(self, fixture: Fixture) -> MatchResult:
        """May be called from several threads at once."""
