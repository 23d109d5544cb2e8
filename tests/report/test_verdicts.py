"""The first screen of a report says what was run, whether it worked, and how to repeat it."""

import base64
import csv
import json
import shutil
from pathlib import Path

import pytest

from fraglab.report.preferences import preferences, roles_in_words
from fraglab.report.repeat import repeating_command
from fraglab.report.reports import write_report
from fraglab.teams.catalogue import find_team
from fraglab.teams.portrait import portrait
from fraglab.training.evolve.settings import DuelSettings
from tests.support.commands import fraglab_json

STORED = Path(__file__).parents[1] / "files/stored/version-1"
SMALL = "--map", "field", "--size", 2, "--minutes", 2


def text_of(folder):
    return (folder / "report.html").read_text()


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "mine"
    fraglab_json(
        "evolve", "ctf", *SMALL, "--generations", 2, "--test-captures", 10, "--out", folder
    )
    return folder


def with_tests(run, folder, starts, ends, **settings):
    """A copy of `run`, whose tests gave these shares to within 5 points."""
    shutil.copytree(run, folder)
    result = json.loads((folder / "result.json").read_text())
    for key, shares in (("starts", starts), ("runs", ends)):
        result[key] = [
            result[key][0] | {"share": s, "share_ci95": [s - 0.05, s + 0.05]} for s in shares
        ]
    (folder / "result.json").write_text(json.dumps(result))
    lines = (folder / "settings.toml").read_text().splitlines()
    kept = [line for line in lines if line.partition(" =")[0] not in settings]
    (folder / "settings.toml").write_text(
        "\n".join([*(f"{k} = {v}" for k, v in settings.items()), *kept])
    )
    write_report(folder / "report.html", [folder])
    return folder


@pytest.mark.parametrize(
    ("starts", "ends", "verdict"),
    [
        ([0.2], [0.8], "It got better. It beats stock."),
        ([0.48], [0.52], "No gain was shown. It is about level with stock."),
        ([0.6], [0.3], "It got worse. It loses to stock."),
        ([0.1, 0.2], [0.6, 0.9], "These runs got better, but it takes more"),
    ],
)
def test_the_verdict_follows_the_tests_of_start_and_end(evolved, tmp_path, starts, ends, verdict):
    assert verdict in text_of(with_tests(evolved, tmp_path / "run", starts, ends))


@pytest.mark.parametrize("kind", ["ctf", "adapt", "thompson", "vision"])
def test_all_three_answers_are_on_the_first_screen(kind, open_page, tmp_path):
    write_report(page_file := tmp_path / "page.html", [STORED / kind])
    page = open_page(page_file)
    bottoms = "[...document.querySelectorAll('.subject, .verdict, code')].map((e) => e.getBoundingClientRect().bottom)"  # noqa: E501
    assert len(page.evaluate(bottoms)) == 3
    assert max(page.evaluate(bottoms)) < 720
    assert open_page(page_file, width=390).evaluate("document.documentElement.scrollWidth") <= 390


def test_a_comparison_is_tested_corrected_and_coloured(evolved, open_page, tmp_path):
    ends = {"a": [0.80, 0.84, 0.82], "b": [0.83, 0.79, 0.81], "c": [0.41, 0.44, 0.43]}
    changes = {"a": {}, "b": {"seed": 2}, "c": {"sigma": 0.1}}
    folders = [with_tests(evolved, tmp_path / n, [0.2] * 3, ends[n], **changes[n]) for n in ends]
    write_report(tmp_path / "page.html", folders)
    page = open_page(tmp_path / "page.html")
    rows = page.locator(".first tbody tr").all_inner_texts()
    assert ["no difference shown" in row for row in rows] == [True, False, False]
    # a minus c is 39, 40 and 39: paired, t = 118 on 2 degrees of freedom.
    assert "+39 (+38 to +41)" in rows[1]
    assert "a real difference: a is higher" in rows[1]
    assert "corrected for making 3 comparisons" in page.inner_text(".key")
    colours = (
        "[...document.querySelectorAll('.answer')].map((e) => getComputedStyle(e).borderLeftColor)"
    )
    assert page.evaluate(colours) == ["rgb(0, 114, 178)", "rgb(213, 94, 0)", "rgb(0, 158, 115)"]

    runs = list(csv.DictReader((tmp_path / "page-plots/runs.csv").read_text().splitlines()))
    assert [(r["folder"], r["seed"], float(r["share"])) for r in runs[3:6]] == [
        ("b", "2", s) for s in ends["b"]
    ]
    link = page.evaluate("document.querySelector('.first .download').href")
    table = list(csv.reader(base64.b64decode(link.partition(",")[2]).decode().splitlines()))
    assert (table[2][0], table[2][1]) == ("a minus c", "'+39 (+38 to +41)")


def test_two_seeds_of_one_method_are_never_called_two_methods(evolved, tmp_path):
    lucky = with_tests(evolved, tmp_path / "lucky", [0.2], [0.8])
    write_report(
        tmp_path / "report.html", [lucky, with_tests(evolved, tmp_path / "b", [0.2], [0.6], seed=2)]
    )
    assert "No difference in method: only the seeds differ" in text_of(tmp_path)


@pytest.mark.slow
def test_a_learner_differs_from_no_learning_and_not_from_itself(tmp_path):
    common = "adapt", "--opponent", "static", "--runs", 6, "--points", 150, "--no-control"
    for name, more in (("one", ()), ("again", ("--seed", 2)), ("none", ("--learner", "none"))):
        fraglab_json(*common, *more, "--out", tmp_path / name)
    for other, verdict in (
        ("again", "No difference shown."),
        ("none", "A real difference: one is higher."),
    ):
        write_report(tmp_path / "report.html", [tmp_path / "one", tmp_path / other])
        assert verdict in text_of(tmp_path)


def test_the_control_of_a_leader_is_the_run_without_learning(tmp_path):
    options = *SMALL, "--points", 20, "--runs", 2
    learning = fraglab_json("adapt", *options, "--goal", "even", "--out", tmp_path / "even")
    fixed = fraglab_json("adapt", *options, "--learner", "none", "--out", tmp_path / "fixed")
    scores = [[run["points_for"] for run in runs["runs"]] for runs in (learning["control"], fixed)]
    assert scores[0] == scores[1]
    assert "The aim was a level score" in text_of(tmp_path / "even")
    assert "This is a control" in text_of(tmp_path / "fixed")
    assert "What the team learned" not in text_of(tmp_path / "fixed")


def test_a_run_that_starts_from_a_team_tests_that_team(evolved, tmp_path):
    options = *SMALL, "--generations", 1, "--test-captures", 10, "--start", evolved
    (start,) = fraglab_json("evolve", "ctf", *options, "--out", tmp_path)["starts"]
    (end,) = json.loads((evolved / "result.json").read_text())["runs"]
    assert start["teams"][0]["players"] == end["teams"][0]["players"]


def test_a_command_leaves_out_the_usual_formulas_and_a_long_one_names_the_settings():
    usual = DuelSettings().made_portable()
    assert usual.combat_inputs
    short = repeating_command("evolve duel", usual, Path("run/settings.toml"))
    assert short == ["fraglab evolve duel", "--seed 1", "--generations 200"]
    own = usual.model_copy(update={"combat_inputs": usual.combat_inputs[1:]})
    assert repeating_command("evolve duel", own, Path("a b/s.toml"))[1] == "--config 'a b/s.toml'"


def test_only_what_was_learned_is_listed_and_equal_rows_are_one():
    team = find_team("rush")
    _, weapons = preferences(team, portrait(team, 2), ["weapons"])
    _, items = preferences(team, portrait(team, 2), ["items"])
    assert [row[0] for row in (*weapons.rows, *items.rows)] == ["any distance", "0%"]
    assert roles_in_words("HHHE") == "3 hunt, 1 escort"
