"""What Python programs pass, made into what a command line or a file would have said."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fraglab.errors import UserError
from fraglab.files import user_path
from fraglab.game.weapons import Weapon
from fraglab.teams.observation import Role
from fraglab.teams.role_tables import ROLE_LETTERS
from fraglab.teams.scripts import ENUMS

LETTER_OF_ROLE = {role: letter for letter, role in ROLE_LETTERS.items()}
ROLE_TABLES = ("leader", "roles")  # the keywords that take one
ORDERED = ("weapons", "widths", *ROLE_TABLES)


def plain(value: Any, name: str) -> Any:
    """`name` is its keyword."""
    if isinstance(value, Weapon) and name == "weapons":
        return value.name.lower()
    if isinstance(value, ENUMS):
        raise UserError(f"'{name}' cannot take {type(value).__name__}.{value.name}.")
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return plain(value.tolist(), name)
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        if "folder" in value:
            return plain(value["folder"], name)
        return {str(key): plain(part, name) for key, part in value.items()}
    if not is_many(value):
        return value
    parts = listed(value)
    if isinstance(value, set | frozenset) and name in ORDERED and len(parts) > 1:
        raise UserError(f"The order of '{name}' matters, so give a list and not a set.")
    if parts and name in ROLE_TABLES and all(isinstance(part, Role) for part in parts):
        return "".join(LETTER_OF_ROLE[role] for role in parts)
    return [plain(part, name) for part in parts]


def is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def listed(values: Any) -> list[Any]:
    """One thing is a list of one. A set is sorted, since its order changes from run to run."""
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)
    return list(values) if is_many(values) else [values]


def path_of(value: object, name: str) -> Path:
    text = plain(value, name)
    if not isinstance(text, str) or "\0" in text:
        raise UserError(f"'{name}' should be a path, not {value!r:.60}.")
    return user_path(text)


def optional_path(value: object, name: str) -> Path | None:
    return path_of(value, name) if is_many(value) or value else None
