"""The way to each side's stand from every node, so that a player reads it in one look-up."""

from typing import Annotated

import numpy as np

from fraglab.compiled import F32, U16, Array, Struct, Vec, inline_kernel, kernel
from fraglab.game.rules import Side
from fraglab.navigation.grid import NO_NODE
from fraglab.navigation.routes import Place, Routes, point_along, time_by_grid, way_from

STEPS_AHEAD = 2  # any more would lead through corners


class Fingerpost(Struct):
    x: F32
    y: F32
    z: F32
    time: U16
    is_end: bool


class Signpost(Struct):
    arms: Annotated[Array[Fingerpost], len(Side)]


class Signposts(Struct):
    posts: Array[Signpost]  # by node, from NO_NODE on


def plant_signposts(routes: Routes, stands: list[Place]) -> Signposts:
    posts = np.zeros(len(routes.grid.nodes) - NO_NODE, Signpost.dtype)
    signposts = Signposts(posts=Array.of(Signpost, posts))
    for side, stand in enumerate(stands):
        _point_arms(signposts, routes, side, stand)
    return signposts


@inline_kernel
def way_to_stand(signposts: Signposts, node: int, origin: Vec, side: int) -> tuple[Vec, int]:
    """From `origin`, which is at `node`: the way to a point a little ahead, and the travel time."""
    arm = signposts.posts[node - NO_NODE].arms[side]
    return way_from(origin, Vec(arm.x, arm.y, arm.z), arm.is_end), arm.time


@kernel
def _point_arms(signposts: Signposts, routes: Routes, side: int, stand: Place) -> None:
    for node in range(NO_NODE, len(routes.grid.nodes)):
        arm = signposts.posts[node - NO_NODE].arms[side]
        point, arm.is_end = point_along(routes, node, stand, STEPS_AHEAD)
        arm.x, arm.y, arm.z, arm.time = point.x, point.y, point.z, time_by_grid(routes, node, stand)
