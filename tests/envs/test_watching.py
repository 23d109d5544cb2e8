"""People look on: in a window, or through the game's own client."""

import os
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import gymnasium
import numpy as np
import pytest
from PIL import ImageGrab

from fraglab import UserError
from fraglab.envs import ctf_v0
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client, find_install
from tests.envs.test_envs import BRIEF, action, named
from tests.support.engines import children, eventually, set_up_client, status, type_in_client
from tests.support.servers import listening_addresses


@pytest.mark.parametrize(
    ("name", "options"), [("Ctf", BRIEF), ("Room", {"frame_skip": 2, "room": "hard"})]
)
def test_a_window_shows_the_picture_no_faster_than_real_time(
    name, options, screen, monkeypatch, request
):
    monkeypatch.setenv("SDL_VIDEO_WINDOW_POS", "0,0")
    shown, drawn = (
        gymnasium.make(f"fraglab/{name}-v0", render_mode=mode, **options)
        for mode in ("human", "rgb_array")
    )
    request.addfinalizer(shown.close)  # for Xlib ends a process whose screen goes away
    keys = np.full(shown.action_space.shape, 0.2, np.float32)
    for env in (drawn, shown):
        env.reset(seed=1)
        began = os.times().elapsed
        for _ in range(20):
            env.step(keys)
    assert os.times().elapsed - began > 0.95 and shown.render() is None
    corner = drawn.render().repeat(3, axis=0).repeat(3, axis=1)[:240, :320]
    assert len(np.unique(corner)) > 3
    eventually(lambda: np.array_equal(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]), corner), 5)
    shown.close()
    eventually(lambda: not np.any(ImageGrab.grab(xdisplay=os.environ["DISPLAY"])), 5)


def test_without_a_screen_a_window_is_refused(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    for name in ("Ctf", "Room"):
        with pytest.raises(UserError, match="needs a screen, and DISPLAY is not set"):
            gymnasium.make(f"fraglab/{name}-v0", render_mode="human")
    monkeypatch.setenv("DISPLAY", "no screen at all")
    with pytest.raises(UserError, match="needs a screen"):
        gymnasium.make("fraglab/Room-v0", render_mode="human").reset()


def test_a_person_joins_an_episode_and_its_agents_know_of_them(screen, tmp_path):
    set_up_client(name="Guest")
    env = ctf_v0.parallel_env(world="openarena", agents="red", size=1, port=0)
    env.reset(seed=1, options={"replay": tmp_path / "joined.replay"})
    (engine,) = children(os.getpid(), "ioq3ded")
    assert listening_addresses(engine) == [f"0100007F:{env.port:04X}"]
    address, teammates = Address(ip_address("127.0.0.1"), env.port), []

    def join():
        program, install = find_client([]), find_install("openarena", [])
        with running_client(program, install, [], address, tmp_path / "client.log") as client:
            eventually(lambda: "Guest" in status(env.port)[1])
            assert not any(teammates)
            type_in_client(client.pid, "team red", until=lambda: any(teammates))

    with ThreadPoolExecutor() as threads:
        joining = threads.submit(join)
        while not joining.done():
            seen = env.step({"red_0": action(turn_left=0.1)})[0]["red_0"]
            teammates.append(named(seen).teammates[0].motion.bearing.nearness)
    joining.result()
    assert env.state() in env.state_space
    env.reset()
    assert listening_addresses(*children(os.getpid(), "ioq3ded")) == [
        f"0100007F:{address.port:04X}"
    ]
    env.close()
