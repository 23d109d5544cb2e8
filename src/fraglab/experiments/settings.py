"""Every setting, with its default and its range. Flags, --config and run folders all come here."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from fraglab import __version__
from fraglab.files import user_path
from fraglab.files.documents import Document
from fraglab.game.limits import MOST_MINUTES, MOST_PER_REAL_SIDE, MOST_PER_SIDE
from fraglab.game.rules import Side
from fraglab.maps.catalogue import is_map_path
from fraglab.teams.catalogue import built_in_team
from fraglab.teams.team import Observation, Team
from fraglab.worlds.world import Entry

FORMAT_VERSION = 2
DEFAULT_MAP, DEFAULT_REAL_MAP = "bastion", "ps37ctf2"
MOST_GENOMES, MOST_CAUTION = 10_000, 1000
HOUR_MS = 3_600_000
USUAL_MATCHES = 6  # in a generation
METHOD_OF_SETTING = {"crossover": "ga", "mutation": "ga", "sigma": "cma"}
REFERENCE_MAPS = ("ps37ctf2", "oasago2", "am_lavactf", "ps9ctf", "ctf_gate1")
PROBES = ("rail-first", "machinegun-only", "no-detours", "all-attack", "rush")

Skill = Annotated[int, Field(ge=1, le=5)]
Size = Annotated[int, Field(ge=1, le=MOST_PER_SIDE)]
Minutes = Annotated[float, Field(ge=0.01, le=MOST_MINUTES)]
Seed = Annotated[int, Field(ge=0, lt=1 << 63)]


def split_commas(value: Any) -> Any:
    return (
        [word.strip() for word in value.split(",") if word.strip()]
        if isinstance(value, str)
        else value
    )


def _absolute(name: str) -> str:
    return str(user_path(name).resolve())


def portable_team(name: str) -> str:
    return name.lower() if built_in_team(name) else _absolute(name)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _or_from_environment(folders: list[str]) -> list[str]:
    return folders or list(filter(None, os.environ.get("FRAGLAB_GAME_DIR", "").split(os.pathsep)))


def _check_caution(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValidationError:
        raise ValueError(f"write 'auto', or a number from 0 to {MOST_CAUTION}.") from None


Names = Annotated[list[str], BeforeValidator(_listed)]
GameDirs = Annotated[Names, AfterValidator(_or_from_environment)]
Decisions = Annotated[
    list[Literal["weapons", "items", "roles"]],
    BeforeValidator(lambda value: split_commas(value.lower() if isinstance(value, str) else value)),
]
Caution = Annotated[
    Annotated[float, Field(ge=0, le=MOST_CAUTION)] | Literal["auto"], WrapValidator(_check_caution)
]


class GameSettings(Document):
    world: Literal["arena", "quake3", "openarena"] = "arena"
    extra_weapons: bool = False
    size: Size = 6
    skill: Skill = 4
    opponent_skill: Skill | None = None  # the same as `skill`
    seed: Seed = 1
    game_dirs: GameDirs = Field(default=[], validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _default_to_a_real_map(cls, fields: dict[str, Any]) -> dict[str, Any]:
        known = cls.model_fields
        if fields.get("world", known["world"].default) == "arena":
            return fields
        built_in = [key for key in ("map", "maps") if key in known and known[key].default]
        return dict.fromkeys(built_in, DEFAULT_REAL_MAP) | fields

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
    minutes: Minutes = 10

    @property
    def duration_ms(self) -> int:
        return round(self.minutes * 60_000)


class MatchSettings(PlaySettings):
    map: str = DEFAULT_MAP
    matches: int = Field(default=6, ge=1, le=1_000_000)


class ComparisonSettings(PlaySettings):
    """For playing in the arena and in a real world."""

    world: Literal["quake3", "openarena"] = "quake3"
    maps: Names | None = None
    draw: int | None = Field(default=None, ge=0, le=1000)

    @property
    def named_maps(self) -> list[str]:
        return self.maps or list(REFERENCE_MAPS)

    @property
    def drawn_count(self) -> int:
        return self.draw or 0


class EvaluationSettings(ComparisonSettings):
    captures: int = Field(default=300, ge=1, le=1_000_000)  # on a map
    hours: float = Field(default=20, gt=0, le=100_000)  # at most, on a map

    @property
    def named_maps(self) -> list[str]:
        """Drawn maps take the place of the reference maps."""
        return [] if self.draw and not self.maps else super().named_maps


class CalibrationSettings(ComparisonSettings):
    hours: float = Field(default=4, gt=0, le=1000)
    probes: Annotated[list[str], BeforeValidator(split_commas)] = Field(default=list(PROBES))
    probe_hours: float = Field(default=2, gt=0, le=1000)

    @property
    def drawn_count(self) -> int:
        return len(REFERENCE_MAPS) if self.draw is None and not self.maps else super().drawn_count


class TournamentSettings(PlaySettings):
    maps: Names = Field(default=[DEFAULT_MAP], min_length=1)
    matches: int = Field(default=6, ge=2, le=1_000_000, multiple_of=2)  # for a pair, on a map


def without_derived(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A new run from an old one's settings works those out afresh, unless they were edited."""
    derived = notes if isinstance(notes := fields.get("derived"), list) else []
    chosen = {key: v for key, v in fields.items() if _as_derived(key, v) not in derived}
    return {key: value for key, value in chosen.items() if key != "derived"}


def _as_derived(name: str, value: object) -> str:
    return f"{name} = {value}"


class FolderSettings(Document):
    """Of an experiment that has a folder."""

    format_version: Literal[2] = 2
    fraglab_version: str | None = None  # that began the run
    derived: Names = Field(default=[])  # such as "matches = 1": worked out from the others

    def implied(self) -> dict[str, Any]:
        """What each setting that hangs on others is, unless it is set."""
        return {}

    def made_portable(self) -> Self:
        return self._filled(self.implied()).model_copy(update={"fraglab_version": __version__})

    def _filled(self, implied: dict[str, Any]) -> Self:
        """A run keeps what it began with, though a later fraglab may work it out otherwise."""
        derived = {name: value for name, value in implied.items() if getattr(self, name) is None}
        notes = [_as_derived(name, value) for name, value in derived.items()]
        return self.model_copy(update=derived | {"derived": notes})

    def _implied_in_version_1(self) -> dict[str, Any]:
        return self.implied()

    @model_validator(mode="wrap")
    @classmethod
    def _migrate(cls, fields: dict[str, Any], check: ModelWrapValidatorHandler[Self]) -> Self:
        if fields.get("format_version") != 1:
            return check(fields)
        settings = check(fields | {"format_version": FORMAT_VERSION})
        is_a_runs = settings.fraglab_version is not None
        return settings._filled(settings._implied_in_version_1()) if is_a_runs else settings


class RunSettings(FolderSettings, PlaySettings):
    maps: Names = Field(default=[DEFAULT_MAP], min_length=1)

    def implied(self) -> dict[str, Any]:
        return {"opponent_skill": self.skill}

    def made_portable(self) -> Self:
        """With absolute paths, so that the run resumes from any directory."""
        maps = [_absolute(name) if is_map_path(name) else name for name in self.maps]
        game_dirs = [_absolute(folder) for folder in self.game_dirs]
        return super().made_portable().model_copy(update={"maps": maps, "game_dirs": game_dirs})


class TrainingSettings(RunSettings):
    test_captures: int = Field(default=300, ge=1, le=1_000_000)


class CtfSettings(TrainingSettings):
    experiment: Literal["ctf"] = "ctf"
    opponent: str = "stock"
    pool: Names = Field(default=[])  # more opponents to train against
    pool_every: int | None = Field(default=None, ge=1)  # generations, until its best joins them
    learn: Decisions = Field(default=["weapons", "items"], min_length=1)
    observation: Observation | None = None
    comms: bool = False
    method: Literal["ga", "pso", "cma", "none"] = "cma"
    population: int | None = Field(default=None, ge=2, le=MOST_GENOMES)
    fitness: Literal["personal", "team", "split"] | None = None  # personal, unless it learns roles
    # In frags. In the thesis, a capture earns each of six teammates 5.
    capture_worth: float = Field(default=30.0, ge=0, le=1e6)
    caution: Caution = 1.0
    generations: int = Field(default=200, ge=1, le=100_000_000)
    captures: int | None = Field(default=None, ge=1)  # by either team, which also end a run
    runs: int = Field(default=1, ge=1, le=1000)
    matches: int | None = Field(default=None, ge=1, le=10_000)  # for each genome, in a generation
    crossover: float = Field(default=0.1, ge=0, le=1)
    mutation: float = Field(default=0.05, ge=0, le=100)
    sigma: float = Field(default=0.5, gt=0, le=100)

    def implied(self) -> dict[str, Any]:
        # CMA-ES does better to spend the same matches on more genomes.
        genomes, matches = (USUAL_MATCHES, 1) if self.method == "cma" else (1, USUAL_MATCHES)
        if self.method == "pso":
            matches = math.ceil(matches / self.round_of_matches) * self.round_of_matches
        # The thesis's optimisers have been measured on its own networks.
        is_rich = self.method == "cma" and self.learns_networks
        return super().implied() | {
            "observation": "rich" if is_rich else "gerrits",
            "population": self.size * genomes,
            "matches": matches,
            "fitness": "team" if "roles" in self.learn else "personal",
        }

    @property
    def learns_networks(self) -> bool:
        return set(self.learn) != {"roles"}

    @property
    def observation_name(self) -> str:
        return self.observation or str(self.implied()["observation"])

    @property
    def population_size(self) -> int:
        return self.population or int(self.implied()["population"])

    @property
    def matches_each(self) -> int:
        return self.matches or int(self.implied()["matches"])

    @property
    def round_of_matches(self) -> int:
        """How many it takes to meet every opponent on each side of every map."""
        return 2 * len(self.maps) * (1 + len(self.pool))

    @property
    def has_team_fitness(self) -> bool:
        return self.fitness in ("team", "split") or "roles" in self.learn

    @property
    def weapons_learn_apart(self) -> bool:
        return self.fitness == "split"

    def made_portable(self) -> Self:
        opponent, *pool = map(portable_team, (self.opponent, *self.pool))
        return super().made_portable().model_copy(update={"opponent": opponent, "pool": pool})

    @model_validator(mode="before")
    @classmethod
    def _imply_the_method(cls, fields: dict[str, Any]) -> dict[str, Any]:
        tuned = [method for name, method in METHOD_OF_SETTING.items() if name in fields]
        return {"method": tuned[0], **fields} if tuned else fields

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.population_size < 2:
            raise ValueError("a population needs at least 2 genomes. Set 'population'.")
        if self.fitness == "personal" and "roles" in self.learn:
            raise ValueError("a role table is the whole team's, so it needs the fitness 'team'.")
        if self.weapons_learn_apart and not set(self.learn) > {"weapons"}:
            raise ValueError("the fitness 'split' needs weapons and something else to learn.")
        for name in ("capture_worth", "caution"):
            if self._is_changed(name) and not self.has_team_fitness:
                raise ValueError(f"'{name}' needs the fitness 'team'.")
        for name, method in METHOD_OF_SETTING.items():
            if self._is_changed(name) and self.method != method:
                raise ValueError(f"'{name}' is for the method '{method}', not '{self.method}'.")
        if not self.learns_networks and (self.comms or self.observation == "rich"):
            raise ValueError("'comms' and 'observation' are for networks: learn weapons or items.")
        return self

    def _implied_in_version_1(self) -> dict[str, Any]:
        return self.implied() | ({"matches": 6} if self.method == "pso" else {})

    def _is_changed(self, name: str) -> bool:
        return bool(getattr(self, name) != CtfSettings.model_fields[name].default)


class GerritsSettings(TrainingSettings):
    experiment: Literal["gerrits"] = "gerrits"
    runs: int = Field(default=10, ge=2, le=1000)
    captures: int = Field(default=4000, ge=1, le=100_000_000)
