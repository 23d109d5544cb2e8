"""What every world offers: it takes a match's specification, and gives back what happened."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.limits import LimitsName
from fraglab.agents.policy import PolicySpec
from fraglab.agents.skill import EVEN, HIGHEST_SKILL, AnySkill
from fraglab.errors import UserError
from fraglab.game.modes import MODES, ModeName
from fraglab.game.result import MatchResult
from fraglab.game.rules import Side
from fraglab.maps.catalogue import MapSource
from fraglab.replays.reel import Watcher
from fraglab.teams.controllers import Controller, GameBot, controller_of
from fraglab.teams.online_leader import OnlineLeader
from fraglab.teams.team import TeamSpec

UNHANDICAPPED_SKILL = 4  # below it, the game cuts a bot's health and the damage that it does


@dataclass(frozen=True)
class TeamEntry:
    team: TeamSpec
    side: Side
    size: int
    skill: int  # of its bots
    limits: LimitsName | None = None  # in place of its policies' own
    skills: tuple[AnySkill | None, ...] = ()  # by seat, in place of `skill` and `limits`

    def controller(self, seat: int) -> Controller:
        return self._controllers[seat]

    def skill_of(self, seat: int) -> int:
        if not isinstance(self.controller(seat), GameBot):
            return UNHANDICAPPED_SKILL
        if self.team.is_hard:
            return HIGHEST_SKILL
        own = self._own_skill(seat)
        return self.skill if own is None or own == EVEN else max(round(own), 1)

    def _own_skill(self, seat: int) -> AnySkill | None:
        return self.skills[seat] if self.skills else None

    @cached_property
    def _controllers(self) -> list[Controller]:
        return [self._controller(seat) for seat in range(self.size)]

    def _controller(self, seat: int) -> Controller:
        own = controller_of(self.team, seat)
        if isinstance(own, GameBot):
            return own
        skill = self._own_skill(seat) if own.has_skill else None
        return replace(own, limits=self.limits or own.limits, side=self.side, skill=skill)


@dataclass(frozen=True)
class MatchSpec:
    """All that decides a match. It holds plain values, so it can be sent to any worker."""

    map: MapSource
    entries: tuple[TeamEntry, TeamEntry]
    duration_ms: int
    seed: tuple[int, ...]
    most_captures: int | None = None  # by both teams together, which end it early
    frag_limit: int | None = None  # as in the game: the score of a team, or without teams, a player

    @property
    def mode(self) -> ModeName:
        return self.map.mode

    @property
    def teams(self) -> list[int]:
        """By player number: its side or, where each plays for itself, its own number."""
        sides = [int(entry.side) for entry in self.entries for _ in range(entry.size)]
        return sides if MODES[self.mode].rules.has_teams else list(range(len(sides)))

    def is_at_frag_limit(self, stats: NDArray[Any]) -> bool:
        """`stats` are of PlayerStats, by player number."""
        own = stats[: sum(entry.size for entry in self.entries)]
        best = np.bincount(self.teams, own["frags"] - own["suicides"]).max()
        return self.frag_limit is not None and bool(best >= self.frag_limit)

    @property
    def has_scripts(self) -> bool:
        return any(entry.team.scripts for entry in self.entries)

    @property
    def policies(self) -> list[PolicySpec | None]:
        """By player number, with None for a bot."""
        controllers = (e.controller(seat) for e in self.entries for seat in range(e.size))
        return [each if isinstance(each, PolicySpec) else None for each in controllers]

    @property
    def names(self) -> dict[int, str]:
        """By player number. In a match, nobody has another."""
        return {number: str(number) for number in range(len(self.teams))}

    @property
    def runs_users_code(self) -> bool:
        return self.has_scripts or any(policy.calls_python for policy in self.policies if policy)

    def new_online_leaders(self) -> dict[Side, OnlineLeader]:
        if not MODES[self.mode].rules.has_flags:  # leaders deal out roles about the flags
            return {}
        made = {
            e.side: e.team.new_online_leader((*self.seed, 1 + e.side), self.map.name)
            for e in self.entries
        }
        return {side: online_leader for side, online_leader in made.items() if online_leader}

    def notes_of(self, online_leaders: Mapping[Side, OnlineLeader]) -> list[Mapping[str, Any]]:
        return [
            online_leaders[e.side].notes() if e.side in online_leaders else {} for e in self.entries
        ]


def turn_order(spec: MatchSpec, random: np.random.Generator) -> NDArray[np.int64]:
    """Who moves first has an edge. So the teams take turns, and a coin says which begins."""
    turns = [random.permutation(entry.size) for entry in spec.entries]
    return np.argsort(np.concatenate([2 * turns[0], 2 * turns[1] + random.choice([-1, 1])]))


class MatchLostError(UserError):
    """The world broke down in mid-match. Playing it again may well work."""


class World(Protocol):
    def prepare(self, source: MapSource, has_bots: bool = True) -> None:
        """Do the slow work that a map needs, and raise UserError if it cannot be played.

        Without `has_bots`, policies move every player.
        """

    def why_unplayable(self, source: MapSource) -> str | None:
        """It may be quicker than `prepare`."""

    def play(self, spec: MatchSpec, watcher: Watcher | None = None) -> MatchResult:
        """May be called from several threads at once. Being watched changes nothing."""

    def abandoning(self) -> AbstractContextManager[None]:
        """Meanwhile nobody wants its matches, so it ends those that would take long."""
