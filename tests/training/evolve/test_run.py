import csv
import signal
import subprocess
import time

import pytest
from filelock import FileLock

from fraglab.errors import UserError
from fraglab.matches.progress import silent
from fraglab.matches.runner import MatchRunner
from fraglab.runs.folder import RunFolder
from fraglab.runs.logs import Log
from fraglab.teams.catalogue import find_team
from fraglab.training.evolve.run import EVOLVE
from fraglab.training.evolve.settings import CtfSettings
from tests.support.commands import command, fraglab

SMALL = {"maps": ["field"], "minutes": 1, "matches": 2, "generations": 4, "test_captures": 4}
SMALL |= {"method": "ga"}
OUTCOME = ("generations.csv", "members.csv", "team.json", "result.json", "settings.toml")


def evolve(path, workers=2, **changes):
    return EVOLVE["ctf"].start(CtfSettings(**SMALL | changes), path, workers, silent)


def resume(path, generations=None):
    return EVOLVE["ctf"].resume(
        path, {} if generations is None else {"generations": generations}, 2, silent
    )


def outcome(path):
    return {name: (path / name).read_bytes() for name in OUTCOME}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken")
    evolve(path)
    return path


def test_the_seed_decides_the_result_and_the_workers_do_not(unbroken, tmp_path):
    evolve(tmp_path / "one", workers=1)
    evolve(tmp_path / "five", workers=5)
    evolve(tmp_path / "other", seed=2)
    assert outcome(tmp_path / "one") == outcome(tmp_path / "five") == outcome(unbroken)
    assert outcome(tmp_path / "other")["team.json"] != outcome(unbroken)["team.json"]


def test_raising_the_budget_equals_asking_for_it_at_first(unbroken, tmp_path):
    evolve(tmp_path, generations=2)
    resume(tmp_path, 4)
    assert outcome(tmp_path) == outcome(unbroken)


@pytest.mark.parametrize(
    ("writer", "step"),
    [(Log, "rewind"), (Log, "append"), (RunFolder, "save_checkpoint"), (RunFolder, "save_result")],
)
@pytest.mark.parametrize("call", [1, 2])
def test_a_crash_after_any_write_resumes_to_the_same_result(
    writer, step, call, unbroken, tmp_path, monkeypatch
):
    real, calls = getattr(writer, step), []

    def crash_afterwards(*arguments):
        real(*arguments)
        calls.append(step)
        if len(calls) == call or step == "save_result":
            with (tmp_path / "members.csv").open("a") as log:
                log.write("1,9,half a li" if log.tell() else "")
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(writer, step, crash_afterwards)
        evolve(tmp_path)
    resume(tmp_path)
    assert outcome(tmp_path) == outcome(unbroken)


def test_ctrl_c_and_kill_9_resume_to_the_same_result(tmp_path):
    evolve(tmp_path / "whole", generations=40)
    broken = tmp_path / "broken"
    arguments = ("evolve", "ctf", "--config", tmp_path / "whole" / "settings.toml", "--out", broken)
    log = broken / "generations.csv"
    for stop, code, rows in (
        (signal.SIGKILL, -9, 0),
        (signal.SIGINT, 130, 3),
        (signal.SIGKILL, -9, 12),
    ):
        with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not (
                log.exists() and log.read_text().count("\n") > rows
                if rows
                else (broken / "settings.toml").exists()
            ):
                time.sleep(0.005)
            process.send_signal(stop)
            assert "Traceback" not in process.communicate()[1]
            assert process.returncode == code
        arguments = ("resume", broken)
    assert fraglab(*arguments).returncode == 0
    assert outcome(broken) == outcome(tmp_path / "whole")


def test_tests_share_no_seed_with_training_and_alternate_sides(tmp_path, monkeypatch):
    played, real = [], MatchRunner.spec
    monkeypatch.setattr(
        MatchRunner, "spec", lambda *arguments: played.append(real(*arguments)) or played[-1]
    )
    result = evolve(tmp_path, runs=2, maps=["field", "islands"], matches=4)
    seeds = [spec.seed for spec in played if spec.entries[0].team.name != "start"]
    assert len(set(seeds)) == len(seeds) > 2 * 4 * 4
    trained = {spec.seed for spec in played if spec.entries[0].team.name == "population"}
    assert not trained & {spec.seed for spec in played if spec.entries[0].team.name == "start"}
    assert [(f.map.name, f.entries[0].side) for f in played[:4]] == [
        ("field", 0),
        ("field", 1),
        ("islands", 0),
        ("islands", 1),
    ]
    for run in result["runs"]:
        assert run["matches"] % 4 == 0
        assert sum(team["captures"] for team in run["teams"]) >= 4
    assert find_team(str(tmp_path)) == find_team(str(tmp_path / f"team-{result['best_run']}.json"))


def test_the_logs_are_tidy(unbroken):
    with (unbroken / "generations.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["generation"], row["game_seconds"]) for row in rows] == [
        (n, "120.0") for n in "1234"
    ]
    with (unbroken / "members.csv").open() as file:
        fitness = [int(row["fitness"]) for row in csv.DictReader(file)]
    assert len(fitness) == 4 * 6
    assert (
        sum(fitness)
        >= sum(int(row["frags_for"]) + 6 * 5 * int(row["captures_for"]) for row in rows)
        > 0
    )


def test_what_is_not_learned_is_done_as_the_opponent_does(tmp_path):
    evolve(tmp_path, learn="weapons", opponent="rush", generations=1)
    team, rush = find_team(str(tmp_path)), find_team("rush")
    assert (team.weapons, team.items, team.leader) == ("network", rush.items, rush.leader)


@pytest.mark.parametrize("method", ["ga", "cma"])
@pytest.mark.slow
def test_evolution_raises_the_teams_frags(method, tmp_path):
    evolve(
        tmp_path,
        method=method,
        generations=60,
        minutes=2,
        matches=2 if method == "ga" else 1,
        maps=["bastion"],
        test_captures=1,
    )
    with (tmp_path / "generations.csv").open() as file:
        leads = [int(row["frags_for"]) - int(row["frags_against"]) for row in csv.DictReader(file)]
    assert sum(leads[-20:]) / 20 > max(sum(leads[:3]) / 3, 0)


@pytest.mark.parametrize(
    ("name", "edit", "generations", "cause"),
    [
        ("checkpoint.npz", lambda data: data[:999], None, r"checkpoint\.npz is damaged"),
        (
            "settings.toml",
            lambda data: data.replace(b"size = 6", b"size = 4"),
            None,
            "played with 6",
        ),
        (
            "settings.toml",
            lambda data: data.replace(b"generations = 2", b"generations = 1"),
            None,
            "already played 2 generations",
        ),
        ("settings.toml", lambda data: data, 0, "'generations' should be greater"),
    ],
)
def test_a_resume_that_cannot_work_says_why_and_touches_nothing(
    name, edit, generations, cause, tmp_path
):
    evolve(tmp_path, generations=2)
    (tmp_path / name).write_bytes(edit((tmp_path / name).read_bytes()))
    before = outcome(tmp_path)
    with pytest.raises(UserError, match=cause):
        resume(tmp_path, generations)
    assert outcome(tmp_path) == before


def test_a_run_is_never_overwritten_or_shared(unbroken):
    before = outcome(unbroken)
    with pytest.raises(UserError, match="already holds a run"):
        evolve(unbroken, seed=2)
    with FileLock(unbroken / ".lock"), pytest.raises(UserError, match="Another fraglab"):
        resume(unbroken)
    assert outcome(unbroken) == before
