"""CSV files, read and added to in whatever form a spreadsheet saved them."""

import csv
import io
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from fraglab.errors import UserError
from fraglab.files import atomic_write, writing_to
from fraglab.files.reading import decode, decoding, opened

MAX_TABLE_BYTES = 4 << 30
LONGEST_LINE = 1 << 20
SEPARATORS = ",;\t"
FORMULA_STARTS = ("=", "+", "-", "@", "'")
# The form of a table is judged by its start, so that adding a row to a long one is quick.
SAMPLE_BYTES, SAMPLE_ROWS, MAX_TITLE_ROWS = 1 << 16, 100, 20

_FRACTION = re.compile(r"[-+]?\d*([.,])\d+(e[-+]?\d+)?", re.IGNORECASE)
_PERHAPS_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_LINE_END = re.compile(r"\r\n|\r|\n")
_LONE_CR = re.compile(r"\r(?!\n|$)")


class Number(str):
    """A number that is already spelt out, with a decimal point."""


def as_cell(value: object) -> object:
    """A leading ' makes a spreadsheet show as text what it would take for a formula."""
    is_risky = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_risky else value


@dataclass(frozen=True)
class Form:
    columns: Sequence[str]  # a wanted column has our name for it, and any other has ""
    header_lines: int = 0  # with any title above it
    separator: str = ","
    decimal_mark: str = "."
    line_end: str = "\n"
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Row:
    path: Path
    lines: range  # the file's first is 1
    cells: Mapping[str, str]  # of the wanted columns that the row reaches
    decimal_mark: str
    has_line_end: bool

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        cell = self.text(column).replace("−", "-")
        if self.decimal_mark not in cell and _PERHAPS_THOUSANDS.fullmatch(cell):
            raise self.fault(
                f"'{column}' is '{cell}', which may be thousands or a fraction. "
                "Save numbers without a thousands separator"
            )
        with suppress(ValueError):
            if math.isfinite(number := float(cell.replace(",", "."))):
                return number
        raise self.fault(f"'{column}' should be a number, but is {_shown(cell)}")

    def whole_number(self, column: str) -> int:
        if not (number := self.number(column)).is_integer():
            cell = _shown(self.text(column))
            raise self.fault(f"'{column}' should be a whole number, but is {cell}")
        return int(number)

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.lines[0]}"

    def fault(self, cause: str) -> UserError:
        return UserError(f"{self.place}: {cause}.")


class Table:
    """Its other columns, and anything above its header, are the user's and stay as they are."""

    def __init__(
        self, path: Path, columns: Sequence[str], required: Collection[str] | None = None
    ) -> None:
        self.path, self._columns = path, columns
        self._required = columns if required is None else required

    def check(self) -> None:
        """Its size and its header, which takes no time."""
        self._form()

    def rows(self) -> Iterator[Row]:
        """Blank rows are left out. A file that is missing or empty has none."""
        if not (form := self._form()).header_lines:
            return
        first, last_line = form.header_lines + 1, ""

        def body(lines: Iterator[str]) -> Iterator[str]:
            nonlocal last_line
            for last_line in islice(lines, form.header_lines, None):
                # Version 1.0 left a carriage return in a player's name unquoted.
                yield last_line if '"' in last_line else _LONE_CR.sub(" ", last_line)

        with closing(self._lines(form)) as lines:
            reader = csv.reader(
                body(lines), delimiter=form.separator, skipinitialspace=True, strict=True
            )
            try:
                for cells in reader:
                    span = range(first, first := form.header_lines + reader.line_num + 1)
                    if "".join(cells).strip():
                        yield self._row(form, cells, span, last_line.endswith(("\n", "\r")))
            except csv.Error as error:
                raise UserError(
                    f"{self.path}, line {first}: a quote or a cell does not end where it should "
                    f"({error})."
                ) from error

    def append(self, rows: Iterable[Mapping[str, object]]) -> None:
        """A new file gets its header, even if there are no rows."""
        form = self._form()
        lines = [_line([row.get(column, "") for column in form.columns], form) for row in rows]
        if not form.header_lines:
            lines.insert(0, _line(form.columns, form))
        endings = tuple(end.encode(form.encoding) for end in ("\n", "\r", "\ufeff"))
        with writing_to(self.path), self.path.open("a+b") as file:
            file.seek(max(file.tell() - max(map(len, endings)), 0))
            if lines and (end := file.read()) and not end.endswith(endings):
                lines.insert(0, form.line_end)
            file.write("".join(lines).encode(form.encoding, "replace"))
            file.flush()
            os.fsync(file.fileno())

    def remove(self, rows: Iterable[Row]) -> None:
        if not (dropped := {number for row in rows for number in row.lines}):
            return
        form = self._form()
        kept = (line for n, line in enumerate(self._lines(form), 1) if n not in dropped)
        with atomic_write(self.path) as file:
            file.writelines(line.encode(form.encoding) for line in kept)

    def _row(self, form: Form, cells: list[str], lines: range, has_line_end: bool) -> Row:
        named = {name: c.strip() for name, c in zip(form.columns, cells, strict=False) if name}
        row = Row(self.path, lines, named, form.decimal_mark, has_line_end)
        if "".join(cells[len(form.columns) :]).strip():
            raise row.fault(f"it has {len(cells)} cells, but there are {len(form.columns)} columns")
        return row

    def _lines(self, form: Form) -> Generator[str, None, None]:
        with decoding(self.path), opened(self.path, MAX_TABLE_BYTES) as file:
            text = io.TextIOWrapper(file, form.encoding, newline=_newline(form.line_end))
            while line := text.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE:
                    raise UserError(f"{self.path} has a line of over {LONGEST_LINE >> 20} MB.")
                yield line

    def _form(self) -> Form:
        if not os.path.lexists(self.path):
            return Form(self._columns)
        with opened(self.path, MAX_TABLE_BYTES) as file:
            sample, encoding = decode(file.read(SAMPLE_BYTES), "replace")  # it may end mid-letter
        if not sample.strip():
            return Form(self._columns, encoding=encoding)
        line_end = end[0] if (end := _LINE_END.search(sample)) else "\n"
        lines = io.StringIO(sample, _newline(line_end)).readlines()
        separator, columns, count = self._header(lines)
        body = _records(lines[count:], separator, SAMPLE_ROWS)
        ours = [c for row, _ in body for name, c in zip(columns, row, strict=False) if name]
        return Form(columns, count, separator, _decimal_mark(ours, separator), line_end, encoding)

    def _header(self, lines: Sequence[str]) -> tuple[str, list[str], int]:
        """The row that names most of our columns: its separator, its columns and its last line."""
        ours = {_plain(column): column for column in self._columns}
        candidates = [
            (separator, [ours.get(_plain(cell), "") for cell in cells], count)
            for separator in SEPARATORS
            for cells, count in _records(lines, separator, MAX_TITLE_ROWS + 1)
        ]
        best = max(candidates, key=lambda found: sum(map(bool, found[1])), default=(",", [], 0))
        for column in self._columns:
            if (times := best[1].count(column)) > 1:
                raise UserError(f"{self.path} has the column '{column}' {times} times. Keep one.")
            if not times and column in self._required:
                raise UserError(
                    f"{self.path} has no column '{column}'. "
                    f"Its header must name {', '.join(self._required)}."
                )
        return best


def _records(lines: Sequence[str], separator: str, most: int) -> list[tuple[list[str], int]]:
    """The first rows that this separator can make sense of, each with its last line's number."""
    reader, records = csv.reader(lines, delimiter=separator, skipinitialspace=True), []
    with suppress(csv.Error):
        for cells in islice(filter(any, reader), most):
            records.append((cells, reader.line_num))
    return records


def _newline(line_end: str) -> str:
    """Where lines end in a line feed, a carriage return alone ends none."""
    return "" if line_end == "\r" else "\n"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _decimal_mark(cells: Iterable[str], separator: str) -> str:
    """Where no cell tells, semicolons do: spreadsheets use them when the comma is taken."""
    telling = (cell.strip() for cell in cells if not _PERHAPS_THOUSANDS.fullmatch(cell.strip()))
    marks = Counter(found[1] for found in map(_FRACTION.fullmatch, telling) if found)
    return max(marks, key=marks.__getitem__, default="," if separator == ";" else ".")


def _line(values: Iterable[object], form: Form) -> str:
    cells = (
        str(value).replace(".", form.decimal_mark) if isinstance(value, float | Number) else value
        for value in values
    )
    line = io.StringIO()
    csv.writer(line, delimiter=form.separator).writerow(cells)  # with CRLF, it quotes CR and LF
    return line.getvalue().removesuffix("\r\n") + form.line_end


def _shown(cell: str) -> str:
    return f"{cell!r:.60}" if cell else "empty"
