"""Where a map's movers are, how they move, and what they do to whatever is in their way."""

import math
from typing import Annotated

from fraglab.compiled import ZERO, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.lanes import set_bits
from fraglab.game.limits import MAX_MOVERS
from fraglab.game.rules import NEVER
from fraglab.physics.body import MAX_NEARBY_MOVERS, Body
from fraglab.physics.boxes import BoxArray, add_box, beam, boxes_between, boxes_in_way, move_box
from fraglab.physics.crouching import is_inside
from fraglab.physics.hull import WORLD, Hull
from fraglab.physics.mechanisms import Effect, Mover, MoverKind
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.sweep import Hit, is_clear, sweep, sweep_model
from fraglab.physics.terrain import Terrain

LIFT_HOLD_MS = 1000
START_DELAY_MS = 50


class Pose(Struct):
    offset: Vec  # from rest
    clock_ms: int  # how far along its travel or cycle it is
    heading: int  # which way the clock runs: 1, -1, or 0 while it stands
    starts_at_ms: int  # it stays at rest up to and including this time
    return_at_ms: int


class Machinery(Struct):
    poses: Annotated[Pool[Pose], MAX_MOVERS]
    boxes: BoxArray


@inline_kernel
def is_cyclic(mover: Mover) -> bool:
    return mover.motion == MoverKind.BOB or mover.motion == MoverKind.TRAIN


@inline_kernel
def is_at_rest(pose: Pose) -> bool:
    return pose.heading == 0 and pose.clock_ms == 0


@kernel
def reset_machinery(terrain: Terrain, machinery: Machinery) -> None:
    machinery.poses.resize(len(terrain.movers))
    machinery.boxes.count = 0
    for number in range(len(terrain.movers)):
        mover, pose = terrain.movers[number], machinery.poses[number]
        pose.heading, pose.starts_at_ms, pose.return_at_ms = is_cyclic(mover), -NEVER, NEVER
        add_box(machinery.boxes, ZERO, ZERO)
        set_clock(terrain, machinery, number, mover.start_ms)


@kernel
def start_mover(mover: Mover, pose: Pose, effect: int, now_ms: int) -> None:
    if is_cyclic(mover) or (effect == Effect.CALL and not is_at_rest(pose)):
        return
    if is_at_rest(pose):
        pose.starts_at_ms = now_ms + START_DELAY_MS
    if pose.clock_ms == mover.duration_ms:
        pose.return_at_ms = now_ms + mover.wait_ms
    else:
        pose.heading = 1


@inline_kernel
def next_clock(mover: Mover, pose: Pose, now_ms: int, ms: int) -> int:
    """Where the mover's clock will be after a step, unless something blocks it."""
    if now_ms > pose.return_at_ms:
        pose.heading, pose.return_at_ms = -1, NEVER
    clock_ms = pose.clock_ms + pose.heading * ms * (now_ms > pose.starts_at_ms)
    if is_cyclic(mover):
        return clock_ms % mover.duration_ms
    return min(max(clock_ms, 0), mover.duration_ms)


@kernel
def offset_at(terrain: Terrain, mover: Mover, clock_ms: int) -> Vec:
    share = clock_ms / mover.duration_ms
    if mover.motion == MoverKind.BOB:
        return mover.travel * math.sin(2 * math.pi * share)
    if mover.motion != MoverKind.TRAIN:
        return mover.travel * share
    number = mover.stops.first
    while terrain.stops[number + 1].arrives_ms <= clock_ms:
        number += 1
    last, coming = terrain.stops[number], terrain.stops[number + 1]
    share = max(clock_ms - last.leaves_ms, 0) / (coming.arrives_ms - last.leaves_ms)
    return last.offset + (coming.offset - last.offset) * share


@kernel
def set_clock(terrain: Terrain, machinery: Machinery, number: int, clock_ms: int) -> None:
    mover, pose = terrain.movers[number], machinery.poses[number]
    pose.clock_ms, pose.offset = clock_ms, offset_at(terrain, mover, clock_ms)
    move_box(machinery.boxes, number, mover.low + pose.offset, mover.high + pose.offset)


@inline_kernel
def halts(mover: Mover, pose: Pose, now_ms: int) -> bool:
    """Stop a mover that has come to either end. True if it has just opened."""
    is_under_way = now_ms <= pose.starts_at_ms or 0 < pose.clock_ms < mover.duration_ms
    if is_cyclic(mover) or pose.heading == 0 or is_under_way:
        return False
    pose.heading = 0
    if pose.clock_ms > 0:
        pose.return_at_ms = now_ms + mover.wait_ms
    return pose.clock_ms > 0


@kernel
def shoved(terrain: Terrain, body: Body, number: int, old: Vec, new: Vec) -> tuple[Vec, bool]:
    """Where a body goes when a mover goes from `old` to `new`, and whether it blocks the mover."""
    is_in_the_way = is_inside(terrain.walls, number + 1, body.origin - new, body.crouching)
    if is_in_the_way or body.ground_model == number + 1:
        carried = body.origin + (new - old)
        if not is_inside(terrain.walls, WORLD, carried, body.crouching):
            return carried, False
    return body.origin, is_in_the_way


@inline_kernel
def notice_movers(machinery: Machinery, body: Body, reach: Vec) -> None:
    """Tell a body of the movers that its next step could meet."""
    body.movers.resize(0)
    for number in set_bits(
        boxes_between(machinery.boxes, body.origin - reach, body.origin + reach)
    ):
        count = len(body.movers)
        if count < MAX_NEARBY_MOVERS:
            body.movers.resize(count + 1)
            body.movers[count].model = number + 1
            body.movers[count].offset = machinery.poses[number].offset


@kernel
def _sweep_movers(hull: Hull, machinery: Machinery, start: Vec, end: Vec, hit: Hit) -> Hit:
    for number in set_bits(boxes_in_way(machinery.boxes, beam(start, start, end - start))):
        offset = machinery.poses[number].offset
        other = sweep_model(hull, number + 1, start - offset, end - offset)
        if other.fraction < hit.fraction:
            hit = other
    return hit


@kernel
def sweep_all(hull: Hull, machinery: Machinery, start: Vec, end: Vec) -> Hit:
    """Like `sweep`, but it meets movers too."""
    hit = sweep(hull, start, end)
    return _sweep_movers(hull, machinery, start, end, hit) if len(machinery.poses) else hit


@inline_kernel
def misses_movers(hull: Hull, machinery: Machinery, start: Vec, end: Vec) -> bool:
    if len(machinery.poses) == 0:
        return True
    return _sweep_movers(hull, machinery, start, end, Hit(1.0, ZERO, 0, NO_BRUSH)).fraction == 1.0


@inline_kernel
def is_all_clear(hull: Hull, machinery: Machinery, start: Vec, end: Vec) -> bool:
    return is_clear(hull, start, end) and misses_movers(hull, machinery, start, end)


@inline_kernel
def hold_lift(terrain: Terrain, machinery: Machinery, body: Body, now_ms: int) -> None:
    """A raised lift stays up while anyone stands on it."""
    if body.ground_model > 0:
        mover, pose = terrain.movers[body.ground_model - 1], machinery.poses[body.ground_model - 1]
        if mover.motion == MoverKind.LIFT and pose.clock_ms == mover.duration_ms:
            pose.return_at_ms = now_ms + LIFT_HOLD_MS
