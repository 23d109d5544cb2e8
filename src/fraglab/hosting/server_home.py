"""The folder where a server's bans, logs and memory last from start to start."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from fraglab.errors import UserError
from fraglab.files import write_text, writing_to
from fraglab.files.reading import read_bytes
from fraglab.hosting.control_socket import usual_homes
from fraglab.hosting.opening import HAS_OPENED
from fraglab.worlds.engine.home import engines_in, stop_engines_in
from fraglab.worlds.engine.owner_config import ARCHIVE_CONFIG, MAX_CONFIG_BYTES

MARK, LOCK = ".fraglab-home", ".lock"
CONSOLE, LAST_CONSOLE = "console.log", "console.previous.log"
ADDIP_BANS, MEMORY, BOOKMARK, GAMES = "addip.txt", "memory.json", "server.json", "games.csv"
LONGEST_LOG_BYTES, OLD_LOGS = 5 << 20, 9

_ARCHIVED_BANS = re.compile(r'^seta g_banIPs "(.*)"', re.MULTILINE | re.IGNORECASE)
_MASK = re.compile(r"\d[\d.*]{0,14}")

log = logging.getLogger(__name__)


class HomeInUseError(UserError):
    def __init__(self, home: Path) -> None:
        super().__init__(f"Another server is using {home}. Give this one its own --home.")


@contextmanager
def server_home(named: Path | None, port: int) -> Iterator[Path]:
    """Each port has its own. Servers on any port have the first that is free."""
    with ExitStack() as stack:
        if named or port:
            home = stack.enter_context(_claimed(_home_of(named, port)))
        else:
            for number in count(1):
                if not engines_in(path := usual_homes() / f"any-port-{number}"):
                    with suppress(HomeInUseError):
                        home = stack.enter_context(_claimed(path))
                        break
        yield home


def has_its_engine(named: Path | None, port: int) -> bool:
    return bool(engines_in(_home_of(named, port)))


def make_ready(home: Path) -> None:
    """For a new engine. One that outlived its fraglab has kept the game going until now."""
    if engines_in(home):
        log.info("Taking over from the server that was left running.")
        stop_engines_in(home)
    with writing_to(home), suppress(FileNotFoundError):
        (home / CONSOLE).replace(home / LAST_CONSOLE)
    _keep_bans_only(home)


def shorten_logs(home: Path, game_log: str) -> None:
    """The engine holds its logs open, so a long one is copied to NAME.1 and emptied."""
    named = (
        [home / game_log]
        if game_log and (home / game_log).resolve().is_relative_to(home.resolve())
        else []
    )
    for path in {*home.glob("*.log"), *named} - {home / LAST_CONSOLE}:
        try:
            if path.is_file() and path.stat().st_size > LONGEST_LOG_BYTES:
                _begin_anew(path)
        except OSError as error:
            log.warning("Cannot shorten %s: %s.", path, error.strerror)


def _begin_anew(path: Path) -> None:
    copies = [path.with_name(f"{path.name}.{number}") for number in range(OLD_LOGS + 1)]
    shutil.copyfile(path, copies[0])  # first, so that a full disk loses no older one
    os.truncate(path, 0)
    for newer, older in reversed(list(pairwise(copies))):
        with suppress(FileNotFoundError):
            newer.replace(older)


def _home_of(named: Path | None, port: int) -> Path:
    return named or usual_homes() / str(port)


def addip_bans(home: Path) -> list[str]:
    return _MASK.findall(_text_of(home / ADDIP_BANS))


@contextmanager
def _claimed(home: Path) -> Iterator[Path]:
    with writing_to(home):
        home.mkdir(parents=True, exist_ok=True)
        if not (home / MARK).exists():
            if any(home.iterdir()):
                raise UserError(f"{home} holds other files. --home needs a folder of its own.")
            home.chmod(0o700)  # the engine writes passwords and players' addresses here
            (home / MARK).touch()
        try:
            lock = FileLock(home / LOCK, timeout=0).acquire()
        except Timeout:
            raise HomeInUseError(home) from None
    with lock:
        yield home


def _keep_bans_only(home: Path) -> None:
    """The archive would also bring back settings that the owner has since taken out."""
    archive = _text_of(home / ARCHIVE_CONFIG)
    if HAS_OPENED in archive and (bans := _ARCHIVED_BANS.search(archive)):
        write_text(home / ADDIP_BANS, "".join(f"{mask}\n" for mask in bans[1].split()))
    with writing_to(home / ARCHIVE_CONFIG):
        (home / ARCHIVE_CONFIG).unlink(missing_ok=True)


def _text_of(path: Path) -> str:
    return read_bytes(path, MAX_CONFIG_BYTES).decode("latin-1") if path.exists() else ""
