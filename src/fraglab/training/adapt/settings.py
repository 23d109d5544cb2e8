"""The settings of learning during play."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from fraglab.files.documents import problems_in_words
from fraglab.files.options import option
from fraglab.matches.settings import (
    TEAM_HELP,
    Minutes,
    Names,
    Size,
    maps_option,
    portable_team,
    split_commas,
)
from fraglab.runs.given import is_stand_in
from fraglab.runs.settings import CtfRunSettings
from fraglab.teams.learning import Goal, Learner
from fraglab.teams.reading import FIRST_READING, Reading
from fraglab.teams.role_tables import Table

OPEN_MAP, THESIS_MAP = "field", "strip"

Points = Annotated[int, Field(ge=1, le=10_000_000)]


def _in_full(words: str) -> str:
    try:
        return str(Reading.model_validate(words))
    except ValidationError as error:
        raise ValueError(problems_in_words(Reading, error)) from None


class PointSettings(CtfRunSettings):
    """Of an experiment that plays to a number of points."""

    size: Size = 4
    minutes: Minutes = option(60, "Game time between changes of side.")
    maps: Names = maps_option(OPEN_MAP)
    opponents: Names = option(["quake3"], TEAM_HELP, each="--opponent", min_length=1)
    points: Points = option(400, "Captures by both teams, in a run.")
    runs: int = option(1, "Independent runs.", ge=1, le=1000)
    reading: Annotated[str, AfterValidator(_in_full)] | None = option(
        None, "For the learner team: changes to its reading, such as shape=one,mutation=0.25."
    )

    def implied(self) -> dict[str, Any]:
        return super().implied() | self._implied_reading(Reading())

    def _implied_in_version_1(self) -> dict[str, Any]:
        return self.implied() | self._implied_reading(FIRST_READING)

    def _implied_reading(self, usual: Reading) -> dict[str, str]:
        return {"reading": str(usual)}

    def made_portable(self) -> Self:
        opponents = [name if is_stand_in(name) else portable_team(name) for name in self.opponents]
        return super().made_portable().model_copy(update={"opponents": opponents})


class AdaptSettings(PointSettings):
    """What is left out of the leader's settings is the team's own."""

    experiment: Literal["adapt"] = "adapt"
    team: str = option("static", "Whose weapons, items and leader to start from.")
    learner: Literal[Learner, "none"] | None = option(
        None, "thompson, team (Bakkes's) or none; by default the team's, or thompson."
    )
    goal: Goal | None = option(None, "win, or even for a close score; by default win.")
    roles: Annotated[Table, BeforeValidator(split_commas)] | None = option(
        None, "Roles on offer in each flag state besides the team's own, such as GH,M,H,GH."
    )
    time_cap: float | None = option(None, "For team: the cap on time scaling; by default 1.")
    change_every: Points | None = option(
        None, "Points until the next map and opponent; by default, equal parts."
    )
    no_control: bool = option(False, "Do not also play the same games without learning.")

    def _implied_reading(self, usual: Reading) -> dict[str, str]:
        """A team that brings its own learner brings its own reading."""
        return super()._implied_reading(usual) if self.learner == "team" else {}

    def made_portable(self) -> Self:
        """Each stage's length is fixed too, so that more points do not move the changes."""
        stages = max(len(self.maps), len(self.opponents))
        usual = math.ceil(self.points / stages) if stages > 1 else None
        fixed = {"team": portable_team(self.team), "change_every": self.change_every or usual}
        return super().made_portable().model_copy(update=fixed)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.learner == "none" and (
            self.goal or self.roles or self.reading or self.time_cap is not None
        ):
            raise ValueError("'goal', 'roles', 'reading' and 'time_cap' need a learner.")
        if self.change_every and len(self.maps) == len(self.opponents) == 1:
            raise ValueError("'change_every' needs a second map or opponent to change to.")
        return self
