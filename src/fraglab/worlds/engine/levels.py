"""The arena's readings of real maps. They take long to make, and only some teams need them."""

import logging
import threading

from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.state.level import Level
from fraglab.state.level_cache import load_level
from fraglab.worlds.engine.bot_manager import needs_level
from fraglab.worlds.world import MatchSpec

log = logging.getLogger(__name__)


class Levels:
    def __init__(self) -> None:
        self._loaded: dict[MapSource, Level] = {}
        self._unplayable: set[MapSource] = set()
        self._loading = threading.RLock()

    def for_policies(self, source: MapSource) -> Level:
        try:
            return self._load(source)
        except UnplayableMapError as error:
            raise UserError(
                f"{source.name} {error.reason}, and a policy sees by the arena's routes. "
                "'fraglab maps' lists the maps that have them."
            ) from error

    def _if_playable(self, source: MapSource) -> Level | None:
        with self._loading:
            try:
                return None if source in self._unplayable else self._load(source)
            except UnplayableMapError as error:
                self._unplayable.add(source)
                message = "%s %s, so what needs the arena's routes is left to the game's bots."
                log.warning(message, source.name, error.reason)
                return None

    def for_match(self, spec: MatchSpec) -> Level | None:
        if any(spec.policies):
            return self.for_policies(spec.map)
        is_needed = any(needs_level(entry.team, MODES[spec.mode]) for entry in spec.entries)
        return self._if_playable(spec.map) if is_needed else None

    def _load(self, source: MapSource) -> Level:
        with self._loading:
            if source not in self._loaded:
                self._loaded[source] = load_level(source)
            return self._loaded[source]
