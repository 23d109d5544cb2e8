"""Drawing faces, a tile at a time. A pixel shows what lies behind its centre.

A pixel's ray meets a face if it lies inside each plane through the eye and an edge, so a face
that reaches behind the eye needs no clipping.
"""

from typing import Annotated

import numpy as np

from fraglab.compiled import Array, Eight, Lanes, Struct, inline_kernel, kernel, overlay, scratch
from fraglab.compiled.lanes import WIDTH, append_lanes, bits_of, in_all_lanes, set_bits
from fraglab.render.canvas import (
    HUGE,
    LAST,
    MAX_STRIPS,
    STRIP_BITS,
    Canvas,
    Crossing,
    Footprints,
    Lens,
    Row,
    project,
    set_footprints,
    set_row,
)
from fraglab.render.faces import CORNERS
from fraglab.render.leaves import Leaf, Points, dots
from fraglab.render.mesh import MARGIN

STEPS = Array.of(Lanes, [np.arange(WIDTH)])
SEAM = 1e-5  # pixels by which a face is widened, so that a pixel on an edge is inside it
ROUNDING = 1e-6  # well over what single precision loses, as a part of the largest term
LEAST_DEPTH = 1e-4
OWN_LABELS = -1
FAR = 1e6  # pixels: off any picture, but short of HUGE


class Edges(Struct):
    """In the row at v, a face lies right of u = lean × v + left, and left of lean × v + right."""

    leans: Row
    lefts: Row
    rights: Row


class Outlines(Struct):
    corners: Annotated[Array[Points], CORNERS]  # as `project` gives them
    edges: Annotated[Array[Edges], CORNERS]
    prints: Footprints
    # Nearness is per_u × u + per_v × v + level.
    per_u: Row
    per_v: Row
    levels: Row
    gains: Row  # the most by which it rises from a tile's first pixel to any other


@kernel
def draw_leaf(canvas: Canvas, lens: Lens, leaf: Leaf, label: int) -> None:
    """`label` may be OWN_LABELS."""
    heights, outlines = dots(leaf.normals, lens.eyes) - leaf.distances, scratch(Outlines)
    lanes = bits_of(heights > 0.0) & _find_footprints(canvas, lens, leaf, outlines)
    if not lanes:
        return
    _find_edges(outlines)
    _find_slopes(canvas, lens, leaf, heights, outlines)
    prints, crossings, count = outlines.prints, 0, 0
    for lane in set_bits(lanes):
        canvas.faces_drawn += 1
        for band in range(int(prints.first_bands[lane]), int(prints.end_bands[lane])):
            left, right = _cross_band(canvas, outlines, lane, band, canvas.crossings[crossings])
            count = _list_tiles(canvas, outlines, lane, band, left, right, crossings, count)
            crossings += 1
    if canvas.has_labels:
        _fill_tiles(canvas, count, outlines, leaf, label, True)
    else:
        _fill_tiles(canvas, count, outlines, leaf, label, False)


@inline_kernel
def _find_footprints(canvas: Canvas, lens: Lens, leaf: Leaf, outlines: Outlines) -> int:
    lefts = tops = shallowest = in_all_lanes(HUGE)
    rights = bottoms = in_all_lanes(-HUGE)
    for corner in range(CORNERS):
        seen = outlines.corners[corner]
        u, v, depth = project(lens, leaf.corners[corner])
        seen.x, seen.y, seen.z, shallowest = u, v, depth, np.minimum(shallowest, depth)
        lefts, rights = _widened(lefts, rights, u * (1.0 / depth), depth)
        tops, bottoms = _widened(tops, bottoms, v * (1.0 / depth), depth)
    if np.any(shallowest <= 0.0):
        for corner in range(CORNERS):  # an edge that passes the eye goes off two sides
            a, b = outlines.corners[corner], outlines.corners[(corner + 1) % CORNERS]
            passes = (np.minimum(a.z, b.z) <= 0.0) & (np.maximum(a.z, b.z) > 0.0)
            u, v = (b.x * a.z - a.x * b.z) * (a.z - b.z), (b.y * a.z - a.y * b.z) * (a.z - b.z)
            lefts = np.where(passes & (u <= 0.0), -HUGE, lefts)
            rights = np.where(passes & (u >= 0.0), HUGE, rights)
            tops = np.where(passes & (v <= 0.0), -HUGE, tops)
            bottoms = np.where(passes & (v >= 0.0), HUGE, bottoms)
    nearest = 1.0 / np.maximum(shallowest - MARGIN, LEAST_DEPTH)
    return set_footprints(canvas, lefts, rights, tops, bottoms, nearest, outlines.prints)


@inline_kernel
def _widened(lows: Lanes, highs: Lanes, places: Lanes, depths: Lanes) -> tuple[Lanes, Lanes]:
    """To hold the places that are ahead of the eye."""
    lows = np.minimum(lows, np.where(depths > 0.0, places, HUGE))
    return lows, np.maximum(highs, np.where(depths > 0.0, places, -HUGE))


@inline_kernel
def _find_edges(outlines: Outlines) -> None:
    for corner in range(CORNERS):
        a, b = outlines.corners[corner], outlines.corners[(corner + 1) % CORNERS]
        # These give the face on an edge's other side exactly the opposite, so no gap opens.
        x, y, z = a.x + b.x, a.y + b.y, a.z + b.z
        dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
        # Inside an edge, per_u × u + per_v × v + level is not negative.
        per_u, per_v = dy * z - dz * y, dz * x - dx * z
        level = dx * y - dy * x + (abs(per_u) + abs(per_v) + 1e-3) * SEAM
        is_left, least = per_u >= 0.0, abs(per_v) * 1e-9 + 1e-15
        run = np.where(is_left, -1.0, 1.0) / np.maximum(abs(per_u), least)
        edges = outlines.edges[corner]
        set_row(edges.leans, per_v * run)
        set_row(edges.lefts, np.where(is_left, level * run, -HUGE))
        set_row(edges.rights, np.where(is_left, HUGE, level * run))


@inline_kernel
def _find_slopes(
    canvas: Canvas, lens: Lens, leaf: Leaf, heights: Lanes, outlines: Outlines
) -> None:
    scale = -1.0 / heights
    per_u = dots(leaf.normals, lens.to_u) * (scale * canvas.focal**-2)
    per_v = dots(leaf.normals, lens.to_v) * (scale * canvas.focal**-2)
    levels = dots(leaf.normals, lens.to_depth) * scale
    slack = ((abs(per_u) + abs(per_v)) * canvas.focal + abs(levels)) * ROUNDING
    gains = (np.maximum(per_u, 0.0) + np.maximum(per_v, 0.0)) * LAST + slack
    set_row(outlines.per_u, per_u)
    set_row(outlines.per_v, per_v)
    set_row(outlines.levels, levels)
    set_row(outlines.gains, gains if canvas.culls else in_all_lanes(HUGE))


@inline_kernel
def _cross_band(
    canvas: Canvas, outlines: Outlines, lane: int, band: int, crossing: Crossing
) -> tuple[float, float]:
    """Fill `crossing`, and give the least and the greatest u in it."""
    top = canvas.tops[band]
    rows, lefts, rights = STEPS[0] + top, in_all_lanes(-FAR), in_all_lanes(FAR)
    for corner in range(CORNERS):
        edges = outlines.edges[corner]
        lefts = np.maximum(lefts, rows * edges.leans[lane] + edges.lefts[lane])
        rights = np.minimum(rights, rows * edges.leans[lane] + edges.rights[lane])
    set_row(crossing.lefts, lefts)
    set_row(crossing.rights, rights)
    crossing.level = outlines.per_v[lane] * top + outlines.levels[lane]
    crossing.lane, crossing.first_tile = lane, band * canvas.strips
    is_met = lefts <= rights
    return np.min(np.where(is_met, lefts, FAR)), np.max(np.where(is_met, rights, -FAR))


@inline_kernel
def _list_tiles(
    canvas: Canvas,
    outlines: Outlines,
    lane: int,
    band: int,
    left: float,
    right: float,
    number: int,
    count: int,
) -> int:
    """Add those that a crossing touches, and in which it may be nearer than something."""
    crossing, prints = canvas.crossings[number], outlines.prints
    strip, best = int(prints.first_strips[lane]), crossing.level + outlines.gains[lane]
    while True:
        lefts = overlay(Eight, canvas.lefts, strip).lanes
        farthest = overlay(Eight, canvas.farthest, band * canvas.strips + strip).lanes
        nearest = np.minimum(lefts * outlines.per_u[lane] + best, prints.nearest[lane])
        bits = bits_of((lefts + LAST >= left) & (lefts <= right) & (nearest > farthest))
        count = append_lanes(canvas.touched, count, number * MAX_STRIPS + strip, bits)
        strip += WIDTH
        if strip >= int(prints.end_strips[lane]):
            return count


@inline_kernel
def _fill_tiles(
    canvas: Canvas, count: int, outlines: Outlines, leaf: Leaf, label: int, with_labels: bool
) -> None:
    first_paint = canvas.in_colour * WIDTH
    for place in range(count):
        crossing = canvas.crossings[canvas.touched[place] >> STRIP_BITS]
        strip, lane = canvas.touched[place] & MAX_STRIPS - 1, crossing.lane
        number, columns = crossing.first_tile + strip, STEPS[0] + canvas.lefts[strip]
        source = canvas.sources[number]
        old, new = canvas.tiles[source], canvas.tiles[number]
        paint, per_v = leaf.paints[first_paint + lane], outlines.per_v[lane]
        own_label = leaf.labels[lane] if label == OWN_LABELS else label
        nearness, farthest = columns * outlines.per_u[lane] + crossing.level, in_all_lanes(HUGE)
        for row in range(WIDTH):
            before = old.nearness[row]
            is_inside = (columns >= crossing.lefts[row]) & (columns <= crossing.rights[row])
            own = np.where(is_inside, nearness, 0.0)
            keeps = own <= before
            after = new.nearness[row] = np.maximum(own, before)
            new.paints[row] = np.where(keeps, old.paints[row], paint)
            if with_labels:
                labels = np.where(keeps, canvas.labels[source].rows[row], own_label)
                canvas.labels[number].rows[row] = labels
            farthest, nearness = np.minimum(farthest, after), nearness + per_v
        canvas.farthest[number], canvas.sources[number] = np.min(farthest), number
