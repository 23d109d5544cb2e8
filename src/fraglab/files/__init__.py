"""Reading and writing files safely."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from fraglab.errors import UserError


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gave it, where no shell may have expanded its '~'."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises on an unknown user


def is_folder(path: Path) -> bool:
    """Unlike `is_dir`, it takes a name that is too long."""
    return os.path.isdir(path)  # noqa: PTH112


def file_or_its_run(path: Path, name: str, hint: str) -> Path:
    """`path` itself, or if it is a run's folder, the file called `name` in it."""
    if not is_folder(path):
        return path
    if not (path / name).exists():
        inner = min(path.glob(f"*/{name}"), default=None)
        raise UserError(f"{path} holds no {name}. {f'Try {inner.parent}.' if inner else hint}")
    return path / name


def read_bytes(path: Path, most: int | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(-1 if most is None else most + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if most is not None and len(data) > most:
        raise UserError(f"{path} is too large: such a file may have {most >> 20} MB.")
    return data


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file that takes the place of `path`, if all goes well."""
    draft = path.parent / f".{path.name}.{uuid.uuid4().hex[:8]}.tmp"
    try:
        yield draft
        with writing_to(path):
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def atomic_write(path: Path, make_folder: bool = False) -> Iterator[BinaryIO]:
    """Write a file so that a crash at any moment leaves either the old one or the new."""
    with writing_to(path), draft_of(path) as draft:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def locked(lock_file: Path, where: str) -> Iterator[None]:
    """`where` ends the sentence "Another fraglab is working ..."."""
    lock = FileLock(lock_file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Another fraglab is working {where}.") from None
    except OSError as error:
        raise UserError(f"Cannot write in {lock_file.parent}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def write_text(path: Path, text: str, make_folder: bool = False) -> None:
    with atomic_write(path, make_folder) as file:
        file.write(text.encode())
