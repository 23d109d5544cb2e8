"""Makes a Level from a layout: plans the routes to all that bots seek."""

import logging
import math
from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

from fraglab.compiled import Array, Vec
from fraglab.game.items import ITEM_KINDS, ITEMS, quantity_of
from fraglab.game.rules import NEVER, REACH_MAX, REACH_MIN, Side
from fraglab.maps.aas import UnusableAasError, read_aas
from fraglab.maps.blueprint import BotSpot, ItemSpot
from fraglab.navigation.area_planning import empty_atlas, locate_item, plan_atlas
from fraglab.navigation.areas import NO_AREA, UNREACHABLE, Atlas, area_near
from fraglab.navigation.gaps import Ground, survey_gaps
from fraglab.navigation.grid import NO_NODE, node_below
from fraglab.navigation.planning import plan_routes
from fraglab.navigation.routes import NO_HUB, Place, Routes, is_routed
from fraglab.navigation.signposts import plant_signposts
from fraglab.physics.brushes import box, join
from fraglab.physics.hull import build_hull
from fraglab.physics.mechanisms import Span
from fraglab.state.level import DoorSwitch, Level, Placement, RoamSpot, Spawn
from fraglab.state.level_layout import Layout, node_in_reach, whereabouts

log = logging.getLogger(__name__)

MISNAMED = ITEM_KINDS["item_invis"]  # in OpenArena's bot files

Goal = ItemSpot | BotSpot
Charted = dict[Goal, tuple[int, Vec]]  # the area of each, and the point there that bots head for


def build_level(layout: Layout, aas: bytes | None = None) -> Level:
    survey_gaps(Ground(terrain=layout.terrain, grid=layout.graph.grid))
    if losses := list(dict.fromkeys(layout.losses)):
        others = f", and {len(losses) - 1} more" * (len(losses) > 1)
        log.warning("%s is played without %s%s.", layout.name, losses[0], others)
    items = layout.items
    sought = [item for item in items if item.for_bots or item.kind < len(Side)]
    goals: list[Goal] = [*sought, *layout.roam_spots, *layout.camp_spots]
    atlas, charted, stands = _chart(layout, goals, aas)
    nodes = {g: node_in_reach(layout.graph, g.origin, layout.usable) for g in [*goals, *stands]}
    hubs = [node for node in nodes.values() if node != NO_NODE] + [s.node for s in layout.switches]
    routes = plan_routes(layout.graph, hubs, layout.usable, atlas)

    def place_of(goal: Goal) -> Place:
        place = _place_at(routes, nodes.get(goal, NO_NODE))
        if goal in charted:
            place.area, origin = charted[goal]
            place.origin = origin if place.area != NO_AREA else place.origin
        return place

    placements = [_placement(items, n, place_of(item)) for n, item in enumerate(items)]
    roams = [
        RoamSpot(origin=s.origin, place=place_of(s), weight=s.weight) for s in layout.roam_spots
    ]
    stand_places = [place_of(stand) for stand in stands]
    camps = [place_of(spot) for spot in layout.camp_spots]
    switches = [
        DoorSwitch(door=s.door, place=_place_at(routes, s.node), origin=s.origin, is_shot=s.is_shot)
        for s in layout.switches
    ]
    zones = [
        box(tuple(item.origin + REACH_MIN), tuple(item.origin + REACH_MAX), 0) for item in items
    ]
    counts = [len(spots) for spots in layout.spawn_lists]
    spans = [Span(first=sum(counts[:index]), count=count) for index, count in enumerate(counts)]
    spawns = [Spawn(**vars(spot)) for spots in layout.spawn_lists for spot in spots]
    return Level(
        terrain=layout.terrain,
        routes=routes,
        items=Array.table(Placement, placements),
        stands=Array.table(Place, stand_places),
        signposts=plant_signposts(routes, stand_places),
        item_zones=build_hull([join(zones)], range(len(items))),
        spawns=Array.table(Spawn, spawns),
        opening_spawns=Array.table(Span, spans[0:2]),
        later_spawns=Array.table(Span, spans[2:4]),
        free_spawns=spans[4],
        switches=Array.table(DoorSwitch, switches),
        roam_spots=Array.table(RoamSpot, [s for s in roams if is_routed(routes, s.place)]),
        camp_spots=Array.table(Place, [place for place in camps if is_routed(routes, place)]),
    )


def _chart(
    layout: Layout, goals: list[Goal], data: bytes | None
) -> tuple[Atlas, Charted, list[Goal]]:
    """The game's own routes if they will do, where they place each goal, and the two stands."""
    if data is not None:
        try:
            return _chart_by_file(layout, goals, data)
        except UnusableAasError as error:
            log.warning("Passing over the .aas file of %s: %s.", layout.name, error)
    return empty_atlas(), {}, _farthest_apart(layout.landmarks)


def _chart_by_file(
    layout: Layout, goals: list[Goal], data: bytes
) -> tuple[Atlas, Charted, list[Goal]]:
    aas, landmarks = read_aas(data), layout.landmarks
    atlas = plan_atlas(aas, layout.terrain, layout.graph)
    charted = {g: locate_item(atlas, aas, layout.terrain, g) for g in [*goals, *landmarks]}
    leads_to = atlas.ways.numpy["time"].reshape(len(atlas.areas), -1) != UNREACHABLE
    areas = [charted[landmark][0] for landmark in landmarks]
    one_way = leads_to[np.ix_(areas, areas)]
    linked = [landmarks[n] for n in np.flatnonzero(max(one_way & one_way.T, key=np.sum))]
    if len(linked) < min(len(landmarks), len(Side)):
        ends = "flags" if layout.has_flags else "spawn points"
        raise UnusableAasError(f"it has no way between the {ends} that our bots can take")
    stands = _farthest_apart(linked)
    atlas.areas.numpy["leads_to_stands"] = leads_to[charted[stands[Side.RED]][0]]
    _warn_of_uncharted_spawns(layout, atlas)
    return atlas, charted, stands


def _farthest_apart(landmarks: Sequence[Goal]) -> list[Goal]:
    """Two, in their order. A lone one is both."""
    pairs = list(combinations(landmarks, 2)) or [(landmarks[0], landmarks[0])]
    return list(max(pairs, key=lambda pair: math.dist(pair[0].origin, pair[1].origin)))


def _warn_of_uncharted_spawns(layout: Layout, atlas: Atlas) -> None:
    grid = layout.graph.grid
    for spot in chain(*layout.spawn_lists[: 2 * len(Side)]):
        points = spot.origin, grid.nodes[node_below(grid, spot.origin)].origin
        if not any(atlas.areas[area_near(atlas, point)].leads_to_stands for point in points):
            log.warning(
                "The .aas file of %s has no way from the spawn point %s. "
                "The game's bots may stand still there. The arena's take routes of our own.",
                layout.name,
                whereabouts(spot.origin),
            )
            return


def _place_at(routes: Routes, node: int) -> Place:
    spot = routes.grid.nodes[node]
    if node == NO_NODE:
        return Place(node=NO_NODE, hub=NO_HUB)
    return Place(
        origin=spot.origin, area=area_near(routes.atlas, spot.origin), node=node, hub=spot.hub
    )


def _placement(items: list[ItemSpot], number: int, place: Place) -> Placement:
    item, rules = items[number], ITEMS[items[number].kind]
    turns = [n for n, other in enumerate(items) if item.chain and other.chain == item.chain]
    turns = turns or [number]
    return Placement(
        kind=item.kind,
        origin=item.origin,
        place=place,
        quantity=quantity_of(item.kind, item.count),
        respawn_ms=NEVER if item.wait < 0 else int(item.wait * 1000) or rules.respawn_ms,
        respawn_spread_ms=int(abs(item.random) * 1000),
        next_in_chain=turns[(turns.index(number) + 1) % len(turns)],
        starts_hidden=number != turns[0],
        seems_dropped=item.kind == MISNAMED or (item.has_fallen_far and item.kind >= len(Side)),
    )
