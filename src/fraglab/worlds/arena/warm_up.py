"""Compiling the arena's step in another process, while this one prepares its first map."""

import inspect
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from fraglab.compiled.store import KernelStore
from fraglab.state.level import Level
from fraglab.worlds.arena.state import Batch
from fraglab.worlds.arena.step import advance


@contextmanager
def warming_up() -> Iterator[None]:
    """Afterwards the step is ready. If the other process failed, this one has compiled it."""
    with ExitStack() as stack:
        if not KernelStore(inspect.unwrap(advance)).path.exists():
            helper = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(stack.enter_context(helper).kill)
        yield
        _compile_step()  # which waits for whoever is at it


def _compile_step() -> None:
    advance(Level(), Batch(), 0, 0)


if __name__ == "__main__":
    _compile_step()
