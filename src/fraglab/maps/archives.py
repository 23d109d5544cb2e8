"""Reading zip archives, which the game's .pk3 files are."""

import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fraglab.errors import UserError

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError)


class Stamp(NamedTuple):
    """It changes whenever its file does."""

    size: int
    modified_ns: int
    changed_ns: int  # an unpacked or copied file may keep the other two


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() in suffixes)


def subfolders(folder: Path, *names: str) -> list[Path]:
    """In the order of `names`, whatever their letter case."""
    found = sorted(path for path in folder.glob("*") if path.name.lower() in names)
    return sorted(filter(Path.is_dir, found), key=lambda path: names.index(path.name.lower()))


def archives_in(folder: Path) -> list[Path]:
    """Weakest first, as the game orders them."""
    return sorted(files_in(folder, ".pk3"), key=lambda path: strength(path.name))


def strength(archive_name: str) -> str:
    return archive_name.upper()


def stamp_of(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return Stamp(found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def members_of(path: Path) -> Mapping[str, zipfile.ZipInfo]:
    """Its files, by their lower-case names with forward slashes, as the game matches them."""
    return _members_of(path, stamp_of(path))


@lru_cache(maxsize=1024)  # every real match asks again
def _members_of(path: Path, _stamp: Stamp) -> Mapping[str, zipfile.ZipInfo]:
    with open_archive(path) as archive:
        members = {info.filename.replace("\\", "/").lower(): info for info in archive.infolist()}
    return {
        name: info
        for name, info in members.items()
        if not name.endswith("/") and not name.startswith("__macosx/")
    }


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (*_ZIP_ERRORS, OSError, RuntimeError, ValueError, OverflowError, KeyError) as error:
        raise UserError(f"{path} is damaged, or is not a zip archive ({error}).") from error
