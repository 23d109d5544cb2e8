"""Results go to stdout; progress and notices go to stderr."""

import json
import logging
import os
import sys
import webbrowser
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # --help should not wait for it
    from fraglab.report.words import Block

Result = Mapping[str, Any]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def show_log_messages() -> None:
    logger = logging.getLogger("fraglab")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that survive a pipe. Numbers go to the right."""
    table = [headings, *rows]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*table, strict=True)]
    aligns = [">" if isinstance(cell, int) else "<" for cell in table[-1]]
    for row in table:
        cells = (
            f"{cell!s:{align}{width}}"
            for cell, align, width in zip(row, aligns, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def print_blocks(blocks: Iterable["Block"]) -> None:
    """A table has an empty line on each side."""
    earlier: Block | None = None
    for block in blocks:
        if earlier is not None and not (isinstance(earlier, str) and isinstance(block, str)):
            print()
        earlier = block
        if isinstance(block, str):
            print(block)
        else:
            print_table(*block)


def show_page(path: Path, opens: bool) -> None:
    print(f"Wrote {path}")
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if opens and sys.stdout.isatty():
        address = path.resolve().as_uri()
        if not (has_screen and webbrowser.open(address)):
            notice(f"No browser could be started here. Open {address} in one.")
