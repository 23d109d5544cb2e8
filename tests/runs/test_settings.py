"""A new run gets the best defaults, and a stored one keeps what it began with."""

import shutil
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import fraglab
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.report.repeat import repeating_command
from fraglab.runs.folder import read_settings
from fraglab.training.evolve.settings import CtfSettings
from fraglab.training.vision.settings import VisionSettings

STORED = Path(__file__).parents[1] / "files/stored/version-1"
SHORT = {"minutes": 0.1, "generations": 1, "test_captures": 1, "size": 2, "workers": 1}


@pytest.fixture(scope="module")
def settings_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    fraglab.evolve_ctf(folder, maps=["field"], **SHORT)
    return folder / "settings.toml"


def test_the_defaults_are_those_that_measured_best():
    assert (CtfSettings().observation_name, VisionSettings().method) == ("rich", "cma")
    assert CtfSettings(method="ga").observation_name == "gerrits"


def test_a_run_stores_what_was_worked_out(settings_file):
    stored = tomllib.loads(settings_file.read_text())
    values = [stored[key] for key in ("population", "matches", "fitness", "opponent_skill")]
    assert values == [2 * 6, 1, "personal", 4]


def test_the_command_that_repeats_a_run_leaves_that_out(settings_file):
    command = " ".join(
        repeating_command("evolve ctf", read_settings(CtfSettings, settings_file), settings_file)
    )
    assert not {"--population", "--matches", "--fitness", "--opponent-skill"} & {*command.split()}


def test_a_new_run_from_those_settings_works_them_out_afresh(settings_file):
    options = {"method": "ga", "skill": 5, "learn": "items,roles"}
    new = read_settings(CtfSettings, settings_file, options).made_portable()
    assert (new.population, new.matches, new.fitness, new.opponent_skill) == (2, 6, "team", 5)


def test_so_does_one_from_an_edited_copy_but_it_keeps_the_edits(settings_file, tmp_path, caplog):
    text = settings_file.read_text().replace("\nskill = 4", "\nskill = 2")
    (tmp_path / "copy.toml").write_text(text.replace("\npopulation = 12", "\npopulation = 50"))
    new = read_settings(CtfSettings, tmp_path / "copy.toml", {}).made_portable()
    assert (new.population, new.opponent_skill) == (50, 2)
    [said] = caplog.messages
    assert "'opponent_skill' follows the other settings, so it is now 2. To keep the 4" in said


def test_a_released_swarm_keeps_its_six_matches_on_two_maps(tmp_path):
    file = Path(shutil.copy(STORED / "pso/settings.toml", tmp_path))
    file.write_text(file.read_text().replace('"field",', '"field", "keep",'))
    settings = read_settings(CtfSettings, file)
    assert (len(settings.maps), settings.matches, settings.observation) == (2, 6, "gerrits")


def test_a_new_swarm_from_released_settings_gets_whole_rounds_of_matches():
    options = {"maps": ["field", "keep"]}
    new = read_settings(CtfSettings, STORED / "pso/settings.toml", options).made_portable()
    assert (new.matches, "matches = 8" in new.derived) == (8, True)


def test_each_generation_of_a_swarm_meets_every_opponent_on_every_map(tmp_path, monkeypatch):
    played, real = [], MatchRunner.spec
    monkeypatch.setattr(
        MatchRunner, "spec", lambda *given: played.append(real(*given)) or played[-1]
    )
    options = SHORT | {"generations": 2, "maps": ["field", "keep"], "pool": ["rush"]}
    fraglab.evolve_ctf(tmp_path, method="pso", **options)
    training = [spec for spec in played if spec.seed[0] == Purpose.TRAINING]
    games = [(f.map.name, f.entries[1].team.name, f.entries[1].side) for f in training]
    assert games[:8] == games[8:]
    assert list(Counter(games).values()) == [2] * 8


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"pool_every": 5}, "cannot change"), ({"pool": ["rush"], "matches": 6}, "multiple of 4")],
)
def test_a_swarm_whose_generations_would_differ_is_refused(options, cause, tmp_path):
    with pytest.raises(fraglab.UserError, match=cause):
        fraglab.evolve_ctf(tmp_path, method="pso", **options, **SHORT)
