"""The arena as a World, and a match in it that can be paused."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.even_game import FOLLOW_MS, EvenGame
from fraglab.agents.group import AgentGroups
from fraglab.compiled import Array
from fraglab.game.events import EventKind
from fraglab.game.result import MatchResult
from fraglab.game.rules import FRAME_MS, NEVER, Side
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.physics.machinery import reset_machinery
from fraglab.replays.reel import Reel, Watcher
from fraglab.replays.rows import MOMENT_MS, STRETCH_MS
from fraglab.state.level import Level
from fraglab.state.level_cache import load_level
from fraglab.teams.decisions import Decisions
from fraglab.teams.observation import flag_state_of
from fraglab.teams.online_leader import OnlineLeader, Standing
from fraglab.worlds.arena.kickoff import new_match
from fraglab.worlds.arena.seating import LastDecisions, new_decisions
from fraglab.worlds.arena.state import Batch, Match
from fraglab.worlds.arena.step import advance
from fraglab.worlds.arena.warm_up import warming_up
from fraglab.worlds.arena.watching import show
from fraglab.worlds.world import MatchLostError, MatchSpec

FLAG_MOVES = 1 << EventKind.FLAG_GRAB | 1 << EventKind.FLAG_RETURN | 1 << EventKind.CAPTURE
SCRIPTED_PAUSE_MS = 10_000  # so that a script's failure is soon heard of
PAUSE_MS = 600_000  # so that a long match can be abandoned


class Snapshot(NamedTuple):
    memory: NDArray[Any]
    events: list[NDArray[Any]]
    online_leaders: dict[Side, OnlineLeader]
    end_ms: int
    agents: list[Any]


class ArenaMatch:
    """However often it is paused, a match comes out the same."""

    def __init__(
        self,
        level: Level,
        spec: MatchSpec,
        frame_ms: int = FRAME_MS,
        home: Match | None = None,
        decisions: Array[Decisions] | None = None,
    ) -> None:
        """`home` is where to keep its state, for a match that is one of a batch."""
        self.level, self.spec = level, spec
        self.state = new_match(level, spec, frame_ms)
        if home:
            _copy_bytes(home, self.state.memory)
            self.state = home
        self.game_state = self.state.game_state
        self.agents = AgentGroups(level, self.game_state, spec.policies, spec.seed)
        self.decisions = decisions or new_decisions(spec)
        self._connect_controllers()
        self._batch = Batch(matches=Array.of(Match, self.state.memory))
        self._longest_ms = SCRIPTED_PAUSE_MS if spec.runs_users_code else NEVER
        self._events = [self.state.events.numpy.copy()]
        self._online_leaders, self._end_ms = spec.new_online_leaders(), spec.duration_ms
        self._watched_kinds = FLAG_MOVES * bool(self._online_leaders or spec.most_captures)
        self._watched_kinds |= bool(spec.frag_limit) << EventKind.DEATH
        self._follow_flags()
        self._even_game = EvenGame(self.game_state, self.agents, {})
        self._keep_even()

    @property
    def is_over(self) -> bool:
        return self.state.time_ms >= self._end_ms

    def advance(self, until_ms: int | None = None, stop_at: Iterable[EventKind] = ()) -> None:
        """Play on to `until_ms` or the end, or until a frame with an event of the given kinds."""
        state, stop_kinds = self.state, sum(1 << kind for kind in set(stop_at))
        until_ms = NEVER if until_ms is None else until_ms
        while state.time_ms < (end_ms := min(self._end_ms, until_ms)):
            pause_ms = min(end_ms, state.time_ms + self._longest_ms)
            if self._even_game:
                pause_ms = min(pause_ms, (state.time_ms // FOLLOW_MS + 1) * FOLLOW_MS)
            advance(self.level, self._batch, pause_ms, stop_kinds | self._watched_kinds)
            self.agents.raise_any_failure()
            self.wake_online_leaders()
            self._keep_even()
            if len(state.events):
                self._events.append(state.events.numpy.copy())
                state.events.resize(0)
            if state.kinds_this_frame & stop_kinds:
                return

    def wake_online_leaders(self) -> None:
        """After each frame in which a flag may have moved."""
        if self.state.kinds_this_frame & self._watched_kinds:
            self._follow_flags()

    def snapshot(self) -> Snapshot:
        own = self.state.memory, self._events, self._online_leaders, self._end_ms
        return Snapshot(*deepcopy(own), self.agents.snapshot())

    def restore(self, snapshot: Snapshot) -> None:
        controllers = self.state.controllers.copy()
        memory, self._events, self._online_leaders, self._end_ms, agents = deepcopy(snapshot)
        _copy_bytes(self.state, memory)
        self.state.controllers = controllers
        self.agents.restore(agents)

    def play_watched(self, watcher: Watcher) -> None:
        self.state.controllers.reels = Array.of(Reel, watcher.reel.memory)
        while not self.is_over:
            told = len(self._events)
            self.advance(self.state.time_ms + STRETCH_MS)
            if self.is_over and self.state.time_ms % MOMENT_MS:
                show(self.state, watcher.reel)
            watcher.catch_up(np.concatenate([self._events[0][:0], *self._events[told:]]))

    def result(self) -> MatchResult:
        movement = self.state.players.numpy["mind"]["movement"]
        first, second = self.spec.entries
        return MatchResult(
            sizes=(first.size, second.size),
            duration_ms=self.state.time_ms,
            mode=self.spec.mode,
            events=np.concatenate(self._events),
            stats=self.game_state.stats.numpy[: len(movement)].copy(),
            watched_players=int(self.state.players.numpy["is_bot"].sum()),
            stuck_ms=int(movement["stuck_ms"].sum()),
            longest_stuck_ms=int(movement["longest_stuck_ms"].max()),
            notes=self.spec.notes_of(self._online_leaders),
            experience=self.agents.experience,
        )

    def _connect_controllers(self) -> None:
        controllers, entries = self.state.controllers, self.spec.entries
        controllers.bots = self.decisions
        controllers.agents = self.agents.batches
        controllers.perceives = any(entry.team.perceives for entry in entries)
        for entry in entries:
            controllers.leader_scripts[entry.side] = entry.team.leader_script

    def _keep_even(self) -> None:
        if self._even_game:
            self._even_game.count(self.state.events.numpy, self.spec.names)
            if self.state.time_ms % FOLLOW_MS == 0:
                self._even_game.adjust(self.spec.names)

    def _follow_flags(self) -> None:
        time_ms, flags = self.state.time_ms, self.state.flags.numpy
        is_home, lost = flags["home"].tolist(), flags["times_captured"].tolist()
        for entry in self.spec.entries:
            if online_leader := self._online_leaders.get(entry.side):
                ours, theirs = entry.side, 1 - entry.side
                flag_state = flag_state_of(not is_home[ours], not is_home[theirs])
                now = Standing(time_ms, flag_state, lost[theirs], lost[ours], entry.size)
                online_leader.follow(self.state.leaders[ours], now)
        is_won = self.spec.frag_limit and self.spec.is_at_frag_limit(self.game_state.stats.numpy)
        if is_won or sum(lost) == self.spec.most_captures:
            self._end_ms = time_ms


def _copy_bytes(match: Match, memory: NDArray[Any]) -> None:
    match.memory.view(np.uint8)[:] = memory.view(np.uint8)  # NumPy would go field by field


class Arena:
    def __init__(self) -> None:
        self._levels: dict[MapSource, Level] = {}
        self._is_abandoned, self._last_decisions = False, LastDecisions()

    def prepare(self, source: MapSource, has_bots: bool = True) -> None:
        if source in self._levels:
            return
        with warming_up():
            reset_machinery(self.level(source).terrain, Match().machinery)  # which compiles too

    def why_unplayable(self, source: MapSource) -> str | None:
        try:
            self.level(source)
        except UnplayableMapError as error:
            return error.reason
        return None

    def level(self, source: MapSource) -> Level:
        if source not in self._levels:
            self._levels[source] = load_level(source)
        return self._levels[source]

    def play(self, spec: MatchSpec, watcher: Watcher | None = None) -> MatchResult:
        decisions = self._last_decisions.for_match(spec)
        match = ArenaMatch(self.level(spec.map), spec, decisions=decisions)
        if watcher:
            match.play_watched(watcher)
        longest_ms = SCRIPTED_PAUSE_MS if spec.runs_users_code else PAUSE_MS
        while not match.is_over:
            if self._is_abandoned:
                raise MatchLostError("The match was abandoned.")
            match.advance(match.state.time_ms + longest_ms)
        return match.result()

    @contextmanager
    def abandoning(self) -> Iterator[None]:
        self._is_abandoned = True
        try:
            yield
        finally:
            self._is_abandoned = False
