"""Games for people: a server for whoever joins, or a server and a client for one player."""

import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread

import numpy as np
from platformdirs import user_log_path

from fraglab.errors import UserError
from fraglab.game.modes import MODE_OF_GAME_TYPE, MODES
from fraglab.game.rules import Side
from fraglab.hosting.bookmark import Bookmark
from fraglab.hosting.clerk import Clerk
from fraglab.hosting.control_socket import answering
from fraglab.hosting.faces import cast_of
from fraglab.hosting.game import ServerParts
from fraglab.hosting.game_log import GameLog
from fraglab.hosting.keeper import Keeper
from fraglab.hosting.leader_memory import LeaderMemory
from fraglab.hosting.lineup import ServerLineup, Teams
from fraglab.hosting.maps import ServerMaps
from fraglab.hosting.opening import Access, open_server
from fraglab.hosting.preparing import prepare_rotation
from fraglab.hosting.results import FinishedGame
from fraglab.hosting.rotation import ConfigSurvey, Rotation, survey
from fraglab.hosting.server import Server
from fraglab.hosting.server_home import (
    BOOKMARK,
    CONSOLE,
    GAMES,
    MEMORY,
    addip_bans,
    has_its_engine,
    make_ready,
    server_home,
)
from fraglab.hosting.server_spec import GAME_TYPE, ServerSpec, spec_of
from fraglab.hosting.settings import HostSettings
from fraglab.maps.catalogue import find_map
from fraglab.matches.settings import default_map
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import require_display, running_client
from fraglab.worlds.engine.install import find_client, require_joinable
from fraglab.worlds.engine.link import last_complaint, last_words
from fraglab.worlds.engine.owner_config import read_owner_config
from fraglab.worlds.engine.process import Launch, running
from fraglab.worlds.engine.roster import settings_for
from fraglab.worlds.engine.world import RealGame

GUEST_SIDE = Side.RED
SAVE_SECONDS = 60


class Host:
    """Making one checks all that can be checked without an engine."""

    def __init__(self, settings: HostSettings, is_joined: bool = True) -> None:
        self.settings = settings
        self._config = read_owner_config(settings.server_config) if settings.server_config else None
        self.address = Address(settings.listen, settings.port)
        if not (settings.port and has_its_engine(settings.home, settings.port)):
            self.address = self.address.checked()
        self._game = RealGame(settings.world, settings.game_folders, settings.extra_weapons)
        if is_joined:
            require_joinable(self._game.install)
        self._faces = cast_of(self._game.install.data, settings.bots)
        self._maps = ServerMaps(settings, self._game)
        if not self._config:
            self._own_rotation(ConfigSurvey())
        self._saved_at = time.monotonic()

    def serve(
        self, teams: Teams | None, typed: Iterable[str] = ()
    ) -> Generator[FinishedGame, None, None]:
        """`typed` are the owner's commands, as they come."""
        with self.kept(teams) as keeper:
            Thread(target=keeper.control.listen_to, args=(typed,), daemon=True).start()
            while keeper.is_running:
                if finished := self.look(keeper):
                    yield finished

    @contextmanager
    def kept(self, teams: Teams | None) -> Iterator[Keeper]:
        """A server with a home. It goes on if we are killed, until we come back."""
        lineup = ServerLineup(self.settings, teams, self._faces)
        with ExitStack() as stack:
            home = stack.enter_context(server_home(self.settings.home, self.settings.port))
            self._games = GameLog(home / GAMES)
            self._games.check_header()
            parts, launch, spec = stack.enter_context(self._parts(lineup, lineup.teams, home))
            keeper = Keeper(partial(self._opened, launch, spec, parts), parts, home)
            stack.enter_context(answering(home, keeper.control.answer))
            yield stack.enter_context(keeper)

    def look(self, keeper: Keeper) -> FinishedGame | None:
        finished, parts = keeper.look(), keeper.server.parts
        self._save(parts, finished)
        if finished and len(finished.scoreboard) > 1:
            for person in finished.people:
                parts.clerk.write(partial(self._games.add, finished, self.settings, person, None))
        return finished

    @contextmanager
    def private(
        self, first: Teams, teams: Sequence[TeamSpec], guest_side: Side | None = None
    ) -> Iterator[Server]:
        """A server that ends with us. All `teams` may come to play."""
        with (
            self._parts(ServerLineup(self.settings, first, self._faces), teams) as (
                parts,
                launch,
                spec,
            ),
            self._opened(launch, spec, parts, {}, guest_side) as (server, _),
        ):
            yield server

    def check_client(self) -> Path:
        program = find_client(self.settings.game_folders)
        require_display()
        return program

    def play(
        self, teammates: TeamSpec, opponents: Sequence[TeamSpec]
    ) -> Generator[FinishedGame, None, None]:
        """Ends when the player leaves."""
        if len({team.is_hard for team in opponents}) > 1:
            raise UserError("Hard bots change all the bots on a server, so meet them on their own.")
        program, console, maps = self.check_client(), _log_file("client"), self._maps.named
        turns = self._in_shuffled_rounds(opponents)
        with (
            self.private((teammates, next(turns)), (teammates, *opponents), GUEST_SIDE) as server,
            running_client(program, self._game.install, maps, self.address, console) as client,
        ):
            has_come = False
            while client.poll() is None and (server.people or not has_come):
                has_come = bool(server.people)
                self._save(server.parts, finished := server.look())
                if finished:
                    server.parts.lineup.set_team(Side(1 - GUEST_SIDE), next(turns))
                    yield finished
            if client.returncode or last_complaint(console):
                raise UserError(f"The game's client failed: {last_words(console)} See {console}.")

    @contextmanager
    def _parts(
        self, lineup: ServerLineup, teams: Sequence[TeamSpec], home: Path | None = None
    ) -> Iterator[tuple[ServerParts, Launch, ServerSpec]]:
        settings, launch = self.settings, self._launch(teams, home)
        if settings.memory and not any(team.learning for team in teams):
            raise UserError("--memory needs a team that learns, such as 'adaptive'.")
        spec = spec_of(settings, self.address, self._config, any(any(t.policies) for t in teams))
        found = survey(launch, spec, not self._maps.named) if self._config else ConfigSurvey()
        rotation = found.rotation if found.stops else self._own_rotation(found)
        with Clerk() as clerk:
            bookmark = Bookmark(home and home / BOOKMARK, rotation, clerk)
            leaders = LeaderMemory(
                settings.memory or (home and home / MEMORY), settings.seed, clerk
            )
            with leaders.opened():
                prepare_rotation(self._game, self._maps, rotation, teams, settings.replays)
                parts = ServerParts(
                    self._maps, lineup, rotation, bookmark, leaders, clerk, settings.replays
                )
                try:
                    yield parts, launch, spec.pinning(rotation.pinned)
                finally:
                    bookmark.save()

    @contextmanager
    def _opened(
        self,
        launch: Launch,
        spec: ServerSpec,
        parts: ServerParts,
        carried_over: Mapping[str, str],
        guest_side: Side | None = None,
    ) -> Iterator[tuple[Server, Access]]:
        if home := launch.lasting_home:
            make_ready(home)
            spec = replace(spec, banned=addip_bans(home), carried_over=carried_over)
        with running(launch) as link:
            access = open_server(
                link, launch, spec, parts.rotation.commands_to(parts.bookmark.place)
            )
            server = Server(link, launch, spec, parts, guest_side)
            try:
                yield server, access
            finally:
                server.close()

    def _launch(self, teams: Sequence[TeamSpec], home: Path | None) -> Launch:
        return Launch(
            self._game.install,
            self._maps.all_to_link if home else self._maps.first,
            seed=self.settings.seed % (1 << 30),
            # Nobody plays the game in which the config runs, so it needs no log.
            settings={"g_log": "", GAME_TYPE: MODES["ffa"].game_type, **settings_for(teams)},
            extra_weapons=self.settings.extra_weapons,
            is_real_time=True,
            is_public=self.settings.public,
            files=self._config.files if self._config else {},
            lasting_home=home,
            console=home / CONSOLE if home else _log_file("play"),
        )

    def _own_rotation(self, found: ConfigSurvey) -> Rotation:
        """That of --map, or else the mode's usual map."""
        game_type = MODES[self.settings.mode].game_type
        if "mode" not in self.settings.given and found.game_type is not None:
            game_type = found.game_type
        mode = MODE_OF_GAME_TYPE.get(game_type, "ffa")
        usual = default_map(MODES[MODE_OF_GAME_TYPE.get(game_type, "ctf")], is_real=True)
        maps = self._maps.named or [find_map(usual, self.settings.game_folders)]
        for source in maps:
            self._game.prepare(replace(source, mode=mode), has_bots=False)
        return replace(Rotation.of(maps, game_type), pool=found.pool)

    def _save(self, parts: ServerParts, finished: FinishedGame | None) -> None:
        if finished or time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._saved_at = time.monotonic()
            parts.leaders.save()
            parts.bookmark.save()

    def _in_shuffled_rounds(self, opponents: Sequence[TeamSpec]) -> Iterator[TeamSpec]:
        """So that the player cannot tell who is who, and practice favours no opponent."""
        random = np.random.default_rng(self.settings.seed)
        while True:
            yield from (opponents[turn] for turn in random.permutation(len(opponents)))


def _log_file(name: str) -> Path:
    return user_log_path("fraglab") / f"{name}.log"
