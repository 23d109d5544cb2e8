"""A leader that learns during play, as a team file describes it."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from fraglab.files.documents import MOST_UNKNOWN_KEYS, Document
from fraglab.learn.online.adapter import Adapter, Game, Transition
from fraglab.learn.online.team import NEUTRAL, TeamEvolution, TeamParameters
from fraglab.learn.online.thompson import ThompsonParameters, ThompsonSampler
from fraglab.teams.observation import FlagState
from fraglab.teams.role_tables import TABLE_LETTERS, Table, division_of

Learner = Literal["thompson", "team"]
Goal = Literal["win", "even"]
Numbers = Annotated[list[Annotated[float, Field(ge=-1e15, le=1e15)]], Field(fail_fast=True)]

USUAL_ROLES: dict[Learner, tuple[str, ...]] = {
    "team": ("DRA", "DRE", "DRA", "ERA"),  # the thesis's defensive, roaming and offensive
    "thompson": (TABLE_LETTERS,) * len(FlagState),
}
RAIDERS = "AEH"  # with both flags home, these go for the flag
FORWARDNESS = {"G": -1, "D": -1, "M": 0, "R": 0, "H": 1, "E": 1, "A": 1}
LAG_SECONDS = 3.0


class Learning(Document):
    learner: Learner = "thompson"
    goal: Goal = "win"
    roles: Table | None = None  # to choose among, in each flag state
    time_cap: float = Field(default=TeamParameters.time_cap, ge=0, le=1)
    memory: dict[str, Numbers] = Field(default={})

    @field_validator("memory", mode="before")
    @classmethod
    def _has_few_parts(cls, memory: object) -> object:
        """Before each is checked: `max_length` would first report on every wrong one."""
        if isinstance(memory, dict) and len(memory) > MOST_UNKNOWN_KEYS:
            raise ValueError(f"it has {len(memory):,} parts, which no learner has.")
        return memory

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.learner == "team" and self.goal != "win":
            raise ValueError("the learner 'team' only plays to win.")
        if self.learner != "team" and self.time_cap != TeamParameters.time_cap:
            raise ValueError("'time_cap' is for the learner 'team'.")
        try:
            self.adapter(self.offered_roles, np.random.default_rng(0))
        except ValueError as error:
            raise ValueError(f"its memory is damaged: {error}.") from None
        return self

    @property
    def offered_roles(self) -> Sequence[str]:
        return self.roles or USUAL_ROLES[self.learner]

    def adapter(self, start: Sequence[str], random: np.random.Generator) -> Adapter:
        game = capture_the_flag(start, self.offered_roles)
        adapter: Adapter
        if self.learner == "team":
            adapter = TeamEvolution(game, TeamParameters(time_cap=self.time_cap), random)
        else:
            adapter = ThompsonSampler(game, ThompsonParameters(even=self.goal == "even"), random)
        if self.memory:
            adapter.recall(self.memory)
        return adapter


def capture_the_flag(start: Sequence[str], roles: Sequence[str]) -> Game:
    counts, offered = (np.array([division_of(word) for word in table]) for table in (start, roles))
    driving = np.zeros(counts.shape, bool)
    driving[FlagState.BOTH_HOME] = division_of(RAIDERS)
    traits = [FORWARDNESS[letter] for letter in TABLE_LETTERS]
    designed = counts / counts.sum(axis=1, keepdims=True)
    return Game(designed, desirability, offered + counts > 0, driving, traits, LAG_SECONDS)


def desirability(transition: Transition) -> float:
    """Bakkes, figure 3.3."""
    moved = transition.start ^ transition.end
    if moved == FlagState.BOTH_TAKEN:
        return NEUTRAL
    if transition.point:
        return float(transition.point > 0)
    is_now_away = bool(transition.end & moved)
    return float(is_now_away == (moved == FlagState.THEIRS_TAKEN))
