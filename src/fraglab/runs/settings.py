"""What the settings of every run have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from fraglab import __version__
from fraglab.files.options import Settings, option
from fraglab.maps.catalogue import is_map_path
from fraglab.matches.settings import (
    DEFAULT_MAP,
    MODE_OPTIONS,
    Names,
    PlaySettings,
    absolute_path,
    maps_option,
)
from fraglab.runs.given import Given, values_of

FORMAT_VERSION = 2


def without_derived(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A new run from an old one's settings works those out afresh, unless they were edited."""
    derived = notes if isinstance(notes := fields.get("derived"), list) else []
    chosen = {key: v for key, v in fields.items() if _as_derived(key, v) not in derived}
    return {key: value for key, value in chosen.items() if key != "derived"}


def _as_derived(name: str, value: object) -> str:
    return f"{name} = {value}"


class FolderSettings(Settings):
    """Of an experiment that has a folder."""

    format_version: Literal[2] = 2
    fraglab_version: str | None = None  # that began the run
    derived: Names = Field(default=[])  # such as "matches = 1": worked out from the others

    _given: tuple[Given, ...] = PrivateAttr(default=())

    def with_given(self, given: Sequence[Given]) -> Self:
        """It refuses any that is missing, or is not what its setting stands for."""
        settings = self.model_copy()
        settings._given = tuple(given)
        for name in (*dict(self), *(each.setting for each in given)):
            settings.given(name)
        return settings

    def given(self, name: str) -> list[Any]:
        """For each entry of a setting: the Python object that it stands for, or None."""
        return values_of(name, getattr(self, name, None), self._given)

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
    maps: Names = maps_option(DEFAULT_MAP)

    def implied(self) -> dict[str, Any]:
        return {"opponent_skill": self.skill}

    def made_portable(self) -> Self:
        """With absolute paths, so that the run resumes from any directory."""
        maps = [absolute_path(name) if is_map_path(name) else name for name in self.maps]
        game_dirs = [absolute_path(folder) for folder in self.game_dirs]
        return super().made_portable().model_copy(update={"maps": maps, "game_dirs": game_dirs})


class CtfRunSettings(RunSettings):
    withheld = MODE_OPTIONS

    mode: Literal["ctf"] = "ctf"


class TrainingSettings(CtfRunSettings):
    test_captures: int = option(300, "Captures in the final test.", ge=1, le=1_000_000)


class Budget(Settings):
    """What resuming may raise. The run's own settings have the bounds."""

    generations: int | None = option(None, "A larger total to evolve to.")
    captures: int | None = option(None, "A larger number of captures to end at.")
    frags: int | None = option(None, "A larger number of frags to end at.")
    points: int | None = option(None, "A larger number of points to adapt for.")
    hours: float | None = option(None, "A larger total of hours to train for.")
    rounds: int | None = option(None, "A larger total of rounds to train for.")


class CodeAgain(Settings):
    """The Python code that a run began with, which resuming must give again."""

    fitness: str | None = option(None, "The run's own fitness, if it is no formula: FILE.py:NAME.")
    opponent: str | None = option(None, "The run's opponent, if it is FILE.py:NAME.")
    pool: Names = option([], "Each FILE.py:NAME of the run's pool, in order.", each="--pool")
    opponents: Names = option([], "Likewise for the opponents of adapt.", each="--opponents")
