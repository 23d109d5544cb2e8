"""A server of 16 through all that can befall one, in real time: `make soak`.

The red side is `learned`, and the blue a Python function that can be made to stall.
"""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from fraglab.errors import UserError
from fraglab.hosting.control_socket import ask
from fraglab.replays.file import read_replay
from tests.support.commands import command
from tests.support.engines import eventually, query, set_up_client
from tests.support.servers import joined

CONFIG = """
set g_allowVote 1; set g_voteBan 0; set timelimit 3; set capturelimit 0; set fraglimit 0
set sv_pure 1; set sv_maxclients 24; set rconPassword x
set m1 "g_gametype 4; bot_minplayers 8; map ps37ctf2; set nextmap vstr m2"
set m2 "g_gametype 0; bot_minplayers 16; map aggressor; set nextmap vstr m3"
set m3 "g_gametype 4; bot_minplayers 8; map islandctf; set nextmap vstr m4"
set m4 "g_gametype 3; bot_minplayers 8; map oa_dm3; set nextmap vstr m1"
vstr m1
"""
STALL_SECONDS, BAN = 20, "127.0.0.5"


class Soak:
    def __init__(self, folder, server):
        self.folder, self.server, self.home = folder, server, folder / "home"
        self.clients, self.missed, self.memory, self.done = [], {}, [], {}

    def status(self):
        def answered():
            assert self.server.poll() is None, f"The server has ended. See {self.folder}."
            with suppress(UserError):
                return ask(self.home, ["status"])

        status = eventually(answered, 600)
        self.missed[status["process"]] = status["missed_frames"]
        self.port = int(status["address"].rpartition(":")[2])
        return status

    def wait(self, seconds):
        """People click now and then, or the game would stay at its scoreboard."""
        for _ in range(seconds // 5):
            time.sleep(5)
            self.type("+attack; wait 5; -attack")
            pids = self.server.pid, self.status()["process"]
            pages = [int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids]
            self.memory.append(np.array(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6)

    def type(self, line):
        for _, client in self.clients:
            with suppress(OSError):
                pipe = f"/proc/{client.pid}/cwd/home/baseoa/commands"
                with os.fdopen(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "w") as file:
                    print(line, file=file)

    def join(self):
        stack, count = ExitStack(), self.done["join"]
        client = stack.enter_context(joined(self.port, self.folder / f"client-{count}.log"))
        self.clients.append((stack, client))

    def leave(self):
        self.clients.pop(0)[0].close()

    def vote(self):
        self.type(f"callvote {('nextmap', 'map oasago2')[self.done['vote'] % 2]}; vote yes")

    def stall(self):
        (self.folder / "stall").touch()
        self.wait(STALL_SECONDS)
        (self.folder / "stall").unlink()

    def kill(self):
        os.kill(self.status()["process"], signal.SIGKILL)
        time.sleep(5)
        self.status()
        self.type("reconnect")

    def run(self, seconds):
        self.status()
        query(self.port, f"rcon x addip {BAN}")
        began, events = time.monotonic(), "join join stall vote leave join kill leave vote leave"
        for event in cycle(events.split()):
            if time.monotonic() - began > seconds:
                break
            self.done[event] = self.done.get(event, 0) + 1
            getattr(self, event)()
            self.wait(min(110, int(seconds / 12)))
        return time.monotonic() - began


def main(minutes):
    folder = Path(mkdtemp(prefix="fraglab-soak-"))
    os.environ["XDG_CONFIG_HOME"] = str(folder / "config")
    set_up_client(name="Guest")
    (folder / "server.cfg").write_text(CONFIG)
    options = "--port 0 --goal even --home home --replays replays --server-config server.cfg --json"
    arguments = command(
        "serve", "learned", Path(__file__).with_name("stalling.py:act"), *options.split()
    )
    with (folder / "said.log").open("w") as said:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": said}
        soak = Soak(folder, subprocess.Popen(arguments, cwd=folder, **pipes))
    try:
        seconds = soak.run(60 * minutes)
        has_ban = BAN in query(soak.port, "rcon x g_banIPs")
    finally:
        soak.server.terminate()
        while soak.clients:
            soak.leave()
    games = json.loads(soak.server.communicate()[0])["games"]
    people = sum(not line["is_bot"] for game in games for line in game["scoreboard"])
    rows = list(csv.DictReader((soak.home / "games.csv").read_text().splitlines()))
    replays = [read_replay(path) for path in (folder / "replays").iterdir()]
    logs = "".join(path.read_text("latin-1") for path in soak.home.glob("games.log*"))
    said = (folder / "said.log").read_text()
    print(f"{seconds / 60:.0f} minutes in {folder}, with {soak.done}")
    print(f"{said.count('Now on')} maps, {len(games)} games, {len(soak.missed)} engines")
    print(f"Missed {sum(soak.missed.values())} of {20 * seconds:.0f} frames")
    sixths = [np.mean(part, axis=0) for part in np.array_split(soak.memory, 6)]
    for program, megabytes in zip(("fraglab", "the engine"), np.transpose(sixths), strict=True):
        print(f"MB of {program}, by sixths: {megabytes.round().tolist()}")
    print(f"People's games: {people} played, {len(rows)} logged. The ban is kept: {has_ban}")
    print(f"Games ended in the log: {logs.count(' Exit: ')}")
    print(f"Replays: {len(replays)}, of which {sum(r.is_whole for r in replays)} are whole")


if __name__ == "__main__":
    main(float(sys.argv[1]))
