"""Where an environment's matches are played."""

from collections.abc import Mapping
from contextlib import ExitStack
from ipaddress import IPv4Address
from operator import lt
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np

from fraglab.agents.group import AgentGroups
from fraglab.compiled import Array
from fraglab.compiled.callbacks import raise_any_failure
from fraglab.envs.match.settings import MatchEnvSettings
from fraglab.errors import UserError
from fraglab.game.events import EventKind
from fraglab.maps.catalogue import MapSource
from fraglab.replays.reel import Watcher
from fraglab.state.game_state import GameState
from fraglab.state.level import Level
from fraglab.state.level_cache import load_level
from fraglab.worlds.arena.state import MAX_EVENTS, Batch, Match
from fraglab.worlds.arena.step import advance
from fraglab.worlds.arena.watching import show
from fraglab.worlds.arena.world import FLAG_MOVES, ArenaMatch
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.install import require_joinable
from fraglab.worlds.engine.world import EngineMatch, RealGame
from fraglab.worlds.world import MatchSpec

LOOPBACK = IPv4Address("127.0.0.1")

_levels = WeakValueDictionary[tuple[MapSource, str], Level]()


class LiveMatch(Protocol):
    spec: MatchSpec
    game_state: GameState
    agents: AgentGroups


class EnvBackend(Protocol):
    """Its lists and mappings are by match."""

    level: Level
    port: int | None
    decided: set[int]  # the matches that have reached their frag limit, and so go no further

    @property
    def times_ms(self) -> list[int]: ...

    def begin(self, specs: Mapping[int, MatchSpec]) -> Mapping[int, LiveMatch]: ...

    def advance(self, until_ms: list[int]) -> None: ...

    def show(self, number: int, watcher: Watcher) -> None:
        """One match as it stands, with its events since the last time."""

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...

    def close(self) -> None: ...


class ArenaBackend:
    """Its matches lie side by side, so that while their clocks agree, one call plays them all."""

    port: int | None = None

    def __init__(self, source: MapSource, count: int) -> None:
        self.level, states = _shared_level(source), np.zeros(count, Match.dtype)
        self._batch = Batch(matches=Array.of(Match, states))
        self._times, self._kinds = states["time_ms"], states["kinds_this_frame"]
        self._event_counts = states["events"]["length"]
        self._homes = list(self._batch.matches)
        self._alone = [Batch(matches=Array.of(Match, home.memory)) for home in self._homes]
        self._matches: dict[int, ArenaMatch] = {}
        self._with_policies: set[int] = set()
        self.decided: set[int] = set()

    @property
    def times_ms(self) -> list[int]:
        times: list[int] = self._times.tolist()
        return times

    def begin(self, specs: Mapping[int, MatchSpec]) -> Mapping[int, LiveMatch]:
        for number, spec in specs.items():
            self._matches[number] = ArenaMatch(self.level, spec, home=self._homes[number])
            self._watched_kinds = FLAG_MOVES | bool(spec.frag_limit) << EventKind.DEATH
            if any(policy and policy.act is not None for policy in spec.policies):
                self._with_policies.add(number)
        self.decided -= specs.keys()
        return {number: self._matches[number] for number in specs}

    def advance(self, until_ms: list[int]) -> None:
        """A match pauses for its leaders, at a frag that may be its last, or with many events."""
        while True:
            self._play(self._unless_decided(until_ms))
            raise_any_failure()
            for number in (self._kinds & self._watched_kinds).nonzero()[0].tolist():
                self._matches[number].wake_online_leaders()
                self._kinds[number] = 0
                if _is_at_frag_limit(self._matches[number]):
                    self.decided.add(number)
            if not any(map(lt, self._times.tolist(), self._unless_decided(until_ms))):
                break
            self._event_counts[self._event_counts >= MAX_EVENTS // 2] = 0
        for number in self._with_policies:
            self._matches[number].agents.raise_any_failure()

    def _unless_decided(self, until_ms: list[int]) -> list[int]:
        if not self.decided:
            return until_ms
        return [0 if number in self.decided else ms for number, ms in enumerate(until_ms)]

    def _play(self, until_ms: list[int]) -> None:
        if until_ms.count(until_ms[0]) == len(until_ms):
            advance(self.level, self._batch, until_ms[0], self._watched_kinds)
            return
        for alone, time_ms, own_ms in zip(self._alone, self.times_ms, until_ms, strict=True):
            if time_ms < own_ms:
                advance(self.level, alone, own_ms, self._watched_kinds)

    def show(self, number: int, watcher: Watcher) -> None:
        state = self._matches[number].state
        events, self._event_counts[number] = state.events.numpy.copy(), 0
        show(state, watcher.reel)
        watcher.catch_up(events)

    def snapshot(self) -> Any:
        return [match.snapshot() for match in self._matches.values()], set(self.decided)

    def restore(self, snapshot: Any) -> None:
        matches, self.decided = snapshot[0], set(snapshot[1])
        for match, own in zip(self._matches.values(), matches, strict=True):
            match.restore(own)

    def close(self) -> None:
        pass


class EngineBackend:
    """One real match, which has an engine of its own."""

    _match: EngineMatch

    def __init__(self, source: MapSource, settings: MatchEnvSettings) -> None:
        self.port, self._running = settings.port, ExitStack()
        self.decided: set[int] = set()
        self._free_address()
        self._game = RealGame(settings.world, settings.game_folders, settings.extra_weapons)
        if self.port is not None:
            require_joinable(self._game.install)
        self._game.prepare(source)
        self.level = self._game.level(source)

    @property
    def times_ms(self) -> list[int]:
        return [self._match.time_ms]

    def begin(self, specs: Mapping[int, MatchSpec]) -> Mapping[int, LiveMatch]:
        self.close()
        self.decided.clear()
        live_match = self._game.live_match(specs[0], self._free_address())
        self._match, self._is_in_mid_step = self._running.enter_context(live_match), False
        return {0: self._match}

    def advance(self, until_ms: list[int]) -> None:
        if self._is_in_mid_step:
            raise UserError("The last step was cut short, so the real game is lost. Call reset().")
        self._is_in_mid_step = True
        self._match.advance(until_ms[0])
        self._is_in_mid_step = False
        if _is_at_frag_limit(self._match):
            self.decided.add(0)

    def show(self, number: int, watcher: Watcher) -> None:
        self._match.show(watcher)

    def snapshot(self) -> Any:
        raise UserError("Only a match in the arena can be saved and restored.")

    def restore(self, snapshot: Any) -> None:
        self.snapshot()

    def close(self) -> None:
        self._running.close()

    def _free_address(self) -> Address | None:
        """A port of 0 becomes a free one, which later episodes keep."""
        if self.port is None:
            return None
        address = Address(LOOPBACK, self.port).checked()
        self.port = address.port
        return address


def _is_at_frag_limit(match: LiveMatch) -> bool:
    return bool(match.spec.frag_limit) and match.spec.is_at_frag_limit(match.game_state.stats.numpy)


def _shared_level(source: MapSource) -> Level:
    """Trainers make many environments on one map, and a level can be 100 MB."""
    key = source, source.digest()
    return _levels.get(key) or _levels.setdefault(key, load_level(source))
