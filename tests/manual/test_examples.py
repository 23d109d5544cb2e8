"""The examples on the manual's pages. Those in examples/ are tested beside what they show."""

import json
import re
import shlex
import shutil
import sys
import tomllib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import typer

import fraglab
from fraglab.api import options
from fraglab.cli.main import app
from tests.support import commands

ROOT = Path(__file__).parents[2]
PAGES = sorted([ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)

# These wait for people, use the network, need retail data, or are long whatever their budget.
ONLY_PARSED = {"serve", "play", "control", "--scheduler", "--game-dir"}
ONLY_PARSED |= {"reproduce", "calibrate", "evaluate", "bench", "train"}
CEILINGS = {"generations": 1, "population": 6, "matches": 2, "minutes": 1, "points": 2}
CEILINGS |= {"test_captures": 1, "test_frags": 1, "test_trials": 2, "seconds": 1, "start": 1}


def blocks_of(page):
    return BLOCK.findall(page.read_text())


def lines_of(script):
    lines = (shlex.split(line, comments=True) for line in script.replace("\\\n", " ").splitlines())
    return [words for words in lines if words]


def command_of(arguments):
    """The real command line's command, and what is left for it to parse."""
    command = typer.main.get_command(app)
    while hasattr(command, "resolve_command") and arguments and arguments[0][0] != "-":
        _, command, arguments = command.resolve_command(typer.Context(command), arguments)
    return command, arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses_and_names_what_exists(page):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    for script in (text for language, _, text in blocks_of(page) if language == "sh"):
        for program, *arguments in lines_of(script):
            if program == "fraglab":
                command, rest = command_of(arguments)
                command.make_context("fraglab", rest)
            elif program == "make":
                assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
    text = page.read_text()
    assert set(re.findall(r"\.\[(\w+)\]", text)) <= set(extras)
    assert all((ROOT / path).exists() for path in re.findall(r"examples/[\w.-]+\w", text))
    for quoted in re.findall(r"`fraglab ([a-z][^`]*)`", text):  # a sentence may leave out values
        if not quoted.startswith("replay"):  # the first line of a replay's file
            command, rest = command_of(shlex.split(quoted))
            flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
            assert {word for word in rest if word.startswith("--")} <= flags, quoted


@pytest.fixture
def small_budgets(monkeypatch):
    """Settings are checked as they are written, and then cut down."""

    def cut_down(model, settings):
        values = {name: getattr(settings, name, None) for name in CEILINGS}
        numbers = {name: n for name, n in values.items() if isinstance(n, int | float)}
        return {name: CEILINGS[name] for name, n in numbers.items() if n > CEILINGS[name]}

    def validate(model, fields, where):
        return check(model, fields | cut_down(model, check(model, fields, where)), where)

    def read_settings(model, file, fields):
        return read(model, file, fields | cut_down(model, read(model, file, fields)))

    check, read = options.validate, options.read_settings
    monkeypatch.setattr(options, "validate", validate)
    monkeypatch.setattr(options, "read_settings", read_settings)


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """With the files that pages take the reader to have."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    Path("mine.py").write_text(
        "import numpy as np\n"
        "def act(seen): return np.zeros((len(seen), 16))\n"
        "def fitness(player): return np.sqrt(player.damage_dealt)\n"
    )
    fraglab.Policy(fraglab.Network([fraglab.Layer(np.zeros((16, 123)))])).save("older.safetensors")
    for name in ("runner", "raider", "old"):
        shutil.copy(
            ROOT / "tests/files/stored/version-2/policies/team.player-3.onnx", f"{name}.onnx"
        )
    yield
    sys.modules.pop("mine", None)


def run_commands(script, unmade):
    """`unmade` gathers the folders of the runs that were only parsed."""
    script = re.sub(r"(resume .*--generations) \d+", r"\1 2", script)
    for program, *arguments in lines_of(script):
        out = {folder for flag, folder in pairwise(arguments) if flag == "--out"}
        if program != "fraglab" or (ONLY_PARSED | unmade) & set(arguments):
            unmade |= out
            continue
        for folder in set(arguments) - out:
            if folder.startswith("runs/") and not Path(folder).exists():  # from another page
                fraglab.evolve_ctf(folder)
        done = commands.fraglab(*arguments)
        assert done.returncode == 0, f"{shlex.join(arguments)}\n{done.stderr}"


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks_of(p)], ids=lambda page: page.name)
def test_the_examples_run_in_order(
    page, real_game, training_libraries, small_budgets, readers_folder
):
    names, unmade = {"__name__": "__main__"}, set()
    for number, (language, title, text) in enumerate(blocks_of(page)):
        file = Path(title or f"block-{number}.{language}").absolute()
        file.write_text(text)
        if language == "sh":
            run_commands(text, unmade)
        elif language == "python":
            exec(compile(text, file, "exec"), names)
        elif language == "json":
            assert fraglab.Team(file).name == json.loads(text)["name"]
