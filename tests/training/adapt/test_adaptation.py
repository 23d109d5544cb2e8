import csv
import json

import numpy as np
import pytest
from matplotlib.image import imread

import fraglab as fraglab_api
from fraglab.errors import UserError
from fraglab.game.events import EventKind
from fraglab.game.result import MatchResult
from fraglab.matches.progress import silent
from fraglab.matches.runner import MatchRunner
from fraglab.papers.bakkes import protocol as bakkes
from fraglab.papers.bakkes import sensitivity
from fraglab.papers.bakkes.findings import gap_closed, published
from fraglab.papers.bakkes.settings import BakkesSettings
from fraglab.runs.folder import RunFolder
from fraglab.teams.catalogue import find_team
from fraglab.training.adapt import turning_points
from fraglab.training.adapt.adaptation import _stays_at_home, learning_team
from fraglab.training.adapt.run import ADAPT
from fraglab.training.adapt.settings import AdaptSettings
from tests.support.commands import fraglab, fraglab_json, refusal

SMALL = {"points": 20, "runs": 2, "minutes": 3}


def adapt(path, workers=2, **changes):
    return ADAPT.start(AdaptSettings(**SMALL | changes), path, workers, silent)


def contents(path):
    return {f.name: f.read_bytes() for f in path.iterdir() if f.suffix in (".csv", ".json")}


def wins(text):
    return np.array([letter == "W" for letter in text])


def test_the_chances_of_unequal_performance_are_those_of_table_4_1():
    chances = [turning_points.confidence(count) for count in range(12, 17)]
    assert chances == pytest.approx([0.7483, 0.8684, 0.9423, 0.9793, 0.9941], abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("absolute", (108.40, 61.99, 99, 16.01)), ("relative", (71.33, 44.78, 54, 11.56))],
)
def test_the_statistics_are_those_of_table_4_3(kind, expected):
    """But for two slips: its errors divide by the root of 11, and the 8th of 15 is 54, not 50."""
    found = published("impatient")[f"{kind}_turning_point"]
    keys = ("mean", "standard_deviation", "median", "standard_error")
    assert [found[key] for key in keys] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("points", "absolute", "relative"),
    [
        ("W" * 19, None, 0),
        ("L" * 5 + "W" * 15, 20, 10),
        ("L" * 6 + "W" * 15, 21, 12),
        ("WWLLLWWW", None, 6),
        ("W" * 20 + "L" * 20, 20, None),
    ],
)
def test_turning_points(points, absolute, relative):
    assert turning_points.absolute_turning_point(wins(points)) == absolute
    assert turning_points.relative_turning_point(wins(points)) == relative


def test_runs_that_never_turn_count_against_the_median():
    assert turning_points.statistics_of([20, 30, None])["median"] == 30
    assert turning_points.statistics_of([20, None, None])["median"] is None


def test_a_gap_is_closed_only_if_there_is_one():
    ceiling = {"share": 0.7, "points_for": 7000, "points_against": 3000}
    assert gap_closed([0.64, 0.66], [0.49, 0.51], ceiling)["share"] == pytest.approx(0.75)
    assert gap_closed([0.64, 0.66], [0.69, 0.71], ceiling)["share"] is None


@pytest.mark.parametrize("learner", ["thompson", "team", "none"])
def test_a_run_that_is_stopped_resumes_to_the_same_result(learner, tmp_path, monkeypatch):
    adapt(tmp_path / "whole", learner=learner)
    real, saves = RunFolder.save_checkpoint, []

    def crash_at_the_second(*arguments):
        if saves:
            raise SystemExit
        saves.append(real(*arguments))

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(RunFolder, "save_checkpoint", crash_at_the_second)
        adapt(tmp_path / "parts", workers=1, learner=learner)
    ADAPT.resume(tmp_path / "parts", {}, 2, silent)
    assert contents(tmp_path / "parts") == contents(tmp_path / "whole")


def test_the_leader_learns_to_beat_static_and_carries_that_into_a_match(tmp_path):
    result = fraglab_json("adapt", "--opponent", "static", "--points", 600, "--out", tmp_path)
    [run] = result["runs"]
    assert run["points_for"] + run["points_against"] == 600
    assert result["share_ci95"][0] > 0.5
    assert (
        list(fraglab_json("teams", "show", tmp_path, "--size", 4)["roles"].values()) == run["table"]
    )
    match = fraglab_json("match", tmp_path, "static", "--map", "field", "--size", 4, "--matches", 8)
    assert match["share_ci95"][0] > 0.5
    assert "of the points" in fraglab("resume", tmp_path, "--points", 601).stdout


def test_an_even_game_holds_back_against_weaker_bots(tmp_path):
    options = {"points": 100, "minutes": 60, "opponents": ["static"], "opponent_skill": 3}
    winning, even = (adapt(tmp_path / goal, goal=goal, **options) for goal in ("win", "even"))
    assert 0.4 < even["share"] < 0.6 < winning["share"]


def test_without_a_learner_a_team_keeps_its_own_leader(tmp_path):
    adapt(tmp_path, team="quake3", learner="none", points=1)
    assert find_team(str(tmp_path)) == find_team("quake3")


def test_maps_and_opponents_change_at_the_point_asked_for(tmp_path, monkeypatch):
    played, real = [], MatchRunner._play
    monkeypatch.setattr(MatchRunner, "_play", lambda self, f: played.append(f) or real(self, f))
    stages = {"maps": ["field", "islands"], "opponents": ["static", "rush"], "change_every": 2}
    adapt(tmp_path, points=5, runs=1, minutes=600, team="champion", no_control=True, **stages)
    assert [(f.map.name, f.entries[1].team.name, f.entries[0].side) for f in played] == [
        ("field", "static", 0),
        ("islands", "rush", 1),
        ("field", "static", 0),
    ]
    with (tmp_path / "points.csv").open() as file:
        assert "".join(row["stage"] for row in csv.DictReader(file)) == "11223"
    assert find_team(str(tmp_path)).members == find_team("champion").members


def test_a_game_without_points_is_given_up(tmp_path, caplog):
    wall = tmp_path / "wall.json"
    wall.write_text(json.dumps({"format_version": 1, "name": "wall", "leader": ["G"] * 4}))
    options = {"team": str(wall), "opponents": [str(wall)], "learner": "none", "size": 1}
    result = adapt(tmp_path / "run", runs=1, minutes=300, **options)
    assert result["runs"][0]["points_for"] + result["runs"][0]["points_against"] < 20
    assert "gave up" in caplog.text


def test_a_damaged_checkpoint_is_refused_and_left_as_it_was(tmp_path):
    adapt(tmp_path, points=3)
    with np.load(tmp_path / "checkpoint.npz") as saved:
        arrays = dict(saved)
    arrays["0.memory.field/sums"][1] += 1
    np.savez(tmp_path / "checkpoint.npz", **arrays)
    before = contents(tmp_path)
    with pytest.raises(UserError, match=r"checkpoint\.npz.*contradict each other"):
        ADAPT.resume(tmp_path, {"points": 5}, 1, silent)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--learner team --goal even", "only plays to win"),
        ("--learner none --goal even", "need a learner"),
        ("--roles AD,AX,A,A", "four words made of the letters"),
        ("--learner bakkes", "'thompson', 'team' or 'none'"),
        ("--change-every 5", "second map or opponent"),
        ("--learner team --reading shap=one", "Did you mean 'shape'"),
        ("--reading shape=one", "is for the learner 'team'"),
    ],
)
def test_settings_that_cannot_work_are_refused(options, cause, tmp_path):
    assert cause in refusal("adapt", *options.split(), "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_reproduction_has_its_controls_and_figures_and_is_not_played_twice(tmp_path, monkeypatch):
    small = "--runs 2 --points 150 --search-points 100 --opponent impatient --map field"
    result = fraglab_json("reproduce", "bakkes", *small.split(), "--out", tmp_path)
    [report] = result["opponents"]
    assert report["arms"]["none"]["table"] == ["DDAA", "DDDE", "DAAA", "EEAA"]
    assert report["ceiling"]["search_points"] >= 100
    assert report["published"]["share"] == 0.71
    for name in ("absolute", "relative", "population"):
        colours = imread(tmp_path / f"report-plots/{name}.png")[..., :3]
        assert (np.ptp(colours, axis=2) > 0.2).mean() > 0.01  # axes and labels are grey
    assert "TEAM, less Not learning" in fraglab("resume", tmp_path).stdout
    monkeypatch.delattr(MatchRunner, "_play")
    assert result | bakkes.BAKKES.resume(tmp_path, {}, 1, silent) == result


def test_a_stay_at_home_ends_when_the_first_of_the_flags_is_taken():
    kinds = "FLAG_GRAB FLAG_GRAB FLAG_DROP FLAG_PICKUP FLAG_RETURN CAPTURE FLAG_GRAB FLAG_RETURN"
    events = np.array([EventKind[kind] for kind in kinds.split()], [("kind", int)])
    assert _stays_at_home(MatchResult((1, 1), 0, events)) == 2


def test_a_reading_is_stored_whole_and_a_teams_own_comes_before_the_default(tmp_path):
    adapt(tmp_path / "first", learner="team", reading="Shape = one", points=1)
    assert "shape=one,mutation=8,settled=1," in (tmp_path / "first/settings.toml").read_text()
    adapt(tmp_path / "second", learner="team", team=str(tmp_path / "first"), points=1)
    assert find_team(str(tmp_path / "second")).learning.reading.shape == "one"


def test_the_grid_plays_every_reading_beside_its_controls(tmp_path, monkeypatch):
    monkeypatch.setattr(sensitivity, "OTHER_MAPS", ("islands",))
    settings = BakkesSettings(sensitivity=True, maps=["field"], runs=2)
    short = BakkesSettings.arm
    monkeypatch.setattr(BakkesSettings, "arm", lambda self, **own: short(self, points=2, **own))
    grid = bakkes.BAKKES.start(settings, tmp_path, 2, silent)["grid"]
    readings = [cell["reading"] for cell in grid if cell["map"] == "field" and cell["reading"]]
    assert len(set(readings)) == len(readings) == 4 * 3 + 4 + 2 + 2 + 2 + 1 + 2
    assert [cell["attackers"] for cell in grid if not cell["reading"]] == [2, 4, 4]
    assert "the thesis&#39;s tactic" in fraglab_api.write_report(tmp_path).read_text()


def test_a_leader_that_held_back_learns_to_win_afresh():
    team = find_team("sparring")
    team = team.remembering(team.new_online_leader((0,)).notes()["memory"])
    assert learning_team(team, AdaptSettings()).learning.memory
    assert not learning_team(team, AdaptSettings(goal="win")).learning.memory
