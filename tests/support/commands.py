"""Running the command, as a user does."""

import io
import json
import logging
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout

from fraglab.cli.main import run


def command(*arguments):
    return [sys.executable, "-m", "fraglab", *map(str, arguments)]


def fraglab(*arguments, cwd=".", **options):
    """A process takes seconds to start, so it gets its own only if there are `options` for that."""
    if options:
        pipes = {"capture_output": True, "text": True, "timeout": 600}
        return subprocess.run(command(*arguments), cwd=cwd, **pipes, **options)
    output, errors, logger = io.StringIO(), io.StringIO(), logging.getLogger("fraglab")
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        with chdir(cwd), redirect_stdout(output), redirect_stderr(errors):
            run(list(map(str, arguments)))
    except SystemExit as ending:
        code = ending.code
    finally:
        logger.handlers = []
        logger.setLevel(logging.NOTSET)
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return subprocess.CompletedProcess(arguments, code, output.getvalue(), errors.getvalue())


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
