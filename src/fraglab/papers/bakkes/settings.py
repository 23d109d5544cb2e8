"""The settings of reproducing Bakkes."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fraglab.files.options import option
from fraglab.matches.settings import LIMITS_OPTIONS, MODE_OPTIONS, Names
from fraglab.training.adapt.settings import THESIS_MAP, AdaptSettings, PointSettings

GRID_SIZE = {"runs": 16, "points": 200}  # of each cell


class BakkesSettings(PointSettings):
    withheld = (
        LIMITS_OPTIONS | MODE_OPTIONS | {"minutes", "skill", "opponent_skill", "extra_weapons"}
    )

    experiment: Literal["bakkes"] = "bakkes"
    maps: Names = Field(default=[THESIS_MAP], min_length=1)
    opponents: Names = Field(default=["static", "impatient"], min_length=1)
    points: int = Field(default=400, ge=150, le=100_000)
    runs: int = option(100, "Runs of each learner.", ge=2, le=1000)
    search_points: int = option(
        60_000, "Points to spend on finding each ceiling.", ge=1, le=10_000_000
    )
    sensitivity: bool = option(
        False, "Run the grid of readings: {runs} runs to {points} points each.".format(**GRID_SIZE)
    )

    def arm(self, **own: Any) -> AdaptSettings:
        """The settings of the runs with one learner."""
        shared = self.model_dump(exclude={"experiment", "search_points", "sensitivity"})
        return AdaptSettings.model_validate(shared | own | {"no_control": True})  # one arm is

    @model_validator(mode="before")
    @classmethod
    def _size_the_grid(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return GRID_SIZE | fields if fields.get("sensitivity") is True else fields

    @model_validator(mode="after")
    def _has_one_map(self) -> Self:
        if len(self.maps) > 1:
            raise ValueError("a reproduction is on one map.")
        return self


ARMS_SHARE = BakkesSettings.model_fields.keys() - {"experiment", "derived"}
