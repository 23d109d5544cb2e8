"""What a picture is drawn on, and where it is seen from.

A pixel lies `u` to the right of the picture's middle, and `v` below it. Its nearness is 1 over
the depth of what it shows, along the view's axis. Across a face, that is linear in u and v.
"""

from typing import Annotated

import numpy as np

from fraglab.compiled import (
    F32,
    I32,
    Array,
    Eight,
    Lanes,
    Struct,
    Vec,
    inline_kernel,
    kernel,
    overlay,
)
from fraglab.compiled.geometry import cross, dot, facing, heading, leftward
from fraglab.compiled.lanes import WIDTH, bits_of, in_all_lanes
from fraglab.render.leaves import Points, aligned_zeros, spread

SMALLEST_SIDE, LARGEST_SIDE = WIDTH, 2048  # of a picture
MAX_STRIPS = LARGEST_SIDE // WIDTH
STRIP_BITS = (MAX_STRIPS - 1).bit_length()
LAST = WIDTH - 1.0  # from a tile's first pixel to its last
HUGE = 1e30
SLACK = 0.01  # pixels by which a rectangle is widened, so that rounding hides nothing

Row = Annotated[Array[F32], WIDTH]  # Lanes that are also read one at a time


class PixelTile(Struct):
    """Eight rows of eight pixels. The last across, and the last down, may overlap those before."""

    nearness: Annotated[Array[Lanes], WIDTH]
    paints: Annotated[Array[Lanes], WIDTH]


class LabelTile(Struct):
    rows: Annotated[Array[Lanes], WIDTH]


@inline_kernel
def set_row(row: Row, lanes: Lanes) -> None:
    overlay(Eight, row, 0).lanes = lanes


class Crossing(Struct):
    """A face in a band of tiles."""

    lefts: Row  # u, by row
    rights: Row
    level: F32  # its nearness at u = 0, in the first row
    lane: I32  # of the face, in its leaf
    first_tile: I32
    padding: Annotated[Array[I32], WIDTH - 3]  # to whole Lanes


class Lens(Struct):
    """The view, in the coordinates of the thing that is being drawn."""

    # A point's offset from `eyes`, times these, gives u × depth, v × depth, and depth.
    eyes: Points
    to_u: Points
    to_v: Points
    to_depth: Points
    eye: Vec
    # A pixel's ray is ahead + right × u + down × v.
    ahead: Vec
    right: Vec
    down: Vec


class Canvas(Struct):
    lens: Lens  # for the map's own coordinates
    lefts: Annotated[Array[F32], MAX_STRIPS + WIDTH]  # u of each strip's first column; then HUGE
    tops: Annotated[Array[F32], MAX_STRIPS]  # v of each band's first row
    # For the leaf that is being drawn. Each of `touched` is a crossing × MAX_STRIPS + a strip.
    crossings: Annotated[Array[Crossing], WIDTH * MAX_STRIPS]
    touched: Annotated[Array[I32], WIDTH * MAX_STRIPS**2 + WIDTH]
    strips: int  # of tiles, side by side
    bands: int
    tiles: Array[PixelTile]  # band after band, and then one that stays blank
    labels: Array[LabelTile]  # likewise. Most pictures have no use for them
    farthest: Array[F32]  # the least nearness in each tile
    # No tile is ever cleared. Until it is drawn on, the blank one is read in its place.
    sources: Array[I32]
    first_pixels: Array[I32]  # by tile, counting row after row of the picture
    width: int
    height: int
    focal: float  # pixels
    in_colour: bool
    has_labels: bool
    culls: bool  # without, it draws every face on every tile that the face touches
    faces_drawn: int


def set_up(canvas: Canvas, width: int, height: int, in_colour: bool, has_labels: bool) -> None:
    """In place, since most of its memory is never touched. The longer side spans 90°."""
    columns, rows = (np.minimum(np.arange(0, n, WIDTH), n - WIDTH) for n in (width, height))
    lefts, tops = columns + (1 - width) / 2, rows + (1 - height) / 2
    canvas.width, canvas.height, canvas.focal = width, height, max(width, height) / 2
    canvas.in_colour, canvas.has_labels, canvas.culls = in_colour, has_labels, True
    canvas.strips, canvas.bands, count = len(lefts), len(tops), len(lefts) * len(tops)
    canvas.lefts, canvas.tops = Array.of(F32, [*lefts, *[HUGE] * WIDTH]), Array.of(F32, tops)
    canvas.tiles = Array.of(PixelTile, aligned_zeros(count + 1, PixelTile.dtype))
    canvas.labels = Array.of(LabelTile, aligned_zeros((count + 1) * has_labels, LabelTile.dtype))
    canvas.first_pixels = Array.of(I32, (rows[:, None] * width + columns).ravel())
    canvas.sources = Array.of(I32, np.zeros(count))
    canvas.farthest = Array.of(F32, np.zeros((count // WIDTH + 2) * WIDTH))


@kernel
def begin_picture(canvas: Canvas, eye: Vec, yaw: float, pitch: float) -> None:
    ahead, right = facing(yaw, pitch), leftward(heading(yaw)) * (-1.0 / canvas.focal)
    _set_lens(canvas, canvas.lens, eye, ahead, right, cross(ahead, right))
    canvas.faces_drawn = 0
    for first in range(0, len(canvas.farthest), WIDTH):
        overlay(Eight, canvas.farthest, first).lanes = in_all_lanes(0.0)
    sources, blank = canvas.sources, len(canvas.tiles) - 1
    for number in range(blank):
        sources[number] = blank


@kernel
def place_lens(canvas: Canvas, origin: Vec, forward: Vec, lens: Lens) -> None:
    """For a thing that is turned to a level `forward`, and put at `origin`."""
    own = canvas.lens
    eye, ahead = _turned_back(own.eye - origin, forward), _turned_back(own.ahead, forward)
    right, down = _turned_back(own.right, forward), _turned_back(own.down, forward)
    _set_lens(canvas, lens, eye, ahead, right, down)


@inline_kernel
def _turned_back(point: Vec, forward: Vec) -> Vec:
    return Vec(dot(point, forward), dot(point, leftward(forward)), point.z)


@inline_kernel
def _set_lens(canvas: Canvas, lens: Lens, eye: Vec, ahead: Vec, right: Vec, down: Vec) -> None:
    lens.eye, lens.ahead, lens.right, lens.down = eye, ahead, right, down
    spread(lens.eyes, eye)
    spread(lens.to_u, right * canvas.focal**2)
    spread(lens.to_v, down * canvas.focal**2)
    spread(lens.to_depth, ahead)


@inline_kernel
def project(lens: Lens, points: Points) -> tuple[Lanes, Lanes, Lanes]:
    """To u × depth, v × depth, and depth."""
    x, y, z = points.x - lens.eyes.x, points.y - lens.eyes.y, points.z - lens.eyes.z
    return (
        x * lens.to_u.x + y * lens.to_u.y,  # the view never rolls
        x * lens.to_v.x + y * lens.to_v.y + z * lens.to_v.z,
        x * lens.to_depth.x + y * lens.to_depth.y + z * lens.to_depth.z,
    )


class Footprints(Struct):
    """The tiles in which each of eight things may show, and the most nearness that each has."""

    first_strips: Row
    end_strips: Row
    first_bands: Row
    end_bands: Row
    nearest: Row


@inline_kernel
def set_footprints(
    canvas: Canvas,
    lefts: Lanes,
    rights: Lanes,
    tops: Lanes,
    bottoms: Lanes,
    nearest: Lanes,
    prints: Footprints,
) -> int:
    """From rectangles of u and v. It gives a bit for each that holds a pixel's centre."""
    if not canvas.culls:
        lefts = tops = in_all_lanes(-HUGE)
        rights = bottoms = nearest = in_all_lanes(HUGE)
    first_strips, end_strips, across = _tiles_between(lefts, rights, canvas.width)
    first_bands, end_bands, down = _tiles_between(tops, bottoms, canvas.height)
    set_row(prints.first_strips, first_strips)
    set_row(prints.end_strips, end_strips)
    set_row(prints.first_bands, first_bands)
    set_row(prints.end_bands, end_bands)
    set_row(prints.nearest, nearest)
    return across & down


@inline_kernel
def _tiles_between(lows: Lanes, highs: Lanes, size: int) -> tuple[Lanes, Lanes, int]:
    """The first and the end, which `int` rounds down."""
    firsts = np.maximum(np.floor(lows + ((size + 1) / 2 - SLACK)), 0.0)
    ends = np.minimum(np.floor(highs + ((size + 1) / 2 + SLACK)), size)
    whole_ends = np.where(ends > size - WIDTH, size, ends) + LAST
    return firsts * (1 / WIDTH), whole_ends * (1 / WIDTH), bits_of(firsts < ends)
