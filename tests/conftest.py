import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from fraglab.diagnostics.doctor import check_machine
from fraglab.errors import UserError
from fraglab.files import encodable
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine.cores import one_free_core

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

BROWSERS = {
    "chromium": (("chromium", "chromium-browser"), {}),
    # This channel drives an unpatched Firefox. Its scrollbars then take no room, as in Chromium.
    "firefox": (
        ("firefox-esr", "firefox"),
        {"channel": "moz-firefox", "firefox_user_prefs": {"ui.useOverlayScrollbars": 1}},
    ),
}


def go_without(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Logs and the client's settings go here, and not among the developer's."""
    for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp(name)))


@pytest.fixture(scope="session")
def openarena():
    try:
        find_map("ps37ctf2")
    except UserError:
        go_without("OpenArena is not installed: apt-get install --no-install-recommends openarena")


@pytest.fixture(scope="session")
def real_game(openarena):
    for finding in check_machine([]):
        if not finding.ok:
            go_without(finding.detail)


@pytest.fixture(scope="session")
def training_libraries():
    """Mark a test that needs them as slow, since only `make test-all` installs them."""
    if not all(map(find_spec, ("torch", "stable_baselines3", "onnxscript"))):
        go_without("Training by gradients needs PyTorch: pip install 'fraglab[train]'")


@pytest.fixture
def systemd():
    return shutil.which("systemd-analyze") or go_without("It needs: apt-get install systemd")


@pytest.fixture
def one_core(real_game):
    """For a test that steps an engine itself, which takes half as long so."""
    with one_free_core():
        yield


# Firefox takes seconds to start.
@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request):
    programs, options = BROWSERS[request.param]
    if not (program := next(filter(None, map(shutil.which, programs)), None)):
        go_without(f"The pages need a browser: apt-get install {programs[0]}")
    with sync_playwright() as playwright:
        launched = getattr(playwright, request.param).launch(executable_path=program, **options)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """In each browser. The test fails if the page complains, or fetches anything."""
    context, faults = browser.new_context(offline=True), []

    def opened(path, width=1280, height=800):
        page, address = context.new_page(), path.as_uri()
        page.set_viewport_size({"width": width, "height": height})
        page.on("console", lambda note: faults.append(note.text) if note.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: faults.append(sent.url) if sent.url != address else None)
        page.goto(address)
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture
def screen(real_game, monkeypatch):
    if not shutil.which("Xvfb"):
        go_without("The client needs a virtual screen: apt-get install xvfb libgl1-mesa-dri")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp"]
    command.append("-noreset")  # or it refuses clients for a moment after the last has left
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Parallel workers cannot send a log that names a file whose name is not UTF-8."""
    report = yield
    report.sections = [(title, encodable(text)) for title, text in report.sections]
    return report
