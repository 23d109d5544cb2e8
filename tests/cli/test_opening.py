"""A page opens in the user's browser, if a person is there to see it."""

import os
import pty
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from tests.support.commands import command

REPLAY = Path(__file__).parents[1] / "files/stored/version-1/match.replay"
PAGE = "my #1 match, 100% ü?.html"
SHOW = "import pathlib, fraglab.cli.output as o; o.show_page(pathlib.Path('page.html'), %s)"


def browsing(folder, words, is_terminal=True, **variables):
    """Gives the address that the user's browser was started with, and what stderr said."""
    (browser := folder / "browser").write_text(f'#!/bin/sh\nprintf %s "$1" > "{folder}/opened"\n')
    browser.chmod(0o755)
    # With nothing on the path, no other browser can be found.
    own = {"BROWSER": str(browser), "DISPLAY": "none", "WAYLAND_DISPLAY": None, "PATH": ""}
    given = {
        name: text for name, text in (os.environ | own | variables).items() if text is not None
    }
    screen, terminal = pty.openpty()
    with os.fdopen(screen), os.fdopen(terminal, "w") as output:
        pipes = {"stdout": output if is_terminal else subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(words, cwd=folder, env=given, text=True, check=True, **pipes)
    return (folder / "opened").read_text() if (folder / "opened").exists() else None, done.stderr


@pytest.mark.slow
def test_watch_opens_its_page_whatever_that_is_called(tmp_path):
    address, _ = browsing(tmp_path, command("watch", REPLAY, "--out", PAGE))
    parts = urlsplit(address)
    assert (parts.scheme, Path(unquote(parts.path))) == ("file", tmp_path / PAGE)
    assert "static-adapting" in (tmp_path / PAGE).read_text()


@pytest.mark.parametrize(
    ("opens", "conditions", "is_opened", "is_told"),
    [
        (True, {}, True, False),
        (False, {}, False, False),
        (True, {"is_terminal": False}, False, False),
        (True, {"DISPLAY": None}, False, True),
        (True, {"BROWSER": None}, False, True),
    ],
)
def test_without_a_browser_it_says_what_to_open(opens, conditions, is_opened, is_told, tmp_path):
    address, errors = browsing(tmp_path, [sys.executable, "-c", SHOW % opens], **conditions)
    page = (tmp_path / "page.html").as_uri()
    assert (address == page, f"Open {page}" in errors) == (is_opened, is_told)
