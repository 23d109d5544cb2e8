"""A progress bar on a terminal, and a plain line now and then anywhere else."""

import sys
import time
from datetime import timedelta
from typing import Self

from rich import progress
from rich.console import Console

LINE_SECONDS = 10.0


class ProgressDisplay:
    def __init__(self) -> None:
        self._stage = ""
        self._bar: progress.Progress | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(bar_width=16),
                progress.MofNCompleteColumn(),
                progress.TextColumn("{task.fields[status]}", markup=False),
                console=Console(stderr=True),
                refresh_per_second=4,
                redirect_stdout=False,
            )
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, stage: str, done: int, total: int, note: str = "") -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._began, self._done_before, self._last_line = stage, now, done, now
            if self._bar:
                self._task = self._bar.add_task(stage, status="")
        status = [note] if note else []
        if self._done_before < done < total:
            left = (now - self._began) * (total - done) / (done - self._done_before)
            status.insert(0, f"{timedelta(seconds=round(left))} left")
        if self._bar:
            self._bar.update(self._task, completed=done, total=total, status=", ".join(status))
        elif now - self._last_line >= LINE_SECONDS:
            self._last_line = now
            print(", ".join([f"{stage}: {done}/{total}", *status]), file=sys.stderr, flush=True)
