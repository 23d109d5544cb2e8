"""The private folder that an engine runs in. The game's own folders are only ever linked to.

The engine splits its command line at '+' and its commands at ';'. So it is given relative paths
and fixed words only, and all that a user wrote goes through `setting` or `check_map`.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from fraglab.errors import UserError
from fraglab.game.items import ITEM_KINDS
from fraglab.maps.aas import UnusableAasError, find_aas, loose_aas, read_aas
from fraglab.maps.archives import archives_in, find_member, read_member
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.bsp import read_bsp
from fraglab.maps.catalogue import MapSource
from fraglab.worlds.engine.install import Install

PREFIX = "fraglab-engine-"
HOME, DATA = "home", "data"
LONGEST_MAP_NAME, LONGEST_VALUE = 54, 200

_UNSAFE = re.compile(r'[^ -~]|["\\;%]')
_ITEM_INFO = re.compile(r'iteminfo\s+"(\w+)"\s*\{[^}]*?\bname\s+"([^"\n]+)"')


def setting(name: str, value: object) -> str:
    return f'set {name} "{check_text(str(value))}"'


def check_text(text: str) -> str:
    if found := _UNSAFE.search(text):
        raise ValueError(f"the game cannot take the character {found[0]!r}.")
    if len(text) > LONGEST_VALUE:
        raise ValueError(f"the game takes at most {LONGEST_VALUE} characters.")
    return text


def check_map(install: Install, source: MapSource) -> None:
    """Raises UnplayableMapError for whatever can be told without starting the engine."""
    if source.is_toml:
        raise UnplayableInEngineError(source.name, "is a map for the arena only")
    if _UNSAFE.search(source.name) or re.search(r"\s|\.\.|::", source.name):
        raise UnplayableInEngineError(source.name, "has a name that the engine cannot take")
    if len(source.name) > LONGEST_MAP_NAME:
        raise UnplayableInEngineError(source.name, "has too long a name for the engine")
    read_bsp(source.name, source.read())  # the engine trusts what it reads
    aas = find_aas(source, archives_in(install.data))
    if aas is None:
        raise UnplayableInEngineError(source.name, "has no .aas file, which the game's bots need")
    try:
        read_aas(aas)  # the game would play on, with bots that stand still
    except UnusableAasError as error:
        raise UnplayableInEngineError(source.name, f"has a damaged .aas file ({error})") from None


class UnplayableInEngineError(UnplayableMapError):
    consequence = (
        "it cannot be played in the real game. "
        "'fraglab maps --world quake3' lists the maps that can."
    )


@cache
def item_names(data: Path) -> list[str]:
    """What the game's bots call each kind of item. It depends on the data."""
    found = find_member(archives_in(data), "botfiles/items.c")
    if not found:
        raise UserError(f"{data} holds no bots: no .pk3 there has botfiles/items.c.")
    names = dict(_ITEM_INFO.findall(read_member(*found).decode("latin-1")))
    return [names.get(classname, classname) for classname in ITEM_KINDS]


@contextmanager
def private_folder(install: Install, maps: Sequence[MapSource]) -> Iterator[Path]:
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=f"{PREFIX}{os.getpid()}-") as name:
        root = Path(name)
        # Archives only: a config file left in the game's folder must not change the rules.
        link_into(root / DATA / install.base, {p.name: p for p in archives_in(install.data)})
        link_into(root / HOME / install.base, map_files(install, maps))
        yield root


def map_files(install: Install, maps: Sequence[MapSource]) -> dict[str, Path]:
    """The files that the game's data lacks, by their place in a game folder."""
    files = {}
    for source in maps:
        if source.member is None:
            files[f"maps/{source.name}.bsp"] = source.path
            if routes := loose_aas(source):
                files[f"maps/{source.name}.aas"] = routes
        elif not source.path.parent.samefile(install.data):
            files[re.sub(r"[^\w.-]", "_", source.path.stem, flags=re.ASCII) + ".pk3"] = source.path
    return files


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
