"""The world that the settings name, here or on a cluster's workers."""

import hashlib
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fraglab.experiments.settings import GameSettings
from fraglab.experiments.workers import Cluster, Workers
from fraglab.files.cache import cache_folder, caching, is_intact
from fraglab.game.result import MatchResult
from fraglab.maps.catalogue import MapSource
from fraglab.maps.packs import GameFile
from fraglab.replays.moments import Watcher
from fraglab.worlds.arena.level_cache import aas_of
from fraglab.worlds.arena.world import Arena
from fraglab.worlds.engine.world import RealGame
from fraglab.worlds.world import Fixture, World


class Recipe(NamedTuple):
    world: str
    game_folders: tuple[Path, ...]
    extra_weapons: bool


class Parcel(NamedTuple):
    """A map, for a worker that has no disk in common with us."""

    digest: str
    suffixes: tuple[str, ...]  # the map's own, and then any .aas file's
    files: tuple[bytes, ...]  # compressed


def open_world(settings: GameSettings, workers: Workers = None) -> World:
    recipe = Recipe(settings.world, tuple(settings.game_folders), settings.extra_weapons)
    return RemoteWorld(recipe, workers) if isinstance(workers, Cluster) else _local_world(recipe)


def _local_world(recipe: Recipe) -> World:
    return Arena() if recipe.world == "arena" else RealGame(*recipe)


class RemoteWorld:
    """Maps are tried, and watched matches are played, here. The rest goes to the cluster."""

    def __init__(self, recipe: Recipe, cluster: Cluster) -> None:
        self._recipe, self._cluster, self._here = recipe, cluster, _local_world(recipe)
        self._parcels: dict[MapSource, Parcel] = {}

    def prepare(self, source: MapSource) -> None:
        self._here.prepare(source)
        self._parcels[source] = _parcel_of(source)

    def why_unplayable(self, source: MapSource) -> str | None:
        return self._here.why_unplayable(source)

    def play(self, fixture: Fixture, watcher: Watcher | None = None) -> MatchResult:
        if watcher:
            return self._here.play(fixture, watcher)
        parcel = self._parcels[fixture.map]
        for sent in (parcel._replace(files=()), parcel):  # most workers have it already
            if result := self._cluster.call(_play_on_worker, self._recipe, fixture, sent):
                return result
        raise AssertionError("A worker that is sent the map always plays.")

    @contextmanager
    def abandoning(self) -> Iterator[None]:
        self._cluster.cancel()
        yield


def _parcel_of(source: MapSource) -> Parcel:
    suffix, aas = ".toml" if source.is_toml else ".bsp", aas_of(source)
    files = {suffix: source.read()} | ({".aas": aas} if aas else {})
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:32]
    return Parcel(digest, tuple(files), tuple(zlib.compress(data, 1) for data in files.values()))


_preparing = threading.Lock()


def _play_on_worker(recipe: Recipe, fixture: Fixture, parcel: Parcel) -> MatchResult | None:
    """None asks for the parcel's files."""
    paths = [cache_folder() / "sent" / f"{parcel.digest}{suffix}" for suffix in parcel.suffixes]
    source = MapSource(fixture.map.name, paths[0], aas_files=tuple(map(GameFile, paths[1:])))
    with _preparing:
        if not all(map(is_intact, paths)):
            if not parcel.files:
                return None
            for path, packed in zip(paths, parcel.files, strict=True):
                with caching(path) as file:
                    file.write(zlib.decompress(packed))
        world = _workers_world(recipe)
        world.prepare(source)
    return world.play(replace(fixture, map=source))


@cache
def _workers_world(recipe: Recipe) -> World:
    """A worker may have the game elsewhere than we do."""
    folders = tuple(filter(Path.is_dir, recipe.game_folders))
    return _local_world(recipe._replace(game_folders=folders))
