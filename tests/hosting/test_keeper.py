"""A server lasts, and so does what it stores."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fraglab.errors import UserError
from fraglab.hosting.server_home import LONGEST_LOG_BYTES, OLD_LOGS, shorten_logs
from fraglab.replays.file import read_replay
from tests.support.commands import fraglab
from tests.support.engines import eventually, is_alive, query, set_up_client, status, type_in_client
from tests.support.servers import STOCK, bot, joined, kept, names, serving

pytestmark = pytest.mark.usefixtures("real_game")

MAPS = ["ps37ctf2", "ps9ctf", "ctf_gate1"]


def test_an_engine_that_dies_comes_back_with_its_bans_logs_and_map(caplog):
    with kept(STOCK, size=1, maps=MAPS, rcon_password="x") as server:
        server.rcon("addip 127.0.0.5")
        server.rcon("g_password secret")
        server.tell("next")
        eventually(lambda: server.plays("ps9ctf", 4, 2))
        first = server.tell("status")["process"]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: server.tell("status")["process"] != first)
        eventually(lambda: server.plays("ps9ctf", 4, 2))
        assert status(server.port)[0]["g_needpass"] == "1"
        assert "127.0.0.5" in server.rcon("g_banIPs")
        assert (server.home / "games.log").read_text().count("InitGame") == 3
    assert "The engine was killed by signal 9. Starting it again." in caplog.text


def test_an_engine_that_keeps_dying_is_given_up(monkeypatch):
    monkeypatch.setattr("fraglab.hosting.keeper.MAX_FAILURES", 1)

    def kill_twice(server):
        os.kill(first := server.tell("status")["process"], signal.SIGKILL)
        os.kill(second := eventually(lambda: {server.tell("status")["process"]} - {first}).pop(), 9)
        eventually(lambda: not Path(f"/proc/{second}").exists())

    with pytest.raises(UserError, match="killed by signal 9"), kept(STOCK, size=1) as server:
        kill_twice(server)


def test_a_damaged_row_of_games_does_not_keep_a_server_down():
    with kept(STOCK, size=1) as server, (server.home / "games.csv").open("a") as file:
        file.write("2026-01-01,Ada,lea")
    with kept(STOCK, size=1, home=server.home) as server:
        eventually(lambda: server.plays("ps37ctf2", 4, 2))


def test_rcon_quit_ends_the_server():
    with serving("stock", "--size", 1, "--rcon-password", "x") as (process, port, *_):
        with pytest.raises(AssertionError, match="does not answer"):
            query(port, "rcon x quit", tries=1)
        assert process.wait(30) == 0


@pytest.mark.slow
def test_a_killed_fraglab_takes_its_server_over_where_it_was(tmp_path):
    config = Path(__file__).with_name("configs") / "mixed.cfg"
    arguments = "stock", "--server-config", config, "--home", tmp_path / "home"
    with serving(*arguments) as (process, port, engine, _):
        fraglab("control", "--home", tmp_path / "home", "next")
        eventually(
            lambda: '"place": 1' in "".join(p.read_text() for p in tmp_path.glob("home/*.json"))
        )
        process.kill()
        process.wait()
        with serving(*arguments, "--port", port):
            assert not is_alive(engine)
            shown = status(port)[0]
            assert [shown[key] for key in ("mapname", "g_gametype", "capturelimit")] == [
                "aggressor",
                "3",
                "3",
            ]


def test_logs_are_bounded_and_lose_no_line_until_then(tmp_path):
    for name in ("games.log", "mine.txt"):
        with (tmp_path / name).open("ab", buffering=0) as held_open:
            for turn in range(OLD_LOGS + 2):
                held_open.write(b"%d\n" % turn)
                shorten_logs(tmp_path, "mine.txt")
                held_open.truncate(LONGEST_LOG_BYTES + 1)
                shorten_logs(tmp_path, "mine.txt")
            held_open.write(b"latest\n")
        files = sorted(tmp_path.glob(f"{name}*"))
        assert [path.read_bytes().split()[0] for path in files] == [
            b"latest",
            *b"10 9 8 7 6 5 4 3 2".split(),
        ]


@pytest.mark.slow
def test_a_persons_game_is_logged_and_recorded_and_their_skill_is_kept(screen, tmp_path):
    set_up_client(name="=<b>Ada")
    options = {"mode": "ffa", "size": 2, "goal": "even", "frag_limit": 0, "rcon_password": "x"}
    (config := tmp_path / "server.cfg").write_text("set g_damageModifier 20")  # for quick frags
    with kept(replays=tmp_path / "replays", server_config=config, **options) as server:
        eventually(lambda: len(names(server.port)) == 4)
        with joined(server.port, tmp_path / "client.log") as client:
            eventually(lambda: "=<b>Ada" in server.keeper.server.parts.bookmark.staircases)
            eventually(lambda: server.skills()["=<b>Ada"] < "meets skill 1.0")
            server.rcon("fraglimit 1")
            type_in_client(client.pid, "+attack; wait 5; -attack", until=lambda: server.games)
    (row,) = csv.DictReader((server.home / "games.csv").read_text().splitlines())
    shown = [row[key] for key in ("player", "opponent", "mode", "frag_limit")]
    assert shown == ["'=<b>Ada", "learned (even)", "ffa", "1"]
    assert json.loads((server.home / "server.json").read_text())["skills"]["=<b>Ada"]["skill"] < 1

    (path,) = (tmp_path / "replays").iterdir()
    replay = read_replay(path)
    players = [name for team in replay.header.teams for name in team.names]
    scores = dict(zip(players, replay.scores(), strict=True))
    assert replay.is_whole
    assert [team.names[seat] for team in replay.header.teams for seat in team.people] == ["=<b>Ada"]
    assert {line.name: scores[line.name] for line in server.games[0].scoreboard} == pytest.approx(
        {line.name: line.score for line in server.games[0].scoreboard}, abs=1
    )
    assert replay.players["health"][-30:, players.index(bot("red", 2))].max() == 0  # it made room
    assert fraglab("watch", path, "--no-open").returncode == 0


def test_systemd_finds_nothing_amiss_in_the_service_file(tmp_path, systemd):
    unit = (Path(__file__).parents[2] / "examples/fraglab.service").read_text()
    program = "/opt/fraglab/.venv/bin/fraglab"
    (path := tmp_path / "fraglab.service").write_text(unit.replace(program, sys.executable))
    checked = subprocess.run([systemd, "verify", path], capture_output=True, text=True, check=True)
    assert "fraglab.service" not in checked.stdout + checked.stderr
