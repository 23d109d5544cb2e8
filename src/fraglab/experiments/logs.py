"""Reading a run's CSV logs, which may still be growing."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import TypeVar

from fraglab.errors import UserError
from fraglab.files import read_bytes
from fraglab.files.documents import decode

R = TypeVar("R")


def read_log(file: Path) -> Iterator[dict[str, str]]:
    """Without a last row that is still being written."""
    text = decode(read_bytes(file), str(file))
    whole, _, last = text.rpartition("\n")
    is_unfinished = last.endswith(",") or last.count(",") < text.partition("\n")[0].count(",")
    return csv.DictReader(StringIO(whole if is_unfinished else text))


def read_rows(kind: type[R], file: Path) -> list[R]:
    """`kind` is a NamedTuple of the columns that are wanted. A new run has no log yet."""
    columns = kind.__annotations__
    rows: list[R] = []
    try:
        for row in read_log(file) if file.exists() else ():
            rows.append(kind(*(columns[key](row[key]) for key in columns)))
    except (KeyError, TypeError, ValueError, csv.Error) as error:
        raise UserError(f"{file} is damaged in row {len(rows) + 1}. Mend that row.") from error
    return rows


@contextmanager
def reading(file: Path, to_delete: Path) -> Iterator[None]:
    """Whatever goes amiss in the block is damage to the file."""
    try:
        yield
    except (KeyError, TypeError, ValueError, ZeroDivisionError, csv.Error) as error:
        raise UserError(f"{file} is damaged. Delete {to_delete} to play that again.") from error
