"""Where a vision experiment's trials are played: a gallery, and the workers."""

import math
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import chain
from typing import Self

import numpy as np

from fraglab.experiments.venue import Purpose
from fraglab.experiments.vision.settings import world_of
from fraglab.experiments.workers import Cluster, Workers, thread_count
from fraglab.vision.brain import Brain, Manner
from fraglab.vision.rooms import USUAL_DETAILS, Details
from fraglab.worlds.arena.room.gallery import RoomGallery
from fraglab.worlds.doom.gallery import DoomGallery
from fraglab.worlds.gallery import Gallery, Score, Trial

PURPOSE_BITS = 4


def open_gallery(room: str, details: Details, workers: int = 1) -> Gallery:
    return DoomGallery(room, workers) if world_of(room) == "vizdoom" else RoomGallery(room, details)


def trial_seeds(purpose: Purpose, count: int, *place: int) -> list[int]:
    """The purpose is in each seed's low bits, so no test trial can have been a training trial."""
    bits = np.random.SeedSequence((purpose, *place)).generate_state(count)
    seeds: list[int] = (bits << PURPOSE_BITS | purpose.value).tolist()
    return seeds


class GalleryVenue:
    def __init__(self, room: str, workers: Workers, details: Details = USUAL_DETAILS) -> None:
        self._room, self._details, self._count = room, details, thread_count(workers)
        self._cluster = workers if isinstance(workers, Cluster) else None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if not self._cluster:
                gallery = open_gallery(self._room, self._details, self._count)
                self._gallery = stack.enter_context(closing(gallery))
                self._gallery.play(Trial(Brain(manner=Manner.RANDOM), 0))  # compiling is no play
            self._executor = ThreadPoolExecutor(self._count)
            stack.callback(self._executor.shutdown, cancel_futures=True)
            self._close = stack.pop_all().close
        return self

    def __exit__(self, *exception: object) -> None:
        if self._cluster:
            self._cluster.cancel()
        self._close()

    def play(self, trials: Sequence[Trial]) -> list[Score]:
        if not self._cluster:
            spread = self._executor.map if self._count > 1 else map
            return list(spread(self._gallery.play, trials))
        # A trial takes less time than sending it does, so they go in bundles.
        size = math.ceil(len(trials) / self._count)
        bundles = [trials[first : first + size] for first in range(0, len(trials), size)]
        send = partial(self._cluster.call, _play_on_worker, self._room, self._details)
        return list(chain.from_iterable(self._executor.map(send, bundles)))


_opening = threading.Lock()


def _play_on_worker(room: str, details: Details, trials: Sequence[Trial]) -> list[Score]:
    with _opening:
        gallery = _workers_gallery(room, details, threading.get_ident())
    return list(map(gallery.play, trials))


@cache
def _workers_gallery(room: str, details: Details, thread: int) -> Gallery:
    """It lasts as long as the worker does."""
    return open_gallery(room, details)
