"""A map's faces, for a view through a player's eyes. A replay holds only the floor."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.maps.catalogue import MapSource
from fraglab.physics.terrain import build_terrain
from fraglab.render.labels import Label
from fraglab.render.mesh import visible_faces
from fraglab.replays.file import Replay
from fraglab.replays.layout import NO_FLOOR

# Corners go anticlockwise, seen from outside. Model n + 1 is mover n, at rest.
FACE = np.dtype([("corners", "(4, 3)<i4"), ("label", "u1"), ("model", "u1")])
FACE_SCALE = 8  # to a unit, so that slanting faces meet without cracks
MOST_FLOOR_CELLS = 200  # each way


def faces_of_map(source: MapSource) -> NDArray[Any]:
    found = visible_faces(build_terrain(source.blueprint()))
    faces = np.zeros(len(found), FACE)
    faces["corners"] = (found["corners"]["rows"] * FACE_SCALE).round()
    faces["label"], faces["model"] = found["label"], found["model"]
    return faces


def faces_of_floor(replay: Replay) -> NDArray[Any]:
    """One for each level stretch of a row of cells."""
    floor, step = replay.header.floor, -(-max(replay.floor.shape) // MOST_FLOOR_CELLS)
    heights = np.pad(replay.floor[::step, ::step], ((0, 0), (1, 1)), constant_values=NO_FLOOR)
    rows, edges = np.nonzero(heights[:, 1:] != heights[:, :-1])
    levels = heights[rows, edges + 1]
    starts = np.flatnonzero(levels != NO_FLOOR)
    across = np.stack([edges[starts], edges[starts + 1]], 1)[:, [0, 1, 1, 0]]
    along, side = rows[starts, None] + [0, 0, 1, 1], floor.spacing * step
    corners = floor.x + across * side, floor.y + along * side, levels[starts, None] + 0 * along
    faces = np.zeros(len(starts), FACE)
    faces["corners"], faces["label"] = np.stack(corners, 2) * FACE_SCALE, Label.FLOOR
    return faces
