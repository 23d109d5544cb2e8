"""Where a vision experiment's trials are played: a gallery, and the workers."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np

from fraglab.experiments.venue import Purpose
from fraglab.experiments.vision_settings import world_of
from fraglab.vision.brain import Brain, Manner
from fraglab.worlds.arena.room.gallery import RoomGallery
from fraglab.worlds.doom.gallery import DoomGallery
from fraglab.worlds.gallery import Gallery, Score, Trial

PURPOSE_BITS = 4


def open_gallery(room: str, workers: int = 1) -> Gallery:
    return DoomGallery(room, workers) if world_of(room) == "vizdoom" else RoomGallery(room)


def trial_seeds(purpose: Purpose, count: int, *place: int) -> list[int]:
    """The purpose is in each seed's low bits, so no test trial can have been a training trial."""
    bits = np.random.SeedSequence((purpose, *place)).generate_state(count)
    seeds: list[int] = (bits << PURPOSE_BITS | purpose.value).tolist()
    return seeds


class GalleryVenue:
    def __init__(self, room: str, workers: int) -> None:
        self._room, self._workers = room, workers

    def __enter__(self) -> Self:
        self.gallery = open_gallery(self._room, self._workers)
        self.gallery.play(Trial(Brain(manner=Manner.RANDOM), 0))  # compiling is not playing
        self._executor = ThreadPoolExecutor(self._workers)
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.shutdown(cancel_futures=True)
        self.gallery.close()

    def play(self, trials: Sequence[Trial]) -> list[Score]:
        spread = self._executor.map if self._workers > 1 else map
        return list(spread(self.gallery.play, trials))
