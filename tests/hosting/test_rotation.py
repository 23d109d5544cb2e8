"""An owner's config works as it was written."""

from pathlib import Path

import pytest

from fraglab.errors import UserError
from fraglab.game.modes import MODES
from tests.support.engines import eventually, set_up_client, status, type_in_client
from tests.support.servers import STOCK, joined, kept, names

pytestmark = pytest.mark.usefixtures("real_game")

CONFIGS = Path(__file__).with_name("configs")
# Each stop's map, game type and number of players, until one comes round again.
ROTATIONS = {
    "classic.cfg": [("oa_dm1", 0, 4), ("aggressor", 0, 4), ("oa_dm3", 0, 4), ("oa_dm1", 0, 4)],
    "mixed.cfg": [
        *(("ps37ctf2", 4, 4), ("aggressor", 3, 6), ("oa_dm1", 1, 2), ("oa_dm1", 0, 5)),
        ("ps37ctf2", 4, 4),
    ],
    "league/server.cfg": [("ps37ctf2", 4, 8), ("oa_dm3", 3, 8), ("ps37ctf2", 4, 8)],
    "windows.cfg": [("oa_dm3", 0, 3), ("aggressor", 0, 3), ("oa_dm1", 0, 3), ("aggressor", 0, 3)],
    "odd.cfg": [("islandctf", 4, 4), ("oa_dm1", 8, 4), ("islandctf", 4, 4)],
}


def written(folder, *lines):
    (path := folder / "server.cfg").write_text("\n".join(lines))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("config", ROTATIONS)
def test_a_person_plays_through_an_owners_rotation(config, screen, tmp_path):
    set_up_client(name="Ada")
    options = {"server_config": CONFIGS / config, "rcon_password": "x"}
    with kept(**options) as server, joined(server.port, tmp_path / "client.log"):

        def is_on(name, game_type, players):
            game = server.keeper.server.game
            has_ada = any(c.name == "Ada" and c.state["team"] for c in game.players.values())
            return game.map == name and has_ada and server.plays(name, game_type, players)

        assert server.tell("status")["map"] == ROTATIONS[config][0][0]
        for stop in ROTATIONS[config]:
            eventually(lambda stop=stop: is_on(*stop))
            learned = server.keeper.server.game.bots.agents.groups
            assert bool(learned) == (stop[1] in {mode.game_type for mode in MODES.values()})
            server.rcon("endgamenow" if stop[1] != 1 else "vstr nextmap")  # as after the scores


def test_all_that_cannot_be_honoured_is_said_at_the_start(caplog):
    with kept(server_config=CONFIGS / "league/server.cfg") as server:
        assert server.tell("status")["rotation"] == ["ps37ctf2", "oa_dm3"]
    assert [line.partition(" (")[2] for line in caplog.messages if "Ignored" in line] == [
        "these cannot be changed): logfile, sv_fps.",
        "these maps were not found; --game-dir names more): not_installed.",
    ]


def test_options_outlast_the_rotation(caplog):
    options = {"mode": "ffa", "size": 1, "frag_limit": 7}
    with kept(STOCK, server_config=CONFIGS / "mixed.cfg", **options) as server:
        for name in ("ps37ctf2", "aggressor"):
            eventually(lambda name=name: server.plays(name, 0, 2))
            assert status(server.port)[0]["fraglimit"] == "7"
            server.tell("next")
    assert "(options override these): bot_minplayers, fraglimit, g_gametype." in caplog.text


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        (["set timelimit 7"], ("ps37ctf2", 4, 12)),
        (["set g_gametype 0"], ("aggressor", 0, 6)),
        (["map oa_dm1"], ("oa_dm1", 0, 6)),
        (['set a "map gone; set nextmap vstr a"', "vstr a"], ("ps37ctf2", 4, 12)),
        (["set sv_maxclients 8", "set bot_minplayers 0"], ("ps37ctf2", 4, 6)),
    ],
)
def test_what_a_config_leaves_unsaid_is_as_usual(lines, first, tmp_path):
    with kept(STOCK, server_config=written(tmp_path, *lines)) as server:
        eventually(lambda: server.plays(*first))


def test_odd_steps_go_as_in_the_game_and_a_map_gets_back_a_mode_that_it_can_host(tmp_path):
    lines = (
        'set d1 "map oa_dm1; set nextmap vstr d2"',
        'set d2 "map_restart 0; set nextmap vstr d3"',
        'set d3 "map ps9ctf"',
        "vstr d1",
    )
    with kept(STOCK, size=1, rcon_password="x", server_config=written(tmp_path, *lines)) as server:
        assert server.tell("status")["rotation"] == ["oa_dm1", "oa_dm1", "ps9ctf"]
        for place in (1, 2):
            server.tell("next")
            eventually(lambda place=place: server.tell("status")["place"] == place)
        server.tell("map ps9ctf ctf")
        eventually(lambda: server.plays("ps9ctf", 4, 2))
        server.tell("next")
        eventually(lambda: server.plays("oa_dm1", 0, 2))


def test_a_step_of_the_rotation_is_checked_as_the_config_is(tmp_path, caplog):
    lines = 'set a "set net_port 1; sett x; map oa_dm1"', "map oa_dm1", "set nextmap vstr a"
    with kept(STOCK, server_config=written(tmp_path, *lines)):
        assert "be changed): net_port." in caplog.text
        assert "no such command): sett." in caplog.text
    config = written(tmp_path, *lines, 'set a "exec gone.cfg; map oa_dm1"')
    with pytest.raises(UserError, match=r"runs 'gone\.cfg'"), kept(STOCK, server_config=config):
        pass


def test_where_policies_cannot_play_the_games_bots_have_the_skill_that_was_asked():
    with kept(size=1, skill=2, rcon_password="x") as server:
        server.rcon("map oa_dm1")  # which has no flags
        eventually(lambda: list(server.skills().values()) == ["the game's, skill 2"] * 2)


def test_without_named_teams_a_config_can_do_without_bots(tmp_path, caplog):
    with kept(server_config=written(tmp_path, "set bot_minplayers 0")) as server:
        assert [team["size"] for team in server.tell("status")["teams"]] == [0, 0]
    assert "bot_minplayers is 0" in caplog.text


def test_a_map_that_stops_the_engine_is_named_before_anybody_joins(tmp_path):
    lines = 'set a "map am_galmevish2"', "set g_gametype 4", "map ps37ctf2", "set nextmap vstr a"
    with (
        pytest.raises(UserError, match="am_galmevish2 crashes the game's server"),
        kept(STOCK, server_config=written(tmp_path, *lines)),
    ):
        pass


def test_maps_that_the_game_picks_at_random_are_known_ahead(tmp_path):
    (tmp_path / "pool.cfg").write_text("oa_dm1\naggressor\n")
    lines = "set g_autonextmap 1", 'set g_mappools "0\\pool.cfg\\"', "map oa_dm1"
    with kept(STOCK, server_config=written(tmp_path, *lines)) as server:
        assert [stop.map for stop in server.keeper.server.parts.rotation.pool] == [
            "oa_dm1",
            "aggressor",
        ]
        server.tell("next")
        eventually(lambda: server.plays("aggressor", 0, 6))


@pytest.mark.slow
def test_after_votes_for_a_mode_and_a_map_the_learned_bots_are_back(screen, tmp_path):
    set_up_client(name="Ada")
    with (
        kept(server_config=CONFIGS / "classic.cfg") as server,
        joined(server.port, tmp_path / "client.log") as client,
    ):
        eventually(lambda: "Ada" in names(server.port) and server.plays("oa_dm1", 0, 4))
        for vote, stop in (
            ("g_gametype 3", ("oa_dm1", 3, 6)),
            ("map kaos2", ("kaos2", 3, 6)),
            ("nextmap", ("aggressor", 3, 6)),
        ):
            type_in_client(client.pid, f"callvote {vote}", lambda stop=stop: server.plays(*stop))
            eventually(lambda: set(server.skills().values()) == {"skill 2", ""})
