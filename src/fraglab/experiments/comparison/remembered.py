"""Keeps the real game's matches, which are slow to play and do not depend on the arena."""

import hashlib
import io
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from fraglab import __version__
from fraglab.files import atomic_write, read_bytes
from fraglab.files.cache import cache_folder
from fraglab.game.result import MatchResult
from fraglab.maps.archives import archives_in
from fraglab.replays.moments import Watcher
from fraglab.worlds.arena.level_cache import aas_of
from fraglab.worlds.engine.install import Install
from fraglab.worlds.world import Fixture, World


class RememberedGame:
    """A world that plays a fixture once, and afterwards reads its events back from the cache."""

    def __init__(self, game: World, install: Install) -> None:
        self._game = game
        self.prepare, self.why_unplayable = game.prepare, game.why_unplayable
        self.abandoning = game.abandoning
        self._game_digests = (
            [_digest(read_bytes(program)) for program in (install.engine, install.module)],
            [(archive.name, archive.stat().st_size) for archive in archives_in(install.data)],
        )
        self._map_digests = cache(lambda source: (source.digest(), _digest(aas_of(source) or b"")))

    def play(self, fixture: Fixture, watcher: Watcher | None = None) -> MatchResult:
        if watcher or fixture.has_scripts:
            return self._game.play(fixture, watcher)
        path, (first, second) = self._path(fixture), fixture.entries
        with suppress(OSError, ValueError, EOFError):
            events = np.load(io.BytesIO(path.read_bytes()))
            return MatchResult((first.size, second.size), fixture.duration_ms, events)
        result = self._game.play(fixture)
        with atomic_write(path, make_folder=True) as file:
            np.save(file, result.events)
        return result

    def _path(self, fixture: Fixture) -> Path:
        causes = (
            __version__,
            self._game_digests,
            self._map_digests(fixture.map),
            [
                (e.team.model_dump_json(exclude_none=True), int(e.side), e.size, e.skill)
                for e in fixture.entries
            ],
            fixture.duration_ms,
            [int(part) for part in fixture.seed],
        )
        name = _digest(repr(causes).encode())[:32]
        return cache_folder() / "real-matches" / f"{name}.npy"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
