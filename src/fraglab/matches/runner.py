"""Where an experiment's matches are played: a world, its maps, and the workers."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from enum import IntEnum
from typing import Self

from fraglab.game.result import MatchResult
from fraglab.game.rules import Side
from fraglab.maps.catalogue import MapSource
from fraglab.matches.settings import PlaySettings
from fraglab.matches.workers import Workers, thread_count
from fraglab.matches.worlds import open_world
from fraglab.teams.team import TeamSpec
from fraglab.worlds.world import MatchLostError, MatchSpec, World

QUEUED_PER_WORKER = 4
RETRIES = 3  # of a lost match, in a long experiment

log = logging.getLogger(__name__)


class Purpose(IntEnum):
    """Part of every seed, so that no test match can have been a training match."""

    MATCH = 1
    TRAINING = 2
    TEST = 3
    LEARNER = 4
    CALIBRATION = 5
    LINEUP = 6
    OPPONENT = 7
    EVALUATION = 8
    ADAPTATION = 9
    SEARCH = 10
    LESSON = 11


class MatchRunner:
    def __init__(
        self,
        settings: PlaySettings,
        maps: Sequence[str | MapSource],
        workers: Workers,
        retries: int = 0,
        world: World | None = None,
        has_bots: bool = True,
    ) -> None:
        """A match that the world loses is played again, up to `retries` times."""
        self.settings, self._retries, self._has_bots = settings, retries, has_bots
        self.world = world or open_world(settings, workers)
        self.maps = [settings.map_source(m) if isinstance(m, str) else m for m in maps]
        self.workers = thread_count(workers)

    def prepare(self) -> None:
        for source in self.maps:
            self.world.prepare(source, self._has_bots)

    def map_digests(self) -> list[str]:
        return [source.digest() for source in self.maps]

    def __enter__(self) -> Self:
        self.prepare()
        # Kernels release the GIL, so threads use every core. With a cluster, they only wait.
        self._executor, self._is_closed = ThreadPoolExecutor(self.workers), False
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_closed = True
        with self.world.abandoning():
            self._executor.shutdown(cancel_futures=True)

    def spec(
        self, teams: tuple[TeamSpec, TeamSpec], purpose: Purpose, number: int, run: int = 0
    ) -> MatchSpec:
        """Match `number` of a series. Sides alternate, and the maps take two matches each."""
        settings = self.settings
        return MatchSpec(
            map=self.maps[number // 2 % len(self.maps)],
            entries=settings.entries(teams, Side(number % 2)),
            duration_ms=settings.duration_ms,
            seed=(purpose, run, number, settings.seed),
            frag_limit=settings.frag_limit,
        )

    def play(self, specs: Iterable[MatchSpec]) -> Iterator[MatchResult]:
        """The results, in order. Only a few are held at a time, so `specs` may be endless."""
        pending: deque[Future[MatchResult]] = deque()
        try:
            for spec in specs:
                pending.append(self._executor.submit(self._play, spec))
                if len(pending) >= QUEUED_PER_WORKER * self.workers:
                    yield _oldest_result(pending)
            while pending:
                yield _oldest_result(pending)
        finally:
            for future in pending:
                future.cancel()

    def _play(self, spec: MatchSpec) -> MatchResult:
        for _ in range(self._retries):
            try:
                return self.world.play(spec)
            except MatchLostError as error:
                if self._is_closed:
                    raise
                log.warning("%s Playing that match again.", error)
            # A crash may have been the seed's doing.
            spec = replace(spec, seed=(*spec.seed, 1))
        return self.world.play(spec)


def _oldest_result(pending: deque[Future[MatchResult]]) -> MatchResult:
    """A later match's failure is raised at once, without waiting for the oldest to end."""
    waiting = set(pending)
    while pending[0] in waiting:
        done, waiting = wait(waiting, return_when=FIRST_COMPLETED)
        for future in done:
            future.result()
    return pending.popleft().result()
