"""Reading and writing files safely."""

import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from fraglab.errors import UserError

_temporary_paths: set[Path] = set()


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gave it, where no shell may have expanded its '~'."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises on an unknown user


def encodable(text: str) -> str:
    """With a mark for each byte of a file's name that is not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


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


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file that takes the place of `path`, if all goes well."""
    with _temporary(path.parent, path.name) as draft:
        yield draft
        with writing_to(path):
            draft.replace(path)


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    with _temporary(parent or Path(tempfile.gettempdir()), "fraglab") as folder:
        with writing_to(folder):
            folder.mkdir(0o700)
        yield folder


def remove_temporary_files() -> None:
    """For a process that is about to end without unwinding."""
    for path in _temporary_paths.copy():
        _remove(path)


@contextmanager
def _temporary(folder: Path, name: str) -> Iterator[Path]:
    path = folder / f".{name[:40]}.{uuid.uuid4().hex[:8]}.tmp"  # `name` may be as long as any can
    _temporary_paths.add(path)
    try:
        yield path
    finally:
        _remove(path)
        _temporary_paths.discard(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        (shutil.rmtree if is_folder(path) else os.unlink)(path)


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
