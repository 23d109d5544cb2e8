"""Running the real command, as a user does."""

import json
import subprocess
import sys


def command(*arguments):
    return [sys.executable, "-m", "fraglab", *map(str, arguments)]


def fraglab(*arguments, **options):
    return subprocess.run(
        command(*arguments), capture_output=True, text=True, timeout=600, **options
    )


def fraglab_json(*arguments, **options):
    done = fraglab(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The message of a command that must be refused."""
    done = fraglab(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr
