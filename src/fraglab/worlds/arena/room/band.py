"""Just the retina's band of a room, with the same pixels as the camera would give it.

The walls are upright and the eye is level, so a column of pixels is a span each of ceiling, wall
and floor, and one for each figure. Their sums need no loop, but for textures and overlaps.
Rows count from the horizon, downwards.
"""

from typing import Annotated

import numpy as np

from fraglab.compiled import UP, Array, Lanes, Pool, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import clamp, dot, heading, leftward
from fraglab.compiled.lanes import WIDTH, in_all_lanes
from fraglab.vision.retina import BLOCK_HEIGHT, COLUMNS, STRIPS, VIEW_WIDTH, Band
from fraglab.worlds.arena.camera.looks import (
    TILE,
    Figure,
    colour_of,
    course_under,
    grey_of,
    tone_at,
)
from fraglab.worlds.arena.camera.raster import FIRST_U, FOCAL
from fraglab.worlds.arena.room.hunt import MOST_BOLTS, Hunt, eye_of
from fraglab.worlds.arena.room.plan import HALF_WIDTH, HEIGHT, Room

FAR_BELOW = 1000.0  # a row out of the view
NEAREST = 1e-6  # to the eye, so that nothing is divided by 0


class Span(Struct):
    """What something upright covers in eight columns."""

    top: Lanes
    bottom: Lanes  # the first row below it
    nearness: Lanes  # pixels to a map unit
    grey: Lanes


class Strip(Struct):
    eye: Vec
    ceiling: float  # grey levels
    floor: float
    ray_x: Lanes
    ray_y: Lanes
    wall: Span
    reach: Lanes  # the multiple of the ray at which the wall lies
    figures: Annotated[Pool[Span], 1 + MOST_BOLTS]
    figure_strips: Annotated[Array[int], 1 + MOST_BOLTS]  # a bit for each that it may be in


@kernel
def look(room: Room, hunt: Hunt, band: Band) -> None:
    strip, decor, ahead = scratch(Strip), room.decor, heading(hunt.agent.yaw)
    strip.eye = eye = eye_of(hunt)
    strip.floor, strip.ceiling = grey_of(colour_of(decor, UP)), grey_of(colour_of(decor, UP * -1.0))
    facing_x = grey_of(colour_of(decor, Vec(1.0, 0.0, 0.0)))
    facing_y = grey_of(colour_of(decor, Vec(0.0, 1.0, 0.0)))
    occupied = 0
    for number in range(len(hunt.figures)):
        strip.figure_strips[number] = _strips_of(hunt.figures[number], eye, ahead)
        occupied |= strip.figure_strips[number]

    for number in range(STRIPS):
        u = COLUMNS[number] + FIRST_U
        strip.ray_x, strip.ray_y = u * ahead.y + FOCAL * ahead.x, FOCAL * ahead.y - u * ahead.x
        _find_wall(strip, eye, room.pillar, facing_x, facing_y)
        upper = _plain_sum(strip, in_all_lanes(-BLOCK_HEIGHT), in_all_lanes(0.0))
        lower = _plain_sum(strip, in_all_lanes(0.0), in_all_lanes(BLOCK_HEIGHT))
        if decor.grain:
            strip.reach = 1.0 / strip.wall.nearness
            upper += _texture_changes(strip, decor.grain, -BLOCK_HEIGHT)
            lower += _texture_changes(strip, decor.grain, 0)
        if occupied >> number & 1:
            _find_figures(strip, hunt, number)
            upper += _figure_changes(strip, decor.grain, -BLOCK_HEIGHT)
            lower += _figure_changes(strip, decor.grain, 0)
        band.upper[number], band.lower[number] = upper, lower


@inline_kernel
def _strips_of(figure: Figure, eye: Vec, ahead: Vec) -> int:
    """By the square round its footprint that is in line with the view."""
    centre, half = (figure.low + figure.high) * 0.5 - eye, (figure.high - figure.low) * 0.5
    reach = max(half.x, half.y) * (abs(ahead.x) + abs(ahead.y))
    depth, side = dot(centre, ahead), -dot(centre, leftward(ahead))
    if abs(side) - reach > depth + reach or depth + reach <= 0.0:
        return 0
    near, far = FOCAL / max(depth - reach, NEAREST), FOCAL / (depth + reach)
    left, right = side - reach, side + reach
    first, last = _strip_at(min(left * near, left * far)), _strip_at(max(right * near, right * far))
    return (2 << last) - (1 << first)


@inline_kernel
def _strip_at(u: float) -> int:
    return int(clamp((u + VIEW_WIDTH / 2) / WIDTH, 0.0, STRIPS - 1.0))


@inline_kernel
def _find_wall(strip: Strip, eye: Vec, pillar: float, facing_x: float, facing_y: float) -> None:
    by_x, by_y = _way_out(strip.ray_x, eye.x), _way_out(strip.ray_y, eye.y)
    nearness, grey = np.maximum(by_x, by_y), np.where(by_x > by_y, facing_x, facing_y)
    if pillar:
        enters_x, leaves_x = _way_through(strip.ray_x, -pillar - eye.x, pillar - eye.x)
        enters_y, leaves_y = _way_through(strip.ray_y, -pillar - eye.y, pillar - eye.y)
        enters = np.maximum(enters_x, enters_y)
        meets = (enters > 0.0) & (enters <= np.minimum(leaves_x, leaves_y))
        nearness = np.where(meets, 1.0 / enters, nearness)
        grey = np.where(meets, np.where(enters_x > enters_y, facing_x, facing_y), grey)
    wall = strip.wall
    wall.nearness, wall.grey = nearness, grey
    wall.top, wall.bottom = _row(nearness * (eye.z - HEIGHT)), _row(nearness * eye.z)


@inline_kernel
def _way_out(ray: Lanes, place: float) -> Lanes:
    """Along one axis: the nearness of the room's wall."""
    nearness: Lanes = np.maximum(
        ray * (1.0 / (HALF_WIDTH - place)), ray * (-1.0 / (HALF_WIDTH + place))
    )
    return nearness


@inline_kernel
def _way_through(ray: Lanes, low: float, high: float) -> tuple[Lanes, Lanes]:
    """Along one axis: the multiples of the ray at which it enters and leaves a box."""
    slowness = 1.0 / ray
    return np.minimum(slowness * low, slowness * high), np.maximum(slowness * low, slowness * high)


@inline_kernel
def _row(v: Lanes) -> Lanes:
    """The first whose centre lies below v."""
    row: Lanes = np.floor(v + 0.5)
    return row


@inline_kernel
def _plain_sum(strip: Strip, first: Lanes, end: Lanes) -> Lanes:
    """Of ceiling, wall and floor, without their texture."""
    top, bottom = _wall_between(strip.wall, first, end)
    total: Lanes = (bottom - top) * strip.wall.grey
    total += (top - first) * strip.ceiling + (end - bottom) * strip.floor
    return total


@inline_kernel
def _find_figures(strip: Strip, hunt: Hunt, number: int) -> None:
    strip.figures.resize(0)
    for index in range(len(hunt.figures)):
        if strip.figure_strips[index] >> number & 1:
            _add_span(strip, hunt.figures[index])


@inline_kernel
def _add_span(strip: Strip, figure: Figure) -> None:
    low, high = figure.low - strip.eye, figure.high - strip.eye
    enters_x, leaves_x = _way_through(strip.ray_x, low.x, high.x)
    enters_y, leaves_y = _way_through(strip.ray_y, low.y, high.y)
    # It may hang right over the eye.
    enters, leaves = (
        np.maximum(np.maximum(enters_x, enters_y), NEAREST),
        np.minimum(leaves_x, leaves_y),
    )
    near, far = 1.0 / enters, np.maximum(1.0 / leaves, strip.wall.nearness)
    shows = (enters <= leaves) & (near > strip.wall.nearness)
    span = strip.figures.grow()
    span.top = np.where(shows, _row(np.minimum(near * -high.z, far * -high.z)), FAR_BELOW)
    span.bottom = np.where(shows, _row(np.maximum(near * -low.z, far * -low.z)), -FAR_BELOW)
    span.nearness, span.grey = near, in_all_lanes(grey_of(figure.colour))


@inline_kernel
def _figure_changes(strip: Strip, grain: float, first: int) -> Lanes:
    end = first + BLOCK_HEIGHT
    top, bottom = in_all_lanes(end), in_all_lanes(first)
    for span in strip.figures:
        top, bottom = np.minimum(top, span.top), np.maximum(bottom, span.bottom)
    top, bottom = np.maximum(top, first), np.minimum(bottom, end)
    if grain or len(strip.figures) > 1:
        return _changes_by_row(strip, grain, int(np.min(top)), int(np.max(bottom)))
    bottom = np.maximum(bottom, top)
    change: Lanes = (bottom - top) * strip.figures[0].grey - _plain_sum(strip, top, bottom)
    return change


@kernel
def _changes_by_row(strip: Strip, grain: float, first: int, end: int) -> Lanes:
    total, wall = in_all_lanes(0.0), strip.wall
    for row in range(first, end):
        behind = np.where(wall.bottom > row, wall.grey, strip.floor)
        behind = np.where(wall.top > row, strip.ceiling, behind)
        if grain:
            behind *= _tone(strip, grain, row)
        shade, nearest = behind, in_all_lanes(0.0)
        for span in strip.figures:
            shows = (span.top <= row) & (span.bottom > row) & (span.nearness > nearest)
            shade, nearest = (
                np.where(shows, span.grey, shade),
                np.where(shows, span.nearness, nearest),
            )
        total += shade - behind
    return total


@kernel
def _texture_changes(strip: Strip, grain: float, first: int) -> Lanes:
    """Ceiling and floor go row by row, and the wall by its courses of tiles."""
    total, wall, eye, end = in_all_lanes(0.0), strip.wall, strip.eye, first + BLOCK_HEIGHT
    top, bottom = _wall_between(wall, in_all_lanes(first), in_all_lanes(end))
    for row in range(first, int(np.max(top))):
        total += np.where(top > row, (_tone(strip, grain, row) - 1.0) * strip.ceiling, 0.0)
    for row in range(int(np.min(bottom)), end):
        total += np.where(bottom <= row, (_tone(strip, grain, row) - 1.0) * strip.floor, 0.0)

    x, y = strip.ray_x * strip.reach + eye.x, strip.ray_y * strip.reach + eye.y
    joint, below = course_under(eye.z - float(np.max(bottom * strip.reach))), bottom
    while np.any(below > top):
        tone = tone_at(grain, x, y, in_all_lanes(joint + TILE.z / 2))
        joint += TILE.z
        above = np.minimum(np.maximum(_row(wall.nearness * (eye.z - joint)), top), bottom)
        total, below = total + (below - above) * wall.grey * (tone - 1.0), above
    return total


@inline_kernel
def _tone(strip: Strip, grain: float, row: int) -> Lanes:
    eye, v = strip.eye, row + 0.5
    reach = np.minimum(strip.reach, (eye.z if v > 0.0 else eye.z - HEIGHT) / v)
    x, y = strip.ray_x * reach + eye.x, strip.ray_y * reach + eye.y
    return tone_at(grain, x, y, eye.z - reach * v)


@inline_kernel
def _wall_between(wall: Span, first: Lanes, end: Lanes) -> tuple[Lanes, Lanes]:
    top, bottom = np.maximum(wall.top, first), np.maximum(wall.bottom, first)
    return np.minimum(top, end), np.minimum(bottom, end)
