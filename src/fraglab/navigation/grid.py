"""The places where a bot can be: in each 32-unit column, a node on each floor and some in water."""

import math
from enum import IntEnum

import numpy as np

from fraglab.compiled import (
    F32,
    I32,
    U8,
    U16,
    Array,
    Eight,
    Struct,
    Vec,
    inline_kernel,
    kernel,
    overlay,
    scratch,
)
from fraglab.compiled.geometry import dot, raised
from fraglab.compiled.lanes import WIDTH, bits_of, lowest_bit
from fraglab.game.rules import BOX_MIN, REACH_MAX, WALKABLE_NORMAL_Z
from fraglab.physics import surfaces
from fraglab.physics.hull import Hull
from fraglab.physics.mechanisms import Effect
from fraglab.physics.search import NO_BRUSH, Search, finds_more, search_between
from fraglab.physics.sweep import brush_at, contents_at, height_above, holds, stop_of, sweep
from fraglab.physics.terrain import Terrain

SPACING = 32.0
TILE_BITS = 2
TILE = 1 << TILE_BITS  # columns are numbered in squares, so that neighbours lie close in memory
NO_NODE = -1
SAME_FLOOR = 40.0  # heights this close, in one column or the next, belong to one floor
HIGHEST_JUMP = 48.0
SWIM_DEPTH, SWIM_SPACING = 12.0, 64.0  # of the top node in water, and between those below
MILD_HARM = 0.01  # health a millisecond, which a bot will walk through
OUTSKIRTS = 2048.0
MAX_COLUMNS = 1 << 21
MAX_NODES = 1 << 19

# Where in its column a node may stand, best first. The outer spots find narrow doors and ledges.
_SPOTS = Array.of(
    Vec,
    [(x * 11, y * 11, 0) for x, y in sorted(np.argwhere(np.ones((3, 3))) - 1, key=np.linalg.norm)],
)


class Footing(IntEnum):
    """What lies next to a node, at worst."""

    OPEN = 0
    WALL = 1
    LEDGE = 2
    PERIL = 3


class Safety(IntEnum):
    SAFE = 0
    DEADLY = 1
    CARRIES = 2  # a jump pad or a teleporter


class Node(Struct):
    origin: Vec
    footing: U8
    is_roomy: bool  # it is open, and so are all its neighbours
    hub: I32  # see routes.py


class Grid(Struct):
    corner: Vec
    nx: int
    ny: int
    column_starts: Array[I32]  # column c holds nodes[column_starts[c] : column_starts[c + 1]]
    nodes: Array[Node]
    # By node. Every frame reads these two, so they lie apart, where they stay in the cache.
    heights: Array[F32]  # with WIDTH more at the end
    gaps: Array[U16]  # a bit for each bearing in which the floor may soon end; see gaps.py


class TooLargeError(Exception):
    pass


def build_grid(terrain: Terrain, landmarks: list[Vec]) -> Grid:
    """It covers the landmarks, and leaves out far scenery.

    A column stands midway between the first two, so that symmetric halves get the same nodes.
    """
    points = np.array([tuple(point) for point in landmarks])
    middle = points[:2].mean(axis=0)
    low = np.clip(points.min(axis=0) - OUTSKIRTS, tuple(terrain.walls.low), middle)
    high = np.clip(points.max(axis=0) + OUTSKIRTS, middle, tuple(terrain.walls.high))
    corner = middle - (np.ceil((middle - low) / SPACING) + 0.5) * SPACING
    nx, ny, _ = np.ceil((high - corner) / (SPACING * TILE)).astype(int).clip(1) * TILE
    if nx * ny > MAX_COLUMNS:
        raise TooLargeError
    grid = Grid(
        corner=corner,
        nx=nx,
        ny=ny,
        column_starts=Array.of(I32, np.zeros(nx * ny + 1)),
        nodes=Array.of(Node, np.zeros(MAX_NODES, Node.dtype)),
    )
    count = _find_floors(terrain, grid)
    if count == MAX_NODES:
        raise TooLargeError
    _set_nodes(grid, grid.nodes.numpy[:count].copy())
    return grid


def in_reach_of(grid: Grid, item: Vec) -> np.ndarray:
    """The nodes from which a player touches an item."""
    origins = grid.nodes.numpy["origin"]
    in_reach = np.asarray(np.abs(origins[:, 0] - item.x) < REACH_MAX.y)  # one axis rules out most
    in_reach[in_reach] = (np.abs(origins[in_reach] - tuple(item)) < REACH_MAX.y).all(axis=1)
    return in_reach


def add_nodes(grid: Grid, origins: list[Vec]) -> None:
    """They belong to no column, so only a route can lead to them."""
    more = Array.table(Node, [Node(origin=origin, footing=Footing.PERIL) for origin in origins])
    _set_nodes(grid, np.concatenate([grid.nodes.numpy, more.numpy]))


def keep_nodes(grid: Grid, kept: np.ndarray) -> Grid:
    smaller = grid.copy()
    _set_nodes(smaller, grid.nodes.numpy[kept])
    kept_before = np.concatenate([[0], np.cumsum(kept)])
    smaller.column_starts = Array.of(I32, kept_before[grid.column_starts.numpy])
    return smaller


def _set_nodes(grid: Grid, nodes: np.ndarray) -> None:
    grid.nodes, grid.gaps = Array.of(Node, nodes), Array.of(U16, np.zeros(len(nodes)))
    grid.heights = Array.of(F32, np.pad(nodes["origin"][:, 2], (0, WIDTH)))


@inline_kernel
def column_of(grid: Grid, point: Vec) -> tuple[int, int]:
    """The range of nodes in the column that holds `point`."""
    across, along = (point.x - grid.corner.x) / SPACING, (point.y - grid.corner.y) / SPACING
    if not (0.0 <= across < grid.nx and 0.0 <= along < grid.ny):
        return 0, 0
    x, y, inner = int(across), int(along), TILE - 1
    column = (y & ~inner) * grid.nx + ((x & ~inner | y & inner) << TILE_BITS) + (x & inner)
    return grid.column_starts[column], grid.column_starts[column + 1]


@inline_kernel
def node_between(grid: Grid, point: Vec, least_rise: float, most_rise: float) -> int:
    """The first in the column of `point` that is so far above it. Eight are tried at once."""
    first, end = column_of(grid, point)
    while True:
        rises = overlay(Eight, grid.heights, first).lanes - point.z
        lane = lowest_bit(bits_of((rises >= least_rise) & (rises <= most_rise)) | 1 << WIDTH)
        first += lane
        if (lane < WIDTH) | (first >= end):
            return first if first < end else NO_NODE


@kernel
def node_at(grid: Grid, origin: Vec) -> int:
    """The node for a player who stands at `origin`."""
    node = node_between(grid, origin, -SAME_FLOOR / 2, SAME_FLOOR / 2)
    if node != NO_NODE:
        return node
    nearest, nearest_distance = NO_NODE, math.inf
    for around in range(9):
        first, end = column_of(grid, origin + Vec(around % 3 - 1, around // 3 - 1, 0) * SPACING)
        for node in range(first, end):
            offset = grid.nodes[node].origin - origin
            distance = dot(offset, offset) + 4 * offset.z**2  # a level node is likelier in reach
            if abs(offset.z) <= SAME_FLOOR and distance < nearest_distance:
                nearest, nearest_distance = node, distance
    return nearest


@inline_kernel
def node_under(grid: Grid, origin: Vec) -> int:
    """Quicker than `node_below` in a jump, where it passes over any ledge nearby."""
    node = node_between(grid, origin, -HIGHEST_JUMP, SAME_FLOOR / 2)
    return node if node != NO_NODE else node_below(grid, origin)


@kernel
def node_below(grid: Grid, origin: Vec) -> int:
    """The node for a player who may be in the air."""
    node = node_at(grid, origin)
    if node == NO_NODE:
        first, end = column_of(grid, origin)
        for below in range(first, end):
            height = grid.nodes[below].origin.z
            if height < origin.z and (node == NO_NODE or height > grid.nodes[node].origin.z):
                node = below
    return node


@inline_kernel
def is_afloat(terrain: Terrain, origin: Vec) -> bool:
    return contents_at(terrain.volumes, raised(origin, 1.0)) & surfaces.WATER != 0


@kernel
def judge_spot(terrain: Terrain, origin: Vec) -> Safety:
    feet = raised(origin, BOX_MIN.z + 1.0)
    if origin.z < terrain.void_z or contents_at(terrain.volumes, feet) & (
        surfaces.LAVA | surfaces.SLIME
    ):
        return Safety.DEADLY
    spot, zones = Safety.SAFE, terrain.trigger_zones
    search = search_between(scratch(Search), origin, origin)
    while finds_more(zones, search):
        for zone in search.found:
            if holds(zones, zone, origin):
                trigger = terrain.triggers[zones.brushes[zone].tag]
                effect, is_mild = trigger.effect, trigger.damage <= MILD_HARM * trigger.interval_ms
                if effect == Effect.PUSH or effect == Effect.TELEPORT:
                    return Safety.CARRIES
                if (effect == Effect.HURT and not is_mild) or effect == Effect.STRIP:
                    spot = Safety.DEADLY
    return spot


@kernel
def _find_floors(terrain: Terrain, grid: Grid) -> int:
    count = 0
    for column in range(grid.nx * grid.ny):
        tile_y, tile_x = divmod(column // TILE**2, grid.nx // TILE)
        x, y = tile_x * TILE + column % TILE, tile_y * TILE + column // TILE % TILE
        middle = grid.corner + Vec(x + 0.5, y + 0.5, 0) * SPACING
        for spot in _SPOTS:
            count = _add_floors(terrain, grid, middle + spot, grid.column_starts[column], count)
        count = _add_swimmers(terrain, grid, middle, grid.column_starts[column], count)
        grid.column_starts[column + 1] = count
    return count


@kernel
def _add_floors(terrain: Terrain, grid: Grid, spot: Vec, first: int, count: int) -> int:
    """Go down through the map at `spot`, adding the floors that nodes[first:count] lack."""
    walls = terrain.walls
    point, bottom = Vec(spot.x, spot.y, walls.high.z), Vec(spot.x, spot.y, walls.low.z)
    while point.z > bottom.z and count < len(grid.nodes):
        brush = brush_at(walls, point)
        if brush == NO_BRUSH:
            hit = sweep(walls, point, bottom)
            if hit.brush == NO_BRUSH:
                break
            point, brush = stop_of(hit, point, bottom), hit.brush
            if hit.normal.z >= WALKABLE_NORMAL_Z:
                count = _add_node(terrain, grid, point, first, count)
        point = Vec(spot.x, spot.y, min(_underside(walls, brush, spot), point.z) - 1)
    return count


@kernel
def _add_swimmers(terrain: Terrain, grid: Grid, spot: Vec, first: int, count: int) -> int:
    volumes = terrain.volumes
    top, bottom = Vec(spot.x, spot.y, volumes.high.z), Vec(spot.x, spot.y, volumes.low.z)
    search = search_between(scratch(Search), bottom, top)
    while finds_more(volumes, search):
        for brush in search.found:
            point = Vec(spot.x, spot.y, volumes.bounds[brush].high.z - SWIM_DEPTH)
            while volumes.brushes[brush].tag & surfaces.WATER and holds(volumes, brush, point):
                if brush_at(terrain.walls, point) == NO_BRUSH and count < len(grid.nodes):
                    count = _add_node(terrain, grid, point, first, count)
                point = raised(point, -SWIM_SPACING)
    return count


@kernel
def _add_node(terrain: Terrain, grid: Grid, point: Vec, first: int, count: int) -> int:
    for node in range(first, count):
        if abs(grid.nodes[node].origin.z - point.z) <= SAME_FLOOR / 2:
            return count
    if judge_spot(terrain, point) != Safety.SAFE:
        return count
    grid.nodes[count].origin = point
    return count + 1


@kernel
def _underside(hull: Hull, brush: int, spot: Vec) -> float:
    height = -math.inf
    for row in range(hull.brushes[brush].first_sides, hull.brushes[brush].end_sides):
        sides = hull.sides[row]
        levels = spot.z - height_above(sides, spot) / sides.z
        height = max(height, np.max(np.where(sides.z < -0.001, levels, -math.inf)))
    return height
