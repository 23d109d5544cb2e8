"""Surveys a blueprint: where its items come to rest, and where its players can go."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

import numpy as np

from fraglab.compiled import UP, Vec
from fraglab.game.items import ITEM_KINDS, ITEMS, Category
from fraglab.game.rules import ITEM_RADIUS, SPAWN_LIFT, Side
from fraglab.maps.blueprint import Blueprint, BotSpot, ItemSpot, SpawnSpot, UnplayableMapError
from fraglab.navigation.graph import Graph, build_graph
from fraglab.navigation.grid import (
    MAX_COLUMNS,
    MAX_NODES,
    NO_NODE,
    TooLargeError,
    in_reach_of,
    node_below,
)
from fraglab.navigation.movers import Switch, find_switches, fixed_brushes
from fraglab.physics import surfaces
from fraglab.physics.hull import Hull, build_hull
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.sweep import brush_at, stop_of, sweep
from fraglab.physics.terrain import Terrain, build_terrain

UNFORESEEN_FALL = 130.0  # the game's bots expect an item to fall 100 at most, give or take 30
LONGEST_ITEM_DROP = 4096.0
MAX_LANDMARKS = 64

Spot = TypeVar("Spot", ItemSpot, BotSpot)


@dataclass(frozen=True)
class Layout:
    """A map that has proved playable, short of its routes."""

    name: str
    terrain: Terrain
    graph: Graph
    usable: np.ndarray  # by node: there is a way there from a spawn point, and on to the landmarks
    items: list[ItemSpot]  # settled, any flags first
    # Each has a way to every other. They are the flags or, without flags, most spawn points.
    landmarks: list[ItemSpot] | list[BotSpot]
    roam_spots: list[BotSpot]
    camp_spots: list[BotSpot]
    spawn_lists: list[list[SpawnSpot]]  # opening red and blue, later red and blue, free
    switches: list[Switch]
    losses: list[str]  # what the map places in vain

    @property
    def has_flags(self) -> bool:
        return isinstance(self.landmarks[0], ItemSpot)


def lay_out(blueprint: Blueprint) -> Layout:
    terrain = build_terrain(blueprint)
    solids = fixed_brushes(blueprint, terrain).made_of(surfaces.SOLID)
    floors = build_hull([solids.grown([-ITEM_RADIUS] * 3, [ITEM_RADIUS] * 3)])
    items, losses = _settle_items(blueprint, floors)
    roam_spots = [_settled(floors, spot) for spot in blueprint.roam_spots]
    camp_spots = [_settled(floors, spot) for spot in blueprint.camp_spots]
    spawns = list(chain(blueprint.free_spawns, *blueprint.spawns, *blueprint.opening_spawns))
    try:
        goals = [spot.origin for spots in (items, roam_spots, camp_spots) for spot in spots]
        graph = build_graph(blueprint, terrain, goals, [spot.origin for spot in spawns])
    except TooLargeError:
        raise UnplayableMapError(
            blueprint.name, f"is too large (over {MAX_NODES:,} nodes or {MAX_COLUMNS:,} columns)"
        ) from None

    landmarks = (
        _linked_flags(blueprint.name, graph, items[: len(Side)])
        if blueprint.has_flags
        else _linked_spawns(blueprint, terrain, graph)
    )
    graph = graph.leading_to(node_in_reach(graph, landmarks[0].origin))
    spawn_lists = _spawn_lists(blueprint, terrain, graph)
    usable = graph.reached_from([node_below(graph.grid, s.origin) for s in chain(*spawn_lists)])
    switches = [s for s in find_switches(blueprint, terrain, graph.grid) if usable[s.node]]
    rest = "flags" if blueprint.has_flags else "others"
    losses += [
        f"a spawn point that is in a wall or cut off from the {rest}, {whereabouts(spot.origin)}"
        for spot in (spawns if blueprint.is_ours else [])
        if not _usable_spawns(terrain, graph, [spot])
    ]
    return Layout(
        name=blueprint.name,
        terrain=terrain,
        graph=graph,
        usable=usable,
        items=items,
        landmarks=landmarks,
        roam_spots=roam_spots,
        camp_spots=camp_spots,
        spawn_lists=spawn_lists,
        switches=switches,
        losses=losses,
    )


def _linked_flags(name: str, graph: Graph, flags: list[ItemSpot]) -> list[ItemSpot]:
    for side in Side:
        if node_in_reach(graph, flags[side].origin) == NO_NODE:
            raise UnplayableMapError(name, f"has no floor at its {side.name.lower()} flag")
    red, blue = (flag.origin for flag in flags)
    if node_in_reach(graph, blue, graph.round_trips(node_in_reach(graph, red))) == NO_NODE:
        reason = "has no way between its flags that the arena's bots can take"
        raise UnplayableMapError(name, reason)
    return flags


def _linked_spawns(blueprint: Blueprint, terrain: Terrain, graph: Graph) -> list[BotSpot]:
    """Where players from the spawn points first stand in the map's main part."""
    spawns = _usable_spawns(terrain, graph, blueprint.free_spawns)[:MAX_LANDMARKS]
    if not spawns:
        raise UnplayableMapError(blueprint.name, "has no usable spawn point")
    entrances = graph.entrances([node_below(graph.grid, spot.origin) for spot in spawns])
    return [BotSpot(graph.grid.nodes[node].origin) for node in entrances]


def _spawn_lists(blueprint: Blueprint, terrain: Terrain, graph: Graph) -> list[list[SpawnSpot]]:
    free = _usable_spawns(terrain, graph, blueprint.free_spawns)
    later = [_usable_spawns(terrain, graph, spots) or free for spots in blueprint.spawns]
    opening = [_usable_spawns(terrain, graph, spots) or free for spots in blueprint.opening_spawns]
    for side in Side:
        if not later[side]:
            reason = f"has no usable {side.name.lower()} spawn point"
            raise UnplayableMapError(blueprint.name, reason)
        opening[side] = opening[side] or later[side]
    return [*opening, *later, free or later[0] + later[1]]


def _settle_items(blueprint: Blueprint, floors: Hull) -> tuple[list[ItemSpot], list[str]]:
    """Drop items to the floor, and name those that start in a wall, which the game loses too."""
    settled, losses = [], []
    for item in blueprint.items:
        start, end = item.origin, item.origin - UP * LONGEST_ITEM_DROP
        if not item.suspended and brush_at(floors, start) != NO_BRUSH:
            losses.append(f"{_described(item)} in a wall, {whereabouts(start)}")
            continue
        landed = _settled(floors, item)
        has_fallen_far = start.z - landed.origin.z >= UNFORESEEN_FALL and not blueprint.is_ours
        settled.append(replace(landed, has_fallen_far=has_fallen_far))
        is_told = blueprint.is_ours and item.kind >= len(Side)
        if is_told and sweep(floors, start, end).brush == NO_BRUSH:
            losses.append(f"{_described(item)} with no floor under it, {whereabouts(start)}")
    flags = []
    for side in Side if blueprint.has_flags else ():
        flag = next((item for item in settled if item.kind == side), None)
        if flag is None:
            raise UnplayableMapError(blueprint.name, f"has its {side.name.lower()} flag in a wall")
        flags.append(replace(flag, chain=""))
    return flags + [item for item in settled if ITEMS[item.kind].category != Category.FLAG], losses


def _settled(floors: Hull, spot: Spot) -> Spot:
    start, end = spot.origin, spot.origin - UP * LONGEST_ITEM_DROP
    if spot.suspended or brush_at(floors, start) != NO_BRUSH:
        return spot
    return replace(spot, origin=stop_of(sweep(floors, start, end), start, end))


def _described(item: ItemSpot) -> str:
    return f"an item ({list(ITEM_KINDS)[item.kind]})"


def whereabouts(point: Vec) -> str:
    return f"at x = {point.x + 0.0:g}, y = {point.y + 0.0:g}"


def node_in_reach(graph: Graph, item: Vec, usable: np.ndarray | bool = True) -> int:
    """The nearest usable node from which a player touches an item."""
    nodes = np.flatnonzero(usable & in_reach_of(graph.grid, item))
    offsets = graph.grid.nodes.numpy["origin"][nodes] - tuple(item)
    return int(nodes[np.argmin(np.linalg.norm(offsets, axis=1))]) if len(nodes) else NO_NODE


def _usable_spawns(terrain: Terrain, graph: Graph, spots: list[SpawnSpot]) -> list[SpawnSpot]:
    """Spawns at the height where players appear, less those in a wall or cut off from the rest."""
    lifted = [replace(spot, origin=spot.origin + UP * SPAWN_LIFT) for spot in spots]
    return [
        spot
        for spot in lifted
        if brush_at(terrain.walls, spot.origin) == NO_BRUSH
        and node_below(graph.grid, spot.origin) != NO_NODE
    ]
