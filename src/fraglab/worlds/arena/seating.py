"""Every player's compiled decisions, which take longer to make than the rest of a match."""

import threading

from fraglab.compiled import Array
from fraglab.teams.decisions import Decisions
from fraglab.teams.team import TeamSpec
from fraglab.worlds.world import MatchSpec, TeamEntry


def _decisions_of(entry: TeamEntry) -> list[Decisions]:
    return [entry.team.decisions(seat) for seat in range(entry.size)]


def new_decisions(spec: MatchSpec) -> Array[Decisions]:
    """By player number."""
    return Array.table(Decisions, [each for entry in spec.entries for each in _decisions_of(entry)])


class LastDecisions(threading.local):
    """Those of a thread's last match, since its next mostly has one of the same teams, or both."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[TeamSpec, list[Decisions]]] = {}

    def for_match(self, spec: MatchSpec) -> Array[Decisions]:
        """They hold scratch, so they serve only a match that this thread plays to its end."""
        decisions = []
        for number, entry in enumerate(spec.entries):
            team, own = self._kept.get(number, (None, []))
            if team != entry.team or len(own) != entry.size:
                self._kept[number] = entry.team, _decisions_of(entry)
            decisions += self._kept[number][1]
        return Array.table(Decisions, decisions)
