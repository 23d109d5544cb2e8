"""Watching real engines from outside."""

import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_config_path

from fraglab.worlds.engine import calls
from tests.support.commands import command

REAL_WORLDS = ("quake3", "openarena")
SMALL_CLIENT = {
    "cl_renderer": "opengl1",
    "r_mode": 0,
    "r_fullscreen": 0,
    "r_picmip": 4,
    "r_norefresh": 1,
    "com_maxfps": 20,
    "s_initsound": 0,
    "com_pipefile": "commands",
}


def eventually(condition, seconds=240):
    """It is patient, since a server prepares a new map at the lowest priority."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def cheat(match, player, line):
    """As if the player of a live match had typed it."""
    calls.force_setting(match.link, "sv_cheats", 1)
    match.advance(match.time_ms + 50)
    calls.type_for(match.link, match.clients[player], line)


@contextmanager
def started(*arguments, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command(*arguments), text=True, **pipes | options) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.send_signal(signal.SIGCONT)


def read_until(process, pattern):
    seen = ""
    for line in process.stderr:
        seen += line
        if found := re.search(pattern, line):
            return found
    raise AssertionError(f"It ended without saying {pattern!r}:\n{seen}")


def children(pid, program):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            text = status.read_text()
            if f"({program})" in text and int(text.rpartition(")")[2].split()[1]) == pid:
                found.append(int(status.parent.name))
    return found


def engine_in_mid_match(process):
    """One that has played for longer than any trial of a map does."""

    def busy():
        for pid in children(process.pid, "ioq3ded"):
            with suppress(OSError):
                if Path(f"/proc/{pid}/cwd/console.log").read_bytes().count(b"\nKill: ") > 3:
                    return pid
        return None

    return eventually(busy)


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def query(port, text, tries=10):
    """An out-of-band question, as a server browser asks it."""
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.settimeout(1.5)  # the server limits its answers to one a second
        for _ in range(tries):
            peer.sendto(b"\xff\xff\xff\xff" + text.encode(), ("127.0.0.1", port))
            with suppress(TimeoutError):
                return peer.recv(65536)[4:].decode("latin-1")
    raise AssertionError("The server does not answer.")


def status(port):
    """The server's settings, and its players' scores by name."""
    _, info, *players = query(port, "getstatus").splitlines()
    words = info.split("\\")[1:]
    scores = {line.split('"')[1]: int(line.split()[0]) for line in players}
    return dict(zip(words[::2], words[1::2], strict=True)), scores


def set_up_client(**more):
    path = user_config_path("fraglab") / "baseoa" / "q3config.cfg"
    path.parent.mkdir(parents=True)
    path.write_text("".join(f'set {k} "{v}"\n' for k, v in (SMALL_CLIENT | more).items()))


def type_in_client(pid, line, until=lambda: True):
    """Again and again, for the game ignores a player who asks too soon."""

    def has_worked():
        Path(f"/proc/{pid}/cwd/home/baseoa/commands").write_text(line + "\n")
        time.sleep(1.5)
        return until()

    eventually(has_worked)
