import pytest

from fraglab.errors import UserError
from fraglab.game.rules import Side
from fraglab.hosting.clerk import Clerk
from fraglab.hosting.leader_memory import LeaderMemory
from fraglab.teams.catalogue import find_team, write_team
from fraglab.teams.observation import FlagState
from fraglab.teams.online_leader import Standing
from fraglab.worlds.world import TeamEntry


def play_a_game(memory, team, transitions, map_name="field"):
    """Gives what the leader knew before it, and after."""
    online_leader = memory.new_game(
        [TeamEntry(team=team, side=Side.RED, size=4, skill=4)], map_name
    )[Side.RED]
    before, leader = online_leader.notes()["memory"], team.new_leader(4)
    for number in range(transitions + 1):
        online_leader.follow(leader, Standing(5000 * number, FlagState(number % 2), 0, 0, 4))
    return before, online_leader.notes()["memory"]


def test_what_is_learned_lasts_to_the_next_game_without_waiting_for_the_disk(tmp_path):
    memory, team = LeaderMemory(tmp_path / "memory.json", 1, Clerk()), find_team("adaptive")
    with memory.opened():
        fresh, learned = play_a_game(memory, team, 3)
        assert play_a_game(memory, team, 0)[0] == learned != fresh
        assert not (tmp_path / "memory.json").exists()


def test_trained_teams_of_one_name_keep_their_own_memories():
    team, memory = find_team("adaptive"), LeaderMemory(None, 1, Clerk())
    first, second = (
        team.remembering(play_a_game(LeaderMemory(None, 1, Clerk()), team, n)[1]) for n in (2, 5)
    )
    learned = play_a_game(memory, first, 1)[1]
    assert play_a_game(memory, second, 1)[0] == second.learning.memory
    assert play_a_game(memory, first, 0)[0] == learned


def test_a_team_file_is_not_taken_for_a_memory(tmp_path):
    write_team(path := tmp_path / "team.json", find_team("adaptive"))
    with (
        pytest.raises(UserError, match="is no memory file"),
        LeaderMemory(path, 1, Clerk()).opened(),
    ):
        pass


def test_our_learner_remembers_map_by_map():
    memory, team = LeaderMemory(None, 1, Clerk()), find_team("adaptive")
    fresh, on_field = play_a_game(memory, team, 3)
    on_keep = play_a_game(memory, team, 5, "Keep")[0]
    assert on_keep["keep/sums"] == fresh["field/sums"] != on_field["field/sums"]
    assert play_a_game(memory, team, 0)[0]["field/sums"] == on_field["field/sums"]
