"""The real game as a World. Each match has an engine of its own."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.even_game import FOLLOW_MS, EvenGame
from fraglab.compiled import Array
from fraglab.errors import UserError
from fraglab.game.events import Event
from fraglab.game.result import MatchResult
from fraglab.game.rules import FRAME_MS, NOBODY, Side
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.replays.reel import Watcher
from fraglab.replays.rows import MOMENT_MS
from fraglab.state.level import Level
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.address import Address, listen_on
from fraglab.worlds.engine.bot_manager import BotManager, flag_stands
from fraglab.worlds.engine.content import UnplayableInEngineError, check_loaded, check_map
from fraglab.worlds.engine.cores import one_free_core
from fraglab.worlds.engine.events import EventList, EventParser, count_events, is_death
from fraglab.worlds.engine.install import find_install, require_joinable
from fraglab.worlds.engine.levels import Levels
from fraglab.worlds.engine.link import GameError, Link
from fraglab.worlds.engine.process import LOCKSTEP, Launch, running
from fraglab.worlds.engine.protocol import Topic
from fraglab.worlds.engine.roster import (
    BETWEEN_ARRIVALS_MS,
    BOTS_AT_ONCE,
    add_bot,
    bot_name,
    clients_of,
    places_of,
    settings_for,
)
from fraglab.worlds.engine.watching import show_moment
from fraglab.worlds.world import MatchLostError, MatchSpec, TeamEntry, turn_order

LOADED_MS = 500  # the frames before this are played while the map loads, when no command runs
LEADERS_LOOK_MS = 10_000  # besides when a flag moves, and when they mean to speak
NO_LIMITS = {"timelimit": 0, "capturelimit": 0, "fraglimit": 0, "g_warmup": 0}
GUEST_SLOTS = 8
WITH_GUESTS = {**LOCKSTEP, "g_allowVote": 0}


class RealGame:
    def __init__(self, world: str, game_dirs: Sequence[Path], extra_weapons: bool = False) -> None:
        self.install, self.extra_weapons = find_install(world, game_dirs), extra_weapons
        self._proven: set[tuple[MapSource, bool]] = set()
        self.levels = Levels()
        self._links: set[Link] = set()
        self._is_abandoned = False

    def prepare(self, source: MapSource, has_bots: bool = True) -> None:
        if (source, has_bots) in self._proven:
            return
        check_map(source, has_bots)
        self.warm_up(source)
        source.blueprint()  # replays and environments need the arena's reading of it
        self._proven.add((source, has_bots))

    def warm_up(self, source: MapSource) -> None:
        """Plays a moment on the map. That also compiles every decision."""
        first, second = (TeamEntry(BUILT_IN_TEAMS["rush"], side, size=1, skill=4) for side in Side)
        try:
            self.play(MatchSpec(source, (first, second), FRAME_MS, (0,)))
        except GameError as error:
            reason = f"crashes the game's server ({error.complaint})"
            raise UnplayableInEngineError(source.name, reason) from error

    def why_unplayable(self, source: MapSource) -> str | None:
        try:
            self.prepare(source)
        except UnplayableMapError as error:
            return error.reason
        return None

    def level(self, source: MapSource) -> Level:
        return self.levels.for_policies(source)

    def play(self, spec: MatchSpec, watcher: Watcher | None = None) -> MatchResult:
        with one_free_core(), self.live_match(spec) as match:
            match.advance(watcher=watcher)
            return match.result()

    @contextmanager
    def live_match(
        self, spec: MatchSpec, address: Address | None = None, level: Level | None = None
    ) -> Iterator["EngineMatch"]:
        """At an `address` on loopback, people may watch or join. It is then held to real time.

        With the map's `level`, its state follows the movers even if no team needs them.
        """
        if address:
            require_joinable(self.install)
            if not address.ip.is_loopback:
                raise UserError(f"A match listens on loopback only, not on {address.ip}.")
        level, random = level or self.levels.for_match(spec), np.random.default_rng(spec.seed)
        slots = sum(entry.size for entry in spec.entries) + (GUEST_SLOTS if address else 0)
        settings = settings_for(entry.team for entry in spec.entries) | NO_LIMITS
        launch = Launch(
            self.install,
            [spec.map],
            seed=int(random.integers(1 << 30)),
            settings={"sv_maxclients": slots, **settings, **(WITH_GUESTS if address else {})},
            extra_weapons=self.extra_weapons,
            is_real_time=address is not None,
        )
        with running(launch) as link:
            self._links.add(link)
            try:
                if self._is_abandoned:
                    link.process.kill()
                order = turn_order(spec, random).tolist()
                yield EngineMatch(link, launch, level, spec, order, address)
            finally:
                self._links.remove(link)

    @contextmanager
    def abandoning(self) -> Iterator[None]:
        self._is_abandoned = True
        try:
            for link in self._links.copy():
                link.process.kill()
            yield
        finally:
            self._is_abandoned = False


class EngineMatch:
    """Between calls, the engine waits at the end of a frame, which `game_state` describes.

    People who join are numbered after the match's own players. In its events they are nobody.
    """

    def __init__(
        self,
        link: Link,
        launch: Launch,
        level: Level | None,
        spec: MatchSpec,
        order: list[int],
        address: Address | None,
    ) -> None:
        self.link, self.spec, self.address = link, spec, address
        self.message = self.link.next_frame()
        while self.message.time_ms < LOADED_MS:
            self._skip_to(LOADED_MS)
        check_loaded(link, launch.maps)
        self.clients = self._join(order)  # by player number
        if address:  # only now, for the bots' arrival would make the engine drop a new client
            listen_on(link, address)
            self._skip_to(0)
        self._start_ms, self._online_leaders = self.message.time_ms, spec.new_online_leaders()
        self._bots = BotManager(
            link,
            launch,
            launch.mode,
            level,
            self.message,
            spec.entries,
            self._online_leaders,
            spec.seed,
        )
        self._bots.seat(self.clients)
        self.level, self.game_state = link.level, link.decisions.mirror.state
        self.agents = self._bots.agents
        stands = flag_stands(link, launch.install) if launch.mode.rules.has_flags else []
        self._parser = EventParser(link, stands, self._start_ms, self._bots.numbers)
        self._even_game = EvenGame(self.game_state, self.agents, {})
        self._counted = self._taken = self._sampled = 0  # events

    @property
    def time_ms(self) -> int:
        return self.message.time_ms - self._start_ms

    @property
    def is_over(self) -> bool:
        return self.time_ms >= self.spec.duration_ms or self._is_decided

    def advance(self, until_ms: int | None = None, watcher: Watcher | None = None) -> None:
        end_ms = self._start_ms + (self.spec.duration_ms if until_ms is None else until_ms)
        look_ms = FOLLOW_MS if self.address or self._even_game else LEADERS_LOOK_MS
        while self.message.time_ms < end_ms and not self._is_decided:
            if self._even_game:
                self._even_game.adjust(self.spec.names)
            wake_ms = min(self.message.time_ms + look_ms, end_ms)
            wake_ms = self._bots.brief(self.message, self._everybody(), wake_ms)
            if watcher:
                self._play_watched(wake_ms, watcher, end_ms)
            else:
                self._play(wake_ms)
            records = self.message.players
            for client in self.clients:
                if records[client.number]["team"] != client.state["team"]:
                    raise MatchLostError(f"The game dropped the bot {client.name} in mid-match.")
            self.clients = [replace(c, state=records[c.number]) for c in self.clients]
            if self._is_decided:
                self._bots.follow(self.message, self.clients)

    def take_new_events(self) -> NDArray[Any]:
        first, self._taken = self._taken, len(self._parser)
        return self._events_from(first)

    def show(self, watcher: Watcher) -> None:
        first, self._sampled = self._sampled, len(self._parser)
        clients = {number: client.number for number, client in enumerate(self.clients)}
        show_moment(self.link.decisions, self.message, clients, watcher.reel)
        watcher.catch_up(self._events_from(first))

    def result(self) -> MatchResult:
        first, second = self.spec.entries
        return MatchResult(
            sizes=(first.size, second.size),
            duration_ms=self.time_ms,
            mode=self.spec.mode,
            events=self._events_from(0),
            stats=self.game_state.stats.numpy[: len(self.clients)].copy(),
            notes=self.spec.notes_of(self._online_leaders),
            experience=self.agents.experience,
        )

    @property
    def _is_decided(self) -> bool:
        if self.spec.frag_limit:
            return self.spec.is_at_frag_limit(self.game_state.stats.numpy)
        captures = self.game_state.flags.numpy["times_captured"].sum()
        return bool(0 < (self.spec.most_captures or 0) <= captures)

    def _everybody(self) -> list[calls.Client]:
        if not self.address:
            return self.clients
        self._bots.seat(everybody := clients_of(self.link, self.message))
        return everybody

    def _events_from(self, first: int) -> NDArray[Any]:
        events = self._parser.events_from(first)
        for role in ("actor", "subject"):
            events[role][events[role] >= len(self.clients)] = NOBODY
        return events

    def _play(self, wake_ms: int) -> bool:
        """Gives whether we woke early: a flag moved, or a death may have ended the match."""
        self.link.play_until(wake_ms)
        has_news = woke_early = False
        while (message := self.link.listen()).topic != Topic.FRAME:
            has_news, woke_early = True, woke_early or message.topic == Topic.FLAGS
            self._parser.note(message)
            if is_death(message):
                self._count_events()  # at once, since decisions and policies read the score
                if self.spec.frag_limit:
                    self.link.wake_at_next_frame()
                    woke_early = True
            self.link.answer()
        self.message = message
        self.agents.raise_any_failure()
        if has_news:
            self._count_events()
        return woke_early

    def _count_events(self) -> None:
        latest, self._counted = self._parser.events_from(self._counted), len(self._parser)
        count_events(self.game_state, EventList(events=Array.of(Event, latest)))
        if self._even_game:
            self._even_game.count(latest, self.spec.names)

    def _play_watched(self, wake_ms: int, watcher: Watcher, end_ms: int) -> None:
        """The bots' manager hears nothing of the extra stops, so they change nothing."""
        while True:
            moment_ms = self.message.time_ms + MOMENT_MS - self.time_ms % MOMENT_MS
            woke_early = self._play(min(wake_ms, moment_ms))
            if self.message.time_ms >= min(moment_ms, end_ms) or self._is_decided:
                self.show(watcher)
            if woke_early or self.message.time_ms >= wake_ms:
                return

    def _skip_to(self, wake_ms: int) -> None:
        self.link.answer(wake_ms)
        self.message = self.link.next_frame()

    def _join(self, order: list[int]) -> list[calls.Client]:
        places = list(places_of(self.spec.entries).items())
        wanted = [(bot_name(place), place.side) for place, _ in places]
        for first in range(0, len(order) + BOTS_AT_ONCE, BOTS_AT_ONCE):
            for player in order[first : first + BOTS_AT_ONCE]:
                place, entry = places[player]
                add_bot(self.link, entry, place.seat, bot_name(place))
            self._skip_to(self.message.time_ms + BETWEEN_ARRIVALS_MS)
            joined = {(c.name, c.side): c for c in clients_of(self.link, self.message)}
            if joined.keys() == set(wanted) and self.message.players["team"][: len(wanted)].all():
                return [joined[key] for key in wanted]
        why = re.findall(r"(?:Fatal|Error): (.+)", self.link.console_tail())[:1]
        count = len(joined.keys() & set(wanted))
        raise GameError("; ".join([f"{count} of {len(wanted)} bots joined their side", *why]))
