"""Servers on loopback: as a command, or in this process."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from threading import Event

from fraglab.game.rules import Side
from fraglab.hosting.control_socket import ask
from fraglab.hosting.host import Host
from fraglab.hosting.settings import HostSettings
from fraglab.teams.catalogue import find_team
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client, find_install
from tests.support.engines import is_alive, query, read_until, started, status

# The first of each body in OpenArena's scripts/bots.txt, which the sides take in turn.
FACES = [
    "Angelyss",
    "Arachna",
    "Assassin",
    "Ayumi",
    "Beret",
    "Gargoyle",
    "Kyonshi",
    "Liz",
    "Major",
    "Merman",
]
STOCK = (find_team("stock"),) * 2


def bot(side, seat=1):
    return f"[BOT] {FACES[2 * (seat - 1) + Side[side.upper()]]}"


def bots_of(size):
    return {f"[BOT] {name}" for name in FACES[: 2 * size]}


@contextmanager
def serving(*arguments, **options):
    port = () if "--port" in arguments else ("--port", 0)
    with started("serve", *arguments, *port, **options) as process:
        port = int(read_until(process, r"Listening on 127\.0\.0\.1:(\d+)")[1])
        found = read_until(process, r"process (\d+), and logs to (.+)")
        engine = int(found[1])
        try:
            yield process, port, engine, Path(found[2])
        finally:
            if process.poll() is not None and is_alive(engine):
                os.kill(engine, signal.SIGKILL)


class Kept:
    """A server that a thread looks after."""

    def __init__(self, host, keeper):
        self.port, self.keeper, self.home, self.games = host.address.port, keeper, keeper.home, []

    def tell(self, line):
        return ask(self.home, line.split())

    def rcon(self, command):
        return query(self.port, f"rcon x {command}")

    def skills(self):
        return {player["name"]: player["skill"] for player in self.tell("status")["players"]}

    def plays(self, map_name, game_type, players):
        info, scores = status(self.port)
        now = info["mapname"], int(info["g_gametype"]), len(scores)
        return now == (map_name, game_type, players)


@contextmanager
def kept(teams=None, **options):
    host, is_over = Host(HostSettings(**{"port": 0, **options})), Event()

    def look_after():
        while keeper.is_running and not is_over.is_set():
            server.games += filter(None, [host.look(keeper)])

    with host.kept(teams) as keeper, ThreadPoolExecutor() as threads:
        server = Kept(host, keeper)
        looking = threads.submit(look_after)
        try:
            yield server
        finally:
            is_over.set()
            looking.result()


@contextmanager
def hosted(teams=STOCK, **options):
    """One a side. Gives the port and the link."""
    with kept(tuple(teams), **{"size": 1, **options}) as server:
        yield server.port, server.keeper.server.link


@contextmanager
def joined(port, console):
    address, install = Address(ip_address("127.0.0.1"), port), find_install("openarena", [])
    with running_client(find_client([]), install, [], address, console) as client:
        yield client


def names(port):
    return set(status(port)[1])


def listening_addresses(pid):
    """As the kernel writes them: 0100007F:6D38 is 127.0.0.1:27960."""
    sockets = {link.readlink().name for link in Path(f"/proc/{pid}/fd").iterdir()}
    tables = (Path(f"/proc/{pid}/net/{name}") for name in ("udp", "udp6"))
    rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    return [row[1] for row in rows if f"socket:[{row[9]}]" in sockets]
