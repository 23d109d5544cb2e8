import json
import shutil

import numpy as np
import pytest
from matplotlib.image import imread

from fraglab.experiments.gerrits_findings import measure
from fraglab.experiments.inference import holm, paired_test
from tests.support.commands import fraglab, fraglab_json, refusal

# The hours of extra sleep in Student's paper of 1908.
SLEEP = (
    [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
    [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
)


def test_the_paired_test_gives_the_textbook_result_for_students_data():
    test = paired_test(*SLEEP)
    assert (test["mean"], *test["ci95"]) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)
    assert test["p"] == pytest.approx(0.002833, abs=1e-6)


def test_holm_multiplies_by_the_tests_left_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_run_is_measured_where_it_reaches_the_limit():
    history = np.array([(1, 20, 10), (1, 10, 30), (1, 40, 10), (2, 60, 20)], float)
    assert measure(history, 100) == {
        "break_even": 30,  # its early lead did not last
        "captures_for": 100,
        "captures_against": 60,
        "overall_share": 0.625,
        "rate_for": 30,
        "rate_against": 10,
        "settled_share": 0.75,
    }
    assert measure(history[:2], 40)["break_even"] is None


def test_a_reproduction_draws_tabulates_and_resumes(tmp_path):
    small = "--quick --map field --runs 2 --captures 6 --test-captures 2 --minutes 1"
    result = fraglab_json("reproduce", "gerrits", *small.split(), "--out", tmp_path)
    assert list(result["arms"]) == ["ga", "pso", "ga-comms", "frozen"]
    for arm in result["arms"].values():
        scores = [max(run["captures_for"], run["captures_against"]) for run in arm["runs"]]
        assert scores == pytest.approx([6, 6])
    assert [test["question"] for test in result["tests"]] == [1, 1, 1, 2, 2]
    team = json.loads((tmp_path / "ga-comms" / "team.json").read_text())
    assert (team["comms"], team["leader"]) == ("on", "quake3")
    assert all(imread(tmp_path / name).std() > 0 for name in ("captures.png", "rates.png"))

    shutil.rmtree(tmp_path / "frozen")
    (tmp_path / "ga-comms" / "result.json").unlink()
    assert fraglab_json("resume", tmp_path) == result
    assert "PSO, less Never evolving" in fraglab("resume", tmp_path).stdout
    assert "fraglab resume" in refusal("reproduce", "gerrits", "--out", tmp_path)
    assert "--generations" in refusal("resume", tmp_path, "--generations", 5)
