"""How far ahead the floor ends. The game's bots slow down for that."""

from fraglab.compiled import Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import heading, highest, lowest, raised, yaw_of
from fraglab.navigation.grid import HIGHEST_JUMP, NO_NODE, Grid, is_afloat
from fraglab.physics.sweep import stop_of
from fraglab.physics.terrain import Terrain
from fraglab.physics.vicinity import Vicinity, look_around, sweep_nearby

NO_GAP = 0
STRIDE, FARTHEST_GAP = 8, 96
SURVEY_STRIDE, FARTHEST_SURVEYED = 16, 112  # a bot may stand ahead of its node
PROBE_RISE, PROBE_FALL, MIN_GAP = 24.0, 60.0, 26.0
BEARINGS = 16


class Ground(Struct):
    terrain: Terrain
    grid: Grid


@inline_kernel
def gap_ahead(terrain: Terrain, grid: Grid, node: int, origin: Vec, way: Vec) -> int:
    """The distance to a drop of more than a step, or NO_GAP. Most nodes know that there is none."""
    bearing = round(yaw_of(way) * (BEARINGS / 360)) % BEARINGS
    is_near = node != NO_NODE and origin.z - grid.heights[node] <= HIGHEST_JUMP
    if is_near and not grid.gaps[node] >> bearing & 1:
        return NO_GAP
    return _feel_for_gap(terrain, origin, way, STRIDE, FARTHEST_GAP)


@kernel
def survey_gaps(ground: Ground) -> None:
    for node in range(len(ground.grid.nodes)):
        origin = ground.grid.nodes[node].origin
        for bearing in range(BEARINGS):
            way = heading(bearing * (360 / BEARINGS))
            if _feel_for_gap(ground.terrain, origin, way, SURVEY_STRIDE, FARTHEST_SURVEYED):
                for near in (bearing - 1, bearing, bearing + 1):
                    ground.grid.gaps[node] |= 1 << near % BEARINGS


@kernel
def _feel_for_gap(terrain: Terrain, origin: Vec, way: Vec, stride: int, farthest: int) -> int:
    below, far_end = raised(origin, -PROBE_FALL), origin + way * float(farthest)
    vicinity, low, high = scratch(Vicinity), lowest(origin, far_end), highest(origin, far_end)
    look_around(terrain.walls, vicinity, raised(low, -3 * PROBE_FALL), raised(high, PROBE_FALL * 2))
    floor = sweep_nearby(terrain.walls, vicinity, origin, below)
    if floor.fraction == 1.0:
        return 1
    level = stop_of(floor, origin, below).z
    for distance in range(stride, farthest + 1, stride):
        spot = Vec(origin.x, origin.y, level) + way * float(distance)
        start, end = raised(spot, PROBE_RISE), raised(spot, -PROBE_FALL)
        floor = sweep_nearby(terrain.walls, vicinity, start, end)
        landing = stop_of(floor, start, end)
        if landing.z < level - MIN_GAP:
            return NO_GAP if is_afloat(terrain, raised(landing, -20.0)) else distance
        if floor.fraction > 0.0:
            level = landing.z
    return NO_GAP
