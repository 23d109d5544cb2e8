"""Batch commands in the real game, and all that can go wrong with them."""

import json
import os
import re
import signal
import sys
import time
import zipfile
from pathlib import Path

import pytest

from fraglab.diagnostics.comparison import physics_check
from fraglab.diagnostics.comparison.settings import REFERENCE_MAPS
from fraglab.diagnostics.doctor import check_machine
from fraglab.maps.archives import archives_in
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine.install import find_data
from tests.support.commands import fraglab, fraglab_json, refusal
from tests.support.engines import (
    REAL_WORLDS,
    engine_in_mid_match,
    eventually,
    is_alive,
    read_until,
    started,
)
from tests.support.packs import made_for

pytestmark = pytest.mark.usefixtures("real_game")

MATCH = ("match", "rush", "stock", "--world", "quake3")
BRIEF = ("--minutes", 0.5, "--matches", 1)
EVOLVE = ("evolve", "ctf", "--generations", 2, "--matches", 2, "--test-captures", 1)
EVOLVE += ("--method", "ga")


def game_file(name):
    source = find_map(Path(name).stem)
    return source.read() if name.endswith(".bsp") else source.find_aas().read()


@pytest.mark.parametrize("world", REAL_WORLDS)
def test_a_match_gives_the_keys_that_the_arena_gives(world):
    real = fraglab_json("match", "rush", "stock", "--world", world, *BRIEF)
    arena = fraglab_json("match", "rush", "stock", *BRIEF)
    assert (real.keys(), real["teams"][0].keys()) == (arena.keys(), arena["teams"][0].keys())
    assert (real["game_seconds"], real["stuck_share"]) == (30, None)
    assert real["teams"][0]["frags"] + real["teams"][1]["frags"] > 0


@pytest.mark.slow
def test_evolution_replays_a_lost_match_and_its_team_plays_in_the_other_module(tmp_path):
    run = tmp_path / "run"
    with started(*EVOLVE, "--world", "quake3", "--minutes", 1, "--out", run, "--json") as process:
        os.kill(engine_in_mid_match(process), signal.SIGKILL)
        read_until(process, "engine was killed.*Playing that match again")
        output, _ = process.communicate(timeout=300)
    assert json.loads(output)["generations"] == 2
    rows = (run / "generations.csv").read_text().splitlines()[1:]
    assert [row.split(",")[2] for row in rows] == ["120.0"] * 2
    assert fraglab_json("match", run, "stock", "--world", "openarena", *BRIEF)["matches"] == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_match_whose_engine_is_killed_says_so_and_ends_the_others(how):
    with started(*MATCH, "--minutes", 1440, "--workers", 2) as process:
        os.kill(engine_in_mid_match(process), how)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == 2
    assert "Error: The engine was killed" in errors


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_no_engine_outlives_its_command_and_the_next_clears_up(how, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with started(*MATCH, "--minutes", 1440, "--workers", 1, env=environment) as process:
        engine = engine_in_mid_match(process)
        process.send_signal(how)
        process.wait()
        eventually(lambda: not is_alive(engine), seconds=10)
    fraglab_json(*MATCH, *BRIEF, env=environment)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def bad_maps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad maps")
    for name in ("mixed.bsp", "a;quit.bsp", "cut.bsp"):
        (folder / name).write_bytes(game_file("maps/ps37ctf2.bsp"))
    (folder / "mixed.aas").write_bytes(game_file("maps/ps9ctf.aas"))
    (folder / "cut.aas").write_bytes(game_file("maps/ps37ctf2.aas")[:3000])
    nowhere = re.sub(
        rb"info_player|team_CTF_(?=\w+(spawn|player))",
        lambda found: b"x" * len(found[0]),
        game_file("maps/ps37ctf2.bsp"),
    )
    (folder / "nowhere.bsp").write_bytes(nowhere)
    (folder / "nowhere.aas").write_bytes(made_for(nowhere, game_file("maps/ps37ctf2.aas")))
    return folder


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ("--map islandctf", {}, "has no .aas file"),
        ("--map nowhere.bsp", {}, "crashes the game's server (Couldn't find a spawn point)"),
        ("--map oa_dm1", {}, "has no flags"),
        ("--map bastion", {}, "for the arena only"),
        ("--map a;quit.bsp", {}, "a name that the engine cannot take"),
        ("--map mixed.bsp", {}, "it was made for another version of the map"),
        ("--map cut.bsp", {}, "has a damaged .aas file"),
        ("--size 13", {}, "only 12 bots a side"),
        ("--extra-weapons", {}, "only the world 'openarena'"),
        ("", {"FRAGLAB_ENGINE": "gone"}, "ioq3ded, was not found at gone"),
        ("", {"FRAGLAB_ENGINE": "mixed.bsp"}, "Permission denied"),
        ("", {"FRAGLAB_QUAKE3_MODULE": "mixed.bsp"}, "invalid ELF header"),
        ("", {"CC": "gone", "FRAGLAB_CACHE": "new"}, "needs a C compiler"),
        ("", {"CC": "false", "FRAGLAB_CACHE": "new"}, "could not build"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(
    arguments, environment, cause, bad_maps, monkeypatch
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert cause in refusal(*MATCH, *arguments.split(), cwd=bad_maps)


def test_a_users_own_game_folder_is_played_from_and_never_written(tmp_path):
    folder = tmp_path / "my games +set; 100%" / "baseoa"
    folder.mkdir(parents=True)
    for archive in archives_in(find_data("quake3", [])):
        (folder / archive.name).symlink_to(archive)
    (folder / "autoexec.cfg").write_text("quit\n")
    with zipfile.ZipFile(tmp_path / "new map.pk3", "w") as archive:
        for suffix in ("bsp", "aas"):
            archive.writestr(f"MAPS/Mine+1.{suffix}", game_file(f"maps/ps37ctf2.{suffix}"))
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as download:
        download.write(tmp_path / "new map.pk3", "new map.pk3")
    before = sorted(tmp_path.rglob("*"))
    options = ("--game-dir", folder.parent, "--map", tmp_path / "download.zip")
    assert fraglab_json(*MATCH, *BRIEF, *options)["game_seconds"] == 30
    assert sorted(tmp_path.rglob("*")) == before


def test_doctor_finds_everything_or_says_how_to_get_it(monkeypatch):
    findings = {finding["name"]: finding for finding in fraglab_json("doctor")}
    assert Path(findings["engine"]["detail"]).is_file()
    assert findings["openarena trial"]["ok"]
    monkeypatch.setenv("CC", "gone")
    without = fraglab("doctor").stdout
    assert "MISSING" in without
    assert "apt-get install --no-install-recommends gcc" in without


def test_off_linux_doctor_says_that_the_engine_needs_linux(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        arena, engine = check_machine([])
    assert (arena.ok, engine.ok) == (True, False)
    assert "needs Linux" in engine.detail


@pytest.mark.slow
def test_bench_measures_every_figure_and_sets_the_engine_beside_the_arena(monkeypatch):
    """Every trial is played, but the figures come from round numbers that stand in for theirs."""
    known = {"speed": 2000, "workers_speed": 3600, "processes_speed": 4000, "engine_speed": 250}
    known |= {"engine_stock_speed": 400, "room": 90_000, "vizdoom": 3000}
    known |= {"camera": 42_000, "vizdoom_colour": 7000}
    known["all_agents_steps"], measured = 120_000, {}

    def play_once(trials, progress):
        measured.update((name, trial()) for name, trial in trials.items())
        return {name: known.get(name, measured[name]) for name in trials}

    for module in ("diagnostics.bench.speed", "diagnostics.bench.vision", "envs.camera_bench"):
        monkeypatch.setattr(f"fraglab.{module}.median_of_repeats", play_once)
    monkeypatch.setattr("fraglab.diagnostics.bench.vision.TRIALS", 2)
    monkeypatch.setattr("fraglab.envs.bench.median_of_repeats", play_once)
    began = time.perf_counter()
    figures = fraglab_json("bench", "--minutes", 0.1, "--workers", 1)
    seconds = time.perf_counter() - began
    expected = {"frame_microseconds": 25, "scaling": 0.9, "engine_kept": 0.625}
    expected |= {"arena_to_engine": 8, "arena_to_stock_engine": 5}
    assert {key: figures[key] for key in expected} == pytest.approx(expected)
    assert (figures["vision"]["room_frames"], figures["vision"]["room_to_vizdoom"]) == (90_000, 30)
    assert figures["vision"]["camera_to_vizdoom"] == 6
    assert figures["envs"]["agent_steps_to_engine"] == 120_000 / (250 * 12 * 20)
    # On any machine, each trial played its 6 s of game within the command's own time.
    assert all(measured[name] > 6 / seconds for name in known)
    assert 0 < figures["help_seconds"] + figures["start_seconds"] < seconds
    assert 20 < figures["peak_megabytes"] < 20_000  # neither bytes nor gigabytes


@pytest.mark.slow
def test_calibrate_finds_the_engines_traces_and_moves_in_ours_and_keeps_its_matches(monkeypatch):
    monkeypatch.setattr(physics_check, "RECORDING_MS", 100_000)
    arguments = ("--map", "ps37ctf2", "--probes", "rush", "--minutes", 1, "--hours", 0.03)
    (report,) = fraglab_json("calibrate", *arguments, "--probe-hours", 0.03)["maps"]
    assert report["collision"]["samples"] == 10_000
    assert report["collision"]["share"] >= 0.99
    assert report["movement"]["samples"] > 300
    assert report["movement"]["share"] >= 0.95
    assert report["policy_movement"]["samples"] > 300
    assert report["policy_movement"]["share"] >= 0.99
    frags = report["rates"]["frags"]["real"]["mean"]
    assert frags > 1000
    monkeypatch.setattr(physics_check, "SWEEPS", 10)
    monkeypatch.setattr(physics_check, "RECORDING_MS", 6000)
    assert f", {frags:.0f} ± " in fraglab("calibrate", *arguments, "--probes", "").stdout


@pytest.mark.slow
def test_evaluate_plays_each_map_to_its_captures_and_a_repeat_reads_them_back():
    arguments = ("evaluate", "rush", "--map", "ctf_gate1", "--map", "ps37ctf2", "--minutes", 2)
    result = fraglab_json(*arguments, "--captures", 2)
    assert [report["name"] for report in result["maps"]] == ["ctf_gate1", "ps37ctf2"]
    for world, wanted in (("real", 2), ("arena", 6)):
        tests = [report[world] for report in result["maps"]]
        assert all(sum(team["captures"] for team in test["teams"]) >= wanted for test in tests)
        assert all(test["matches"] % 2 == 0 for test in tests)
        assert result["mean"][world]["share"] == (tests[0]["share"] + tests[1]["share"]) / 2
    ours, theirs = (team["captures"] for team in result["maps"][0]["real"]["teams"])
    assert f" {ours}:{theirs} " in fraglab(*arguments, "--captures", 2).stdout


def test_evaluate_draws_no_reference_map_and_says_when_time_ran_out():
    done = fraglab("evaluate", "rush", "--draw", 1, "--minutes", 0.1, "--hours", 0.001)
    assert done.stdout.count("(drawn)") == done.stdout.count("ran out of time") == 1
    assert not any(f"{name} " in done.stdout for name in REFERENCE_MAPS)
