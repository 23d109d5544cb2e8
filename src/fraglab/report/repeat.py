"""The command that repeats a run."""

import re
import shlex
from collections.abc import Container
from pathlib import Path

from fraglab.files.options import Settings
from fraglab.runs.settings import FolderSettings
from fraglab.training.evolve.settings import EvolveSettings

LONGEST_FLAGS = 240
ALWAYS_SAID = {"seed", "generations", "points"}  # a default here may hang on the others


def repeating_command(command: str, settings: FolderSettings, file: Path) -> list[str]:
    """In the parts that belong on one line. A long one goes by the run's `file` of settings."""
    implied = [name for name, value in settings.implied().items() if dict(settings)[name] == value]
    said = settings.model_copy(update=dict.fromkeys(implied))
    if isinstance(said, EvolveSettings) and tuple(said.combat_inputs) == said.usual_combat_inputs:
        said = said.model_copy(update={"combat_inputs": []})
    flags = shlex.join(flags_of(said, ALWAYS_SAID))
    flags = flags if len(flags) <= LONGEST_FLAGS else shlex.join(["--config", str(file)])
    return [f"fraglab {command}", *re.split(" (?=--)", flags)]


def flags_of(settings: Settings, always: Container[str] = (), **defaults: object) -> list[str]:
    """The options that give these settings. `defaults` are those that follow from the others."""
    options = {option.name: option for option in settings.options()}
    words = []
    for name, value in settings:
        if not (option := options.get(name)):
            continue
        if value == defaults.get(name, option.default) and name not in always:
            continue
        if option.each:
            words += [word for each in value for word in (option.flag, each)]
        elif value is True:
            words.append(option.flag)
        else:
            words += [option.flag, setting_in_words(value, ",")]
    return words


def setting_in_words(value: object, separator: str = ", ") -> str:
    if isinstance(value, list | tuple):
        return separator.join(map(setting_in_words, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
