"""The walls around a body, kept from step to step so that most sweeps need no search."""

from typing import Annotated

from fraglab.compiled import I32, Array, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import highest, lowest
from fraglab.compiled.lanes import set_bits
from fraglab.physics.boxes import SHELF_ROOM, Shelf, shelve, shelved_between
from fraglab.physics.search import NO_BRUSH, Search, finds_more, search_between
from fraglab.physics.sweep import NO_SIDE, Hit, enter_brush, hit_on, sweep, within
from fraglab.physics.terrain import Terrain

SLACK = Vec(96.0, 96.0, 48.0)
BODY_DEPTH = Vec(0.0, 0.0, 32.0)  # a body feels liquids this far above and below its origin


class Vicinity(Struct):
    low: Vec
    high: Vec
    has_volumes: bool
    has_triggers: bool
    is_cluttered: bool  # there are more walls than the shelf holds
    brushes: Annotated[Array[I32], SHELF_ROOM]
    walls: Shelf


@inline_kernel
def cover(terrain: Terrain, vicinity: Vicinity, low: Vec, high: Vec) -> None:
    if not (within(low, vicinity.low, vicinity.high) & within(high, vicinity.low, vicinity.high)):
        _look_around(terrain, vicinity, low - SLACK, high + SLACK)


@inline_kernel
def sweep_nearby(terrain: Terrain, vicinity: Vicinity, start: Vec, end: Vec) -> Hit:
    low, high = lowest(start, end), highest(start, end)
    cover(terrain, vicinity, low, high)
    if vicinity.is_cluttered:
        return sweep(terrain.walls, start, end)
    nearest, nearest_side, nearest_brush = 1.0, NO_SIDE, NO_BRUSH
    for number in set_bits(shelved_between(vicinity.walls, low, high)):
        fraction, side = enter_brush(terrain.walls, vicinity.brushes[number], start, end)
        if fraction < nearest:
            nearest, nearest_side, nearest_brush = fraction, side, vicinity.brushes[number]
    return hit_on(terrain.walls, nearest_brush, nearest_side, nearest)


@kernel
def _look_around(terrain: Terrain, vicinity: Vicinity, low: Vec, high: Vec) -> None:
    walls, search = terrain.walls, scratch(Search)
    vicinity.low, vicinity.high, vicinity.walls.count, vicinity.is_cluttered = low, high, 0, False
    search_between(search, low - BODY_DEPTH, high + BODY_DEPTH)
    vicinity.has_volumes = finds_more(terrain.volumes, search)
    vicinity.has_triggers = finds_more(terrain.trigger_zones, search_between(search, low, high))
    search_between(search, low, high)
    while finds_more(walls, search):
        if vicinity.walls.count + len(search.found) > SHELF_ROOM:
            vicinity.is_cluttered = True
            return
        for brush in search.found:
            vicinity.brushes[vicinity.walls.count] = brush
            shelve(vicinity.walls, walls.bounds[brush].low, walls.bounds[brush].high)
