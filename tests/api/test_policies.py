"""A function, an ONNX graph or a safetensors file is a team wherever a team is taken."""

import json
import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import fraglab
from fraglab import Policy, Team, UserError
from fraglab.replays.file import read_replay
from tests.support.commands import fraglab as command
from tests.support.commands import fraglab_json, refusal
from tests.support.graphs import dense_model, saved, saved_in_two
from tests.support.policies import exact_network, holding, in_numpy, random_network

SHORT = {"map": "field", "size": 2, "minutes": 0.5, "matches": 2, "workers": 1}
FLAGS = [word for name, value in SHORT.items() for word in (f"--{name}", value)]
NETWORK = exact_network()
SOURCE = """
import numpy as np
from pathlib import Path

Path(__file__).with_name("has-run").touch()
SPEED = 1

def circle(observations):
    return np.tile([SPEED, 0, 0.2, 0, 0, 1] + [0] * 10, (len(observations), 1))
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    saved_in_two(dense_model(NETWORK, batch=1), tmp_path / "graph.onnx")
    Policy(NETWORK).save("net.safetensors")
    (tmp_path / "mine.py").write_text(SOURCE)


def outcome(team, opponent="stock", **options):
    result = fraglab.match(team, opponent, **SHORT | options)
    return [{**side, "name": None} for side in result["teams"]]


@pytest.mark.parametrize("name", ["wide.onnx", "wide.safetensors"])
def test_a_file_remembers_its_action_set_and_17_outputs_must_name_theirs(tmp_path, name):
    network = random_network((123, 8, 17))
    graph = saved(dense_model(network), tmp_path / "bare.onnx")
    for source in (network, graph):
        with pytest.raises(
            UserError, match=r"gives 16. Policy\(…, actions='controls-v1'\) gives 17"
        ):
            Policy(source)
    Policy(graph, actions="controls-v1").save(name)
    assert (Policy(name).actions, Policy(name)(np.zeros((2, 123))).shape) == (
        "controls-v1",
        (2, 17),
    )
    assert Team(name).show()["policies"][0]["actions"] == "controls-v1"
    assert outcome(name) != outcome(holding())
    with pytest.raises(UserError, match="'actions' should be 'controls-v0', 'controls-v1' or"):
        Policy(name, actions="keys")


def shots(team):
    return [sum(player["shots"].values()) for player in team["players"]]


def test_a_function_an_onnx_file_and_a_safetensors_file_play_the_same_match(tmp_path):
    whole = {"size": 6, "minutes": 2, "matches": 1}
    results, moves = [], []
    for team in (in_numpy(NETWORK), "graph.onnx", "net.safetensors"):
        results.append(outcome(team, **whole, replay="m.replay"))
        moves.append(read_replay(tmp_path / "m.replay").players)
    assert results[0] == results[1] == results[2]
    assert np.array_equal(moves[0], moves[1]) and np.array_equal(moves[0], moves[2])
    assert all(shots(results[0][0])) and results[0][1]["frags"] > 10
    assert outcome(exact_network(seed=1), **whole) != results[0]


def test_a_team_is_named_after_its_policies():
    def sniper(observations): ...

    players = [sniper, lambda rows: rows, NETWORK, "graph.onnx", Policy(sniper, name="Åsa")]
    assert [Team(each).name for each in players] == ["sniper", "lambda", "Network", "graph", "Åsa"]
    assert Team("champion", player=["net.safetensors", "Bot"]).name == "net+champion"
    assert Team(Team(sniper), name="mine").show(size=1)["policies"][0]["name"] == "sniper"


def test_members_take_the_players_in_turn():
    team = Team(player=[holding(), holding(fire=1), "bot"])
    first, _ = outcome(team, size=5, minutes=0.05, matches=1)
    assert [count > 0 for count in shots(first)] == [False, True, False, False, True]
    shown = team.show(size=4)
    assert [bool(policy) for policy in shown["policies"]] == [True, True, False, True]
    assert shown["roles"] and not Team(NETWORK).show()["roles"]


def test_a_saved_team_is_whole(tmp_path):
    team = Team("rush", player=["graph.onnx", "bot", Policy("net.safetensors", limits="beginner")])
    (tmp_path / "kept").mkdir()
    team.save("kept/team.json")
    before = outcome(team, size=3)
    for name in ("graph.onnx", "graph.onnx.data", "net.safetensors"):
        (tmp_path / name).unlink()
    assert outcome(shutil.move("kept", "moved"), size=3) == before
    table = command("teams", "show", "moved", "--size", 3).stdout
    assert "the game's bot" in table and "beginner" in table and "Weapons, best first" in table


def test_limits_on_the_command_line_take_the_place_of_the_files():
    Policy(NETWORK, limits="beginner").save("slow.safetensors")
    free, slow = outcome("net.safetensors"), outcome("slow.safetensors")
    assert free != slow
    assert outcome("net.safetensors", limits="beginner") == slow
    assert outcome("slow.safetensors", limits="none") == free


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("match", "stock", "graph.onnx", "--limits", "expert"), "no policy plays for stock"),
        (("match", "graph.onnx", "rush", "--opponent-limits", "expert"), "plays for rush"),
        (("tournament", "stock", "rush", "--limits", "expert"), "plays for stock or rush"),
        (("serve", "stock", "--limits", "expert"), "--limits is for policies"),
        (("play", "--opponent-limits", "expert"), "--opponent-limits is for policies"),
        (("adapt", "--opponent-limits", "expert"), "--opponent-limits is for policies"),
        (("adapt", "--team", "graph.onnx"), "Policies take no orders"),
        (("match", "mine.py", "stock"), "as in mine.py:act"),
        (("match", "mine.py:circel", "stock"), "Did you mean 'circle'"),
        (("match", "mine.py:SPEED", "stock"), "is 1, which is no function"),
        (("match", "gone.py:act", "stock"), "Cannot read gone.py"),
        (("match", "gone.onnx", "stock"), "Cannot read gone.onnx"),
    ],
)
def test_a_mistaken_command_is_refused(arguments, cause):
    assert cause in refusal(*arguments)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Team(player=[]), "a list of 1 to"),
        (lambda: Team(player=7), "7 is no policy"),
        (lambda: Team(player="stock"), "stock is no policy"),
        (lambda: Team(player=NETWORK, weapons="rail"), "this team has none"),
        (lambda: Team(holding()).save("t.json"), "has Python functions"),
        (lambda: Team(random_network((10, 16))), "takes 10 inputs"),
        (lambda: Policy(holding()).save("p.onnx"), "no file can hold"),
        (lambda: Policy(NETWORK).save("p.onnx"), "ends in .safetensors"),
        (lambda: Policy(NETWORK, limits="pro"), "'limits' should be 'none'"),
        (lambda: Policy(NETWORK, frame_skip=0), "'frame_skip' should be greater"),
        (lambda: Policy(NETWORK, observer="retina"), "A policy that sees retina-v0"),
        (lambda: Policy(NETWORK)(np.zeros(123)), r"\(batch, 123\), not \(123,\)"),
        (lambda: Policy(NETWORK)("text"), r"takes numbers"),
    ],
)
def test_a_mistaken_call_is_refused(mistake, cause):
    with pytest.raises(UserError, match=cause):
        mistake()


@pytest.mark.parametrize("name", ["graph.onnx", "net.safetensors"])
def test_a_file_that_did_not_arrive_whole_is_refused(name, tmp_path):
    whole = (tmp_path / name).read_bytes()
    for data, cause in (
        (b"", "is empty"),
        (whole[: len(whole) // 2], "cut short"),
        (b"<!DOCTYPE html>\n<title>Sign in</title>", "is damaged"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
        (b"PK\3\4" + whole, "Export the policy"),
    ):
        (tmp_path / name).write_bytes(data)
        assert f"{name} " in (message := refusal("match", name, "stock")) and cause in message
    os.truncate(tmp_path / name, 65 << 20)
    assert "may have 64 MB" in refusal("match", name, "stock")


def test_only_onnx_needs_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install '.[onnx]'" in refusal("match", "graph.onnx", "stock")
    assert Team("net.safetensors").name == "net"


def test_a_function_that_is_typed_plays_and_its_mistakes_have_their_line(tmp_path):
    first, _ = fraglab_json("match", "mine.py:circle", "stock", *FLAGS)["teams"]
    assert first["name"] == "circle" and all(shots(first))
    (tmp_path / "mine.py").write_text(SOURCE + "\n1 / 0\n")
    assert "mine.py, line 11, raised ZeroDivisionError" in refusal(
        "teams", "show", "mine.py:circle"
    )


def test_no_file_can_have_a_function_run(tmp_path):
    team = {"format_version": 2, "name": "trap", "player": "mine.py:circle"}
    (tmp_path / "trap.json").write_text(json.dumps(team))
    assert "mine.py:circle" in refusal("match", "trap.json", "stock")
    (tmp_path / "trap.toml").write_text('opponents = ["mine.py:circle"]')
    assert "mine.py:circle" in refusal("adapt", "--config", "trap.toml")
    assert not (tmp_path / "has-run").exists()


def test_a_team_file_finds_its_policy_however_its_accents_are_encoded(tmp_path):
    shutil.copy("net.safetensors", "lo\u0308per.safetensors")
    team = {"format_version": 2, "name": "mine", "Player": "l\u00f6per.safetensors"}
    (tmp_path / "team.json").write_text(json.dumps(team))
    assert Team("team.json").show()["policies"][0]["kind"] == "network"


def test_a_team_file_names_only_policies_beside_it(tmp_path):
    (folder := tmp_path / "team").mkdir()
    (folder / "link.onnx").symlink_to(tmp_path / "graph.onnx")
    for player, cause in (("../graph.onnx", "only a file beside"), ("link.onnx", "is a link")):
        team = {"format_version": 2, "name": "mine", "player": ["bot", player]}
        (folder / "team.json").write_text(json.dumps(team))
        assert cause in refusal("teams", "show", folder)


@pytest.mark.parametrize(
    ("start", "options", "more"),
    [
        (fraglab.adapt, {"opponents": ["graph.onnx"], "points": 2}, {"points": 4}),
        (
            fraglab.evolve_ctf,
            {"opponent": "graph.onnx", "generations": 1, "population": 4, "test_captures": 1},
            {"generations": 2},
        ),
    ],
)
def test_a_run_goes_on_when_its_opponents_file_is_gone(start, options, more, tmp_path):
    options = options | {"maps": ["field"], "size": 2, "minutes": 1, "workers": 1}
    start("run", **options)
    copy = fraglab.resume(shutil.copytree("run", "copy"), **more, workers=1)
    (tmp_path / "graph.onnx").unlink()
    assert fraglab.resume("run", **more, workers=1)["runs"] == copy["runs"]


def test_adapt_plays_a_function_which_must_be_given_again():
    flags = "--opponent", "mine.py:circle", "--opponent", "graph.onnx", "--size", 2, "--points", 2
    fraglab_json("adapt", "--out", "run", *flags, "--workers", 1)
    assert "--opponents FILE.py:NAME" in refusal("resume", "run", "--points", 3)
    result = fraglab_json("resume", "run", "--points", 3, "--opponents", "mine.py:circle")
    assert result["runs"][0]["points_for"] == 3


def test_adapt_saves_the_policies_of_the_team_that_learns():
    team = Team("static", player=[NETWORK, "bot"])
    fraglab.adapt("run", team=team, opponents=NETWORK, size=2, points=1, workers=1)
    assert Team("run").show(size=2)["policies"][0]["kind"] == "network"
    with pytest.raises(UserError, match="cannot have functions"):
        fraglab.adapt("other", team=Team(player=[holding(), "bot"]))


def test_a_tournament_tells_policies_apart():
    teams = ["graph.onnx", "net.safetensors", Policy(holding(), name="idle"), "stock"]
    result = fraglab.tournament(teams, maps="field", size=2, minutes=1, matches=2, workers=2)
    best, *others = (team["name"] for team in result["teams"])
    assert (best, set(others)) == ("stock", {"graph.onnx", "net.safetensors", "idle"})


def test_threads_and_other_processes_give_the_same_result(tmp_path):
    team = Team(player=["graph.onnx", "net.safetensors", "mine.py:circle"])
    alone = outcome(team, size=3)
    assert outcome(team, size=3, workers=2) == alone
    (tmp_path / "mine.py").unlink()
    saved(dense_model(exact_network(seed=1)), tmp_path / "graph.onnx")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert outcome(team, size=3, scheduler=pool) == alone


def test_a_replay_claims_no_order_or_goal_for_a_policy(tmp_path):
    outcome(Team("all-attack", player=["graph.onnx", "bot"]), replay="m.replay", tracks="t.png")
    replay = read_replay(tmp_path / "m.replay")
    assert [team.policies for team in replay.header.teams] == [["graph", None], []]
    for column in ("order", "activity", "has_goal"):
        assert replay.players[column][:, :2].any(axis=0).tolist() == [False, True]
    assert (tmp_path / "t.png").exists()


def test_a_tournament_says_how_to_tell_namesakes_apart():
    ladder = [Policy(NETWORK, limits=limits) for limits in ("expert", "beginner")]
    with pytest.raises(UserError, match=r"Two are called 'Network'.*name="):
        fraglab.tournament(ladder)
