"""The settings of playing in the arena and in a real world."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fraglab.files.options import option
from fraglab.game.modes import MODES, ModeName
from fraglab.matches.settings import (
    DEATHMATCH_MAPS,
    LIMITS_OPTIONS,
    REFERENCE_MAPS,
    Names,
    PlaySettings,
    split_commas,
)

PROBES = ("rail-first", "machinegun-only", "no-detours")
LEADER_PROBES = ("all-attack", "rush")


@dataclass(frozen=True)
class UsualComparison:
    maps: tuple[str, ...]  # the reference maps
    probes: tuple[str, ...]
    hours: float
    probe_hours: float


USUAL: dict[ModeName, UsualComparison] = {
    "ctf": UsualComparison(REFERENCE_MAPS, PROBES + LEADER_PROBES, 4, 2),
    "tdm": UsualComparison(DEATHMATCH_MAPS, PROBES, 1, 1),
    "duel": UsualComparison(DEATHMATCH_MAPS, PROBES, 2, 2),
    "ffa": UsualComparison(DEATHMATCH_MAPS, PROBES, 1, 1),
}

Draw = Annotated[int, Field(ge=0, le=1000)]
Hours = Annotated[float, Field(gt=0, le=1000)]


class ComparisonSettings(PlaySettings):
    """For playing in the arena and in a real world."""

    withheld = frozenset({"opponent_skill", "extra_weapons"})

    world: Literal["quake3", "openarena"] = option("quake3", "quake3 or openarena.")
    maps: Names | None = option(
        None, "A real map.", shown="the mode's reference maps", each="--map"
    )
    draw: Draw | None = option(
        None, "Draw this many maps by the seed, in place of the reference maps."
    )

    @property
    def named_maps(self) -> list[str]:
        return self.maps or list(USUAL[self.mode].maps)

    @property
    def drawn_count(self) -> int:
        return self.draw or 0

    @property
    def takes_all_maps(self) -> bool:
        return False


class EvaluationSettings(ComparisonSettings):
    captures: int = option(300, "Real captures on each map.", ge=1, le=1_000_000)
    frags: int = option(1000, "Without flags, real frags on each map.", ge=1, le=1_000_000)
    hours: float = option(20, "Leave a map after this many real game hours.", gt=0, le=100_000)

    @model_validator(mode="after")
    def _counts_the_modes_points(self) -> Self:
        points = MODES[self.mode].points
        for name in {"captures", "frags"} - {points}:
            if name in self.model_fields_set:
                raise ValueError(f"the mode '{self.mode}' counts {points}. Set that, not '{name}'.")
        return self

    @property
    def points(self) -> int:
        """Of the real game, on each map."""
        return int(getattr(self, MODES[self.mode].points))

    @property
    def named_maps(self) -> list[str]:
        """Drawn maps take the place of the reference maps."""
        return [] if self.draw and not self.maps else super().named_maps


def _by_mode(name: str) -> str:
    return ", ".join(f"{getattr(usual, name)} in {mode}" for mode, usual in USUAL.items())


class CalibrationSettings(ComparisonSettings):
    withheld = ComparisonSettings.withheld | LIMITS_OPTIONS

    draw: Draw | None = option(
        None,
        "Add this many maps, drawn by the seed.",
        shown="as many as the reference maps, without --map",
    )
    all_maps: bool = option(False, "Take every map of the mode that both worlds can play.")
    hours: Hours | None = option(
        None, "Real game hours of stock against stock on each map.", shown=_by_mode("hours")
    )
    probes: Annotated[list[str] | None, BeforeValidator(split_commas)] = option(
        None, "Teams to play against stock, with commas.", shown="the mode's probes"
    )
    probe_hours: Hours | None = option(
        None, "Real game hours for each.", shown=_by_mode("probe_hours")
    )
    skip_physics: bool = option(False, "Leave out the checks of collision and movement.")

    @model_validator(mode="after")
    def _chooses_maps_one_way(self) -> Self:
        if self.all_maps and (self.maps or self.draw):
            raise ValueError("all maps leave none to name or to draw. Drop --map and --draw.")
        return self

    @property
    def drawn_count(self) -> int:
        is_usual = self.draw is None and not self.maps and not self.all_maps
        return len(self.named_maps) if is_usual else super().drawn_count

    @property
    def takes_all_maps(self) -> bool:
        return self.all_maps
