"""Keeps an engine and the thread that answers it on one core.

They take turns, thousands of times a second. Waking another core for each turn doubles its cost.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def one_free_core() -> Iterator[None]:
    """For this thread and what it starts. With every core taken, the scheduler chooses."""
    usual = os.sched_getaffinity(0)
    # A socket's name is a claim that other fraglabs see, and that ends with its process.
    with socket.socket(socket.AF_UNIX) as claim:
        for core in sorted(usual, reverse=True):
            with suppress(OSError):
                claim.bind(f"\0fraglab-core-{core}")
                os.sched_setaffinity(0, {core})
                break
        try:
            yield
        finally:
            os.sched_setaffinity(0, usual)
