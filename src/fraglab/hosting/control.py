"""What an owner can tell a server while it runs.

Each command is read and checked on the thread that brought it, and then carried out between two
frames.
"""

import inspect
import logging
import shlex
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from pathlib import Path

from fraglab.agents.skill import EVEN
from fraglab.errors import UserError, did_you_mean
from fraglab.files import is_folder, user_path
from fraglab.game.modes import MODES
from fraglab.game.rules import Side
from fraglab.hosting.control_socket import Answer
from fraglab.hosting.faces import MARK, parse_skill
from fraglab.hosting.game import Game, ServerParts
from fraglab.hosting.lineup import MIN_PLAYERS, SKILL
from fraglab.hosting.seating import room_for_players
from fraglab.hosting.server import Server
from fraglab.hosting.server_spec import GAME_TYPE
from fraglab.hosting.status import in_words, status_of
from fraglab.teams.catalogue import BUILT_IN_TEAMS, find_team
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import TeamPlace
from fraglab.worlds.engine.link import OvertakenError
from fraglab.worlds.engine.quoting import setting

WAIT_SECONDS = 60
SIDES = {side.name.lower(): side for side in Side}
USAGE = {
    "status": ("", "the map, the score, and who is playing"),
    "next": ("", "go to the rotation's next map"),
    "map": ("NAME [MODE]", "go to that map"),
    "team": ("red|blue TEAM", "let another team play that side"),
    "skill": ("[red|blue|BOT] SKILL", "0 to 5, beginner, average, expert or even"),
    "add": ("[NUMBER]", "more bots"),
    "remove": ("[NUMBER]", "fewer bots"),
    "help": ("", "this list"),
}

Job = Callable[[Server, Game], Answer]

log = logging.getLogger(__name__)


class Control:
    def __init__(self, parts: ServerParts) -> None:
        self._parts = parts
        self._waiting = deque[tuple[Job, Future[Answer]]]()

    def answer(self, words: Sequence[str], folder: Path) -> Answer:
        name, *rest = words or ["status"]
        if (name := name.lower()) not in USAGE:
            hint = did_you_mean(name, USAGE) or " 'help' lists them."
            raise UserError(f"There is no command {name!r:.40}.{hint}")
        command = getattr(_Commands(self._parts, folder), name)
        try:
            inspect.signature(command).bind(*rest)
        except TypeError:
            raise UserError(f"Write: {name} {USAGE[name][0]}".rstrip()) from None
        self._waiting.append((command(*rest), answer := Future[Answer]()))
        try:
            return answer.result(WAIT_SECONDS)
        except TimeoutError:
            answer.cancel()
            raise UserError("The server did not get round to it, so nothing was done.") from None

    def listen_to(self, lines: Iterable[str]) -> None:
        for line in filter(str.strip, lines):
            try:
                log.info("%s", self.answer(shlex.split(line), Path.cwd())["text"])
            except (UserError, ValueError) as error:
                log.warning("%s", error)

    def carry_out(self, server: Server) -> None:
        """The engine is waiting. If it stops doing so, the command waits for the next look."""
        if not (self._waiting and server.game and server.game.has_settled(server.frame)):
            return
        job, answer = self._waiting[0]
        try:
            if not answer.cancelled():
                answer.set_result(job(server, server.game))
        except OvertakenError:
            raise
        except UserError as error:
            answer.set_exception(error)
        self._waiting.popleft()


class _Commands:
    def __init__(self, parts: ServerParts, folder: Path) -> None:
        self._lineup, self._maps, self._folder = parts.lineup, parts.maps, folder

    def help(self) -> Job:
        lines = [f"{f'{name} {rest}':28}{does}" for name, (rest, does) in USAGE.items()]
        return lambda *_: {"text": "\n".join(lines)}

    def status(self) -> Job:
        def job(server: Server, game: Game) -> Answer:
            return (status := status_of(server, game)) | {"text": in_words(status)}

        return job

    def next(self) -> Job:
        def job(server: Server, _: Game) -> Answer:
            server.go_to_the_next_map()
            return {"text": "Going to the next map."}

        return job

    def map(self, name: str, mode: str = "") -> Job:
        if not (source := self._maps.find(name, "ffa")):
            hint = did_you_mean(name, self._maps.names)
            raise UserError(f"The server has no map called {name!r:.60}.{hint}")
        hosted = self._maps.checked_modes(source)

        def job(server: Server, game: Game) -> Answer:
            if not (wanted := next((m for m in hosted if m == (mode.lower() or game.mode)), None)):
                raise UserError(f"{source.name} can host {', '.join(hosted)}. Name one after it.")
            if server.spec.locked.get(GAME_TYPE, new := MODES[wanted].game_type) != new:
                raise UserError("--mode holds this server to its mode.")
            calls.run_command(server.link, f"{setting(GAME_TYPE, new)}; map {source.name}")
            return {"text": f"Going to {source.name}, for {MODES[wanted].title}."}

        return job

    def team(self, side: str, name: str) -> Job:
        if side.lower() not in SIDES:
            raise UserError(f"Write: team {USAGE['team'][0]}")
        is_file = bool(user_path(name).suffix or "/" in name or is_folder(self._folder / name))
        own = (
            str(self._folder / user_path(name)) if is_file and name not in BUILT_IN_TEAMS else name
        )
        team = find_team(own, typed=True)
        if team.is_hard and not any(playing.is_hard for playing in self._lineup.teams):
            raise UserError("Hard bots change all the bots on a server, so name them at its start.")

        def job(*_: object) -> Answer:
            self._lineup.set_team(SIDES[side.lower()], team)
            return {"text": f"{team.name} now plays {side.lower()}. 'status' shows its skill."}

        return job

    def skill(self, first: str, *more: str) -> Job:
        *whose, word = first, *more
        try:
            skill = parse_skill(word)
        except ValueError as error:
            raise UserError(f"For a skill, {error}") from None
        places = self._places_of(" ".join(whose))
        teams = [self._lineup.teams[side] for side in {place.side for place in places}]
        if skill == EVEN and not any(p and p.has_skill for team in teams for p in team.policies):
            raise UserError("Only a network, such as 'learned', can play an even game.")

        def job(server: Server, _: Game) -> Answer:
            calls.force_setting(server.link, SKILL, "")  # so that any value there is a new wish
            self._lineup.set_skill(places, skill)
            return {"text": f"The skill of {' '.join(whose) or 'the bots'} is now {word.lower()}."}

        return job

    def add(self, number: str = "1") -> Job:
        return self._resize(_count(number))

    def remove(self, number: str = "1") -> Job:
        return self._resize(-_count(number))

    def _resize(self, change: int) -> Job:
        def job(server: Server, game: Game) -> Answer:
            room = room_for_players(server.link, server.clients, game.has_queue)
            calls.force_setting(server.link, MIN_PLAYERS, "")
            others = sum(not client.place for client in game.players.values())
            self._lineup.set_players(
                max(sum(entry.size for entry in game.matchup), others) + change
            )
            places = sum(self._lineup.sizes(game.mode, room))
            return {"text": f"Bots now fill the game up to {places} players."}

        return job

    def _places_of(self, whose: str) -> list[TeamPlace]:
        places = self._lineup.places
        if not whose or whose.lower() in SIDES:
            return [p for p in places.values() if SIDES.get(whose.lower(), p.side) == p.side]
        named = {name.removeprefix(MARK).lower(): place for name, place in places.items()}
        if (key := whose.lower().removeprefix(MARK.lower())) not in named:
            raise UserError(f"No bot of ours is called {whose!r:.40}.{did_you_mean(key, named)}")
        return [named[key]]


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise UserError(f"Write a number of bots, not {text!r:.40}.")
    return int(text)
