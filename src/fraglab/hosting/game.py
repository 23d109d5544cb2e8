"""One game on one map of a server, where people come and go."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fraglab.agents.even_game import FOLLOW_MS, EvenGame
from fraglab.compiled import Array
from fraglab.game.events import Event
from fraglab.game.modes import MODE_OF_GAME_TYPE, MODES, ModeName
from fraglab.game.rules import Side
from fraglab.hosting.bookmark import Bookmark
from fraglab.hosting.clerk import Clerk
from fraglab.hosting.leader_memory import LeaderMemory
from fraglab.hosting.lineup import ServerLineup
from fraglab.hosting.maps import ServerMaps
from fraglab.hosting.results import FinishedGame, ScoreLine
from fraglab.hosting.rotation import Rotation
from fraglab.hosting.seating import Seating, room_for_players
from fraglab.hosting.server_spec import GAME_TYPE, TRUE_FRAMES
from fraglab.hosting.tape import Tape
from fraglab.replays.rows import MOMENT_MS
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.bot_manager import BotManager, needs_level
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.deadlines import PolicyThreads
from fraglab.worlds.engine.events import EventList, EventParser, count_events
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.process import Launch

SETTLING_MS = 1000  # after a map starts, until everybody is back on it
SCOREBOARD, SCOREBOARD_DELAY_MS = 5, 1000  # every player's move type, from this long after the end
SHORTEST_REPLAY_MS = 60_000  # of a game that was cut short. A warm-up is less
OTHERS_WITHOUT_TEAMS = (2, 10)  # of the game types that are none of our modes


@dataclass
class ServerParts:
    """All that lasts from game to game, and from engine to engine."""

    maps: ServerMaps
    lineup: ServerLineup
    rotation: Rotation
    bookmark: Bookmark
    leaders: LeaderMemory
    clerk: Clerk
    replays: Path | None
    threads: PolicyThreads = field(default_factory=PolicyThreads)


class Game:
    def __init__(
        self, link: Link, launch: Launch, parts: ServerParts, frame: EngineMessage
    ) -> None:
        self._link, self._launch, self._parts, self._first = link, launch, parts, frame
        self.number, self.map = frame.game, calls.map_name(link)
        self.game_type = calls.number_setting(link, GAME_TYPE)
        self.is_ours = self.game_type in MODE_OF_GAME_TYPE
        nearest: ModeName = "ffa" if self.game_type in OTHERS_WITHOUT_TEAMS else "tdm"
        self.mode = MODE_OF_GAME_TYPE.get(self.game_type, nearest)
        self.has_queue, self.has_teams = self.mode == "duel", MODES[self.mode].rules.has_teams
        self.has_aas = parts.maps.has_aas(self.map)
        self.began_ms, self.is_finished = frame.time_ms, False
        self.seating = Seating(link, parts.lineup.faces, self.has_queue)
        self.players: dict[int, Client] = {}  # by number
        self._source = parts.maps.find(self.map, self.mode) if self.is_ours else None
        self._tape: Tape | None = None
        self._managed: tuple[object, ...] = ()
        self._manage_bots([])

    def has_settled(self, frame: EngineMessage) -> bool:
        return frame.time_ms >= self._first.time_ms + SETTLING_MS

    def note(self, news: EngineMessage) -> None:
        if not self.is_ours:
            return
        self._parser.note(news)
        if len(events := self._parser.take()):
            count_events(
                self._link.decisions.mirror.state, EventList(events=Array.of(Event, events))
            )
            self.even_game.count(events, self._names)
            if self._tape:
                self._tape.note_events(events)

    def follow(self, frame: EngineMessage, clients: Sequence[Client]) -> None:
        if not self.is_finished:
            self._manage_bots(clients)
        self.bots.seat(clients)
        numbers = self.bots.numbers
        self.players = {numbers[c.number]: c for c in clients if c.number in numbers}
        self.even_game.adjust(self._names)
        if self._parts.replays and not self.is_finished:
            self._record(frame)

    def brief(self, frame: EngineMessage, clients: Sequence[Client]) -> int:
        """Gives the time of the next look."""
        wake_ms = frame.time_ms + FOLLOW_MS
        if self._tape:
            wake_ms = frame.time_ms + MOMENT_MS - (frame.time_ms - self._first.time_ms) % MOMENT_MS
        return self.bots.brief(frame, clients, wake_ms)

    def shows_the_scoreboard(self) -> bool:
        return any(client.state["move_type"] == SCOREBOARD for client in self.players.values())

    def result(self, frame: EngineMessage) -> FinishedGame:
        limit = "capturelimit" if MODES[self.mode].rules.has_flags else "fraglimit"
        played_ms = frame.time_ms - SCOREBOARD_DELAY_MS - self.began_ms
        return FinishedGame(
            map=self.map,
            mode=self.mode,
            matchup=self.matchup,
            points=self.points(frame),
            seconds=max(round(played_ms / 1000), 0),
            scoreboard=sorted(self._score_lines(), key=lambda line: -line.score),
            point_limit=calls.number_setting(self._link, limit),
            time_limit=calls.number_setting(self._link, "timelimit"),
        )

    def points(self, frame: EngineMessage) -> tuple[int, int]:
        lines = self._score_lines()
        red, blue = (sum(line.score for line in lines if line.side == side) for side in Side)
        return frame.scores if self.has_teams else (red, blue)

    def end(self, is_finished: bool = False) -> None:
        self.is_finished |= is_finished
        if self._tape and (is_finished or self._tape.duration_ms >= SHORTEST_REPLAY_MS):
            self._put_away(self._tape)
        self._tape = None

    @property
    def _names(self) -> dict[int, str]:
        return {number: client.name for number, client in self.players.items()}

    def _score_lines(self) -> list[ScoreLine]:
        return [
            ScoreLine(client.name, client.side, int(client.state["score"]), client.is_bot)
            for client in self.players.values()
            if client.side is not None and client.state["team"]
        ]

    def _manage_bots(self, clients: Sequence[Client]) -> None:
        """Afresh, whenever other bots are wanted or the map's routes have come."""
        link, parts, mode = self._link, self._parts, MODES[self.mode]
        has_routes = bool(self._source and not parts.maps.has_failed(self._source))
        room = room_for_players(link, clients, self.has_queue)
        sizes = parts.lineup.sizes(self.mode, room if has_routes or self.has_aas else 0)
        wanted = sizes, parts.lineup.revision, has_routes
        if wanted != self._managed[:-1]:
            self.matchup = parts.lineup.matchup(
                self.mode, sizes, self.has_aas, has_routes, self.is_ours
            )
        is_needed = parts.replays or any(needs_level(e.team, mode) for e in self.matchup)
        self._level = parts.maps.level(self._source) if self._source and is_needed else None
        if (*wanted, bool(self._level)) == self._managed:
            return
        if any(any(entry.team.policies) for entry in self.matchup):
            calls.force_settings(link, TRUE_FRAMES)
            for name in TRUE_FRAMES:
                calls.lock_setting(link, name)
        leaders = parts.leaders.new_game(self.matchup, self.map) if mode.rules.has_flags else {}
        seed = self._launch.seed, self.number
        self.bots = BotManager(
            link, self._launch, mode, self._level, self._first, self.matchup, leaders, seed
        )
        parts.threads.give_deadlines(self.bots.agents, link.decisions)
        state = link.decisions.mirror.state
        self.even_game = EvenGame(state, self.bots.agents, parts.bookmark.staircases)
        self._parser = EventParser(link, [], self._first.time_ms, self.bots.numbers)
        self._managed, self.players = (*wanted, bool(self._level)), {}

    def _record(self, frame: EngineMessage) -> None:
        if self._tape and not self._tape.seat(self.players, self.matchup):
            self._put_away(self._tape)
            self._tape = None
        if not self._tape and self._source and self._level:
            tape = Tape(
                self._source, self._level, self.matchup, frame.time_ms - self._first.time_ms
            )
            self._tape = tape if tape.seat(self.players, self.matchup) else None
        if self._tape:
            clients = {number: client.number for number, client in self.players.items()}
            self._tape.note_moment(self._link.decisions, frame, clients)

    def _put_away(self, tape: Tape) -> None:
        assert self._parts.replays
        self._parts.clerk.write(partial(tape.save, self._parts.replays, self._launch.install.world))
