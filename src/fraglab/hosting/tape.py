"""A server's game as a replay. Who took part is known only at its end, so it is written then."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.policy import PolicySpec
from fraglab.files import atomic_write
from fraglab.game.events import EventKind
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.game.rules import NOBODY, Side
from fraglab.hosting.lineup import Matchup
from fraglab.maps.catalogue import MapSource
from fraglab.replays.file import ReplayWriter
from fraglab.replays.floor import survey_floor
from fraglab.replays.layout import PLAYER_COLUMNS, Entrant, layouts_of
from fraglab.replays.mind_reading import follow_policy
from fraglab.replays.recorder import VOCABULARY, new_entrant, new_header
from fraglab.replays.reel import MOMENTS, Reel
from fraglab.replays.rows import MOMENT_MS, STRETCH_MS
from fraglab.state.level import Level
from fraglab.teams.controllers import GameBot
from fraglab.teams.players import short_name
from fraglab.worlds.engine.answers import DecisionState
from fraglab.worlds.engine.calls import Client, TeamPlace
from fraglab.worlds.engine.link import EngineMessage
from fraglab.worlds.engine.protocol import MAX_CLIENTS
from fraglab.worlds.engine.watching import show_moment

LONGEST_MS = 30 * 60_000  # then another file begins, so that memory stays flat
LAYOUTS = layouts_of(VOCABULARY)
TIMED = ("items", "missiles", "events", "movers", "minds")

log = logging.getLogger(__name__)


class Actor(NamedTuple):
    side: Side
    name: str
    is_person: bool
    policy: str | None
    twin: int  # which tells apart people of one name


class Tape:
    def __init__(self, source: MapSource, level: Level, matchup: Matchup, start_ms: int) -> None:
        """Its time counts from `start_ms` of the game's."""
        self._source, self._level, self._matchup = source, level, matchup
        self._start_ms, self._began = start_ms - start_ms % MOMENT_MS, datetime.now().astimezone()
        self._reel = Reel(solids=level.terrain.solids)
        self._cast: dict[Actor, int] = {}  # with their turns, as they came
        self._policies: dict[Actor, PolicySpec | None] = {}
        self._seated: dict[TeamPlace | None, PolicySpec | None] = {}
        self._followed: dict[int, tuple[Actor, PolicySpec | None]] = {}  # as the reel has them
        self._turns: dict[int, int] = {}  # by each player's present number
        self._moments: dict[int, list[int]] = {}  # the turns of those who were there
        self._rows = defaultdict[str, list[NDArray[Any]]](list)

    @property
    def duration_ms(self) -> int:
        return (next(reversed(self._moments), -1) + 1) * MOMENT_MS

    def seat(self, players: Mapping[int, Client], matchup: Matchup) -> bool:
        """`players` are by number. Gives False if the file has no room for them, or is long."""
        actors: dict[int, Actor] = {}
        policies = {n: self._policy_of(client, matchup) for n, client in players.items()}
        for number, client in players.items():
            twins = (_actor_of(client, policies[number], twin) for twin in count())
            actors[number] = next(actor for actor in twins if actor not in actors.values())
        everybody = [actor.side for actor in {*self._cast, *actors.values()}]
        if self.duration_ms >= LONGEST_MS or max(map(everybody.count, Side)) > MAX_PER_SIDE:
            return False
        self._turns = {n: self._cast.setdefault(a, len(self._cast)) for n, a in actors.items()}
        for number, actor in actors.items():
            policy = self._policies[actor] = policies[number]
            if self._followed.get(number) != (actor, policy):
                self._followed[number], followed = (actor, policy), self._reel.followed[number]
                follow_policy(followed, policy, self._source.mode)
                followed.has_policy |= actor.is_person
        return True

    def note_moment(
        self, decisions: DecisionState, frame: EngineMessage, clients: Mapping[int, int]
    ) -> None:
        """`clients` are by player number, as last seated."""
        moment = (decisions.mirror.state.time_ms - self._start_ms) // MOMENT_MS - 1
        if moment < 0 or moment in self._moments:
            return
        self._moments[moment] = [self._turns[number] for number in clients]
        show_moment(decisions, frame, clients, self._reel)
        for name in ("players", "items", "missiles", "movers", "minds"):
            if len(pool := getattr(self._reel, name)):
                self._rows[name].append(self._by_turns(name, pool.numpy.astype(LAYOUTS[name])))
                pool.resize(0)
        self._reel.thoughts.resize(0)

    def note_events(self, events: NDArray[Any]) -> None:
        layout = LAYOUTS["events"]
        rows = self._by_turns("events", events[list(layout.names or ())].astype(layout))
        is_death = rows["kind"] == EventKind.DEATH
        is_known = np.where(is_death, rows["subject"], rows["actor"]) != NOBODY
        self._rows["events"].append(rows[is_known | (rows["kind"] == EventKind.FLAG_RETURN)])

    def save(self, folder: Path, world: str) -> None:
        cast = sorted(self._cast, key=lambda actor: actor.side)
        if not self._moments or {actor.side for actor in cast} != set(Side):
            return  # nobody had an opponent
        floor, heights = survey_floor(self._level.routes.grid, self._level.terrain.solids)
        teams = [self._entrant(side, [a for a in cast if a.side == side]) for side in Side]
        header = new_header(world, self._source, self.duration_ms, teams, floor)
        numbers = np.array([*map(cast.index, self._cast), NOBODY])  # by turn; the last for nobody
        players, tables = self._players(numbers), {name: self._timed(name) for name in TIMED}
        for name, rows in tables.items():
            _renumber(name, rows, numbers)
        tables["minds"] = tables["minds"][tables["minds"]["player"] != NOBODY]
        tables["events"] = _without_leavings(tables["events"], players)
        with atomic_write(path := self._free_path(folder), make_folder=True) as file:
            writer = ReplayWriter(file, header, heights)
            for stretch, first in enumerate(range(0, len(players), MOMENTS)):
                own = {n: rows[self._stretches(rows) == stretch] for n, rows in tables.items()}
                own["players"] = players[first : first + MOMENTS].ravel()
                writer.add(own | {"thoughts": np.zeros(0, LAYOUTS["thoughts"])})
            writer.finish()
        log.info("Recorded %s", path)

    def _policy_of(self, client: Client, matchup: Matchup) -> PolicySpec | None:
        """A bot whose seat has gone stays for a moment, and is still who it was."""
        if client.place and client.place.seat < (entry := matchup[client.place.side]).size:
            controller = entry.controller(client.place.seat)
            self._seated[client.place] = None if isinstance(controller, GameBot) else controller
        return self._seated.get(client.place)

    def _by_turns(self, name: str, rows: NDArray[Any]) -> NDArray[Any]:
        turns = np.full(MAX_CLIENTS + 1, NOBODY)  # by number; the last for nobody
        turns[list(self._turns)] = list(self._turns.values())
        return _renumber(name, rows, turns)

    def _players(self, numbers: NDArray[Any]) -> NDArray[Any]:
        """By moment and number. One who is away is all zeros, and a missed moment is the last."""
        seen = np.zeros((len(self._moments), len(self._cast)), LAYOUTS["players"])
        present = list(self._moments.values())
        rows = np.repeat(np.arange(len(present)), list(map(len, present)))
        seen[rows, numbers[np.concatenate(present).astype(int)]] = self._all("players")
        every = np.arange(self.duration_ms // MOMENT_MS)
        latest = np.searchsorted(list(self._moments), every, "right") - 1
        # At the closing scoreboard nobody is alive, though nobody died.
        last = max(np.flatnonzero(seen["health"].any(axis=1)), default=0)
        return seen[: last + 1].take(latest, axis=0, mode="clip")

    def _all(self, name: str) -> NDArray[Any]:
        return np.concatenate([np.zeros(0, LAYOUTS[name]), *self._rows[name]])

    def _timed(self, name: str) -> NDArray[Any]:
        rows = self._all(name)
        rows["time_ms"] = (rows["time_ms"] - self._start_ms).clip(1, self.duration_ms)
        return rows

    def _stretches(self, rows: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((rows["time_ms"] - 1) // STRETCH_MS)

    def _entrant(self, side: Side, actors: list[Actor]) -> Entrant:
        policies = [self._policies[actor] for actor in actors]
        entrant = new_entrant(self._matchup[side].team, side, policies, self._source.mode)
        people = [seat for seat, actor in enumerate(actors) if actor.is_person]
        return entrant.model_copy(update={"names": [a.name for a in actors], "people": people})

    def _free_path(self, folder: Path) -> Path:
        plain_map = re.sub(r"[^\w-]", "_", self._source.name)
        stem = f"{self._began:%Y%m%d-%H%M%S}-{self._source.mode}-{plain_map}"
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.replay" for n in count(1))
        return next(path for path in paths if not path.exists())


def _without_leavings(events: NDArray[Any], players: NDArray[Any]) -> NDArray[Any]:
    """The game kills whoever leaves it or changes sides. `players` are by moment and number."""
    later = (events["time_ms"] // MOMENT_MS).clip(max=len(players) - 1)
    is_gone = players[later, events["subject"]] == np.zeros((), players.dtype)
    is_own_doing = (events["actor"] == NOBODY) | (events["actor"] == events["subject"])
    return np.asarray(events[~((events["kind"] == EventKind.DEATH) & is_own_doing & is_gone)])


def _renumber(name: str, rows: NDArray[Any], numbers: NDArray[Any]) -> NDArray[Any]:
    for column in PLAYER_COLUMNS.get(name, ()):
        rows[column] = numbers[rows[column]]
    return rows


def _actor_of(client: Client, policy: PolicySpec | None, twin: int) -> Actor:
    assert client.side is not None
    name = short_name(policy) if policy else None
    return Actor(client.side, client.name, not client.is_bot, name, twin)
