"""A room as a Gallery."""

from collections.abc import Iterator

import numpy as np

from fraglab.compiled import F32, Array, Struct, inline_kernel, kernel
from fraglab.learn.learner import Matrix
from fraglab.vision.brain import OUTPUTS, Action, Brain, Manner, react, seen_by
from fraglab.vision.retina import ROWS, Band, band_of
from fraglab.worlds.arena.camera.frames import Camera
from fraglab.worlds.arena.room.band import look
from fraglab.worlds.arena.room.hunt import ROOM_FRAME_MS, Hunt, begin, eye_of, step
from fraglab.worlds.arena.room.plan import Room, build_room
from fraglab.worlds.arena.room.teacher import teach
from fraglab.worlds.gallery import TRIAL_SECONDS, Glimpse, Score, Trial

TRIAL_FRAMES = TRIAL_SECONDS * 1000 // ROOM_FRAME_MS


class Notes(Struct):
    rows: Array[F32]  # for each frame: the retina's values, then the teacher's action


class RoomGallery:
    frames_a_second = 1000 / ROOM_FRAME_MS

    def __init__(self, name: str) -> None:
        self._room = build_room(name)

    def play(self, trial: Trial) -> Score:
        hunt = self._begin(trial)
        _play(self._room, hunt, trial.awake_brain(), Band())
        return Score(hunt.kills, TRIAL_FRAMES)

    def film(self, trial: Trial, colour: bool) -> Iterator[Glimpse]:
        hunt, brain = self._begin(trial), trial.awake_brain()
        camera = Camera(self._room.terrain, self._room.decor)
        for _ in range(TRIAL_FRAMES):
            view = eye_of(hunt), hunt.agent.yaw, 0.0, hunt.figures
            grey = camera.frame(*view)
            frame = camera.frame(*view, colour=True) if colour else grey
            step(self._room, hunt, react(brain, band_of(grey)))
            yield Glimpse(frame, seen_by(brain), hunt.time_ms / 1000, hunt.kills)

    def lesson(self, trial: Trial, teacher_acts: bool) -> tuple[Matrix, Matrix]:
        """For each frame, what the agent's retina saw, and what the teacher would do."""
        rows = np.zeros((TRIAL_FRAMES, ROWS * len(trial.brain.blocks) + OUTPUTS), np.float32)
        notes = Notes(rows=Array.of(F32, rows.ravel()))
        _take_notes(
            self._room, self._begin(trial), trial.awake_brain(), Band(), notes, teacher_acts
        )
        return rows[:, :-OUTPUTS].astype(float), rows[:, -OUTPUTS:].astype(float)

    def close(self) -> None:
        pass

    def _begin(self, trial: Trial) -> Hunt:
        hunt = Hunt()
        begin(self._room, hunt, trial.seed, trial.enemy_speed)
        return hunt


@inline_kernel
def _decide(room: Room, hunt: Hunt, brain: Brain, band: Band) -> Action:
    if brain.manner == Manner.SEEING:
        look(room, hunt, band)
    return react(brain, band)


@kernel
def _play(room: Room, hunt: Hunt, brain: Brain, band: Band) -> None:
    for _ in range(TRIAL_FRAMES):
        step(room, hunt, _decide(room, hunt, brain, band))


@kernel
def _take_notes(
    room: Room, hunt: Hunt, brain: Brain, band: Band, notes: Notes, teacher_acts: bool
) -> None:
    inputs = ROWS * len(brain.blocks)
    for first in range(0, len(notes.rows), inputs + OUTPUTS):
        own, taught = _decide(room, hunt, brain, band), teach(room, hunt)
        for number in range(inputs):
            notes.rows[first + number] = brain.inputs[number]
        for number in range(OUTPUTS):
            notes.rows[first + inputs + number] = taught[number]
        step(room, hunt, taught if teacher_acts else own)
