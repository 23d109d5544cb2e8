"""Ctrl-C is always heard, and leaves nothing lying about."""

import ctypes
import signal
import subprocess
import sys
import threading
import time

import gymnasium
import numpy as np
import pytest
from numba import njit

import fraglab.envs
from fraglab import Role, Team
from tests.support.commands import command
from tests.support.engines import eventually

raise_signal = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(("raise", ctypes.CDLL(None)))
SIGINT = signal.SIGINT.value


@pytest.fixture(autouse=True)
def as_at_a_terminal():
    before = signal.signal(SIGINT, signal.default_int_handler)
    yield
    signal.signal(SIGINT, before)


@njit
def press_ctrl_c(player, squad):
    raise_signal(SIGINT)
    return Role.ATTACK


def play_a_match(red, blue, folder):
    fraglab.match(red, blue, size=1, minutes=0.2, matches=1, replay=folder / "first.replay")


def play_an_episode(red, blue, folder):
    env = gymnasium.make("fraglab/Ctf-v0", red=red, blue=blue, size=1)
    env.reset(seed=1)
    for _ in range(240):
        env.step(np.zeros(16))


@pytest.mark.parametrize("play", [play_a_match, play_an_episode])
def test_ctrl_c_in_compiled_code_is_not_lost_in_the_next_python_decision(play, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        play(Team(leader=press_ctrl_c), Team(leader=lambda player, squad: Role.ATTACK), tmp_path)
    play(Team(leader=lambda player, squad: Role.ATTACK), "stock", tmp_path)


def test_ctrl_c_does_not_wait_for_the_end_of_a_match():
    orders = []

    def slow_leader(player, squad):
        if not orders:
            signal.pthread_kill(threading.main_thread().ident, SIGINT)
        orders.append(Role.DEFEND)
        time.sleep(0.01)
        return Role.DEFEND

    with pytest.raises(KeyboardInterrupt):
        fraglab.match(Team(leader=slow_leader), size=1, minutes=300, matches=1)
    assert len(orders) < 300 * 3  # it is asked at least every 20 s


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_stopped_command_leaves_the_old_replay_and_nothing_else(stop, code, tmp_path):
    replay = tmp_path / "old.replay"
    fraglab.match("stock", minutes=0.1, matches=1, replay=replay)
    old = replay.read_bytes()
    words = command("match", "stock", "stock", "--size", 16, "--minutes", 120, "--replay", replay)
    with subprocess.Popen(words) as process:
        eventually(lambda: len(list(tmp_path.iterdir())) > 1, seconds=200)
        process.send_signal(stop)
    assert process.returncode == code
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_the_command_starts_where_there_is_no_sighup():
    as_on_windows = "import signal; del signal.SIGHUP; from fraglab.cli.main import main; main()"
    printed = subprocess.check_output([sys.executable, "-c", as_on_windows, "--version"], text=True)
    assert fraglab.__version__ in printed
