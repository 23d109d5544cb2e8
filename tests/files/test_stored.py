"""What users stored with a release opens in every later one. Never change the files in `stored`."""

import csv
import shutil
from pathlib import Path

import pytest

import fraglab
from fraglab.agents.stored.policy_file import read_policy
from fraglab.agents.vision.agent import read_agent
from fraglab.game.rules import Side
from fraglab.hosting.bookmark import Bookmark
from fraglab.hosting.clerk import Clerk
from fraglab.hosting.game_log import GameLog
from fraglab.hosting.leader_memory import LeaderMemory
from fraglab.hosting.rotation import Rotation, RotationStop
from fraglab.replays.file import read_replay
from fraglab.teams.catalogue import find_team
from fraglab.worlds.world import TeamEntry

STORED = Path(__file__).parent / "stored/version-1"


@pytest.mark.parametrize(
    ("run", "log", "budget"),
    [
        ("ctf", "generations.csv", {"generations": 3}),
        ("ga", "generations.csv", {"generations": 3}),
        ("pso", "generations.csv", {"generations": 3}),
        ("adapt", "points.csv", {"points": 6}),
        ("thompson", "points.csv", {"points": 6}),
        ("vision", "generations.csv", {"generations": 2}),
    ],
)
def test_a_stored_run_is_reported_on_and_goes_on(run, log, budget, tmp_path):
    folder = shutil.copytree(STORED / run, tmp_path / run)
    assert fraglab.write_report(folder).exists()
    result = fraglab.resume(folder, **budget, workers=1)
    text = (folder / log).read_text()
    assert text.startswith((STORED / run / log).read_text())
    [each] = budget.values()
    assert len(list(csv.DictReader(text.splitlines()))) == each * len(result["runs"])


def test_stored_teams_play_on_a_stored_map():
    teams = STORED / "ctf/team.json", STORED / "adapt/team.json"
    result = fraglab.match(*teams, map=STORED / "map.toml", size=2, minutes=1, matches=1)
    assert [team["name"] for team in result["teams"]] == ["evolved", "static-adapting"]
    assert sum(team["frags"] for team in result["teams"]) > 0


def test_a_stored_learning_team_keeps_what_it_had_learned():
    """The roles are those that its run logged with its last point."""
    last = (STORED / "thompson/points.csv").read_text().splitlines()[-1]
    assert find_team(str(STORED / "thompson")).best_table(2) == last.split(",")[-4:]


def test_a_stored_replay_opens_whole():
    replay = read_replay(STORED / "match.replay")
    assert [team.name for team in replay.header.teams] == ["evolved-2", "static-adapting"]
    assert (replay.is_whole, replay.players.shape) == (True, (120, 4))  # 12 s, of two a side


@pytest.mark.parametrize(("version", "points"), [(3, [1, 1]), (4, [3, 0])])
def test_a_stored_deathmatch_has_the_score_that_its_match_printed(version, points):
    replay = read_replay(STORED.with_name(f"version-{version}") / "match.replay")
    assert (replay.header.format_version, replay.header.mode) == (version, "tdm")
    assert (replay.is_whole, replay.players.shape, replay.points()) == (True, (120, 4), points)


def test_a_stored_policy_keeps_its_outlook():
    policy = read_policy(STORED.with_name("version-4") / "outlook.safetensors")
    probe = policy.outlook.frags
    assert (probe.weights[:2], probe.bias, probe.explained) == ([2, 0], 0.5, 0.25)


def test_a_stored_agent_opens():
    assert read_agent(STORED / "vision").blocks == [(100, 160), (160, 220)]


def test_a_servers_stored_memory_is_recalled(tmp_path):
    memory = LeaderMemory(shutil.copy(STORED / "memory.json", tmp_path / "memory.json"), 1, Clerk())
    with memory.opened():
        leaders = memory.new_game([TeamEntry(find_team("bakkes"), Side.RED, 2, 4)], "field")
    assert leaders[Side.RED].notes()["memory"] == find_team(str(STORED / "adapt")).learning.memory


def test_a_server_goes_on_from_its_stored_place_if_its_rotation_is_the_same():
    stops = [RotationStop(name, 0) for name in ("oa_dm1", "aggressor")]
    same, other = (
        Bookmark(STORED / "server.json", Rotation(s), Clerk()) for s in (stops, stops[::-1])
    )
    assert (same.place, other.place, other.staircases["Ada"].skill) == (1, 0, 1.3)


def test_a_stored_log_of_games_opens():
    [game] = GameLog(STORED / "games.csv").games()
    assert (game.opponent, game.points_for, game.seconds) == ("rush", 3, 410)


def test_a_stored_team_of_policies_opens_whole():
    folder = STORED.with_name("version-2") / "policies"
    network, bot, graph = fraglab.Team(folder / "team.json").show(size=3)["policies"]
    assert (network["limits"], bot, graph["frame_skip"]) == ("expert", None, 2)
    for name in ("team.player-1.safetensors", "team.player-3.onnx"):
        # Its weights say: forward = relu(2 x0 + 0.5) + 3 relu(-x1), and turn_left = 1/8.
        [action] = fraglab.Policy(folder / name)([[1, -1] + [0] * 121])
        assert action.tolist() == [5.5, 0, 0.125] + [0] * 13
    first, second = read_replay(folder / "match.replay").header.teams
    assert (first.policies, second.policies) == (["team.player-1", None, "team.player-3"], [])
