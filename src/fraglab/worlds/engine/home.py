"""The private folder that an engine runs in. The game's own folders are only ever linked to."""

import os
import select
import shutil
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fraglab.maps.catalogue import MapSource
from fraglab.worlds.engine.content import game_files, map_files
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.owner_config import START_CONFIG

PREFIX = "fraglab-engine-"
HOME, DATA, LASTING = "home", "data", "lasting"
GOODBYE_SECONDS = 2


@contextmanager
def private_folder(install: Install, maps: Sequence[MapSource]) -> Iterator[Path]:
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=f"{PREFIX}{os.getpid()}-") as name:
        root = Path(name)
        # Archives only: a config file left in the game's folder must not change the rules.
        link_into(root / DATA / install.base, game_files(install))
        link_into(root / HOME / install.base, map_files(install, maps))
        yield root


def link_into(folder: Path, files: Mapping[str, Path | bytes]) -> None:
    """Bytes become a file."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            with (folder / name).open("xb") as file:  # never through a link
                file.write(content)
        else:
            (folder / name).symlink_to(content.absolute())


def engines_in(lasting_home: Path) -> list[int]:
    """Their process numbers. A server goes on when its fraglab is killed."""
    found = []
    for process in _processes_in(lasting_home, f"cwd/{LASTING}/*"):
        with suppress(OSError):  # a shell, too, could be in that folder
            if START_CONFIG.encode() in (process / "cmdline").read_bytes().split(b"\0"):
                found.append(int(process.name))
    return found


def stop_engines_in(lasting_home: Path) -> None:
    """If it is asked nicely, an engine tells its players."""
    for how in (signal.SIGTERM, signal.SIGKILL):
        for number in engines_in(lasting_home):
            with suppress(ProcessLookupError):
                handle = os.pidfd_open(number)
                signal.pidfd_send_signal(handle, how)
                select.select([handle], [], [], GOODBYE_SECONDS)
                os.close(handle)


def _remove_abandoned() -> None:
    """A fraglab that was killed leaves its folders behind. A server may still be using one."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        owner = folder.name.removeprefix(PREFIX).partition("-")[0]
        if not Path("/proc", owner).exists() and not _processes_in(folder, "cwd"):
            shutil.rmtree(folder, ignore_errors=True)


def _processes_in(folder: Path, place_in_process: str) -> list[Path]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if any(link.samefile(folder) for link in process.glob(place_in_process)):
                found.append(process)
    return found
