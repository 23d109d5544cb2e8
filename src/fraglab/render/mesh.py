"""A map's faces, in a tree of boxes whose branches hold eight each."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import I32, Array, Struct
from fraglab.compiled.lanes import WIDTH
from fraglab.physics.brushes import Floats, Ints
from fraglab.physics.terrain import Terrain
from fraglab.render.faces import Face, faces_of
from fraglab.render.labels import Label
from fraglab.render.leaves import Leaf, Points, leaves_of
from fraglab.render.paints import Palette, paints_of_map

MARGIN = 0.25  # by which a box is larger than what it holds, so that rounding hides nothing
LIQUIDS = (Label.WATER, Label.SLIME, Label.LAVA)


class MeshBranch(Struct):
    centres: Points
    reaches: Points  # from the centre to a corner
    holds: Annotated[Array[I32], WIDTH]  # a branch's number, or a leaf's with its bits flipped
    lanes_in_use: int  # a bit for each


class Mesh(Struct):
    branches: Array[MeshBranch]  # branch n is the root of the terrain's model n
    leaves: Array[Leaf]
    palette: Palette


def build_mesh(terrain: Terrain, palette: Palette) -> Mesh:
    faces = visible_faces(terrain)
    branches, groups = _grow_trees(faces, models=1 + len(terrain.movers))
    leaves = leaves_of(faces, paints_of_map(faces, palette), groups)
    return Mesh(
        branches=Array.of(MeshBranch, branches), leaves=Array.of(Leaf, leaves), palette=palette
    )


def visible_faces(terrain: Terrain) -> NDArray[Any]:
    """Of the solids, and the liquids' tops."""
    volumes = faces_of(terrain.volumes).numpy
    tops = volumes[np.isin(volumes["label"], LIQUIDS) & (volumes["normal"][:, 2] > 0)]
    faces = np.concatenate([faces_of(terrain.solids).numpy, tops], dtype=Face.dtype)
    return np.asarray(faces[~_are_outermost_sky(faces)])


def _are_outermost_sky(faces: NDArray[Any]) -> NDArray[np.bool_]:
    """Sky with none of the map behind it needs no drawing, since a blank pixel is sky."""
    is_sky = faces["label"] == Label.SKY
    corners = faces["corners"]["rows"][~is_sky].reshape(-1, 3)
    normals, which = np.unique(faces["normal"][is_sky], axis=0, return_inverse=True)
    least = np.array([(corners @ normal).min(initial=np.inf) for normal in normals])
    is_sky[is_sky] = least[which.ravel()] > faces["distance"][is_sky] - MARGIN
    return np.asarray(is_sky)


def _grow_trees(faces: NDArray[Any], models: int) -> tuple[NDArray[Any], list[Ints]]:
    """The branches, and the faces of each leaf."""
    corners = faces["corners"]["rows"]
    boxes = np.hstack([corners.min(axis=1) - MARGIN, corners.max(axis=1) + MARGIN])
    groups = [np.flatnonzero(faces["model"] == model) for model in range(models)]
    leaves: list[Ints] = []
    rows = []
    for group in groups:  # which grows as it is read
        parts = _divide(group, boxes) if len(group) else []
        lows, highs, holds = np.zeros((3, WIDTH)), np.zeros((3, WIDTH)), np.zeros(WIDTH)
        for lane, part in enumerate(parts):
            lows[:, lane], highs[:, lane] = boxes[part, :3].min(axis=0), boxes[part, 3:].max(axis=0)
            holds[lane] = len(groups) if len(part) > WIDTH else ~len(leaves)
            (groups if len(part) > WIDTH else leaves).append(part)
        centres, reaches = tuple((lows + highs) / 2), tuple((highs - lows) / 2)
        rows.append((centres, reaches, (holds,), (1 << len(parts)) - 1))
    return np.array(rows, MeshBranch.dtype), leaves


def _divide(group: Ints, boxes: Floats) -> list[Ints]:
    """Into at most a part for each lane, of which all but one fill a whole tree.

    Each cut is along an axis or by size, whichever costs least.
    """
    room = WIDTH
    while room * WIDTH < len(group):
        room *= WIDTH

    def halve(part: Ints) -> list[Ints]:
        if len(part) <= room:
            return [part]
        cuts, (lows, highs) = np.arange(room, len(part), room), np.hsplit(boxes[part], 2)
        orders = part[np.argsort([*(lows + highs).T, _area(highs - lows)], kind="stable")]
        totals = _costs(boxes[orders])[:, cuts - 1] + _costs(boxes[orders[:, ::-1]])[:, -cuts - 1]
        way, cut = np.unravel_index(totals.argmin(), totals.shape)
        return halve(orders[way, : cuts[cut]]) + halve(orders[way, cuts[cut] :])

    return halve(group)


def _costs(boxes: Floats) -> Floats:
    """Of each row's first box, first two, and so on: their leaves, times the area round them."""
    spans = np.maximum.accumulate(boxes[..., 3:], 1) - np.minimum.accumulate(boxes[..., :3], 1)
    return _area(spans) * (np.arange(boxes.shape[1]) // WIDTH + 1)


def _area(spans: Floats) -> Floats:
    return np.asarray((spans * np.roll(spans, 1, axis=-1)).sum(axis=-1))
