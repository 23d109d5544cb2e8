"""A server is as its owner was told, whatever a config or the remote console does."""

import os
import re
import signal

import pytest

from fraglab.errors import UserError
from fraglab.hosting.host import Host
from fraglab.hosting.server_home import server_home
from fraglab.hosting.settings import HostSettings
from fraglab.maps.catalogue import find_map
from tests.support.commands import refusal
from tests.support.engines import eventually, is_alive, query, status
from tests.support.servers import (
    STOCK,
    bot,
    bots_of,
    hosted,
    kept,
    listening_addresses,
    names,
    serving,
)

pytestmark = pytest.mark.usefixtures("real_game")

BOTS = bots_of(1)


@pytest.fixture
def config(tmp_path):
    def written(text, name="server.cfg"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return written


def rcon(port, command):
    return query(port, f"rcon x {command}")


def value_of(port, name):
    return re.search(r'is:"(.*?)\^7"', rcon(port, name))[1]


def test_neither_a_config_nor_the_remote_console_moves_the_address(config, caplog):
    moves = ["set net_ip 127.0.0.2", "set net_enabled 1", "net_restart"]
    with hosted(server_config=config("\n".join(moves)), rcon_password="x") as (port, link):
        for command in moves:
            rcon(port, command)
        assert listening_addresses(link.process.pid) == [f"0100007F:{port:04X}"]
        opened = re.findall(r"Opening IP6? socket: (.*)\n(?!Sys_String)", link.console.read_text())
        assert set(opened) == {f"127.0.0.1:{port}"}
    assert "(these cannot be changed): net_enabled, net_ip." in caplog.text


def test_each_line_that_is_overridden_is_named_and_no_other(config, caplog):
    lines = (
        "set g_gametype 0; seta sv_pure 1; set bot_enable 1; set bot_minplayers 4",
        'set net_port 27960; set g_log ""',
        "set g_password secret; set timelimit 7; set capturelimit 5; set sv_maxclients 9",
        "sett g_gravity 100; addbot grunt 1 red",
        'set first "map not_installed; set nextmap vstr first"; wait 10; vstr first',
        "echo ERROR: only a remark",
    )
    path = config("\n".join(lines))
    with hosted(server_config=path, password="mine", captures=5, mode="ctf", maps=["ps9ctf"]) as (
        port,
        _,
    ):
        eventually(lambda: names(port) == BOTS)
        shown = [status(port)[0][key] for key in ("g_gametype", "timelimit", "sv_maxclients")]
    assert shown == ["4", "7", "9"]
    assert [line.removeprefix(f"Ignored in {path} ") for line in caplog.messages] == [
        "(these cannot be changed): net_port.",
        "(the game has no such command): sett.",
        "(options override these): bot_minplayers, g_gametype, g_password.",
        "(fraglab follows the game by its log): an empty g_log.",
        "(--size sets the teams): its bots.",
        "(--map sets the rotation): its maps.",
    ]


@pytest.mark.parametrize(
    ("encoding", "newline", "place"),
    [
        ("utf-8-sig", "\r\n", "private/password.cfg"),
        ("utf-16", "\r\n", "private\\password"),
        ("cp1252", "\r", '"private/password.cfg"'),
    ],
)
def test_configs_run_however_they_were_saved(config, caplog, encoding, newline, place):
    def saved(*lines):
        return newline.join(lines).encode(encoding)

    config(saved("exec private/more/rcon.txt", "g_password sesame"), "private/password.cfg")
    config(saved('set rconPassword "x"'), "private/more/rcon.txt")
    path = config(saved("set timelimit 7", "// café; exec gone.cfg", f"exec {place}"))
    with hosted(server_config=path) as (port, _):
        assert [status(port)[0][key] for key in ("g_needpass", "timelimit")] == ["1", "7"]
        assert value_of(port, "g_password") == "sesame"
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exec Password.cfg", "runs 'Password.cfg', which the engine cannot find"),
        ("exec ../password.cfg", "must be in the config's folder"),
        ("exec my password.cfg", "spaces in quotes"),
        ("exec autoexec", "Rename it"),
        ("/* old\nexec password.cfg", "never closes"),
        ("set timelimit 7\n\0exec password.cfg", "is not plain text"),
        pytest.param("// remark\n" * 20_000 + "exec password.cfg", "128 kB", id="long"),
        ("quit", "does not come to its end"),
        ("set g_maxGameClients 2", "g_maxGameClients is 2"),
    ],
)
def test_a_config_that_cannot_run_whole_stops_the_start(config, text, cause):
    for name in ("password.cfg", "autoexec.cfg"):
        config("set g_password sesame", name)
    with pytest.raises(UserError, match=cause), hosted(server_config=config(text)):
        pass


@pytest.mark.parametrize("name", ["server.cfg", "more.cfg"])
def test_a_huge_config_is_refused_unread(config, name):
    path = config("exec more.cfg")
    os.truncate(config("", name), 5 << 30)
    with pytest.raises(UserError, match=f"{name} is too large"):
        Host(HostSettings(port=0, server_config=path))


def test_the_rotation_outlasts_the_remote_console(config):
    options = {"maps": ["ps37ctf2", "ps9ctf"], "server_config": config("set g_autonextmap 1")}
    with kept(STOCK, size=1, rcon_password="x", **options) as server:
        assert value_of(server.port, "g_autonextmap") == "0"
        for command, name, game_type in (
            ("map ctf_gate1", "ctf_gate1", 4),
            ("vstr nextmap", "ps9ctf", 4),
            ("g_gametype 0", "ps9ctf", 4),
            ("vstr nextmap", "ps37ctf2", 0),
        ):
            server.rcon(command)
            eventually(lambda now=(name, game_type, 2): server.plays(*now))
        assert "was kicked" not in (server.home / "console.log").read_text()


def test_a_mode_that_the_rotation_would_change_is_locked(config):
    with kept(
        STOCK,
        mode="tdm",
        size=1,
        rcon_password="x",
        server_config=config("g_gametype 0; map oa_dm1"),
    ) as server:
        assert "write protected" in server.rcon("g_gametype 0")
        server.rcon("spmap oa_dm3")
        eventually(lambda: server.plays("oa_dm3", 3, 2))


def test_bots_that_the_game_will_not_seat_are_not_added_for_ever(caplog, monkeypatch):
    with hosted():
        monkeypatch.setattr("fraglab.worlds.engine.roster.CHARACTER", "nobody")
        eventually(lambda: caplog.text.count("will not seat") == len(BOTS))
        assert f"will not seat {bot('red')}" in caplog.text


def test_a_server_stops_if_the_engine_loads_another_map_of_the_same_name(tmp_path):
    with server_home(home := tmp_path / "home", 0):
        (home / "maps").mkdir()
    (home / "maps" / "ps37ctf2.bsp").write_bytes(find_map("ps9ctf").read())
    with pytest.raises(UserError, match="another map called ps37ctf2"), hosted(home=home):
        pass


def test_bans_and_logs_last_and_settings_that_were_taken_out_do_not(config, tmp_path):
    options = {"home": tmp_path / "home", "rcon_password": "x"}
    with hosted(server_config=config("seta g_password old"), **options) as (port, _):
        for command in ("addip 127.0.0.5", "banaddr 127.0.0.6"):
            rcon(port, command)
        eventually(lambda: names(port) == BOTS)
    first_log = (tmp_path / "home" / "games.log").read_text()
    assert bot("red") in first_log

    with (
        pytest.raises(UserError),
        hosted(server_config=config("set g_banIPs 0; exec a"), **options),
    ):
        pass
    with hosted(
        server_config=config('set g_banIPs "127.0.0.8 "; banaddr 127.0.0.9'), **options
    ) as (port, _):
        assert sorted(value_of(port, "g_banIPs").split()) == ["127.0.0.5", "127.0.0.8"]
        assert re.findall(r": (.*)", rcon(port, "listbans")) == ["127.0.0.6/32", "127.0.0.9/32"]
        assert status(port)[0]["g_needpass"] == "0"
    log = (tmp_path / "home" / "games.log").read_text()
    assert log.startswith(first_log)
    assert log.count("InitGame") == 2


def test_a_home_serves_one_server_and_is_never_somebody_elses_folder(config, tmp_path):
    config("seta name me", "q3config_server.cfg")
    assert "a folder of its own" in refusal("serve", "--port", 0, "--home", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["q3config_server.cfg"]
    with serving("stock", "--size", 1) as (process, _, engine, log):
        again = ("serve", "--port", 0, "--home", log.parent)
        assert "Another server is using" in refusal(*again)
        process.send_signal(signal.SIGKILL)
        process.wait()
        with hosted() as (_, link):
            assert link.console.parent != log.parent
        assert is_alive(engine)


def test_a_folder_that_becomes_a_home_is_closed_to_others(tmp_path):
    tmp_path.chmod(0o755)
    with server_home(tmp_path, 0):
        assert tmp_path.stat().st_mode & 0o077 == 0


def test_a_tilde_is_the_users_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    settings = HostSettings(server_config="~/a", home="~/b", memory="~/c")
    assert [settings.server_config, settings.home, settings.memory] == [tmp_path / n for n in "abc"]
    assert f"{tmp_path / 'd'} does not exist" in refusal("play", "--compare", "--log", "~/d")
