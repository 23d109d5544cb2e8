"""An owner's server config, and the files that it may run. Only the engine says what it does."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fraglab.errors import UserError
from fraglab.files.reading import decode, read_bytes

MAX_CONFIG_BYTES = 1 << 20
OWNER_CONFIG = "fraglab-owner.cfg"  # the engine's name for it, since its own may hold anything
ARCHIVE_CONFIG = "q3config_server.cfg"  # where the engine writes the settings that it would keep
START_CONFIG = "fraglab.cfg"
# The engine would run, or write, these unasked.
RESERVED = {"default.cfg", "autoexec.cfg", ARCHIVE_CONFIG, START_CONFIG, OWNER_CONFIG}

_STRING_OR_COMMENT = re.compile(r'("[^"\r\n]*")|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_EXEC = re.compile(r'\bexecq?(?:[ \t]*"([^"\r\n]+)"|[ \t]+([^\s";]+))', re.IGNORECASE)


@dataclass(frozen=True)
class OwnerConfig:
    path: Path
    files: dict[str, Path | bytes]  # by their place in a game folder


def read_owner_config(path: Path) -> OwnerConfig:
    text = _clean(path, read_bytes(path, MAX_CONFIG_BYTES))
    # The game reads some by itself, such as motd.cfg, and the remote console may run any.
    neighbours = {p.name: p for p in path.parent.glob("*.cfg") if p.name not in RESERVED}
    files: dict[str, Path | bytes] = {**neighbours, OWNER_CONFIG: text}
    names, seen = _names_run_by(text), set()
    while names:
        source = path.parent / (name := names.pop())
        if name in seen or not os.path.isfile(source):  # noqa: PTH113 - it takes any name
            continue
        if name in RESERVED:
            raise UserError(
                f"{path} runs {source}, whose name the engine keeps for its own. Rename it."
            )
        seen.add(name)
        saved = read_bytes(source, MAX_CONFIG_BYTES)
        text = _clean(source, saved)
        files[name] = source if text == saved else text  # a link follows later edits
        names += _names_run_by(text)
    return OwnerConfig(path, files)


def _clean(path: Path, data: bytes) -> bytes:
    """The engine knows no byte-order mark, and stops at a zero byte with no word."""
    with suppress(UnicodeError):
        text = decode(data, "surrogateescape")[0]
        if "\0" not in text:
            return text.encode(errors="surrogateescape")
    raise UserError(f"{path} is not plain text. Save it as UTF-8.")


def _names_run_by(text: bytes) -> list[str]:
    """Within the config's folder, as the engine goes nowhere else."""
    commands = _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", os.fsdecode(text))
    paths = [PurePosixPath("".join(found).replace("\\", "/")) for found in _EXEC.findall(commands)]
    inside = [path for path in paths if not path.is_absolute() and ".." not in path.parts]
    return [str(path) if path.suffix else f"{path}.cfg" for path in inside]
