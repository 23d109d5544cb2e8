"""The game's .pk3 archives, which are zip files, and the zips that they are downloaded in."""

import hashlib
import lzma
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.files.cache import cache_folder
from fraglab.maps.blueprint import DamagedMapError

MOST_MEMBER_BYTES, MOST_DOWNLOAD_BYTES = 256 << 20, 1024 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError)


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() in suffixes)


def subfolders(folder: Path, *names: str) -> list[Path]:
    """In the order of `names`, whatever their letter case."""
    found = sorted(path for path in folder.glob("*") if path.name.lower() in names)
    return sorted(filter(Path.is_dir, found), key=lambda path: names.index(path.name.lower()))


def archives_in(folder: Path) -> list[Path]:
    """Weakest first, as the game orders them."""
    return sorted(files_in(folder, ".pk3"), key=_strength)


def members_of(path: Path) -> list[str]:
    with _open_archive(path) as archive:
        return archive.namelist()


def unpack_archives(download: Path) -> list[Path]:
    """The .pk3 files inside a zip, weakest first, as copies in the cache."""
    copies = []
    with _open_archive(download) as archive:
        members = [info for info in archive.infolist() if _is_pk3(info.filename)]
        if sum(info.file_size for info in members) > MOST_DOWNLOAD_BYTES:
            raise UserError(f"{download} unpacks to over {MOST_DOWNLOAD_BYTES >> 20} MB.")
        for info in members:
            stamp = repr((download.resolve(), info.filename, info.CRC, info.file_size))
            folder = cache_folder() / "unpacked" / hashlib.sha256(stamp.encode()).hexdigest()[:32]
            name = re.split(r"[/\\]", info.filename)[-1][-100:]
            copies.append(folder / re.sub(r"[^\w .-]", "_", name, flags=re.ASCII))
            if not copies[-1].exists():
                with archive.open(info) as source, atomic_write(copies[-1], True) as copy:
                    shutil.copyfileobj(source, copy)
    return sorted(copies, key=_strength)


def _strength(archive: Path) -> str:
    return archive.name.upper()


def _is_pk3(member: str) -> bool:
    return member.lower().endswith(".pk3") and not member.startswith("__MACOSX/")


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
    except (*_ZIP_ERRORS, OSError, RuntimeError, ValueError, OverflowError) as error:
        raise UserError(f"{path} is damaged, or is not a zip archive ({error}).") from error
