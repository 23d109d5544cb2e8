"""Where an experiment's matches are played: a world, its maps, and the workers."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum
from pathlib import Path
from typing import Self

from fraglab.experiments.settings import PlaySettings
from fraglab.game.result import MatchResult
from fraglab.game.rules import Side
from fraglab.maps.catalogue import find_map
from fraglab.teams.team import Team
from fraglab.worlds.arena.world import Arena
from fraglab.worlds.world import Entry, Fixture, World

QUEUED_PER_WORKER = 4


class Purpose(IntEnum):
    """Part of every seed, so that no test match can have been a training match."""

    MATCH = 1
    TRAINING = 2
    TEST = 3
    LEARNER = 4


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Venue:
    def __init__(self, settings: PlaySettings, maps: Sequence[str], workers: int | None) -> None:
        self.settings = settings
        self.maps = [
            find_map(name, [Path(folder) for folder in settings.game_dirs]) for name in maps
        ]
        self.world: World = Arena()
        self.workers = workers or usable_cores()

    def prepare(self) -> None:
        for source in self.maps:
            self.world.prepare(source)

    def __enter__(self) -> Self:
        self.prepare()
        # Kernels release the GIL, so threads use every core and share one copy of each map.
        self._executor = ThreadPoolExecutor(self.workers)
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def fixture(
        self, teams: tuple[Team, Team], purpose: Purpose, number: int, run: int = 0
    ) -> Fixture:
        """Match `number` of a series. Sides alternate, and the maps take two matches each."""
        settings, side = self.settings, Side(number % 2)
        return Fixture(
            map=self.maps[number // 2 % len(self.maps)],
            entries=(
                Entry(teams[0], side, settings.size, settings.skill),
                Entry(
                    teams[1],
                    Side(1 - side),
                    settings.size,
                    settings.opponent_skill or settings.skill,
                ),
            ),
            duration_ms=settings.duration_ms,
            seed=(purpose, run, number, settings.seed),
        )

    def play(self, fixtures: Iterable[Fixture]) -> Iterator[MatchResult]:
        """The results, in order. Only a few are held at a time, so `fixtures` may be endless."""
        pending: deque[Future[MatchResult]] = deque()
        try:
            for fixture in fixtures:
                pending.append(self._executor.submit(self.world.play, fixture))
                if len(pending) >= QUEUED_PER_WORKER * self.workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
