"""Brushes in a tree of bounding boxes, so that a sweep meets only those near its path."""

from collections.abc import Sequence

import numpy as np

from fraglab.compiled import I32, Array, Lanes, Struct, Vec
from fraglab.compiled.lanes import WIDTH
from fraglab.physics.boxes import NOWHERE, Boxes
from fraglab.physics.brushes import Brushes, Floats, Ints, join

WORLD = 0  # the model that never moves
MARGIN = 0.25  # a brush's box reaches this far beyond its sides, since sweeps stop short of them
DEEPEST_UNEVEN_SPLIT = 12  # below this, groups are halved, which bounds the depth of any tree


class Sides(Struct):
    """Eight of a brush's planes. Everything lies behind an unused one."""

    x: Lanes
    y: Lanes
    z: Lanes
    distance: Lanes


class Brush(Struct):
    first_sides: I32
    end_sides: I32
    tag: I32  # its contents, or the number of the trigger or item that it stands for
    model: I32


class Bounds(Struct):
    low: Vec
    high: Vec


class Branch(Struct):
    """Lane n holds branch `first_branch + n` or brush `first_brush + n`."""

    boxes: Boxes
    branch_lanes: I32  # a bit for each lane that holds a branch
    first_branch: I32
    first_brush: I32


class Hull(Struct):
    branches: Array[Branch]  # branch n is the root of model n
    brushes: Array[Brush]
    bounds: Array[Bounds]  # by brush
    sides: Array[Sides]
    surfaces: Array[I32]  # (sides, lanes)
    low: Vec  # of the world
    high: Vec


def build_hull(models: Sequence[Brushes], tags: Sequence[int] | None = None) -> Hull:
    brushes = join(models)
    lows, highs = brushes.bounds
    lows, highs = lows - MARGIN, highs + MARGIN
    model_of = np.repeat(np.arange(len(models)), [len(model) for model in models])
    roots = [np.flatnonzero(model_of == model) for model in range(len(models))]
    branches, order = _grow_trees(roots, lows, highs)

    rows, row_counts = np.zeros(len(brushes), Brush.dtype), -(-brushes.side_counts // WIDTH)
    rows["end_sides"][order] = np.cumsum(row_counts[order])
    rows["first_sides"] = rows["end_sides"] - row_counts
    rows["tag"], rows["model"] = brushes.contents if tags is None else tags, model_of
    shifts = rows["first_sides"] * WIDTH - brushes.first_sides
    places = np.repeat(shifts, brushes.side_counts) + np.arange(len(brushes.planes))
    planes = np.tile(np.array([0, 0, 0, 1], np.float32), (row_counts.sum() * WIDTH, 1))
    surfaces = np.zeros(len(planes), np.int32)
    planes[places], surfaces[places] = brushes.planes, brushes.surfaces
    sides = planes.reshape(-1, WIDTH, 4).transpose(0, 2, 1).ravel()

    world = roots[WORLD]
    return Hull(
        branches=Array.of(Branch, branches),
        brushes=Array.of(Brush, rows[order]),
        bounds=Array.of(Bounds, np.hstack([lows, highs])[order].ravel().view(Bounds.dtype)),
        sides=Array.of(Sides, sides.view(Sides.dtype)),
        surfaces=Array.of(I32, surfaces),
        low=lows[world].min(axis=0) if len(world) else np.zeros(3),
        high=highs[world].max(axis=0) if len(world) else np.zeros(3),
    )


def _grow_trees(roots: list[Ints], lows: Floats, highs: Floats) -> tuple[np.ndarray, Ints]:
    """The branches, and the brushes in the order that the branches hold them."""
    groups, boxes, links = [(root, 0) for root in roots], [], []
    order: list[int] = []
    for group, depth in groups:  # which grows as it is read
        parts = _divide(group, lows, highs, depth > DEEPEST_UNEVEN_SPLIT)
        several = [part for part in parts if len(part) > 1]
        singles = [part for part in parts if len(part) == 1]
        lanes = np.full((6, WIDTH), NOWHERE)
        for lane, part in enumerate(several + singles):
            lanes[:3, lane], lanes[3:, lane] = lows[part].min(axis=0), highs[part].max(axis=0)
        boxes.append(lanes)
        links.append(((1 << len(several)) - 1, len(groups), len(order) - len(several)))
        groups += [(part, depth + 1) for part in several]
        order += [part[0] for part in singles]
    branches = np.zeros(len(groups), Branch.dtype)
    branches["boxes"] = np.array(boxes, np.float32).ravel().view(Boxes.dtype)
    branches["branch_lanes"], branches["first_branch"], branches["first_brush"] = np.array(links).T
    return branches, np.array(order, np.int64)


def _divide(group: Ints, lows: Floats, highs: Floats, evenly: bool) -> list[Ints]:
    """Up to a part for each lane. The part that rays would most often search is split next."""
    if len(group) <= WIDTH:
        return list(group[:, None])
    parts = [(1.0, group)]
    while len(parts) < WIDTH:
        _, costliest = parts.pop(int(np.argmax([cost for cost, _ in parts])))
        parts += _split(costliest, lows[costliest], highs[costliest], evenly)
    return [part for _, part in parts]


def _split(group: Ints, lows: Floats, highs: Floats, evenly: bool) -> list[tuple[float, Ints]]:
    """Two parts and their costs, by the surface area heuristic: along an axis, or by size."""
    orders = np.argsort(np.vstack([(lows + highs).T, _area(highs - lows)]), kind="stable")
    counts = np.arange(len(group))

    def costs(order: Ints) -> Floats:
        spans = np.maximum.accumulate(highs[order], 1) - np.minimum.accumulate(lows[order], 1)
        return _area(spans) * counts

    before, after = costs(orders)[:, :-1], costs(orders[:, ::-1])[:, -2::-1]
    off_centre = np.abs(counts[1:] - len(group) / 2)
    totals = before + after + off_centre * (1e30 if evenly else 1e-3)
    way, last = np.unravel_index(np.argmin(totals), totals.shape)
    first, second = np.split(group[orders[way]], [last + 1])
    return [(before[way, last], first), (after[way, last], second)]


def _area(spans: Floats) -> Floats:
    x, y, z = np.moveaxis(spans, -1, 0)
    area: Floats = x * y + y * z + z * x
    return area
