"""What a vision agent's genes stand for: the network's weights, then any of the retina's."""

import numpy as np

from fraglab.experiments.galleries import trial_seeds
from fraglab.experiments.venue import Purpose
from fraglab.experiments.vision_settings import VisionSettings
from fraglab.learn.learner import Vector
from fraglab.vision import retina
from fraglab.vision.agent import Agent
from fraglab.vision.brain import Brain, Manner, new_brain, weight_count
from fraglab.vision.imitation import imitate
from fraglab.worlds.arena.room.gallery import RoomGallery
from fraglab.worlds.gallery import Trial

LESSON_ROUNDS, LESSON_TRIALS = 2, 8  # in a round


class VisionGenome:
    def __init__(self, settings: VisionSettings) -> None:
        self._settings = settings
        self._blocks = retina.GRADUATED if settings.retina == "graduated" else retina.UNIFORM
        if settings.widths:
            self._blocks = retina.mirrored(settings.widths)
        self._weights = weight_count(len(self._blocks))
        self.genes = self._weights + self._blocks.size * (settings.retina == "evolved")

    def brain(self, genome: Vector) -> Brain:
        manner = Manner.BLIND if self._settings.retina == "blind" else Manner.SEEING
        return new_brain(self._blocks_of(genome), genome[: self._weights], manner)

    def agent(self, genome: Vector) -> Agent:
        return Agent(
            format_version=1,
            room=self._settings.room,
            blind=self._settings.retina == "blind",
            blocks=self._blocks_of(genome).tolist(),
            weights=genome[: self._weights].tolist(),
        )

    def taught(self, run: int) -> Vector:
        """The teacher plays the first round. After that the pupil does, and is corrected."""
        settings, genome, lessons = self._settings, np.zeros(self.genes), []
        gallery = RoomGallery(settings.room)
        random = np.random.default_rng((Purpose.LESSON, run, settings.seed))
        for number in range(LESSON_ROUNDS):
            for seed in trial_seeds(Purpose.LESSON, LESSON_TRIALS, run, number, settings.seed):
                lessons.append(gallery.lesson(Trial(self.brain(genome), seed), number == 0))
            inputs, actions = map(np.vstack, zip(*lessons, strict=True))
            genome[: self._weights] = imitate(inputs, actions, random)
        return genome

    def _blocks_of(self, genome: Vector) -> retina.Blocks:
        is_evolved = self._settings.retina == "evolved"
        return retina.evolved(genome[self._weights :]) if is_evolved else self._blocks
