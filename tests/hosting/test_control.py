"""Changing a server while it runs."""

import subprocess

import pytest

from fraglab.errors import UserError
from fraglab.teams.catalogue import find_team, write_team
from tests.support.commands import fraglab, fraglab_json, refusal
from tests.support.engines import eventually, read_until
from tests.support.servers import STOCK, bot, bots_of, kept, names, serving

pytestmark = pytest.mark.usefixtures("real_game")

RED, BLUE = bot("red"), bot("blue")


def test_with_no_teams_learned_bots_fill_the_server_and_follow_g_spskill():
    with kept(mode="duel", rcon_password="x") as server:
        eventually(lambda: server.skills() == {RED: "skill 4", BLUE: "skill 4"})
        server.rcon("g_spSkill 2")
        eventually(lambda: set(server.skills().values()) == {"skill 2"})
        (group,) = server.keeper.server.game.bots.agents.groups
        assert (group.batch.limits.delay_frames, group.batch.limits.tremor) == (9, 2.5)


def test_the_games_bots_come_again_at_a_new_skill_and_in_new_numbers():
    with kept(STOCK, size=1, rcon_password="x") as server:
        server.rcon("g_spSkill 1")
        eventually(lambda: list(server.skills().values()) == ["the game's, skill 1"] * 2)
        server.tell("skill blue 5")
        eventually(lambda: server.skills().get(BLUE) == "the game's, skill 5")
        server.rcon("g_spSkill 1")
        eventually(lambda: server.skills().get(BLUE) == "the game's, skill 1")
        assert server.tell("add 3")["text"] == "Bots now fill the game up to 5 players."
        eventually(lambda: names(server.port) == bots_of(2) | {bot("red", 3)})
        server.tell("remove 4")
        eventually(lambda: names(server.port) == {RED})
        server.rcon("bot_minplayers 2")
        eventually(lambda: names(server.port) == bots_of(2))


@pytest.mark.slow
def test_a_second_command_changes_the_team_and_the_map(tmp_path):
    write_team(tmp_path / "mine.json", find_team("learned").model_copy(update={"name": "mine"}))
    assert "No server is running" in refusal("control")
    with kept(STOCK, size=1) as server:
        assert fraglab("control", "team", "red", "mine.json", cwd=tmp_path).returncode == 0
        eventually(lambda: server.skills().get(RED) == "expert")
        fraglab("control", "skill", "angelyss", "even")
        eventually(lambda: server.skills()[RED] == "even, now skill 2.5")
        fraglab("control", "--home", server.home, "map", "oa_dm1", "duel")
        eventually(lambda: server.plays("oa_dm1", 1, 2))
        shown = fraglab_json("control")
        assert [shown["mode"], *(team["name"] for team in shown["teams"])] == [
            "duel",
            "mine",
            "stock",
        ]
        with kept(STOCK, size=1):
            assert "Several servers are running" in refusal("control")


def test_a_mistake_changes_nothing():
    mistakes = {
        "stats": "Did you mean 'status'",
        "team red": "Write: team red|blue TEAM",
        "team green rush": "Write: team red|blue TEAM",
        "team red rsuh": "Did you mean 'rush'",
        "team red stock-hard": "name them at its start",
        "skill 6": "a number from 0 to 5",
        "skill even": "Only a network",
        "skill nobody 3": "No bot of ours",
        "add -1": "Write a number",
        "map oa_dm1;quit": "no map called",
        "map oa_dm1": "can host tdm, duel, ffa",
    }
    with kept(STOCK, size=1) as server:
        for line, cause in mistakes.items():
            with pytest.raises(UserError) as refused:
                server.tell(line)
            assert cause in str(refused.value)
        eventually(lambda: server.plays("ps37ctf2", 4, 2))


def test_the_console_takes_the_same_commands():
    with serving("stock", "--size", 1, stdin=subprocess.PIPE) as (process, port, *_):
        print("nonsense\nadd 2\nstatus", file=process.stdin, flush=True)
        read_until(process, "There is no command 'nonsense'")
        read_until(process, f"{port} is on ps37ctf2, capture the flag")
        eventually(lambda: names(port) == bots_of(2))
