"""A run on disk. It can be killed at any moment: the checkpoint is written last, and rules."""

import json
import logging
import zipfile
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tomli_w
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from fraglab.errors import UserError
from fraglab.files import atomic_write, locked, write_text
from fraglab.files.documents import (
    MAX_JSON_BYTES,
    Document,
    check_version,
    read_json,
    read_toml,
    respelt,
    validate,
    write_json,
)
from fraglab.files.reading import opened, read_bytes
from fraglab.runs import arena_rules
from fraglab.runs.arena_rules import current_rules, rules_in_words, stored_rules
from fraglab.runs.logs import reading
from fraglab.runs.settings import FORMAT_VERSION, FolderSettings, without_derived
from fraglab.teams.catalogue import BUILT_IN_TEAMS, find_team, read_team, write_team
from fraglab.teams.players import has_functions
from fraglab.teams.team import TeamSpec

SETTINGS, CHECKPOINT, RESULT, LOCK = "settings.toml", "checkpoint.npz", "result.json", ".lock"
CHECKPOINT_VERSION, RESULT_VERSION = 1, 1
# Settings that may change under a checkpoint: budgets, how they are stored, and where things are.
CHANGEABLE = {
    *("generations", "captures", "frags", "points", "test_captures", "test_frags", "test_trials"),
    *("hours", "rounds", "test_matches", "start"),
    *("fraglab_version", "format_version", "derived"),
    *("game_dirs", "maps", "team", "opponent", "opponents"),
}

log = logging.getLogger(__name__)

Arrays = Mapping[str, NDArray[Any]]
D = TypeVar("D", bound=Document)
S = TypeVar("S", bound=FolderSettings)


def read_settings(model: type[D], path: Path, options: Mapping[str, Any] | None = None) -> D:
    """With `options`, even none, the settings are for a new run."""
    fields = respelt(model, read_toml(path), str(path))
    check_version(fields, FORMAT_VERSION, str(path))
    own = model.model_fields.get("experiment")
    if own and (kind := str(fields.get("experiment", own.default)).lower()) != own.default:
        raise UserError(
            f"{path} holds settings for the experiment {kind!r:.60}, but this is '{own.default}'."
        )
    if options is None:
        return validate(model, fields, str(path))
    chosen = without_derived(fields) | dict(options)
    chosen.pop("fraglab_version", None)  # or it would get the defaults of that release
    settings = validate(model, chosen, f"{path}, with the options" if options else str(path))
    if isinstance(settings, FolderSettings):
        for name, value in settings.implied().items():
            if name not in chosen and fields.get(name, value) != value:
                log.warning(
                    "'%s' follows the other settings, so it is now %s. To keep the %s in %s, "
                    "take it out of 'derived' there.",
                    *(name, value, fields[name], path),
                )
    return settings


def read_result(folder: Path) -> dict[str, Any]:
    """One without a version has the first."""
    result = read_json(folder / RESULT)
    check_version(result, RESULT_VERSION, str(folder / RESULT))
    return result


def rules_of_result(file: Path, settings: FolderSettings) -> set[int]:
    with reading(file, file):
        return stored_rules(read_json(file), settings)


def team_file(path: Path, run: int) -> Path:
    """Where an experiment of several runs leaves the team of each. `run` counts from 0."""
    return path / f"team-{run + 1}.json"


def warn_of_changed_maps(played: Sequence[str], current: Sequence[str]) -> None:
    if played != current:
        log.warning("The maps have changed since the checkpoint. Going on with them.")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rules: set[int] = set()  # the versions of the arena's that the run has played under

    @contextmanager
    def create(self, settings: FolderSettings) -> Iterator[None]:
        self.refuse_if_used()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot make the folder {self.path}: {error.strerror}.") from error
        with self._lock():
            self.refuse_if_used()
            self.save_settings(settings)
            yield

    @contextmanager
    def reopen(self, model: type[S], budget: Mapping[str, object] | None = None) -> Iterator[S]:
        """Gives the run's settings, with any new values for its budget."""
        with self._lock():
            for draft in self.path.glob(".*.tmp"):
                draft.unlink()
            saved = read_settings(model, self.path / SETTINGS)
            yield validate(model, {**dict(saved), **budget}, "Options") if budget else saved

    def set_up_as_part(self, settings: FolderSettings, shared: Container[str]) -> None:
        """As one arm of a reproduction, with which it has the `shared` settings in common."""
        if not (self.path / SETTINGS).exists():
            with self.create(settings):
                return
        for key, value in read_settings(type(settings), self.path / SETTINGS):
            if key in shared and getattr(settings, key) != value:
                raise UserError(
                    f"{self.path.parent / SETTINGS} says '{key}' is {getattr(settings, key)}, but "
                    f"{self.path / SETTINGS} says {value}. Change it back, or start afresh."
                )

    def go_on_from(self, facts: Mapping[str, Any], settings: FolderSettings) -> None:
        """Refuses other settings than the checkpoint's, and takes note of its rules."""
        self.rules = stored_rules(facts, settings)
        self.refuse_changes(facts["settings"], settings)

    def refuse_changes(self, played: Mapping[str, Any], settings: FolderSettings) -> None:
        current = settings.model_dump(mode="json")
        chosen = without_derived(current)
        for key, value in played.items():
            now = chosen.get(key) if value is None else current.get(key, value)
            if key not in CHANGEABLE and now != value:
                raise UserError(
                    f"{self.path / SETTINGS} says '{key}' is {now}, but the run was played with "
                    f"{value}. Change it back, or start a new run from the file with --config."
                )

    def refuse_smaller_budget(self, played: int, budget: int, unit: str) -> None:
        if played > budget:
            raise UserError(
                f"{self.path} has already played {played} {unit}, so it cannot stop at {budget}."
            )

    def begin_play(self, settings: FolderSettings) -> None:
        """Under today's rules. A result that other rules gave cannot be made again, so it stays."""
        now = current_rules(settings)
        if self.rules and not now <= self.rules:
            log.warning(
                "%s was played under %s, and goes on under version %d. A seed can give another "
                "match now, so it will differ from an unbroken run.",
                *(self.path, rules_in_words(self.rules), *now),
            )
            earlier = self.path / f"result-rules-{max(self.rules)}.json"
            if (self.path / RESULT).exists() and not earlier.exists():
                with atomic_write(earlier) as file:
                    file.write(read_bytes(self.path / RESULT, MAX_JSON_BYTES))
                log.warning("Its earlier result is kept as %s.", earlier)
        self.rules |= now

    def kept_team(self, file_name: str, name: str, given: TeamSpec | None = None) -> TeamSpec:
        """A team stays as it was when the run began, with its policies.

        `given` is the team that `name` stands for, if the user has just passed it. No file can hold
        one that has functions, so that must be given each time.
        """
        path = self.path / file_name
        if not path.exists():
            team = given or find_team(name)
            if has_functions(team):
                return team
            write_team(path, team)
        team = read_team(path)
        if name in BUILT_IN_TEAMS and name != team.name:
            log.warning("The settings name %s, but the run goes on with %s.", name, path)
        return team

    def save_settings(self, settings: FolderSettings) -> None:
        write_text(self.path / SETTINGS, tomli_w.dumps(settings.model_dump(exclude_none=True)))

    def save_result(self, findings: Mapping[str, Any]) -> dict[str, Any]:
        result = {"format_version": RESULT_VERSION, **findings, arena_rules.KEY: sorted(self.rules)}
        write_json(self.path / RESULT, result)
        return result

    def save_findings(self, findings: Mapping[str, Any], rules: list[set[int]]) -> dict[str, Any]:
        """As a reproduction's result. `rules` are those of each of its parts."""
        self.rules = set().union(*rules)
        if len(self.rules) > 1:
            log.warning("%s", arena_rules.caveat(self.rules))
        return self.save_result(findings)

    def forget_result(self) -> None:
        (self.path / RESULT).unlink(missing_ok=True)

    def has_checkpoint(self) -> bool:
        """Without one a run starts afresh, which must not befall one that has finished."""
        if (self.path / CHECKPOINT).exists():
            return True
        if (self.path / RESULT).exists():
            raise UserError(
                f"{self.path} has finished, and has no {CHECKPOINT} to go on from. "
                f"Restore that, or delete {RESULT} to play the run again from its start."
            )
        return False

    def save_checkpoint(
        self, settings: FolderSettings, facts: Mapping[str, Any], arrays: Arrays
    ) -> None:
        fixed = settings.model_dump(mode="json", exclude=CHANGEABLE)
        own = {"settings": fixed, arena_rules.KEY: sorted(self.rules)}
        header = json.dumps({"format_version": CHECKPOINT_VERSION, **own, **facts})
        with atomic_write(self.path / CHECKPOINT) as file:
            np.savez(file, allow_pickle=False, header=np.array(header), **arrays)

    @contextmanager
    def checkpoint(self) -> Iterator[tuple[dict[str, Any], Arrays]]:
        """Its facts and arrays. Whatever is amiss with them, here or in the block, is damage."""
        path = self.path / CHECKPOINT
        with opened(path) as file, self._blaming_checkpoint():
            members = zipfile.ZipFile(file).infolist()
            if sum(member.file_size for member in members) > path.stat().st_size:
                raise ValueError("ours are not packed, and a packed one could fill the memory")
            arrays = NpzFile(file, allow_pickle=False)
            facts = json.loads(arrays["header"].item())
            check_version(facts, CHECKPOINT_VERSION, str(path))
            yield facts, arrays

    @contextmanager
    def _blaming_checkpoint(self) -> Iterator[None]:
        try:
            yield
        except (
            OSError,
            ValueError,
            IndexError,
            KeyError,
            TypeError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
        ) as error:
            raise UserError(
                f"{self.path / CHECKPOINT} is damaged. Restore it from a copy, "
                f"or delete it and any {RESULT} to play the run again from its start."
            ) from error

    def refuse_if_used(self) -> None:
        if (self.path / SETTINGS).exists():
            raise UserError(
                f"{self.path} already holds a run. "
                f"Continue it with 'fraglab resume {self.path}', or choose another --out."
            )
        if self.path.is_dir() and any(
            not entry.name.startswith(".") for entry in self.path.iterdir()
        ):
            raise UserError(f"{self.path} is not empty. Choose another --out.")

    def _lock(self) -> AbstractContextManager[None]:
        return locked(self.path / LOCK, f"in {self.path}")
