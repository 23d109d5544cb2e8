"""Drawing a mesh from near to far, without what is out of view or hidden."""

import math
from typing import Annotated

import numpy as np

from fraglab.compiled import I32, Array, Eight, Lanes, Struct, inline_kernel, kernel, overlay
from fraglab.compiled.lanes import WIDTH, in_all_lanes, lowest_bit, set_bits
from fraglab.render.canvas import HUGE, Canvas, Footprints, Lens, project, set_footprints
from fraglab.render.leaves import Points
from fraglab.render.mesh import Mesh
from fraglab.render.raster import LEAST_DEPTH, OWN_LABELS, STEPS, draw_leaf

LAYERS = 63  # of distance, each with a bit of an int. The far ones are thicker
LAYER_SCALE = 0.9
END = -1


class Queue(Struct):
    """The lanes that wait their turn, in a list for each layer. Each is branch × 8 + lane."""

    layers_in_use: int
    firsts: Annotated[Array[I32], LAYERS]
    nexts: Array[I32]
    prints: Array[Footprints]  # by branch


def new_queue(mesh: Mesh) -> Queue:
    return Queue(
        firsts=[END] * LAYERS,
        nexts=Array.of(I32, np.zeros(len(mesh.branches) * WIDTH)),
        prints=Array.of(Footprints, np.zeros(len(mesh.branches), Footprints.dtype)),
    )


@kernel
def draw_tree(canvas: Canvas, lens: Lens, mesh: Mesh, root: int, queue: Queue) -> None:
    _open_branch(canvas, lens, mesh, root, queue)
    while queue.layers_in_use:
        branch, lane = divmod(_take_nearest(queue), WIDTH)
        if is_hidden(canvas, queue.prints[branch], lane):
            continue
        held = mesh.branches[branch].holds[lane]
        if held >= 0:
            _open_branch(canvas, lens, mesh, held, queue)
        else:
            draw_leaf(canvas, lens, mesh.leaves[~held], OWN_LABELS)


@inline_kernel
def _open_branch(canvas: Canvas, lens: Lens, mesh: Mesh, number: int, queue: Queue) -> None:
    branch, prints = mesh.branches[number], queue.prints[number]
    lanes = branch.lanes_in_use & sight(canvas, lens, branch.centres, branch.reaches, prints)
    centres, reaches, eyes = branch.centres, branch.reaches, lens.eyes
    across = np.maximum(abs(centres.x - eyes.x) - reaches.x, abs(centres.y - eyes.y) - reaches.y)
    gaps = np.maximum(across, np.maximum(abs(centres.z - eyes.z) - reaches.z, 0.0))
    for lane in set_bits(lanes):
        layer = int(min(LAYER_SCALE * math.sqrt(gaps[lane]), LAYERS - 1.0))
        queue.nexts[number * WIDTH + lane] = queue.firsts[layer]
        queue.firsts[layer] = number * WIDTH + lane
        queue.layers_in_use |= 1 << layer


@inline_kernel
def _take_nearest(queue: Queue) -> int:
    layer = lowest_bit(queue.layers_in_use)
    first = queue.firsts[layer]
    after = queue.firsts[layer] = queue.nexts[first]
    queue.layers_in_use ^= (after == END) << layer
    return first


@inline_kernel
def sight(canvas: Canvas, lens: Lens, centres: Points, reaches: Points, prints: Footprints) -> int:
    """Set the boxes' footprints, and give a bit for each that may be in view."""
    u, v, depth = project(lens, centres)
    deep = _reach_along(reaches, lens.to_depth)
    nearest = 1.0 / np.maximum(depth - deep, LEAST_DEPTH)
    farthest = 1.0 / np.maximum(depth + deep, LEAST_DEPTH)
    lefts, rights = _extent(u, _reach_along(reaches, lens.to_u), nearest, farthest)
    tops, bottoms = _extent(v, _reach_along(reaches, lens.to_v), nearest, farthest)
    rights = np.where(depth + deep > 0.0, rights, -HUGE)
    return set_footprints(canvas, lefts, rights, tops, bottoms, nearest, prints)


@inline_kernel
def _reach_along(reaches: Points, axis: Points) -> Lanes:
    reach: Lanes = reaches.x * abs(axis.x) + reaches.y * abs(axis.y) + reaches.z * abs(axis.z)
    return reach


@inline_kernel
def _extent(middle: Lanes, reach: Lanes, nearest: Lanes, farthest: Lanes) -> tuple[Lanes, Lanes]:
    low, high = middle - reach, middle + reach
    return np.minimum(low * nearest, low * farthest), np.maximum(high * nearest, high * farthest)


@inline_kernel
def is_hidden(canvas: Canvas, prints: Footprints, lane: int) -> bool:
    """Whether every tile of a footprint is already full of nearer things."""
    strip, end_strip = int(prints.first_strips[lane]), int(prints.end_strips[lane])
    while strip < end_strip:
        least = in_all_lanes(HUGE)
        for band in range(int(prints.first_bands[lane]), int(prints.end_bands[lane])):
            farthest = overlay(Eight, canvas.farthest, band * canvas.strips + strip).lanes
            least = np.minimum(least, farthest)
        if np.any((least < prints.nearest[lane]) & (STEPS[0] < end_strip - strip)):
            return False
        strip += WIDTH
    return True
