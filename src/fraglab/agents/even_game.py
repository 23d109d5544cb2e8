"""The even game: each point moves the networks' skill against whoever won it.

That is a staircase, as in psychophysics (Robbins and Monro 1951), which settles where half of the
points are won. With teams, each side's networks have one. Without, each person has one, and a
network plays at the skill of the person whom it is fighting.
"""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fraglab.agents.group import AgentGroups
from fraglab.agents.skill import EVEN, HIGHEST_SKILL, LOWEST_SKILL, limits_at
from fraglab.files.documents import Document
from fraglab.game.events import EventKind
from fraglab.game.rules import NOBODY, Side
from fraglab.state.game_state import GameState

FOLLOW_MS = 250
MIDDLING_SKILL = 2.5  # from which a side starts
PERSONS_FIRST_SKILL = 1.0  # a good player's frags soon raise it, but a newcomer's games are slow
FIRST_STEP, LAST_STEP = 1.2, 0.2  # steps shrink as points are played, but a person may improve
CATCHING_UP, MOST_CATCHING_UP = 0.25, 1.0  # in skill, for each point of this game's lead
SKILL_A_SECOND = 0.2  # the fastest change


class Staircase(Document):
    skill: float = Field(ge=LOWEST_SKILL, le=HIGHEST_SKILL)
    points: float = Field(default=0, ge=0)

    def after(self, won: float) -> "Staircase":
        """`won` is by the networks, and negative for a point that they lost."""
        step = max(FIRST_STEP / (1 + self.points) ** 0.5, LAST_STEP)
        return Staircase(
            skill=_on_the_ladder(self.skill - step * won), points=self.points + abs(won)
        )


class EvenGame:
    """For one game. `staircases` are by name, and may last from game to game."""

    def __init__(
        self, state: GameState, agents: AgentGroups, staircases: dict[str, Staircase]
    ) -> None:
        self._state, self._staircases, self._time_ms = state, staircases, state.time_ms
        self._groups = {g.players[0]: g for g in agents.groups if g.policy.skill == EVEN}
        self._first = Staircase(
            skill=MIDDLING_SKILL if state.rules.has_teams else PERSONS_FIRST_SKILL
        )
        self._leads = defaultdict[str, float](float)
        self._latest_keys: dict[int, str] = {}
        self.skills: dict[str, float] = {}  # that each name meets now

    def __bool__(self) -> bool:
        return bool(self._groups)

    def count(self, events: NDArray[Any], names: Mapping[int, str]) -> None:
        """`names` are of all who are playing, by number."""
        for winner, loser in self._points(events):
            self._count_point(winner, loser, self._keys(names))

    def adjust(self, names: Mapping[int, str]) -> None:
        keys = self._latest_keys = self._keys(names)
        most = SKILL_A_SECOND * (self._state.time_ms - self._time_ms) / 1000
        self._time_ms = self._state.time_ms
        self.skills = {key: self._eased(key, most) for key in keys.values()}
        for number, group in self._groups.items():
            group.set_limits(limits_at(self.skill_of(number)))

    def skill_of(self, number: int) -> float:
        """Of one of its networks, now."""
        whose = number if self._state.rules.has_teams else self._groups[number].target
        if key := self._latest_keys.get(whose):
            return self.skills[key]
        return fmean(self.skills.values() or [MIDDLING_SKILL])

    def _keys(self, names: Mapping[int, str]) -> dict[int, str]:
        """The staircase that goes with each player, for those who have one."""
        if self._groups and not self._state.rules.has_teams:
            return {number: name for number, name in names.items() if number not in self._groups}
        return {number: self._key_of(self._side_of(number)) for number in self._groups}

    def _key_of(self, side: Side) -> str:
        """No player's name has a backslash."""
        return f"{side.name.lower()}\\{'captures' if self._state.rules.has_flags else 'frags'}"

    def _side_of(self, number: int) -> Side:
        return Side(self._state.players[number].side)

    def _points(self, events: NDArray[Any]) -> list[tuple[int, int]]:
        kind = EventKind.CAPTURE if self._state.rules.has_flags else EventKind.DEATH
        scored = events[(events["kind"] == kind) & (events["actor"] != NOBODY)]
        return list(zip(scored["actor"].tolist(), scored["subject"].tolist(), strict=True))

    def _count_point(self, winner: int, loser: int, keys: Mapping[int, str]) -> None:
        rules = self._state.rules
        if not rules.has_teams:
            if winner in self._groups and loser in keys:
                self._step(keys[loser], 1)
            elif loser in self._groups and winner in keys:
                self._step(keys[winner], -1)
        elif rules.has_flags or (loser != NOBODY and self._side_of(winner) != self._side_of(loser)):
            worth = 1 if rules.has_flags else 2 / len(self._state.players)
            for side in {self._side_of(number) for number in self._groups}:
                self._step(self._key_of(side), worth if side == self._side_of(winner) else -worth)

    def _step(self, key: str, won: float) -> None:
        """The latest comes last, so that the oldest can be forgotten."""
        self._staircases[key] = self._staircases.pop(key, self._first).after(won)
        self._leads[key] += won

    def _eased(self, key: str, most: float) -> float:
        behind = np.clip(-CATCHING_UP * self._leads[key], -MOST_CATCHING_UP, MOST_CATCHING_UP)
        wanted = _on_the_ladder(self._staircases.get(key, self._first).skill + behind)
        now = self.skills.get(key, wanted)
        return float(np.clip(wanted, now - most, now + most))


def _on_the_ladder(skill: float) -> float:
    return float(np.clip(skill, LOWEST_SKILL, HIGHEST_SKILL))
