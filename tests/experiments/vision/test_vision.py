import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fraglab.api.options import settings_of
from fraglab.errors import UserError
from fraglab.experiments.progress import silent
from fraglab.experiments.venue import Purpose
from fraglab.experiments.vision.evolution import VisionEvolution
from fraglab.experiments.vision.galleries import GalleryVenue, trial_seeds
from fraglab.experiments.vision.run import VISION
from fraglab.experiments.vision.settings import VisionSettings
from fraglab.report.video import check_video_path
from fraglab.vision.agent import read_agent
from fraglab.vision.brain import Brain, Manner
from fraglab.worlds.gallery import Trial
from tests.support.commands import command, fraglab, fraglab_json, refusal
from tests.support.engines import children, eventually, is_alive

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="engines are watched only on Linux")


def evolve(path, workers=1, **settings):
    return VISION.start(VisionSettings(**{"test_trials": 4} | settings), path, workers, silent)


@pytest.mark.parametrize(
    "choice", [{"retina": "evolved"}, {"method": "cma", "widths": [31.8, 0.5]}]
)
def test_a_resumed_run_on_three_workers_equals_an_uninterrupted_one_on_one(tmp_path, choice):
    whole = evolve(tmp_path / "whole", generations=2, bar=10, **choice)
    evolve(tmp_path / "parts", 3, generations=1, bar=10, **choice)
    parts = VISION.resume(tmp_path / "parts", {"generations": 2}, 3, silent)
    assert whole | {"play_seconds": 0} == parts | {"play_seconds": 0}
    for name in ("generations.csv", "agent.json"):
        assert (tmp_path / "whole" / name).read_text() == (tmp_path / "parts" / name).read_text()


@pytest.mark.parametrize(("bar", "speed"), [(0, 0.21), (1e9, 0)])
def test_the_enemy_gains_a_hundredth_for_each_six_trials_over_the_bar(bar, speed):
    evolution = VisionEvolution(VisionSettings(bar=bar, retina="blind", method="ga"))
    with GalleryVenue("plain", 1) as venue:
        [first], [second] = evolution.advance(venue), evolution.advance(venue)
    assert (first.frames, second.frames) == (132 * 24 * 40, 258 * 24 * 40)
    assert second.enemy_speed - first.enemy_speed == pytest.approx(speed)


def test_a_taught_population_starts_far_above_random_play(tmp_path):
    result = evolve(tmp_path, generations=1, method="ga", start="teacher", test_trials=20)
    assert result["test_kills"]["ci95"][0] > 4 * result["random_kills"]["ci95"][1]


def test_no_test_seed_is_a_training_seed():
    training, test = (trial_seeds(p, 200_000, 1) for p in (Purpose.TRAINING, Purpose.TEST))
    assert not set(training) & set(test)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"widths": "60,60,60"}, "wider than the view.*180"),
        ({"widths": "5", "retina": "uniform"}, "'widths' are for"),
        ({"world": "vizdoom", "room": "hard"}, "has only defend_the_center and basic"),
        ({"room": "basic", "start": "teacher"}, "only the world 'arena' has a teacher"),
    ],
)
def test_settings_that_cannot_work_are_refused(options, cause):
    with pytest.raises(UserError, match=cause):
        settings_of(VisionSettings, options)


def test_a_missing_extra_is_named_and_leaves_the_folder_free(tmp_path, monkeypatch):
    for module in ("vizdoom", "imageio_ffmpeg"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UserError, match=r"ViZDoom needs the extra 'doom'.*pip install"):
        evolve(tmp_path, world="vizdoom")
    assert not (tmp_path / "settings.toml").exists()
    with pytest.raises(UserError, match="An MP4 needs the extra 'video'"):
        check_video_path(tmp_path / "film.mp4")


@pytest.mark.parametrize("room", ["basic", "defend_the_center"])
def test_a_vizdoom_trial_depends_on_its_seed_alone(room):
    trials = [Trial(Brain(manner=Manner.RANDOM), seed) for seed in range(4)]
    with GalleryVenue(room, 2) as venue:
        forwards, backwards = venue.play(trials), venue.play(trials[::-1])
    assert forwards == backwards[::-1]
    assert len(set(forwards)) > 1


@ON_LINUX
def test_a_vizdoom_engine_that_dies_between_trials_is_replaced():
    trials, others = [Trial(Brain(manner=Manner.RANDOM), 0)], children(os.getpid(), "vizdoom")
    with GalleryVenue("basic", 1) as venue:
        before = venue.play(trials)
        [engine] = set(children(os.getpid(), "vizdoom")) - set(others)
        os.kill(engine, signal.SIGKILL)
        assert eventually(lambda: not is_alive(engine))
        assert venue.play(trials) == before


@ON_LINUX
@pytest.mark.parametrize("victim", ["fraglab", "engine"])
def test_neither_fraglab_nor_vizdoom_outlives_the_other(tmp_path, victim):
    options = "evolve", "vision", "--world", "vizdoom", "--workers", 1, "--out", tmp_path
    with subprocess.Popen(command(*options), stderr=subprocess.PIPE, text=True) as run:
        try:
            assert eventually((tmp_path / "generations.csv").exists, seconds=200)
            [engine] = children(run.pid, "vizdoom")
            words = Path(f"/proc/{engine}/cmdline").read_text().split("\0")
            memory = f"ViZDoom*{words[words.index('+viz_instance_id') + 1]}"
            assert any(Path("/dev/shm").glob(memory))
            if victim == "engine":  # frozen, it holds fraglab in the next trial or in this one
                os.kill(engine, signal.SIGSTOP)
                time.sleep(3)
            os.kill(run.pid if victim == "fraglab" else engine, signal.SIGKILL)
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert eventually(lambda: not is_alive(engine) and not any(Path("/dev/shm").glob(memory)))
    if victim == "engine":
        assert (run.returncode, "engine stopped in mid-trial" in errors) == (2, True)


def test_an_agent_evolves_in_vizdoom_and_is_filmed_there(tmp_path, monkeypatch):
    for name, trials in {"GENERATION": 36, "FINAL_TRIALS": 2}.items():
        monkeypatch.setattr(f"fraglab.experiments.vision.evolution.{name}", trials)
    options = "--world", "vizdoom", "--generations", 1, "--method", "cma", "--test-trials", 4
    result = fraglab_json("evolve", "vision", *options, "--out", "run", cwd=tmp_path)
    assert result["mean_kills"] > 0 and result["frames"] > 36 * 30
    assert read_agent(tmp_path / "run").room == "defend_the_center"
    assert fraglab("film", "run", "--out", "run/film.mp4", cwd=tmp_path).returncode == 0
    assert (tmp_path / "run/film.mp4").read_bytes()[4:8] == b"ftyp"
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_parkers_protocol_runs_resumes_and_is_filmed(tmp_path, monkeypatch):
    monkeypatch.setattr("fraglab.experiments.vision.evolution.FINAL_TRIALS", 2)
    monkeypatch.setattr("fraglab.report.agent_film.FRAMES_A_SECOND", 2)
    options = "--runs", 2, "--generations", 1, "--test-trials", 4, "--out", tmp_path
    result = fraglab_json("reproduce", "parker", *options)
    assert [arm["frames"] for arm in result["arms"].values()] == [2 * 132 * 960] * 3
    assert result["arms"]["uniform"]["published"] == {"runs": 6, "reached_bar": 1}
    assert (tmp_path / "report-plots/fitness.png").exists()
    assert "Graduated, less uniform" in fraglab("resume", tmp_path).stdout
    assert json.loads((tmp_path / "result.json").read_text())["tests"] == result["tests"]

    assert fraglab("film", tmp_path / "blind").returncode == 0
    with Image.open(tmp_path / "blind/agent.gif") as film:
        assert film.n_frames * film.info["duration"] == 24_000
        first = np.array(film.convert("L"))
    assert (first[130:160, 328:] == 128).all()
    assert f"Try {tmp_path}/blind." in refusal("film", tmp_path)
