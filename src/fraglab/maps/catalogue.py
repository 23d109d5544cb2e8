"""Finding a map by name or path: built in, in a game's folders, or in a file of its own."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fraglab.errors import UserError, did_you_mean
from fraglab.files import read_bytes
from fraglab.files.documents import MOST_TOML_BYTES
from fraglab.maps.archives import (
    MOST_MEMBER_BYTES,
    archives_in,
    files_in,
    members_of,
    read_member,
    subfolders,
    unpack_archives,
)
from fraglab.maps.blueprint import Blueprint
from fraglab.maps.bsp import read_bsp
from fraglab.maps.bsp_map import blueprint_of
from fraglab.maps.toml_map import read_toml_map

BUILT_IN = Path(__file__).parent / "builtin"
SUFFIXES = (".toml", ".bsp", ".pk3", ".zip")
QUAKE3_BASE, OPENARENA_BASE = BASE_FOLDERS = ("baseq3", "baseoa")

_INSTALLS = (  # weakest first
    "/usr/share/games/quake3/baseq3",
    "/usr/share/games/quake3-data/baseq3",
    "/usr/share/games/openarena/baseoa",
    "/usr/share/openarena/baseoa",
    "/Applications/OpenArena/baseoa",
    "~/Library/Application Support/OpenArena/baseoa",
    "~/AppData/Roaming/OpenArena/baseoa",
    "~/.openarena/baseoa",
)
_CHOICE = re.compile(r"(.+\.(?:pk3|zip)):([^/\\]+)", re.IGNORECASE)
_MAP_MEMBER = re.compile(r"(?:[^/\\]+[/\\])?maps[/\\]([^/\\]+)\.bsp", re.IGNORECASE)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MapSource:
    name: str
    path: Path
    member: str | None = None  # inside the archive at `path`
    download: Path | None = None  # the zip that `path` was unpacked from

    @property
    def label(self) -> str:
        return "built-in" if self.path.parent == BUILT_IN else str(self.download or self.path)

    @property
    def is_toml(self) -> bool:
        return self.path.suffix.lower() == ".toml"

    def read(self) -> bytes:
        if self.member is not None:
            return read_member(self.path, self.member)
        return read_bytes(self.path, MOST_TOML_BYTES if self.is_toml else MOST_MEMBER_BYTES)

    def digest(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()

    def blueprint(self) -> Blueprint:
        if self.is_toml:
            return read_toml_map(self.name, self.read(), str(self.path))
        return blueprint_of(read_bsp(self.name, self.read()))


def find_map(name: str, game_dirs: Sequence[Path] = ()) -> MapSource:
    game_folders(game_dirs)  # a misspelt folder is an error even when it is not needed
    if is_map_path(name):
        choice = _CHOICE.fullmatch(name)
        return _map_in_file(Path(choice[1]), choice[2]) if choice else _map_in_file(Path(name))
    if name.lower() in (built_in := _built_in_maps()):
        return built_in[name.lower()]
    known, unreadable = list_maps(game_dirs)
    if name.lower() in known:
        return known[name.lower()]
    hint = did_you_mean(name, known) + "".join(f" {problem}" for problem in unreadable)
    if len(known) == len(built_in):
        hint += " No game was found: install OpenArena, or name its folder with --game-dir."
    raise UserError(f"There is no map called '{name}'.{hint} 'fraglab maps' lists the maps.")


def is_map_path(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) or bool({"/", os.sep, ":"} & set(name))


def list_maps(game_dirs: Sequence[Path] = ()) -> tuple[dict[str, MapSource], list[str]]:
    """The maps by lower-case name, and what is wrong with any archive that could not be read."""
    found, unreadable = {}, []
    for folder in game_folders(game_dirs):
        for path in files_in(folder, ".zip") + archives_in(folder):
            try:
                found.update(_maps_in_archive(path))
            except UserError as error:
                unreadable.append(str(error))
        for loose in (folder, *subfolders(folder, "maps")):
            for path in files_in(loose, ".bsp", ".toml"):
                found[path.stem.lower()] = MapSource(path.stem, path)
    built_in = _built_in_maps()
    return built_in | dict(sorted(found.items())) | built_in, unreadable


def game_folders(game_dirs: Sequence[Path]) -> list[Path]:
    """The folders that hold game data, weakest first."""
    folders = []
    for install in _INSTALLS:
        with suppress(RuntimeError):  # there is no home folder
            folders.append(Path(install).expanduser())
    for named in game_dirs:
        if not named.is_dir():
            raise UserError(f"The game folder {named} does not exist.")
        folders += [*subfolders(named, *BASE_FOLDERS), named]
    return [folder for folder in folders if folder.is_dir()]


def _built_in_maps() -> dict[str, MapSource]:
    return {path.stem: MapSource(path.stem, path) for path in files_in(BUILT_IN, ".toml")}


def _map_in_file(path: Path, choice: str | None = None) -> MapSource:
    if not path.is_file():
        raise UserError(f"The map file {path} does not exist.")
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"{path} is not a map: a map file ends in {', '.join(SUFFIXES)}.")
    if path.suffix.lower() not in (".pk3", ".zip"):
        return MapSource(path.stem, path)
    maps = _maps_in_archive(path)
    if not maps:
        raise UserError(f"{path} holds no map (nothing named maps/*.bsp).")
    wanted = (choice or (next(iter(maps)) if len(maps) == 1 else path.stem)).lower()
    if wanted in maps:
        return maps[wanted]
    trouble = f"no map '{choice}', only" if choice else "several maps:"
    raise UserError(f"{path} holds {trouble} {', '.join(maps)}. Choose one as {path}:NAME.")


def _maps_in_archive(path: Path) -> dict[str, MapSource]:
    maps: dict[str, MapSource] = {}
    for inner in unpack_archives(path) if path.suffix.lower() == ".zip" else []:
        try:
            maps |= {name: replace(m, download=path) for name, m in _maps_in_archive(inner).items()}
        except UserError:
            log.warning("Passing over %s in %s, which is damaged.", inner.name, path)
    matches = filter(None, map(_MAP_MEMBER.fullmatch, members_of(path)))
    return maps | {found[1].lower(): MapSource(found[1], path, found[0]) for found in matches}
