"""What it costs to look after a server in real time."""

import os
import time
from pathlib import Path

import numpy as np

from fraglab.diagnostics.bench.speed import untrained_policy
from fraglab.game.rules import FRAME_MS
from fraglab.hosting.game import SETTLING_MS
from fraglab.hosting.host import Host
from fraglab.hosting.server import Server
from fraglab.hosting.settings import HostSettings
from fraglab.matches.settings import MatchSettings
from fraglab.worlds.engine.roster import BETWEEN_ARRIVALS_MS, BOTS_AT_ONCE


def measure_server_load(settings: MatchSettings, world: str, seconds: float) -> dict[str, float]:
    """Every player is a network. Loads are shares of a core."""
    fields = settings.model_dump(include={"mode", "size", "game_dirs"})
    fields |= {"world": world, "maps": [settings.map], "port": 0, "minutes": 0}
    fields["captures" if settings.mode == "ctf" else "frag_limit"] = 0
    teams = (untrained_policy(settings.seed),) * 2
    with Host(HostSettings(**fields), is_joined=False).private(teams, teams) as server:
        joining_ms = BETWEEN_ARRIVALS_MS * (2 * settings.size // BOTS_AT_ONCE + 2)
        before = _counts_after(server, SETTLING_MS + joining_ms)
        after = _counts_after(server, 1000 * seconds)
    wall, ours, engines, frames, missed = (after - before).tolist()
    return {
        "server_load": ours / wall,
        "server_engine_load": engines / wall,
        "server_frames_per_second": frames / wall,
        "server_answered_share": 1 - missed / frames,
    }


def _counts_after(server: Server, ms: float) -> np.ndarray:
    server.look()
    until_ms = server.frame.time_ms + ms
    while server.frame.time_ms < until_ms:
        server.look()
    seconds = time.perf_counter(), time.process_time(), _cpu_seconds(server.link.process.pid)
    return np.array([*seconds, server.frame.time_ms / FRAME_MS, server.frame.missed_frames])


def _cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
