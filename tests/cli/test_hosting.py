"""Servers for people, on loopback."""

import csv
import json
import math
import re
import signal
import socket
from ipaddress import ip_address

import pytest

from fraglab.hosting.server_spec import spec_of
from fraglab.hosting.settings import HostSettings
from fraglab.teams.catalogue import find_team
from fraglab.teams.posts import Post
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client, find_install
from tests.support.commands import refusal
from tests.support.engines import (
    children,
    eventually,
    is_alive,
    query,
    read_until,
    set_up_client,
    started,
    status,
    type_in_client,
)
from tests.support.servers import bot, bots_of, hosted, listening_addresses, names, serving

pytestmark = pytest.mark.usefixtures("real_game")

BOTS = bots_of(2)


def test_a_server_keeps_what_its_leaders_learn_and_refuses_a_damaged_memory(tmp_path):
    memory = tmp_path / "leaders.json"
    arguments = ("adaptive", "bakkes", "--size", 2, "--memory", memory)

    def serve_a_moment():
        with serving(*arguments) as (process, port, *_):
            eventually(lambda: names(port) == BOTS)
            assert "Another fraglab" in refusal("serve", *arguments, "--port", 0)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        return json.loads(memory.read_text())

    saved = serve_a_moment()
    assert list(saved["leaders"]) == ["red adaptive thompson", "blue bakkes team"]
    saved["leaders"]["red adaptive thompson"]["memory"]["ps37ctf2/changes"] = [7]
    memory.write_text(json.dumps(saved))
    assert serve_a_moment()["leaders"]["red adaptive thompson"]["memory"]["ps37ctf2/changes"] == [7]

    saved["leaders"]["blue bakkes team"]["memory"]["genes"].pop()
    memory.write_text(json.dumps(saved))
    assert "'genes' has 139 numbers" in refusal("serve", *arguments, "--port", 0)
    assert json.loads(memory.read_text()) == saved


def test_a_server_has_posts_on_its_own_maps_and_plays_on_without_them_on_another(caplog):
    teams = find_team("adaptive"), find_team("stock")
    with hosted(teams, rcon_password="x") as (port, link):

        def has_midfield():
            spots = link.decisions.reply.briefing.posts.numpy[["x", "y", "z"]].tolist()
            home, middle, away = spots[Post.HOME : len(Post)]
            return (
                0.4 * math.dist(home, away) < math.dist(home, middle) < 0.6 * math.dist(home, away)
            )

        eventually(has_midfield)
        query(port, "rcon x map oa_dm1")
        eventually(lambda: "oa_dm1 has no flags" in caplog.text)
        eventually(lambda: names(port) == bots_of(1) and not has_midfield())
        query(port, "rcon x map ps37ctf2")
        eventually(has_midfield)


def test_a_server_is_private_until_told_otherwise_and_stops_with_us(tmp_path):
    config = tmp_path / "my server.cfg"
    config.write_text(
        'set net_ip 127.0.0.2\nset sv_hostname "Mine"\nset g_gametype 0\nexec more.cfg'
    )
    (tmp_path / "more.cfg").write_text("set timelimit 7\nset capturelimit 3")
    with serving(
        "stock", "--size", 2, "--mode", "ctf", "--server-config", config, "--captures", 5
    ) as found:
        process, port, engine, _ = found
        eventually(lambda: names(port) == BOTS)
        info, _ = status(port)
        shown = [info[key] for key in ("sv_hostname", "g_gametype", "timelimit", "capturelimit")]
        assert shown == ["Mine", "4", "7", "5"]
        assert listening_addresses(engine) == [f"0100007F:{port:04X}"]
        assert "No rconpassword set" in query(port, 'rcon "" status')
        process.terminate()
        assert process.wait(30) == 0
        assert not is_alive(engine)


def test_only_a_public_server_is_told_of_the_lists():
    settings = HostSettings(public=True, listen="0.0.0.0")
    assert "sv_master1" not in spec_of(settings, Address(settings.listen, 0), None, False).locked
    with hosted(rcon_password="x") as (port, _):
        assert '"sv_master1" is:"^7"' in query(port, "rcon x sv_master1")
        assert '"dedicated" is:"1^7"' in query(port, "rcon x dedicated")


@pytest.mark.slow
def test_the_rotation_goes_on_and_so_does_the_game_if_we_stall_or_die():
    maps = ("--map", "ps37ctf2", "--map", "ps9ctf")
    with serving("rush", "quake3", *maps, "--rcon-password", "a+b") as (process, port, _, log):

        def pickups():
            return log.read_bytes().count(b"\nItem: ")

        def play_goes_on():
            before = pickups()
            eventually(lambda: pickups() > before + 3)

        eventually(lambda: len(names(port)) == 12)
        process.send_signal(signal.SIGSTOP)
        play_goes_on()
        query(port, f'rcon a+b kick "{bot("red", 3)}"')
        assert bot("red", 3) not in names(port)
        process.send_signal(signal.SIGCONT)
        eventually(lambda: bot("red", 3) in names(port))

        query(port, "rcon a+b vstr nextmap")
        eventually(lambda: status(port)[0]["mapname"] == "ps9ctf" and len(names(port)) == 12)
        process.kill()
        process.wait()
        play_goes_on()
        query(port, "rcon a+b vstr nextmap")
        eventually(lambda: status(port)[0]["mapname"] == "ps37ctf2")


@pytest.mark.slow
def test_a_person_joins_changes_sides_and_leaves_and_bots_make_room(screen, tmp_path):
    name = "Kill: 0 1 2: +quit"
    set_up_client(name=name, password="wrong")
    install, console = find_install("openarena", []), tmp_path / "client.log"
    options = ("--size", 2, "--password", "open sesame", "--captures", 0, "--rcon-password", "x")

    def shows(path, text):
        return lambda: text in path.read_text(errors="replace")

    with serving("rush", "adaptive", *options) as (process, port, engine, log):

        def is_without(gone):
            return lambda: names(port) == BOTS - {gone} | {name}

        address = Address(ip_address("127.0.0.1"), port)
        with running_client(find_client([]), install, [], address, console) as client:
            eventually(shows(console, "Invalid password"))
            type_in_client(client.pid, f'set password "open sesame"; connect {address}')
            eventually(shows(log, f"{name}^7 entered the game"))
            type_in_client(client.pid, "team red", until=is_without(bot("red", 2)))
            type_in_client(client.pid, "team blue", until=is_without(bot("blue", 2)))
            read_until(process, re.escape(f"'{name}' plays blue"))
            type_in_client(client.pid, 'say "x; quit"', until=shows(log, "x  quit"))
            type_in_client(client.pid, "callvote clientkick 0", until=shows(console, "not allowed"))
            query(port, "rcon x g_allowVote 1")
            type_in_client(
                client.pid, "callvote g_gametype 8", until=shows(console, "not available")
            )
            type_in_client(client.pid, "disconnect", until=lambda: names(port) == BOTS)
        assert is_alive(engine)


@pytest.mark.slow
def test_play_logs_a_finished_game_and_compares(screen, tmp_path):
    set_up_client(name="=1+1")
    options = ("--captures", 1, "--size", 3, "--opponent-skill", 1, "--games", 1, "--json")
    teams = ("sparring", "--teammates", "rush", "--memory", "memory.json")
    with started("play", *teams, *options, cwd=tmp_path) as process:
        read_until(process, "plays red")
        programs = children(process.pid, "ioq3ded") + children(process.pid, "ioquake3")
        output, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    assert len(programs) == 2
    assert not any(map(is_alive, programs))
    (row,) = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    assert (row["player"], row["opponent"], row["map"]) == ("'=1+1", "sparring", "ps37ctf2")
    assert int(row["captures_for"]) + int(row["captures_against"]) == 1
    (compared,) = json.loads(output)["opponents"]
    assert compared["seconds"]["mean"] == int(row["seconds"]) > 10
    (leader,) = json.loads((tmp_path / "memory.json").read_text())["leaders"].values()
    assert leader["memory"]["lead"] == [int(row["captures_against"]) - int(row["captures_for"])]


@pytest.mark.slow
def test_play_puts_a_slow_client_on_red_and_brings_the_bots(screen, tmp_path):
    set_up_client(com_maxfps=2)
    with started("play", "--size", 2, cwd=tmp_path) as process:
        engine = eventually(
            lambda: children(process.pid, "ioquake3") and children(process.pid, "ioq3ded")
        )[0]
        port = int(listening_addresses(engine)[0].partition(":")[2], 16)
        eventually(lambda: names(port) & BOTS == BOTS - {bot("red", 2)} and len(names(port)) == 4)


def test_a_port_in_use_is_refused():
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        assert "already in use" in refusal("serve", "--port", taken.getsockname()[1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--password", 'a";quit'), "cannot take the character '\"'"),
        (("--password", "None"), "there is no password"),
        (("--name", "a\nquit"), "cannot take the character '\\n'"),
        (("--listen", "localhost +quit"), "write an IP address"),
        (("adaptive", "--memory", "."), "is a folder"),
        (("--public",), "Add --listen 0.0.0.0"),
        (("--world", "quake3"), "No client can join"),
        (("--mode", "ffa", "--captures", 3), "has no 'captures'. Set 'frag_limit'"),
        (("--frag-limit", 3), "capture the flag has no 'frag_limit'"),
        (("adaptive", "--mode", "tdm", "--memory", "m.json"), "leaders learn nothing"),
        (("--world", "arena"), "'world' should be 'quake3' or 'openarena'"),
        (("--server-config", "gone.cfg"), "Cannot read gone.cfg"),
        (("--map", "ps9ctf", "--map", "am_galmevish2"), "am_galmevish2 has no flags"),
    ],
)
def test_a_mistake_is_refused_before_the_server_starts(arguments, cause):
    assert cause in refusal("serve", "--port", 0, *arguments)


def test_a_config_that_leaves_no_slot_for_people_is_refused(tmp_path):
    (config := tmp_path / "server.cfg").write_text("exec defaults.cfg\n")
    (tmp_path / "defaults.cfg").write_text("set sv_maxclients 8\n")
    assert "sv_maxclients is 8" in refusal(
        "serve", "stock", "--size", 4, "--port", 0, "--server-config", config
    )
