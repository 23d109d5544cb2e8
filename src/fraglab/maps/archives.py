"""The game's .pk3 archives, which are zip files."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fraglab.errors import UserError
from fraglab.maps.blueprint import DamagedMapError

MOST_MEMBER_BYTES = 256 << 20


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() in suffixes)


def archives_in(folder: Path) -> list[Path]:
    """Weakest first, as the game orders them."""
    return sorted(files_in(folder, ".pk3"), key=lambda path: path.name.upper())


def members_of(path: Path) -> list[str]:
    with _open_archive(path) as archive:
        return archive.namelist()


def find_member(archives: Sequence[Path], name: str) -> tuple[Path, str] | None:
    """The strongest archive that holds `name`, and its spelling there."""
    for path in reversed(archives):
        with suppress(UserError):  # the game, too, passes over a damaged archive
            for member in members_of(path):
                if member.replace("\\", "/").lower() == name.lower():
                    return path, member
    return None


def read_member(path: Path, member: str) -> bytes:
    with _open_archive(path) as archive:
        if archive.getinfo(member).file_size > MOST_MEMBER_BYTES:
            damage = f"it unpacks to over {MOST_MEMBER_BYTES >> 20} MB"
            raise DamagedMapError(Path(member).stem, damage)
        with archive.open(member) as file:
            return file.read(MOST_MEMBER_BYTES)


@contextmanager
def _open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise UserError(f"{path} is damaged, or is not a pk3 archive ({error}).") from error
