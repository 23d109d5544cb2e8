"""Brushes filed in a grid, so that a sweep meets only those near its path."""

from collections.abc import Sequence

import numpy as np

from fraglab.compiled import I32, Array, Struct, Vec, kernel
from fraglab.compiled.geometry import dot
from fraglab.physics.brushes import Brushes

MARGIN = 1.0  # a brush is filed this far beyond its sides, since sweeps stop short of them
MOST_CELLS = 1 << 20
MOST_FILINGS = 1 << 23


class Plane(Struct):
    normal: Vec
    distance: float


class Brush(Struct):
    low: Vec
    high: Vec
    first_plane: I32
    end_plane: I32
    tag: int  # its contents, or the number of the trigger or item that it stands for


class Hull(Struct):
    planes: Array[Plane]
    surfaces: Array[I32]  # by plane
    brushes: Array[Brush]
    low: Vec
    high: Vec
    cell_size: float
    nx: int
    ny: int
    nz: int
    cell_starts: Array[I32]  # cell c holds filed[cell_starts[c] : cell_starts[c + 1]]
    filed: Array[I32]


def build_hull(brushes: Brushes, cell_size: float, tags: Sequence[int] | None = None) -> Hull:
    rows = np.zeros(len(brushes), Brush.dtype)
    lows, highs = brushes.bounds
    rows["low"], rows["high"] = lows - MARGIN, highs + MARGIN
    rows["first_plane"] = brushes.first_sides
    rows["end_plane"] = brushes.first_sides + brushes.side_counts
    rows["tag"] = brushes.contents if tags is None else tags

    low = rows["low"].min(axis=0) if len(rows) else np.zeros(3)
    high = rows["high"].max(axis=0) if len(rows) else np.zeros(3)
    while np.prod((high - low) // cell_size + 1) > MOST_CELLS or np.prod(
        (highs - lows) // cell_size + 2, axis=1
    ).sum() > MOST_FILINGS + 8 * len(rows):
        cell_size *= 2
    shape = ((high - low) // cell_size + 1).astype(int)

    hull = Hull(
        planes=Array.of(Plane, np.ascontiguousarray(brushes.planes).view(Plane.dtype)[:, 0]),
        surfaces=Array.of(I32, brushes.surfaces),
        brushes=Array.of(Brush, rows),
        low=low,
        high=low + shape * cell_size,
        cell_size=cell_size,
        nx=shape[0],
        ny=shape[1],
        nz=shape[2],
        cell_starts=Array.of(I32, np.zeros(shape.prod() + 1)),
    )
    _file_brushes(hull, True)
    np.cumsum(hull.cell_starts.numpy, out=hull.cell_starts.numpy)
    hull.filed = Array.of(I32, np.zeros(hull.cell_starts.numpy[-1]))
    _file_brushes(hull, False)
    return hull


@kernel
def _file_brushes(hull: Hull, only_count: bool) -> None:
    """A counting sort: count each cell's brushes, or fill the cells from their ends."""
    for number in range(len(hull.brushes)):
        brush = hull.brushes[number]
        first = (brush.low - hull.low) * (1.0 / hull.cell_size)
        last = (brush.high - hull.low) * (1.0 / hull.cell_size)
        for z in range(int(first.z), int(last.z) + 1):
            for y in range(int(first.y), int(last.y) + 1):
                for x in range(int(first.x), int(last.x) + 1):
                    centre = hull.low + Vec(x + 0.5, y + 0.5, z + 0.5) * hull.cell_size
                    if not _reaches_cell(hull, brush, centre):
                        continue
                    cell = (z * hull.ny + y) * hull.nx + x
                    if only_count:
                        hull.cell_starts[cell] += 1
                    else:
                        hull.cell_starts[cell] -= 1
                        hull.filed[hull.cell_starts[cell]] = number


@kernel
def _reaches_cell(hull: Hull, brush: Brush, centre: Vec) -> bool:
    for side in range(brush.first_plane, brush.end_plane):
        normal = hull.planes[side].normal
        extent = (abs(normal.x) + abs(normal.y) + abs(normal.z)) * hull.cell_size / 2
        if dot(normal, centre) - hull.planes[side].distance > extent + MARGIN:
            return False
    return True
