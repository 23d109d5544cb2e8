"""A server in real time, from game to game.

Each look starts from what the engine shows now, so a look that is missed loses nothing.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

from fraglab.game.modes import MODES
from fraglab.game.rules import Side
from fraglab.hosting.game import Game, ServerParts
from fraglab.hosting.lineup import GAMES_WISHES
from fraglab.hosting.results import FinishedGame
from fraglab.hosting.rotation import AT_RANDOM, NEXT, RANDOM_NEXT
from fraglab.hosting.server_spec import GAME_TYPE, ServerSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.content import check_loaded
from fraglab.worlds.engine.link import EngineMessage, Link, OvertakenError
from fraglab.worlds.engine.process import Launch
from fraglab.worlds.engine.quoting import setting
from fraglab.worlds.engine.roster import clients_of

log = logging.getLogger(__name__)


class Server:
    def __init__(
        self,
        link: Link,
        launch: Launch,
        spec: ServerSpec,
        parts: ServerParts,
        guest_side: Side | None = None,
    ) -> None:
        """With a `guest_side`, people are put on that side, and each game waits for them."""
        self.link, self._launch, self.spec, self.parts = link, launch, spec, parts
        self.game: Game | None = None
        self.clients: list[Client] = []
        self.people: dict[int, str] = {}  # what each is doing, by client
        self._guest_side, self._has_guest = guest_side, False
        self._guest_command_ms: int | None = None
        self._announced = "", -1
        self._missed_unopened: int | None = None

    def look(self, chores: Callable[["Server"], None] = lambda _: None) -> FinishedGame | None:
        """Answers the engine for a moment. Gives each game once, when it has ended.

        `chores` are done while the engine waits.
        """
        self.frame = frame = self.link.next_frame(self._note)
        if self._missed_unopened is None:
            self._missed_unopened = frame.missed_frames
        with suppress(OvertakenError):
            self.parts.lineup.heed({n: calls.text_setting(self.link, n) for n in GAMES_WISHES})
            game = self.game if self.game and self.game.number == frame.game else self._begin(frame)
            self.clients = clients_of(self.link, frame, self.parts.lineup.places)
            game.follow(frame, self.clients)
            finished = self._play_on(game, frame) if game.has_settled(frame) else None
            chores(self)
            self.link.play_until(game.brief(frame, self.clients))
            game.bots.agents.raise_any_failure()
            if finished:
                game.end(is_finished=True)
            return finished if game.is_ours else None
        return None

    @property
    def missed_frames(self) -> int:
        return self.frame.missed_frames - (self._missed_unopened or 0)

    def go_to_the_next_map(self) -> None:
        assert self.game
        is_random = calls.number_setting(self.link, AT_RANDOM) and not self.game.has_queue
        calls.run_command(self.link, RANDOM_NEXT if is_random else NEXT)

    def close(self) -> None:
        if self.game:
            self.game.end()

    def _note(self, news: EngineMessage) -> None:
        if self.game and news.game == self.game.number:
            self.game.note(news)

    def _begin(self, frame: EngineMessage) -> Game:
        self.close()
        check_loaded(self.link, self._launch.maps)
        pinned = {name: value for name, value in self.spec.locked.items() if name == GAME_TYPE}
        if calls.differing(self.link, pinned):  # `spmap` gets past the lock
            calls.force_settings(self.link, pinned)
            calls.run_command(self.link, "map_restart 0")
        last, game = self.game, Game(self.link, self._launch, self.parts, frame)
        is_rematch = last and last.is_finished and last.has_queue and last.map == game.map
        if is_rematch and game.has_queue and len(self.parts.rotation.stops) > 1:
            self.go_to_the_next_map()  # the game would keep a duel on its map for ever
        self._suit_the_map(game)
        self.game, self._has_guest = game, False
        return game

    def _suit_the_map(self, game: Game) -> None:
        """A change of mode lasts, but not into a map of the rotation that cannot host it."""
        planned = [
            stop for stop in self.parts.rotation.stops if stop.map.lower() == game.map.lower()
        ]
        is_as_planned = any(stop.game_type == game.game_type for stop in planned)
        if planned and not (is_as_planned or self.parts.maps.hosts(game.map, game.mode)):
            change = setting(GAME_TYPE, planned[0].game_type)
            calls.run_command(self.link, f'{change}; map "{planned[0].map}"')

    def _play_on(self, game: Game, frame: EngineMessage) -> FinishedGame | None:
        self._announce(game)
        self._announce_people(game)
        self._follow_the_rotation(game)
        if game.shows_the_scoreboard():
            return None if game.is_finished else game.result(frame)
        if self._guest_side is None or self._guest_is_ready(game, frame, self._guest_side):
            game.seating.arrange(frame, self.clients, game.matchup)
        return None

    def _follow_the_rotation(self, game: Game) -> None:
        rotation, following = self.parts.rotation, calls.text_setting(self.link, "nextmap")
        if (place := rotation.place_of(game.map, following)) is not None:
            self.parts.bookmark.move_to(place + game.is_finished)
            if mended := rotation.stops[place].mended:
                calls.force_setting(self.link, "nextmap", mended)

    def _guest_is_ready(self, game: Game, frame: EngineMessage, side: Side) -> bool:
        """Whether the guest has moved on since the last look, however slowly.

        A client stalls on its first frames, and would be dropped if bots arrived meanwhile.
        """
        people = [client for client in self.clients if not client.is_bot and client.state["team"]]
        before = self._guest_command_ms
        self._guest_command_ms = int(people[0].state["command_ms"]) if people else None
        if not people or before in (None, self._guest_command_ms):
            return False
        if not self._has_guest and people[0].side == side:
            self._has_guest, game.began_ms = True, frame.time_ms
        elif not self._has_guest:
            calls.run_command(self.link, f"forceteam {people[0].number} {side.name.lower()}")
        return self._has_guest

    def _announce(self, game: Game) -> None:
        if self._announced != (game.map, game.game_type):
            self._announced = game.map, game.game_type
            others = f"game type {game.game_type}, which only the game's own bots know"
            log.info("Now on %r: %s.", game.map, MODES[game.mode].title if game.is_ours else others)

    def _announce_people(self, game: Game) -> None:
        people = {c.number: f"{c.name!r} {doing(c, game)}" for c in self.clients if not c.is_bot}
        for number in sorted(people.keys() | self.people.keys()):
            if people.get(number) != self.people.get(number):
                log.info("Player %d: %s.", number, people.get(number, "has left"))
        self.people = people


def doing(client: Client, game: Game) -> str:
    if client.side is None:
        return "waits" if game.has_queue else "watches"
    return f"plays {client.side.name.lower()}" if game.has_teams else "plays"
