"""The rooms: square, with upright walls, and perhaps a pillar in the middle."""

from functools import cache

import numpy as np

from fraglab.compiled import Struct, Vec
from fraglab.physics.brushes import box, join
from fraglab.physics.surfaces import SOLID
from fraglab.physics.terrain import Scenery, Terrain, build_terrain
from fraglab.worlds.arena.camera.looks import Decor

HALF_WIDTH, HEIGHT, THICKNESS = 256.0, 256.0, 32.0

_PLANS = {  # half the pillar's width, and the decor
    "plain": (0, Decor(floor=Vec(240, 240, 240), wall=Vec(150, 150, 150), ceiling=Vec(70, 45, 25))),
    "hard": (
        64,
        Decor(floor=Vec(66, 60, 50), wall=Vec(80, 68, 56), ceiling=Vec(36, 30, 26), grain=0.45),
    ),
}


class Room(Struct):
    """The floor is at 0, and the middle at x = y = 0."""

    terrain: Terrain
    decor: Decor
    pillar: float  # half its width; 0 if there is none


@cache
def build_room(name: str) -> Room:
    pillar, decor = _PLANS[name]
    inside = np.array([[-HALF_WIDTH, -HALF_WIDTH, 0], [HALF_WIDTH, HALF_WIDTH, HEIGHT]])
    solids = [box((-pillar, -pillar, 0), (pillar, pillar, HEIGHT), SOLID)] if pillar else []
    for axis, end in np.ndindex(3, 2):
        slab = inside + np.array([[-THICKNESS], [THICKNESS]])
        slab[1 - end, axis] = inside[end, axis]
        solids.append(box(slab[0], slab[1], SOLID))
    return Room(terrain=build_terrain(Scenery(join(solids))), decor=decor, pillar=pillar)
