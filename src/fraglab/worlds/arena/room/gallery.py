"""A room as a Gallery."""

from collections.abc import Iterator

import numpy as np

from fraglab.compiled import F32, Array, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.learn.learner import Matrix
from fraglab.vision.brain import (
    OUTPUTS,
    Action,
    Brain,
    Manner,
    blocks_of,
    input_count,
    react,
    seen_by,
)
from fraglab.vision.retina import COLOURS, View, view_of
from fraglab.vision.rooms import USUAL_DETAILS, Details
from fraglab.worlds.arena.camera.looks import LUMA
from fraglab.worlds.arena.room.band import look
from fraglab.worlds.arena.room.hunt import ROOM_FRAME_MS, Hunt, begin, step
from fraglab.worlds.arena.room.plan import Room, build_room
from fraglab.worlds.arena.room.teacher import teach
from fraglab.worlds.arena.room.view import RoomCamera
from fraglab.worlds.gallery import TRIAL_SECONDS, Glimpse, Score, Trial

TRIAL_FRAMES = TRIAL_SECONDS * 1000 // ROOM_FRAME_MS
PRIMARIES = Array.of(Vec, np.eye(COLOURS))


class Notes(Struct):
    rows: Array[F32]  # for each frame: the retina's values, then the teacher's action


class RoomGallery:
    frames_a_second = 1000 / ROOM_FRAME_MS

    def __init__(self, name: str, details: Details = USUAL_DETAILS) -> None:
        self._room = build_room(name, details)

    def play(self, trial: Trial) -> Score:
        hunt = self._begin(trial)
        _play(self._room, hunt, trial.awake_brain())
        return Score(hunt.kills, TRIAL_FRAMES)

    def film(self, trial: Trial, colour: bool) -> Iterator[Glimpse]:
        hunt, brain = self._begin(trial), trial.awake_brain()
        camera = RoomCamera(self._room)
        for _ in range(TRIAL_FRAMES):
            seen = camera.frame(hunt, brain.sees_colour)
            frame = seen if colour == brain.sees_colour else camera.frame(hunt, colour)
            step(self._room, hunt, react(brain, view_of(seen)))
            yield Glimpse(frame, blocks_of(brain), seen_by(brain), hunt.time_ms / 1000, hunt.kills)

    def lesson(self, trial: Trial, teacher_acts: bool) -> tuple[Matrix, Matrix]:
        """For each frame, what the agent's retina saw, and what the teacher would do."""
        rows = np.zeros((TRIAL_FRAMES, input_count(trial.brain) + OUTPUTS), np.float32)
        notes = Notes(rows=Array.of(F32, rows.ravel()))
        _take_notes(self._room, self._begin(trial), trial.awake_brain(), notes, teacher_acts)
        return rows[:, :-OUTPUTS].astype(float), rows[:, -OUTPUTS:].astype(float)

    def close(self) -> None:
        pass

    def _begin(self, trial: Trial) -> Hunt:
        hunt = Hunt()
        begin(self._room, hunt, trial.seed, trial.enemy_speed)
        return hunt


@inline_kernel
def _decide(room: Room, hunt: Hunt, brain: Brain, view: View) -> Action:
    if brain.sees_colour:
        for colour in range(COLOURS):
            look(room, hunt, PRIMARIES[colour], view.bands[colour])
    elif brain.manner == Manner.SEEING:
        look(room, hunt, LUMA, view.bands[0])
    return react(brain, view)


@kernel
def _play(room: Room, hunt: Hunt, brain: Brain) -> None:
    view = scratch(View)
    for _ in range(TRIAL_FRAMES):
        step(room, hunt, _decide(room, hunt, brain, view))


@kernel
def _take_notes(room: Room, hunt: Hunt, brain: Brain, notes: Notes, teacher_acts: bool) -> None:
    inputs, view = input_count(brain), scratch(View)
    for first in range(0, len(notes.rows), inputs + OUTPUTS):
        own, taught = _decide(room, hunt, brain, view), teach(room, hunt)
        for number in range(inputs):
            notes.rows[first + number] = brain.inputs[number]
        for number in range(OUTPUTS):
            notes.rows[first + inputs + number] = taught[number]
        step(room, hunt, taught if teacher_acts else own)
