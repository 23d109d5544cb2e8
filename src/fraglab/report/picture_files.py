"""Where a picture or a page may go."""

from collections.abc import Sequence
from pathlib import Path

from fraglab.errors import UserError
from fraglab.files import is_folder

FORMATS, PAGE_FORMATS = (".png", ".svg", ".pdf"), (".html", ".htm")


def check_path(path: Path, formats: Sequence[str] = FORMATS) -> None:
    if path.suffix.lower() not in formats:
        raise UserError(f"Cannot write {path}: its name must end in one of {', '.join(formats)}.")
    if is_folder(path):
        raise UserError(f"Cannot write {path}: it is a folder.")
    if not is_folder(path.parent):
        raise UserError(f"Cannot write {path}: the folder {path.parent} does not exist.")
