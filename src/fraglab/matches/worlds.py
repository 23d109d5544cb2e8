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

from fraglab.files.cache import cache_folder, caching, is_intact
from fraglab.game.result import MatchResult
from fraglab.maps.catalogue import MapSource
from fraglab.maps.packs import GameFile
from fraglab.matches.settings import GameSettings
from fraglab.matches.workers import Cluster, Workers
from fraglab.replays.reel import Watcher
from fraglab.state.level_cache import aas_of
from fraglab.worlds.arena.world import Arena
from fraglab.worlds.engine.world import RealGame
from fraglab.worlds.world import MatchSpec, World


class WorldSpec(NamedTuple):
    world: str
    game_folders: tuple[Path, ...]
    extra_weapons: bool


class PackedMap(NamedTuple):
    """A map, for a worker that has no disk in common with us."""

    digest: str
    suffixes: tuple[str, ...]  # the map's own, and then any .aas file's
    files: tuple[bytes, ...]  # compressed


def open_world(settings: GameSettings, workers: Workers = None) -> World:
    world_spec = WorldSpec(settings.world, tuple(settings.game_folders), settings.extra_weapons)
    return (
        RemoteWorld(world_spec, workers)
        if isinstance(workers, Cluster)
        else _local_world(world_spec)
    )


def _local_world(world_spec: WorldSpec) -> World:
    return Arena() if world_spec.world == "arena" else RealGame(*world_spec)


class RemoteWorld:
    """Maps are tried, and watched matches are played, here. The rest goes to the cluster."""

    def __init__(self, world_spec: WorldSpec, cluster: Cluster) -> None:
        self._world_spec, self._cluster, self._here = world_spec, cluster, _local_world(world_spec)
        self._packed_maps: dict[MapSource, PackedMap] = {}

    def prepare(self, source: MapSource, has_bots: bool = True) -> None:
        self._here.prepare(source, has_bots)
        self._packed_maps[source] = _packed(source)

    def why_unplayable(self, source: MapSource) -> str | None:
        return self._here.why_unplayable(source)

    def play(self, spec: MatchSpec, watcher: Watcher | None = None) -> MatchResult:
        if watcher:
            return self._here.play(spec, watcher)
        packed_map = self._packed_maps[spec.map]
        for sent in (packed_map._replace(files=()), packed_map):  # most workers have it already
            if result := self._cluster.call(_play_on_worker, self._world_spec, spec, sent):
                return result
        raise AssertionError("A worker that is sent the map always plays.")

    @contextmanager
    def abandoning(self) -> Iterator[None]:
        self._cluster.cancel()
        yield


def _packed(source: MapSource) -> PackedMap:
    suffix, aas = ".toml" if source.is_toml else ".bsp", aas_of(source)
    files = {suffix: source.read()} | ({".aas": aas} if aas else {})
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:32]
    return PackedMap(digest, tuple(files), tuple(zlib.compress(data, 1) for data in files.values()))


_preparing = threading.Lock()


def _play_on_worker(
    world_spec: WorldSpec, spec: MatchSpec, packed_map: PackedMap
) -> MatchResult | None:
    """None asks for the map's files."""
    paths = [
        cache_folder() / "sent" / f"{packed_map.digest}{suffix}" for suffix in packed_map.suffixes
    ]
    aas_files = tuple(map(GameFile, paths[1:]))
    source = MapSource(spec.map.name, paths[0], aas_files=aas_files, mode=spec.mode)
    with _preparing:
        world, prepared = _workers_world(world_spec)
        is_sound = Path.exists if source in prepared else is_intact  # which reads it all
        if not all(map(is_sound, paths)):
            if not packed_map.files:
                return None
            for path, packed in zip(paths, packed_map.files, strict=True):
                with caching(path) as file:
                    file.write(zlib.decompress(packed))
        world.prepare(source, has_bots=not all(spec.policies))
        prepared.add(source)
    return world.play(replace(spec, map=source))


@cache
def _workers_world(world_spec: WorldSpec) -> tuple[World, set[MapSource]]:
    """With the maps that it has prepared. A worker may have the game elsewhere than we do."""
    folders = tuple(filter(Path.is_dir, world_spec.game_folders))
    return _local_world(world_spec._replace(game_folders=folders)), set()
