"""The maps and bot files that an engine is given."""

import re
from collections.abc import Sequence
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
from fraglab.worlds.engine.quoting import UNSAFE

LONGEST_MAP_NAME = 54
_ITEM_INFO = re.compile(r'iteminfo\s+"(\w+)"\s*\{[^}]*?\bname\s+"([^"\n]+)"')


def check_map(install: Install, source: MapSource) -> None:
    """Raises UnplayableMapError for whatever can be told without starting the engine."""
    if source.is_toml:
        raise UnplayableInEngineError(source.name, "is a map for the arena only")
    if UNSAFE.search(source.name) or re.search(r"\s|\.\.|::", source.name):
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
