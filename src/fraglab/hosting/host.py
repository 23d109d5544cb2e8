"""Games for people: a server for whoever joins, or a server and a client for one player."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

import numpy as np
from platformdirs import user_log_path

from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.game.rules import FRAME_MS, Side
from fraglab.hosting.leader_memory import LeaderMemory
from fraglab.hosting.server_home import CONSOLE, addip_bans, server_home
from fraglab.hosting.settings import (
    USUAL_CAPTURES,
    USUAL_FRAGS,
    USUAL_MINUTES,
    USUAL_NAME,
    HostSettings,
)
from fraglab.state.level import Level
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine.bot_manager import needs_level
from fraglab.worlds.engine.client import require_display, running_client
from fraglab.worlds.engine.install import find_client, require_joinable
from fraglab.worlds.engine.link import last_complaint, last_words
from fraglab.worlds.engine.opening import Access, ServerSpec, open_server
from fraglab.worlds.engine.owner_config import read_owner_config
from fraglab.worlds.engine.process import GAME_LOG, Launch, running
from fraglab.worlds.engine.protocol import MAX_CLIENTS
from fraglab.worlds.engine.roster import settings_for
from fraglab.worlds.engine.server import SPARE_SLOTS, Address, FinishedGame, Matchup, Server
from fraglab.worlds.engine.world import RealGame

GUEST_SIDE = Side.RED
# The owner's own config may change these.
DEFAULTS = {
    "sv_hostname": USUAL_NAME,
    "timelimit": USUAL_MINUTES,
    "capturelimit": USUAL_CAPTURES,
    "fraglimit": USUAL_FRAGS,  # the game heeds the limit that suits its mode
    "g_teamAutoJoin": 1,
    "g_allowVote": 0,  # a vote is a player's words, run as a command
    "g_log": GAME_LOG,
    "g_logsync": 1,  # or a server that is killed loses the end of its log
}
PRIVATE = {f"sv_master{number}": "" for number in range(1, 6)}
# A policy turns by so much a frame, and its limits are counted in frames.
TRUE_FRAMES = {"sv_fps": 1000 // FRAME_MS, "timescale": 1}
OPENARENA_LIST = {"sv_master1": "dpmaster.deathmask.net"}

log = logging.getLogger(__name__)


class Host:
    """Making one checks all that can be checked before the server starts."""

    def __init__(self, settings: HostSettings) -> None:
        self.settings, self._memory = settings, LeaderMemory(settings.memory, settings.seed)
        self._config = read_owner_config(settings.server_config) if settings.server_config else None
        self.address = Address(settings.listen, settings.port).checked()
        self._game = game = RealGame(settings.world, settings.game_folders, settings.extra_weapons)
        self._install = game.install
        require_joinable(game.install)
        self._maps = [settings.map_source(name) for name in settings.maps]
        for source in self._maps:
            game.prepare(source)

    def serve(self, red: TeamSpec, blue: TeamSpec) -> Generator[FinishedGame, None, None]:
        self._require_a_learner(red, blue)
        with (
            server_home(self.settings.home, self.settings.port) as home,
            self.server((red, blue), repeat(self._matchup(red, blue)), home) as (server, access),
        ):
            log.info("Listening on %s. To join, type in the game: /connect %s", *[self.address] * 2)
            log.info(
                "%s The remote console is %s.",
                "Joining needs the password." if access.needs_password else "Anybody may join.",
                "on" if access.has_remote_console else "off",
            )
            log.info("Its bans and logs are kept in %s", home)
            log.info(
                "The server is process %d, and logs to %s", server.link.process.pid, home / CONSOLE
            )
            while True:
                yield from self._look(server)

    def check_client(self) -> Path:
        program = find_client(self.settings.game_folders)
        require_display()
        return program

    def play(
        self, teammates: TeamSpec, opponents: Sequence[TeamSpec]
    ) -> Generator[FinishedGame, None, None]:
        """Ends when the player leaves."""
        self._require_a_learner(teammates, *opponents)
        if len({team.is_hard for team in opponents}) > 1:
            raise UserError("Hard bots change all the bots on a server, so meet them on their own.")
        program, console = self.check_client(), _log_file("client")
        matchups = self._in_shuffled_rounds(teammates, opponents)
        with (
            self.server((teammates, *opponents), matchups, guest_side=GUEST_SIDE) as (server, _),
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
        self,
        teams: Sequence[TeamSpec],
        matchups: Iterator[Matchup],
        home: Path | None = None,
        guest_side: Side | None = None,
    ) -> Iterator[tuple[Server, Access]]:
        """The matchups are of `teams`. A server with a `home` goes on if we are killed."""
        launch, levels = self.launch(home, teams), self._levels_for(teams)
        promise = self.promise(home, any(any(team.policies) for team in teams))
        with self._memory.opened(), running(launch) as link:
            access = open_server(link, launch, promise)
            yield Server(link, launch, levels, matchups, guest_side, self._memory.new_game), access

    def launch(self, home: Path | None, teams: Sequence[TeamSpec] = ()) -> Launch:
        return Launch(
            self._install,
            self._maps,
            seed=self.settings.seed % (1 << 30),
            # Nobody plays the game in which the config runs, so it needs no log.
            settings={"g_log": "", **settings_for(teams)},
            extra_weapons=self.settings.extra_weapons,
            is_real_time=True,
            is_public=self.settings.public,
            files=self._config.files if self._config else {},
            lasting_home=home,
            console=home / CONSOLE if home else _log_file("play"),
        )

    def promise(self, home: Path | None, has_policies: bool = False) -> ServerSpec:
        settings = self.settings
        chosen = {
            "sv_hostname": settings.name,
            "timelimit": settings.minutes,
            "capturelimit": settings.captures,
            "fraglimit": settings.frag_limit,
            "g_password": settings.password,
            "rconPassword": settings.rcon_password,
        }
        slots = {"sv_maxclients": min(2 * settings.size + SPARE_SLOTS, MAX_CLIENTS)}
        return ServerSpec(
            self.address,
            players=2 * settings.size,
            defaults=DEFAULTS | slots | (OPENARENA_LIST if settings.world == "openarena" else {}),
            config=self._config,
            options={name: value for name, value in chosen.items() if value is not None},
            locked=({} if settings.public else PRIVATE) | (TRUE_FRAMES if has_policies else {}),
            banned=addip_bans(home) if home else [],
            outlives_us=home is not None,
        )

    def _levels_for(self, teams: Sequence[TeamSpec]) -> dict[str, Level]:
        """A running server cannot wait for one."""
        mode = self.settings.mode
        is_needed = any(needs_level(team.for_mode(mode), MODES[mode]) for team in teams)
        maps = self._maps if is_needed else []
        found = {source.name.lower(): self._game.levels.if_playable(source) for source in maps}
        return {name: level for name, level in found.items() if level}

    def _look(self, server: Server) -> Iterator[FinishedGame]:
        self._memory.save_now_and_then()
        if finished := server.look():
            self._memory.save()
            yield finished

    def _require_a_learner(self, *teams: TeamSpec) -> None:
        if self.settings.memory and not any(team.learning for team in teams):
            raise UserError("--memory needs a team that learns, such as 'adaptive'.")

    def _matchup(self, red: TeamSpec, blue: TeamSpec) -> Matchup:
        return self.settings.entries((red, blue), Side.RED)

    def _in_shuffled_rounds(
        self, teammates: TeamSpec, opponents: Sequence[TeamSpec]
    ) -> Iterator[Matchup]:
        """So that the player cannot tell who is who, and practice favours no opponent."""
        random = np.random.default_rng(self.settings.seed)
        while True:
            for turn in random.permutation(len(opponents)):
                yield self._matchup(teammates, opponents[turn])


def _log_file(name: str) -> Path:
    return user_log_path("fraglab") / f"{name}.log"
