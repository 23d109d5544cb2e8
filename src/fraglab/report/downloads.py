"""A report's plots and tables: inside its page, and as files beside it."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from fraglab.files import atomic_write, encodable
from fraglab.files.tables import as_cell
from fraglab.report.figures import image_of
from fraglab.report.html import data_url
from fraglab.report.story import Picture
from fraglab.report.words import TextTable

WIDE_INCHES = 8


class Downloads:
    def __init__(self, folder: Path) -> None:
        self.folder, self._tables = folder, count(1)

    def picture(self, picture: Picture, prefix: str = "") -> dict[str, str]:
        images = {suffix: image_of(picture.figure, suffix) for suffix in ("png", "svg")}
        for suffix, image in images.items():
            self._write(f"{prefix}{picture.name}.{suffix}", image)
        width = "wide" if picture.figure.get_figwidth() > WIDE_INCHES else ""
        source = data_url("image/svg+xml", images["svg"])
        return {"caption": picture.caption, "source": source, "width": width}

    def table(self, table: TextTable) -> dict[str, str]:
        return {"name": f"table-{next(self._tables)}.csv", "source": _url_of(_csv_of(table))}

    def runs(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, str]:
        columns = list(dict.fromkeys(key for row in rows for key in row))
        data = _csv_of(TextTable(columns, [[row.get(key, "") for key in columns] for row in rows]))
        self._write("runs.csv", data)
        return {"name": "runs.csv", "source": _url_of(data)}

    def _write(self, name: str, data: bytes) -> None:
        with atomic_write(self.folder / name, make_folder=True) as file:
            file.write(data)


def _csv_of(table: TextTable) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in (table.headings, *table.rows))
    return encodable(text.getvalue()).encode()


def _url_of(data: bytes) -> str:
    return data_url("text/csv;charset=utf-8", data)
