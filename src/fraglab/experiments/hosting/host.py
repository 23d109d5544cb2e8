"""Games for people: a server for whoever joins, or a server and a client for one player."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

import numpy as np
from platformdirs import user_log_path

from fraglab.errors import UserError
from fraglab.experiments.hosting.leader_memory import LeaderMemory
from fraglab.experiments.hosting.settings import HostSettings
from fraglab.files import read_bytes
from fraglab.game.rules import Side
from fraglab.maps.catalogue import find_map
from fraglab.teams.team import Team
from fraglab.worlds.engine.client import require_display, running_client
from fraglab.worlds.engine.install import BASE_OF_WORLD, find_client
from fraglab.worlds.engine.link import last_complaint, last_words
from fraglab.worlds.engine.process import Launch, running
from fraglab.worlds.engine.protocol import MOST_CLIENTS
from fraglab.worlds.engine.server import Address, FinishedGame, Matchup, Server
from fraglab.worlds.engine.world import RealGame

SPARE_SLOTS = 12  # for spectators, and for people whom a bot has yet to make room for
GUEST_SIDE = Side.RED
# The owner's own config may change these.
DEFAULTS = {
    "sv_hostname": "fraglab",
    "timelimit": 20,
    "capturelimit": 8,
    "fraglimit": 0,
    "g_teamAutoJoin": 1,
    "g_allowVote": 0,  # a vote is a player's words, run as a command
}
PRIVATE = {f"sv_master{number}": "" for number in range(1, 6)}
PUBLIC = 2  # as the engine's `dedicated`
OPENARENA_LIST = {"sv_master1": "dpmaster.deathmask.net"}

log = logging.getLogger(__name__)


class Host:
    """Making one checks all that can be checked before the server starts."""

    def __init__(self, settings: HostSettings) -> None:
        self.settings, self._memory = settings, LeaderMemory(settings.memory, settings.seed)
        self.address = Address(settings.listen, settings.port).checked()
        game = RealGame(settings.world, settings.game_folders, settings.extra_weapons)
        self._install = game.install
        if game.install.base != BASE_OF_WORLD[settings.world]:
            raise UserError(
                "No client can join id's game on OpenArena's data. Use --world openarena, "
                "or name a retail Quake III folder with --game-dir."
            )
        if settings.server_config:
            read_bytes(settings.server_config)
        self._maps = [find_map(name, settings.game_folders) for name in settings.maps]
        for source in self._maps:
            game.prepare(source)

    def serve(self, red: Team, blue: Team) -> Generator[FinishedGame, None, None]:
        self._require_a_learner(red, blue)
        with self.server(repeat(self._matchup(red, blue))) as server:
            log.info("Listening on %s. To join, type in the game: /connect %s", *[self.address] * 2)
            log.info(
                "The server is process %d, and logs to %s", server.link.process.pid, self.log_file()
            )
            while True:
                yield from self._look(server)

    def check_client(self) -> Path:
        program = find_client(self.settings.game_folders)
        require_display()
        return program

    def play(
        self, teammates: Team, opponents: Sequence[Team]
    ) -> Generator[FinishedGame, None, None]:
        """Ends when the player leaves."""
        self._require_a_learner(teammates, *opponents)
        program, console = self.check_client(), self.log_file("client")
        with (
            self.server(self._in_shuffled_rounds(teammates, opponents), GUEST_SIDE) as server,
            running_client(program, self._install, self._maps, self.address, console) as client,
        ):
            has_come = False
            while client.poll() is None and (server.people or not has_come):
                has_come = bool(server.people)
                yield from self._look(server)
            if client.returncode or last_complaint(console):
                raise UserError(f"The game's client failed: {last_words(console)} See {console}.")

    @contextmanager
    def server(
        self, matchups: Iterator[Matchup], guest_side: Side | None = None
    ) -> Iterator[Server]:
        launch = self.launch(outlives_us=guest_side is None)
        with self._memory.opened(), running(launch) as link:
            server = Server(link, launch, matchups, guest_side, self._memory.new_game)
            server.check_start(self.address, 2 * self.settings.size)
            yield server

    def launch(self, outlives_us: bool) -> Launch:
        settings = self.settings
        chosen = {
            "sv_hostname": settings.name,
            "timelimit": settings.minutes,
            "capturelimit": settings.captures,
            "g_password": settings.password,
            "rconPassword": settings.rcon_password,
        }
        slots = {"sv_maxclients": min(2 * settings.size + SPARE_SLOTS, MOST_CLIENTS)}
        return Launch(
            self._install,
            self._maps,
            seed=settings.seed % (1 << 30),
            defaults=DEFAULTS | slots | (OPENARENA_LIST if settings.world == "openarena" else {}),
            config=settings.server_config,
            settings={name: value for name, value in chosen.items() if value is not None}
            | ({} if settings.public else PRIVATE),
            extra_weapons=settings.extra_weapons,
            network=self.address.network | ({"dedicated": PUBLIC} if settings.public else {}),
            outlives_us=outlives_us,
            console=self.log_file(None if outlives_us else "play"),
        )

    def log_file(self, name: str | None = None) -> Path:
        return user_log_path("fraglab") / f"{name or f'server-{self.address.port}'}.log"

    def _look(self, server: Server) -> Iterator[FinishedGame]:
        self._memory.save_now_and_then()
        if finished := server.look():
            self._memory.save()
            yield finished

    def _require_a_learner(self, *teams: Team) -> None:
        if self.settings.memory and not any(team.learning for team in teams):
            raise UserError("--memory needs a team that learns, such as 'adaptive'.")

    def _matchup(self, red: Team, blue: Team) -> Matchup:
        return self.settings.entries((red, blue), Side.RED)

    def _in_shuffled_rounds(self, teammates: Team, opponents: Sequence[Team]) -> Iterator[Matchup]:
        """So that the player cannot tell who is who, and practice favours no opponent."""
        random = np.random.default_rng(self.settings.seed)
        while True:
            for turn in random.permutation(len(opponents)):
                yield self._matchup(teammates, opponents[turn])
