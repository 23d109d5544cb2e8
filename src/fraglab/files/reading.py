"""Opening a user's file within its limit, and turning its bytes into text."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import webencodings

from fraglab.errors import UserError


@contextmanager
def opened(path: Path, most: int | None = None) -> Iterator[BinaryIO]:
    """For a file that is read a piece at a time. One of over `most` bytes is refused unread."""
    try:
        with path.open("rb") as file:
            if most is not None and os.fstat(file.fileno()).st_size > most:
                raise _too_large(path, most)
            yield file
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def read_bytes(path: Path, most: int | None = None) -> bytes:
    with opened(path, most) as file:
        data = file.read(-1 if most is None else most + 1)
    if most is not None and len(data) > most:  # a pipe or a device tells no size beforehand
        raise _too_large(path, most)
    return data


def _too_large(path: Path, most: int) -> UserError:
    return UserError(f"{path} is too large: such a file may have {most >> 20:,} MB.")


def decode(data: bytes, errors: str = "strict") -> tuple[str, str]:
    """The text and its encoding: UTF-8, or whatever a byte-order mark names."""
    text, encoding = webencodings.decode(data, "utf-8", errors)
    return text, encoding.codec_info.name


@contextmanager
def decoding(source: object) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise UserError(f"{source} is not UTF-8 text. Save it as UTF-8.") from error
