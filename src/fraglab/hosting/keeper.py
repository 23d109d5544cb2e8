"""Keeps a server going for its owner: with a new engine if need be, and with short logs."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Self

from fraglab.hosting.control import Control
from fraglab.hosting.game import ServerParts
from fraglab.hosting.lineup import GAMES_WISHES
from fraglab.hosting.opening import Access
from fraglab.hosting.results import FinishedGame
from fraglab.hosting.server import Server
from fraglab.hosting.server_home import CONSOLE, shorten_logs
from fraglab.worlds.engine import calls
from fraglab.worlds.world import MatchLostError

SOUND_SECONDS = 60  # an engine that ends sooner may have been the victim of its map
MAX_FAILURES = 5  # of that kind, in a row
LOG_CHECK_SECONDS = 5
# As the remote console has left them: a crash must not open a server that was closed.
CARRIED_OVER = ("g_password", "rconPassword", "sv_privatePassword", *GAMES_WISHES)

Opener = Callable[[Mapping[str, str]], AbstractContextManager[tuple[Server, Access]]]

log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, opener: Opener, parts: ServerParts, home: Path) -> None:
        self._opener, self._parts, self.home = opener, parts, home
        self.control, self.is_running = Control(parts), True
        self._engine, self._failures, self._logs_due = ExitStack(), 0, 0.0
        self._live: Mapping[str, str] = {}

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def look(self) -> FinishedGame | None:
        try:
            return self.server.look(self._do_chores)
        except MatchLostError as error:
            self._engine.close()
            if self.server.link.process.returncode == 0:
                log.info("The server was told to quit.")
                self.is_running = False
            else:
                self._start_again(error)
        return None

    def _open(self) -> None:
        self._opened_at = time.monotonic()
        self.server, access = self._engine.enter_context(self._opener(self._live))
        address, pid = self.server.spec.address, self.server.link.process.pid
        log.info("Listening on %s. To join, type in the game: /connect %s", address, address)
        log.info(
            "%s The remote console is %s.",
            "Joining needs the password." if access.needs_password else "Anybody may join.",
            "on" if access.has_remote_console else "off",
        )
        log.info("Its bans and logs are kept in %s", self.home)
        log.info("The server is process %d, and logs to %s", pid, self.home / CONSOLE)

    def _start_again(self, error: MatchLostError) -> None:
        is_soon = time.monotonic() - self._opened_at < SOUND_SECONDS
        self._failures = self._failures * is_soon + 1
        if self._failures > MAX_FAILURES:
            raise error
        if self._failures > 2:
            self._parts.bookmark.move_to(self._parts.bookmark.place + 1)
        log.warning("%s Starting it again.", error)
        try:
            self._open()
        except MatchLostError as next_error:
            self._start_again(next_error)

    def _do_chores(self, server: Server) -> None:
        self.control.carry_out(server)
        self._live = {name: calls.text_setting(server.link, name) for name in CARRIED_OVER}
        if time.monotonic() > self._logs_due:
            game_log = calls.text_setting(server.link, "g_log")
            self._logs_due = time.monotonic() + LOG_CHECK_SECONDS
            shorten_logs(self.home, game_log)  # now, since a waiting engine writes nothing
