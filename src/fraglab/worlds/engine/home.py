"""The private folder that an engine runs in. The game's own folders are only ever linked to."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fraglab.maps.archives import archives_in
from fraglab.maps.catalogue import MapSource
from fraglab.worlds.engine.content import map_files
from fraglab.worlds.engine.install import Install

PREFIX = "fraglab-engine-"
HOME, DATA = "home", "data"


@contextmanager
def private_folder(install: Install, maps: Sequence[MapSource]) -> Iterator[Path]:
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=f"{PREFIX}{os.getpid()}-") as name:
        root = Path(name)
        # Archives only: a config file left in the game's folder must not change the rules.
        link_into(root / DATA / install.base, {p.name: p for p in archives_in(install.data)})
        link_into(root / HOME / install.base, map_files(install, maps))
        yield root


def link_into(folder: Path, files: Mapping[str, Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, target in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).symlink_to(target.absolute())


def _remove_abandoned() -> None:
    """A fraglab that was killed leaves its folders behind. A server may still be using one."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        owner = folder.name.removeprefix(PREFIX).partition("-")[0]
        if not Path("/proc", owner).exists() and not _is_in_use(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(folder: Path) -> bool:
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.samefile(folder):
                return True
    return False
