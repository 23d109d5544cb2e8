"""Policies on a server."""

import os
from contextlib import suppress
from ipaddress import ip_address
from threading import Event, current_thread

import numpy as np
import pytest

from fraglab import Layer, Network, Policy, Team
from fraglab.agents.policy import PolicySpec
from fraglab.api.team import inner_team
from fraglab.errors import UserError
from fraglab.game.rules import Side
from fraglab.game.weapons import Weapon
from fraglab.hosting.host import Host
from fraglab.hosting.settings import HostSettings
from fraglab.teams.catalogue import find_team
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client, find_install
from tests.support.commands import fraglab_json
from tests.support.engines import eventually, query, set_up_client, type_in_client
from tests.support.graphs import dense_model, saved
from tests.support.policies import holding
from tests.support.servers import bot, bots_of, hosted, names

pytestmark = pytest.mark.usefixtures("real_game")

BOTS = bots_of(3)
GAUNTLET = np.eye(len(Weapon))[Weapon.GAUNTLET - 1]
STARGAZING = holding(look_up=1, weapons=GAUNTLET)  # which no bot does


def team_of(act):
    return find_team("stock").with_policies([PolicySpec("mine", act)])


def stargazers(link):
    players = link.decisions.mirror.state.players.numpy
    return (players["alive"] & (players["pitch"] < -85)).tolist()


def test_a_stalled_function_hands_its_own_players_to_the_games_bots_until_it_is_back():
    is_awake = Event()
    is_awake.set()
    teams = team_of(lambda seen: is_awake.wait() and STARGAZING(seen)), team_of(STARGAZING)
    with hosted(teams, rcon_password="x") as (port, link):
        players = link.decisions.mirror.state.players
        eventually(lambda: stargazers(link) == [True, True])
        start = players[0].origin
        is_awake.clear()
        try:
            eventually(lambda: abs(players[0].pitch) < 45 and players[0].weapon > Weapon.GAUNTLET)
            eventually(lambda: np.linalg.norm(tuple(players[0].origin - start)) > 200)
            kick = f"rcon x clientkick {link.decisions.mirror.client_of[1]}"
            assert "ClientDisconnect" in query(port, kick)
            eventually(lambda: names(port) == bots_of(1))
            eventually(lambda: stargazers(link) == [False, True])
        finally:
            is_awake.set()
        eventually(lambda: stargazers(link) == [True, True])


def test_a_function_that_is_stalled_as_a_new_game_begins_is_not_called_beside_itself():
    is_awake, callers = Event(), []

    def act(seen):
        callers.append(current_thread())
        return is_awake.wait() and STARGAZING(seen)

    with hosted((team_of(act), team_of(STARGAZING)), rcon_password="x") as (port, link):
        try:
            game = eventually(lambda: callers and link.decisions.mirror.game)
            query(port, "rcon x map_restart 0")
            eventually(lambda: link.decisions.mirror.game > game)
            eventually(lambda: stargazers(link) == [False, True])
            assert len(callers) == 1
        finally:
            is_awake.set()
        eventually(lambda: stargazers(link) == [True, True])
    assert len(set(callers)) == 1


@pytest.mark.slow
def test_a_policy_plays_on_any_map_that_the_arena_can_and_the_games_bots_on_the_rest(
    tmp_path, caplog
):
    (config := tmp_path / "server.cfg").write_text("set sv_fps 40; set timescale 2")
    options = {"maps": ["ps37ctf2", "ps9ctf"], "server_config": config, "rcon_password": "x"}
    network = Network([Layer(np.zeros((16, 123)), STARGAZING(np.zeros((1, 123)))[0])])
    with hosted((team_of(network), find_team("stock")), **options) as (port, link):
        assert "(these cannot be changed): sv_fps, timescale." in caplog.text
        assert "write protected" in query(port, "rcon x sv_fps 40")
        eventually(lambda: stargazers(link) == [True, False])
        query(port, "rcon x map oa_dm1")
        eventually(lambda: "oa_dm1 has no flags" in caplog.text)
        players = link.decisions.mirror.state.players
        start = eventually(lambda: players[0].alive and players[0].origin)
        eventually(lambda: np.linalg.norm(tuple(players[0].origin - start)) > 200)
        query(port, "rcon x map oa_bases3")
        eventually(lambda: stargazers(link) == [True, False])


@pytest.mark.parametrize(
    ("act", "cause"),
    [(lambda _: 1 / 0, "mine raised ZeroDivisionError"), (holding(left=np.nan), "mine gave a NaN")],
)
def test_a_policy_that_fails_stops_the_server_with_its_cause(act, cause):
    settings, teams = HostSettings(size=1, port=0), (team_of(act), find_team("stock"))
    with pytest.raises(UserError, match=cause):
        next(Host(settings).serve(teams))


def have_crossed(link, crossed):
    """Whether each red player has by now been in the blue half with a gauntlet in hand."""
    players = link.decisions.mirror.state.players.numpy[: len(crossed)]
    stands = link.level.items.numpy["origin"][: len(Side), None]
    from_red, from_blue = np.linalg.norm(players["origin"] - stands, axis=2)
    crossed |= (from_blue < from_red) & (players["weapon"] == Weapon.GAUNTLET)
    return crossed.all()


@pytest.mark.slow
def test_one_policy_in_three_forms_plays_beside_a_real_client(screen, tmp_path):
    weights, bias = np.zeros((16, 123), np.float32), np.zeros(16, np.float32)
    weights[[0, 1, 2, 4], [42, 43, 43, 44]] = 1  # along the route to their stand, up steps too
    bias[4], bias[-len(Weapon) :] = -0.4, GAUNTLET
    network = Network([Layer(weights, bias)])
    Policy(network).save(tmp_path / "mine.safetensors")
    graph = saved(dense_model(network), tmp_path / "mine.onnx")
    forms = [lambda seen: seen @ weights.T + bias, graph, tmp_path / "mine.safetensors"]
    set_up_client(name="Guest")
    crossed = np.zeros(3, bool)
    teams = [inner_team(Team(player=forms))] * 2
    with hosted(teams, size=3, captures=0, rcon_password="x") as (port, link):
        state, address = link.decisions.mirror.state, Address(ip_address("127.0.0.1"), port)
        install = find_install("openarena", [])
        with running_client(find_client([]), install, [], address, tmp_path / "log") as client:
            eventually(lambda: "Guest^7 entered the game" in link.console.read_text())
            type_in_client(
                client.pid, "team blue", lambda: names(port) == BOTS - {bot("blue", 3)} | {"Guest"}
            )
            eventually(lambda: state.players[6].alive and state.players[6].side == Side.BLUE)
            for _ in range(8):  # from one of the spawns, so simple a runner gets stuck
                with suppress(AssertionError):
                    eventually(lambda: have_crossed(link, crossed), 15)
                    return
                query(port, "rcon x map_restart 0")
    pytest.fail(f"Only these have crossed: {crossed}")


def test_the_bench_measures_a_server_of_networks():
    load = fraglab_json("bench", "--server", 1, "--size", 2)
    assert 0 < load["server_load"] < os.cpu_count()
    assert 0 < load["server_answered_share"] <= 1
