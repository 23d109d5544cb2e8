"""The maps that a server can come to, and the arena's routes on them.

Those of the rotation are prepared before it opens. Any other is prepared by a second process, so
that the game is never kept waiting.
"""

import logging
import os
import subprocess
import sys
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from threading import Thread

from fraglab.errors import UserError
from fraglab.game.modes import ModeName
from fraglab.hosting.settings import HostSettings
from fraglab.maps.catalogue import BASE_FOLDERS, MapSource, find_map, list_maps
from fraglab.state.level import Level
from fraglab.state.level_cache import load_level
from fraglab.worlds.engine.content import check_map, has_aas, map_files
from fraglab.worlds.engine.world import RealGame

log = logging.getLogger(__name__)


class ServerMaps:
    def __init__(self, settings: HostSettings, game: RealGame) -> None:
        self._settings, self._game = settings, game
        names = settings.maps if "maps" in settings.given else []
        self.named = [settings.map_source(name) for name in names]
        self._called = dict(zip(self.named, names, strict=True))
        other_games = set(BASE_FOLDERS) - {game.install.base}
        self._known = {
            name: source
            for name, source in list_maps(settings.game_folders)[0].items()
            if not source.is_toml and source.path.parent.name.lower() not in other_games
        } | {source.name.lower(): source for source in self.named}
        self._levels: dict[MapSource, Level | None] = {}
        self._coming: dict[MapSource, Future[Level | None]] = {}
        self._cached: set[MapSource] = set()
        self._has_aas, self._hosted_modes = cache(has_aas), cache(MapSource.hosted_modes)

    @property
    def names(self) -> list[str]:
        return list(self._known)

    @property
    def first(self) -> list[MapSource]:
        """An engine starts on the first of these, before any config has its say."""
        usual = self._known.get(self._settings.maps[0]) or next(iter(self._known.values()))
        return self.named or [usual]

    @cached_property
    def all_to_link(self) -> list[MapSource]:
        """And those that the engine would not find by itself, or on which it would seat no bots."""
        others = (source for source in self._known.values() if source not in self.first)
        return [*self.first, *filter(self._is_extra, others)]

    def find(self, name: str, mode: ModeName) -> MapSource | None:
        source = self._known.get(name.lower())
        return source and replace(source, mode=mode)

    def has_aas(self, name: str) -> bool:
        return name.lower() not in self._known or self._has_aas(self._known[name.lower()])

    def hosts(self, name: str, mode: ModeName) -> bool:
        return name.lower() not in self._known or mode in self._hosted_modes(
            self._known[name.lower()]
        )

    def checked_modes(self, source: MapSource) -> list[ModeName]:
        """Those that it can host. It raises if the engine could not load it in any."""
        hosted = self._hosted_modes(source)
        check_map(replace(source, mode=(hosted or ["ffa"])[0]), has_bots=False)
        return hosted

    def has_failed(self, source: MapSource) -> bool:
        return source in self._levels and self._levels[source] is None

    def prepare(self, source: MapSource, keeps: bool = True) -> Level | None:
        """Unless it `keeps` the level at hand, that is only left in the cache."""
        try:
            level = self._levels[source] if source in self._levels else load_level(source)
        except UserError as error:
            level = self._give_up(source, str(error))
        self._cached.add(source)
        if keeps:
            self._levels[source] = level
        return level

    def level(self, source: MapSource) -> Level | None:
        """At once: None if it cannot be had, or has yet to come."""
        if source in self._levels:
            return self._levels[source]
        if source not in self._coming:
            if not all(future.done() for future in self._coming.values()):
                return None
            self._coming = {source: Future()}  # which lets go of the one before
            Thread(target=self._fetch, args=(source, self._coming[source]), daemon=True).start()
        return self._coming[source].result() if self._coming[source].done() else None

    def _fetch(self, source: MapSource, level: Future[Level | None]) -> None:
        try:
            if source not in self._cached:
                self._prepare_elsewhere(source)
            level.set_result(self.prepare(source, keeps=False))
        except Exception as error:  # the next map must still get its turn
            level.set_result(self._give_up(source, str(error)))

    def _prepare_elsewhere(self, source: MapSource) -> None:
        log.info("Preparing %s. Meanwhile the game's own bots stand in.", source.name)
        name = self._called.get(replace(source, mode=self._settings.mode), source.name)
        command = [
            sys.executable,
            "-P",
            "-m",
            __name__,
            name,
            source.mode,
            *self._settings.game_dirs,
        ]
        ended = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        if ended.returncode:
            raise UserError(ended.stderr.strip().rpartition("\n")[2])

    def _give_up(self, source: MapSource, why: str) -> Level | None:
        message = "On %s, the game's own bots stand in for whatever needs fraglab's routes. %s"
        log.warning(message, source.name, why)
        return self._levels.setdefault(source, None)

    def _is_extra(self, source: MapSource) -> bool:
        if source.aas_files and source.path.parent == self._game.install.data:
            return False
        with suppress(UserError):  # a damaged map that nobody asked for
            self.checked_modes(source)
            return bool(map_files(self._game.install, [source]))
        return False


def _prepare_in_the_background(name: str, mode: ModeName, *game_dirs: str) -> None:
    os.nice(19)
    try:
        load_level(find_map(name, list(map(Path, game_dirs)), mode))
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _prepare_in_the_background(*sys.argv[1:])  # type: ignore[arg-type]
