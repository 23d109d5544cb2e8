"""The user's cache. Each file there has a checksum beside it, and is made again if they differ."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from fraglab.errors import UserError
from fraglab.files import atomic_write, user_path, write_text


def cache_folder() -> Path:
    """Where compiled kernels and prepared maps are kept. It is safe to delete."""
    folder = user_path(os.environ.get("FRAGLAB_CACHE") or user_cache_path("fraglab"))
    with writing_in_cache(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return folder


@contextmanager
def writing_in_cache(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write in the cache {folder}: {error.strerror}. "
            "Mend that, or name another folder in FRAGLAB_CACHE."
        ) from error


def is_intact(path: Path) -> bool:
    """Whether `path` holds just what `caching` wrote there."""
    try:
        return _seal_of(path).read_bytes() == _checksum(path).encode()
    except OSError:
        return False


@contextmanager
def caching(path: Path) -> Iterator[BinaryIO]:
    with atomic_write(path, make_folder=True) as file:
        yield file
        file.flush()
        checksum = _checksum(Path(file.name))
    write_text(_seal_of(path), checksum)


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc")


def _checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
        return f"{file.tell()} {crc:08x}\n"
