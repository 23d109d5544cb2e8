"""Servers in the modes without flags, with real clients on loopback."""

import csv
import json
import re
import signal
from contextlib import ExitStack, suppress

import pytest

from fraglab.game.modes import MODES
from fraglab.game.weapons import Weapon
from fraglab.teams.catalogue import find_team
from fraglab.teams.scripts import Script
from tests.support.engines import (
    children,
    eventually,
    query,
    read_until,
    set_up_client,
    started,
    status,
    type_in_client,
)
from tests.support.servers import bot, bots_of, hosted, joined, names, serving

pytestmark = pytest.mark.usefixtures("real_game")
each_mode = pytest.mark.parametrize("mode", ["duel", "tdm", "ffa"])

SHORT_WARM_UP = "set g_warmup 2\n"


@pytest.mark.slow
@each_mode
def test_a_server_has_the_modes_game_type_map_and_frag_limit(mode, tmp_path):
    (config := tmp_path / "server.cfg").write_text("set g_gametype 4")
    with hosted(mode=mode, server_config=config) as (port, _):
        eventually(lambda: names(port) == bots_of(1))
        shown = [status(port)[0][key] for key in ("g_gametype", "mapname", "fraglimit")]
    assert shown == [str(MODES[mode].game_type), "aggressor", "20"]


@pytest.mark.slow
def test_on_a_server_a_bots_decisions_know_the_frags():
    def weapons(bot):
        scores.add(bot.captures + bot.conceded)
        return Weapon.MACHINEGUN

    scores, stock = set(), find_team("stock")
    team = stock.with_scripts({"weapons": Script("weapons", weapons)})
    with hosted((team, stock), mode="tdm", size=6):
        eventually(lambda: max(scores, default=0) >= 2)
    assert min(scores) == 0


@pytest.mark.slow
def test_a_server_prepares_its_maps_for_the_variant_that_plays(caplog):
    caplog.set_level("INFO", "fraglab")
    champion = find_team("champion")
    assert champion.for_mode("duel").perceives and not champion.perceives
    with hosted((champion, find_team("stock")), mode="duel") as (port, _):
        eventually(lambda: names(port) == bots_of(1))
    assert "Meanwhile" not in caplog.text


@pytest.mark.slow
@each_mode
def test_a_person_plays_through_a_map_change(mode, screen, tmp_path):
    set_up_client(name="Ada")
    (config := tmp_path / "server.cfg").write_text(SHORT_WARM_UP)
    size = 1 if mode == "duel" else 3
    options = ("--mode", mode, "--size", size, "--map", "aggressor", "--map", "oa_dm1", "--json")
    more = ("--frag-limit", 0, "--rcon-password", "x", "--server-config", config)
    with serving("champion", "stock", *options, *more) as (process, port, _, console):

        def log_of(name):
            log = console.with_name("games.log").read_text(errors="replace")
            game = log.rpartition("InitGame:")[2]
            return game if f"\\mapname\\{name}\\" in game else ""

        def plays_on(name):
            type_in_client(client.pid, "kill", until=lambda: "Ada killed Ada" in log_of(name))
            eventually(lambda: len(names(port) & bots_of(size)) == 2 * size - 1)

        eventually(lambda: names(port) == bots_of(size))
        with joined(port, tmp_path / "client.log") as client:
            read_until(process, "'Ada' plays")
            plays_on("aggressor")
            query(port, "rcon x fraglimit 1")
            type_in_client(client.pid, "kill", until=lambda: "Exit: " in log_of("aggressor"))
            query(port, "rcon x fraglimit 0")
            type_in_client(client.pid, "+attack; wait 5; -attack", until=lambda: log_of("oa_dm1"))
            plays_on("oa_dm1")
            type_in_client(client.pid, "disconnect", until=lambda: names(port) == bots_of(size))
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=30)
        log = console.with_name("games.log").read_text(errors="replace")
    assert process.returncode == 0, errors
    (game,) = json.loads(output)["games"]
    assert (game["mode"], game["map"]) == (mode, "aggressor")
    assert [line["name"] for line in game["scoreboard"] if not line["is_bot"]] == ["Ada"]
    assert max(team["points"] for team in game["teams"]) >= 1
    # A shot that is under way at the end may still score.
    logged = {
        name: int(score) for score, name in re.findall(r"score: (-?\d+) .* client: \d+ (.+)\n", log)
    }
    scores = {line["name"]: line["score"] for line in game["scoreboard"]}
    assert scores == pytest.approx(logged, abs=1)


@pytest.mark.slow
def test_in_a_duel_people_take_the_bots_places_and_the_third_waits(screen, tmp_path):
    set_up_client()
    with serving("--mode", "duel") as (process, port, *_), ExitStack() as stack:
        eventually(lambda: names(port) == bots_of(1))
        clients = []
        for doing, bots in (("plays", {bot("blue")}), ("plays", set()), ("waits", set())):
            clients.append(stack.enter_context(joined(port, tmp_path / f"{len(clients)}.log")))
            read_until(process, f"' {doing}")
            eventually(lambda bots=bots: names(port) & bots_of(1) == bots)
        type_in_client(clients[0].pid, "disconnect")
        read_until(process, "' plays")
        assert not names(port) & bots_of(1)
        type_in_client(clients[1].pid, "disconnect", until=lambda: bot("blue") in names(port))


@pytest.mark.slow
def test_play_logs_a_duel(screen, tmp_path):
    set_up_client()
    options = ("--mode", "duel", "--frag-limit", 1, "--games", 1, "--json")
    with started("play", *options, cwd=tmp_path) as process:
        read_until(process, "' plays")
        (client,) = children(process.pid, "ioquake3")
        log = tmp_path / "games.csv"
        while process.poll() is None and len(log.read_text().splitlines()) < 2:
            with suppress(OSError):  # it has just been stopped
                type_in_client(client, "kill")  # which gives the opponent a point
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    (row,) = csv.DictReader(log.read_text().splitlines())
    assert [row[key] for key in ("mode", "frags_for", "frags_against")] == ["duel", "0", "1"]
    assert json.loads(output)["opponents"][0]["wins"] == 0
