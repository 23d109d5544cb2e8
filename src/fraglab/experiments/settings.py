"""Every setting, with its default and its range. Flags, --config and run folders all come here."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fraglab.files.documents import Document
from fraglab.game.limits import MOST_MINUTES, MOST_PER_REAL_SIDE, MOST_PER_SIDE
from fraglab.game.rules import Side
from fraglab.teams.team import Team
from fraglab.worlds.world import Entry

FORMAT_VERSION = 1
DEFAULT_MAP, DEFAULT_REAL_MAP = "bastion", "ps37ctf2"
PROBES = ("rail-first", "machinegun-only", "no-detours", "all-attack", "rush")

Skill = Annotated[int, Field(ge=1, le=5)]
Seed = Annotated[int, Field(ge=0, lt=1 << 63)]


def _split_commas(value: Any) -> Any:
    return (
        [word.strip() for word in value.split(",") if word.strip()]
        if isinstance(value, str)
        else value
    )


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[list[str], BeforeValidator(_listed)]


class GameSettings(Document):
    world: Literal["arena", "quake3", "openarena"] = "arena"
    extra_weapons: bool = False
    size: int = Field(default=6, ge=1, le=MOST_PER_SIDE)
    skill: Skill = 4
    opponent_skill: Skill | None = None  # the same as `skill`
    seed: Seed = 1
    game_dirs: Names = Field(default=[])

    @model_validator(mode="before")
    @classmethod
    def _default_to_a_real_map(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.get("world", cls.model_fields["world"].default) == "arena":
            return fields
        return dict.fromkeys({"map", "maps"} & cls.model_fields.keys(), DEFAULT_REAL_MAP) | fields

    @model_validator(mode="after")
    def _suits_the_world(self) -> Self:
        if self.extra_weapons and self.world != "openarena":
            raise ValueError("only the world 'openarena' has extra weapons.")
        if self.size > MOST_PER_REAL_SIDE and self.world != "arena":
            raise ValueError(f"the real game has memory for only {MOST_PER_REAL_SIDE} bots a side.")
        return self

    @property
    def game_folders(self) -> list[Path]:
        return [Path(folder) for folder in self.game_dirs]

    def entries(self, teams: tuple[Team, Team], side: Side) -> tuple[Entry, Entry]:
        """`side` is the first team's."""
        return (
            Entry(teams[0], side, self.size, self.skill),
            Entry(teams[1], Side(1 - side), self.size, self.opponent_skill or self.skill),
        )


class PlaySettings(GameSettings):
    minutes: float = Field(default=10, ge=0.01, le=MOST_MINUTES)

    @property
    def duration_ms(self) -> int:
        return round(self.minutes * 60_000)


class MatchSettings(PlaySettings):
    map: str = DEFAULT_MAP
    matches: int = Field(default=6, ge=1, le=1_000_000)


class CalibrationSettings(PlaySettings):
    world: Literal["quake3", "openarena"] = "quake3"
    maps: Names | None = None
    draw: int | None = Field(default=None, ge=0, le=1000)
    hours: float = Field(default=4, gt=0, le=1000)
    probes: Annotated[list[str], BeforeValidator(_split_commas)] = Field(default=list(PROBES))
    probe_hours: float = Field(default=2, gt=0, le=1000)

    @model_validator(mode="before")
    @classmethod
    def _default_to_a_real_map(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """It has its own maps to default to."""
        return fields


class CtfSettings(PlaySettings):
    format_version: Literal[1] = 1
    fraglab_version: str | None = None  # that began the run
    experiment: Literal["ctf"] = "ctf"
    maps: Names = Field(default=[DEFAULT_MAP], min_length=1)
    opponent: str = "stock"
    method: Literal["ga"] = "ga"
    learn: Annotated[list[Literal["weapons", "items"]], BeforeValidator(_split_commas)] = Field(
        default=["weapons", "items"], min_length=1
    )
    generations: int = Field(default=200, ge=1, le=100_000_000)
    runs: int = Field(default=1, ge=1, le=1000)
    matches: int = Field(default=6, ge=1, le=10_000)  # in a generation
    crossover: float = Field(default=0.1, ge=0, le=1)
    mutation: float = Field(default=0.05, ge=0, le=100)
    test_captures: int = Field(default=300, ge=1, le=1_000_000)

    @model_validator(mode="after")
    def _can_breed(self) -> Self:
        if self.size < 2:
            raise ValueError("the team is the population, so 'size' must be at least 2.")
        return self
