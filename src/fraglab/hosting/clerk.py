"""Writes files on a thread of its own, so that a slow or full disk never holds up the game."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from fraglab.errors import UserError

log = logging.getLogger(__name__)


class Clerk(ThreadPoolExecutor):
    """It keeps their order, and finishes them all before it is closed."""

    def __init__(self) -> None:
        super().__init__(1)

    def write(self, job: Callable[[], object]) -> None:
        self.submit(_carry_out, job)

    def catch_up(self) -> None:
        self.submit(int).result()


def _carry_out(job: Callable[[], object]) -> None:
    try:
        job()
    except UserError as error:
        log.warning("%s", error)
    except Exception:
        log.exception("A file could not be written.")
