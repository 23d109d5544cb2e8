"""The maps and bot files that an engine is given."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZipInfo

from fraglab.errors import UserError
from fraglab.game.items import ITEM_KINDS
from fraglab.maps.aas import UnusableAasError, read_aas
from fraglab.maps.archives import archives_in, members_of, strength
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.maps.packs import GameFile, Pack, plain_name
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.blank_aas import blank_aas
from fraglab.worlds.engine.install import Install, holds_a_game
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.quoting import UNSAFE

LONGEST_MAP_NAME = 54
ITEMS_FILE = "botfiles/items.c"
_ITEM_INFO = re.compile(r'iteminfo\s+"(\w+)"\s*\{[^}]*?\bname\s+"([^"\n]+)"')
_OPENARENAS_CLASSES = {"item_invisibility": "item_invis"}  # its bot files' word for the maps'
_CHANGES_PLAY = re.compile(r"botfiles/.*|vm/.*|scripts/bots\.txt|.*\.cfg")

Archives = dict[Path, Mapping[str, ZipInfo]]  # each with its members


class UnplayableInEngineError(UnplayableMapError):
    consequence = (
        "it cannot be played in the real game. "
        "'fraglab maps --world quake3' lists the maps that can."
    )


def check_map(source: MapSource, has_bots: bool = True) -> None:
    """Raises UnplayableMapError for whatever can be told without starting the engine.

    Only the game's own bots need an .aas file.
    """
    if source.is_toml:
        raise UnplayableInEngineError(source.name, "is a map for the arena only")
    if UNSAFE.search(source.name) or re.search(r"\s|\.\.|::", source.name):
        raise UnplayableInEngineError(source.name, "has a name that the engine cannot take")
    if len(source.name) > LONGEST_MAP_NAME:
        raise UnplayableInEngineError(source.name, "has too long a name for the engine")
    source.check_quickly()  # the engine trusts what it reads, and would go on without flags
    if not (has_bots or has_aas(source)):
        return
    try:
        read_aas(_aas_of(source).read())  # the game would play on, with bots that stand still
    except UnusableAasError as error:
        raise UnplayableInEngineError(source.name, f"has a damaged .aas file ({error})") from None


def has_aas(source: MapSource) -> bool:
    with suppress(UnplayableInEngineError):
        return bool(_aas_of(source))
    return False


def check_loaded(link: Link, maps: Sequence[MapSource]) -> None:
    """If the engine is on a map with the name of one of ours, it must be that very map."""
    name, checksum = calls.map_name(link), calls.number_setting(link, "sv_mapChecksum")
    for source in maps:
        if source.name.lower() == name.lower() and source.checksum() != checksum:
            raise UserError(
                f"The game has loaded another map called {source.name} than the one in "
                f"{source.label}. Was that file changed meanwhile?"
            )


@cache
def item_names(data: Path) -> list[str]:
    """What the game's bots call each kind of item. It depends on the data."""
    if not (file := own_files(data).get(ITEMS_FILE)):
        raise UserError(f"{data} holds no bots: no .pk3 there has {ITEMS_FILE}.")
    text = file.read().decode("latin-1")
    names = {_OPENARENAS_CLASSES.get(c, c): name for c, name in _ITEM_INFO.findall(text)}
    return [names.get(classname, classname) for classname in ITEM_KINDS]


def own_files(data: Path) -> dict[str, GameFile]:
    """The game's, by their names in lower case."""
    return {
        name: GameFile(path, member.filename)
        for path, members in _own_archives(data).items()
        for name, member in members.items()
    }


def game_files(install: Install) -> dict[str, Path]:
    """The archives of the game's folder, by name. Those of added maps are made harmless."""
    own = _own_archives(install.data)
    return {
        pack.path.name: pack.path if pack.path in own else _harmless(pack, own)
        for pack in _readable_packs(install.data)
    }


def map_files(install: Install, maps: Sequence[MapSource]) -> dict[str, Path | bytes]:
    """What to lay over the game's files so that it finds `maps`, by place in a game folder."""
    _refuse_namesakes(maps)
    installed, added = _readable_packs(install.data), dict[str, Pack]()
    for pack in dict.fromkeys(pack for source in maps for pack in source.packs):
        if pack not in installed and not _is_a_games_own(pack):
            name = f"{plain_name(pack.path.stem)}.pk3"
            while strength(name) in map(strength, added):
                name = f"_{name}"
            added[name] = pack
    # Only a map that the engine finds in an archive can be downloaded by a player.
    own = _own_archives(install.data)
    files: dict[str, Path | bytes] = {name: _harmless(pack, own) for name, pack in added.items()}
    found: dict[str, GameFile] = {}
    for pack in [*installed, *(added[name] for name in sorted(added, key=strength))]:
        found |= pack.map_files()
    for source in maps:
        wanted = {".bsp": source.file}
        try:
            wanted[".aas"] = _aas_of(source)
        except UnplayableInEngineError:
            files[f"maps/{source.name}.aas"] = blank_aas(source.checksum())
        for suffix, file in wanted.items():
            if found.get(source.name.lower() + suffix) != file:
                files[f"maps/{source.name}{suffix}"] = file.on_disk()  # a loose file beats them all
    return files


def _aas_of(source: MapSource) -> GameFile:
    try:
        if file := source.find_aas():
            return file
        reason = "has no .aas file, which the game's bots need"
    except UnusableAasError as error:
        reason = f"has an .aas file that the game's bots cannot use ({error})"
    raise UnplayableInEngineError(source.name, reason)


def _refuse_namesakes(maps: Sequence[MapSource]) -> None:
    named: dict[str, MapSource] = {}
    for source in maps:
        first = named.setdefault(source.name.lower(), source)
        if first.file != source.file and first.checksum() != source.checksum():
            raise UserError(
                f"{first.label} and {source.label} both hold a map called {source.name}, "
                "and the game can have only one. Leave one out."
            )


def _harmless(pack: Pack, own: Archives) -> Path:
    """A map's pack, less what would replace the game's bots, code or settings."""
    suspects = filter(_CHANGES_PLAY.fullmatch, pack.files())
    return pack.as_pk3({name for name in suspects if any(name in held for held in own.values())})


def _own_archives(data: Path) -> Archives:
    """Weakest first. One that brings no map is a patch, which its owner means to have."""
    return {
        pack.path: members_of(pack.path)
        for pack in _readable_packs(data)
        if _is_a_games_own(pack) or not pack.map_files()
    }


def _readable_packs(data: Path) -> list[Pack]:
    packs = []
    for path in archives_in(data):
        with suppress(UserError):  # the game, too, passes over a damaged archive
            members_of(path)
            packs.append(Pack(path))
    return packs


def _is_a_games_own(pack: Pack) -> bool:
    is_numbered = re.match(r"pak\d", pack.path.name, re.IGNORECASE)
    return bool(is_numbered and (pack.download or holds_a_game(pack.path.parent)))
