"""Flags, help and keywords all come from the settings' fields."""

import inspect
import shlex
from pathlib import Path

import pytest

import fraglab
from fraglab.api import runs
from fraglab.cli.commands import load_command
from fraglab.diagnostics.comparison.settings import CalibrationSettings, EvaluationSettings
from fraglab.files.options import Settings, option
from fraglab.game.rules import Side
from fraglab.hosting.settings import HostSettings, StudySettings
from fraglab.matches.settings import MatchSettings, TournamentSettings
from fraglab.report.settings import FilmSettings, VideoSettings
from fraglab.run_kinds import EXPERIMENTS
from fraglab.teams.catalogue import find_team
from tests.support import commands

RELEASED = dict(
    line.split(": ")
    for line in Path(__file__).with_name("released_flags.txt").read_text().splitlines()
)
FUNCTIONS = {
    **{name: getattr(fraglab, name) for name in ("match", "tournament", "evaluate", "adapt")},
    **{name: getattr(fraglab, name) for name in ("resume", "serve", "watch", "film")},
    **{f"reproduce {paper}": fraglab.reproduce for paper in ("gerrits", "bakkes", "parker")},
    "evolve ctf": fraglab.evolve_ctf,
    "evolve vision": fraglab.evolve_vision,
    "maps": fraglab.list_maps,
}
MODELS = [
    *(experiment.settings for experiment in EXPERIMENTS.values()),
    *(MatchSettings, TournamentSettings, EvaluationSettings, CalibrationSettings),
    *(HostSettings, StudySettings, FilmSettings, VideoSettings),
]


def flags_of(words):
    first, *others = words.split()
    command = load_command(first)
    for word in others:
        command = command.commands[word]
    return {flag: each for each in command.params for flag in (*each.opts, *each.secondary_opts)}


@pytest.mark.parametrize("words", RELEASED)
def test_a_command_has_every_flag_that_was_released(words):
    assert {f"--{name}" for name in RELEASED[words].split()} <= flags_of(words).keys()


@pytest.mark.parametrize("words", FUNCTIONS)
def test_a_function_takes_what_its_command_does(words):
    flags = [each for flag, each in flags_of(words).items() if flag.startswith("--")]
    offered = {each.name for each in flags if not each.hidden}
    taken = inspect.signature(FUNCTIONS[words]).parameters
    assert offered - {"as_json", "games", "opens"} <= taken.keys()


@pytest.mark.parametrize("model", MODELS)
def test_every_setting_has_help_unless_only_fraglab_sets_it(model):
    unoffered = model.model_fields.keys() - {each.name for each in model.options()}
    assert unoffered - model.withheld <= {
        "format_version",
        "fraglab_version",
        "derived",
        "given",
        "experiment",
    }


@pytest.mark.parametrize(
    ("words", "flag", "shown"),
    [
        ("match", "--size", "6 in ctf, 4 in tdm, 1 in duel, 3 in ffa"),
        ("adapt", "--size", "4"),
        ("evolve ctf", "--learn", "weapons,items"),
        ("evolve ctf", "--pool", False),
        ("evolve vision", "--texture", "0.2"),
        ("reproduce bakkes", "--opponent", "static and impatient"),
        ("serve", "--minutes", "20"),
        ("play", "--minutes", "0"),
        ("serve", "--seed", "random"),
    ],
)
def test_help_shows_the_manuals_defaults(words, flag, shown):
    assert flags_of(words)[flag].show_default == shown


def test_only_the_flags_that_are_given_override_a_settings_file(monkeypatch, tmp_path):
    def refuse(experiment, settings, *_):
        started.append(settings)
        raise fraglab.UserError("That is far enough.")

    started = []
    monkeypatch.setattr(type(runs.EXPERIMENTS["ctf"]), "start", refuse)
    (tmp_path / "mine.toml").write_text("size = 3\nruns = 2\ncomms = true")
    line = "evolve ctf --config mine.toml --runs 5 --map field --map keep --learn Items,roles"
    commands.refusal(*shlex.split(line), "--caution", "auto", cwd=tmp_path)
    [settings] = started
    assert (settings.size, settings.runs, settings.comms, settings.caution) == (3, 5, True, "auto")
    assert (settings.maps, settings.learn) == (["field", "keep"], ["items", "roles"])


@pytest.mark.parametrize("words", ["match", "evaluate", "adapt", "serve", "play", "tournament"])
def test_a_command_that_plays_two_teams_takes_limits(words):
    flags = flags_of(words)
    assert ("--limits" in flags, "--opponent-limits" in flags) == (True, words != "tournament")


@pytest.mark.parametrize(
    ("settings", "limits"),
    [
        (MatchSettings(), [None, None]),
        (MatchSettings(limits="expert"), ["expert", None]),
        (MatchSettings(limits="none", opponent_limits="beginner"), ["none", "beginner"]),
        (TournamentSettings(limits="average"), ["average", "average"]),
    ],
)
def test_limits_go_with_the_team_and_not_the_side(settings, limits):
    teams = find_team("stock"), find_team("rush")
    for side in Side:
        assert [entry.limits for entry in settings.entries(teams, side)] == limits


def test_unknown_limits_are_refused_with_the_known_ones():
    said = commands.refusal("match", "stock", "stock", "--limits", "pro")
    assert "'none', 'expert', 'average' or 'beginner', not 'pro'" in said


def test_a_functions_help_has_its_keywords():
    assert inspect.signature(fraglab.evolve_ctf).parameters["capture_worth"].default == 30
    assert "capture_worth: For team fitness" in inspect.getdoc(fraglab.evolve_ctf)


def test_a_subclass_keeps_an_options_help_with_its_own_default():
    class Base(Settings):
        laps: int | None = option(None, "How far.", shown="until tired")
        lane: int = option(1, "Where.")

    class Sprint(Base):
        withheld = frozenset({"lane"})
        laps: int = 1

    [laps] = Sprint.options()
    assert (laps.flag, laps.help, laps.default, laps.shown) == ("--laps", "How far.", 1, None)
