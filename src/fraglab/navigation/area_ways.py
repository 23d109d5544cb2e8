"""The way from every area to every other, found as the game finds it.

The file groups its areas into clusters, which meet at areas called portals. A way that can stay
in its goal's cluster does, even if another is shorter. Any other way is pieced together from legs
that end at portals. On a symmetric map, these details decide whether two teams meet.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import I32, Array, Struct, inline_kernel, kernel
from fraglab.navigation.areas import (
    NO_AREA,
    UNREACHABLE,
    AreaRoute,
    Atlas,
    crossing_time,
    exit_to,
    may_take,
    way_to,
)

ANY_CLUSTER = -1
SHUT_DOOR_TIME = 3000  # a last resort: somebody may open it


class Portal(Struct):
    area: I32
    toll: I32  # the price of any crossing
    is_used: bool  # for the goal in hand


class WayFound(Struct):
    """Of an area."""

    is_queued: bool
    is_settled: bool  # for the goal in hand


class Planner(Struct):
    atlas: Atlas
    areas: Array[WayFound]
    arrivals: Array[I32]  # links, by their target
    arrival_starts: Array[I32]  # by area
    portals: Array[Portal]
    legs: Array[AreaRoute]  # (portals, their two sides, areas)
    last_resorts: Array[I32]  # the targets of shut doors, and of links that bypass the portals
    queue: Array[I32]
    queued: int


def plan_ways(atlas: Atlas, clusters: NDArray[Any], portals: NDArray[Any]) -> None:
    """Fills in the atlas's ways. `clusters` has a row of two for each area."""
    links, count = atlas.links.numpy, len(atlas.areas)
    arrivals = np.lexsort((-np.arange(len(links)), links["target"]))  # the game's order
    sources, targets = clusters[links["source"]], clusters[links["target"]]
    is_within = (sources[:, :, None] == targets[:, None, :]).any(axis=(1, 2))
    is_last_resort = ~is_within | (links["time"] >= SHUT_DOOR_TIME)
    atlas.areas.numpy["front"], atlas.areas.numpy["back"] = clusters.T
    atlas.ways, atlas.other_ways = _no_ways(count**2), _no_ways(count**2 * bool(len(portals)))
    starts = np.searchsorted(links["target"][arrivals], np.arange(count + 1))
    _plan(
        Planner(
            atlas=atlas,
            areas=Array.of(WayFound, np.zeros(count, WayFound.dtype)),
            arrivals=Array.of(I32, arrivals),
            arrival_starts=Array.of(I32, starts),
            portals=Array.of(Portal, portals),
            legs=_no_ways(2 * len(portals) * count),
            last_resorts=Array.of(I32, np.unique(links["target"][is_last_resort])),
            queue=Array.of(I32, np.zeros(count)),
        )
    )


def _no_ways(count: int) -> Array[AreaRoute]:
    ways = np.zeros(count, AreaRoute.dtype)
    ways["time"] = UNREACHABLE
    return Array.of(AreaRoute, ways)


@kernel
def _plan(planner: Planner) -> None:
    areas = planner.atlas.areas
    for number in range(len(planner.portals)):
        area = planner.portals[number].area
        _plan_legs(planner, 2 * number, area, areas[area].front)
        _plan_legs(planner, 2 * number + 1, area, areas[area].back)
    for goal in range(NO_AREA + 1, len(planner.areas)):
        front, back = areas[goal].front, areas[goal].back
        _spread_from_goal(planner, goal, front)
        if back != front:
            _spread_from_goal(planner, goal, back)
        if len(planner.portals):
            _settle(planner, goal)
            _join_legs(planner, goal)
        if len(planner.last_resorts):
            _settle(planner, goal)
            for area in planner.last_resorts:
                if planner.areas[area].is_settled:
                    _enqueue(planner, area)
            _spread(planner, goal, ANY_CLUSTER)
        for progress in planner.areas:
            progress.is_settled = False


@kernel
def _plan_legs(planner: Planner, row: int, portal: int, cluster: int) -> None:
    _spread_from_goal(planner, portal, cluster)
    for area in range(len(planner.areas)):
        way, leg = (
            way_to(planner.atlas, area, portal),
            planner.legs[row * len(planner.areas) + area],
        )
        leg.time, leg.exit, way.time = way.time, way.exit, UNREACHABLE


@kernel
def _settle(planner: Planner, goal: int) -> None:
    for area in range(len(planner.areas)):
        planner.areas[area].is_settled = way_to(planner.atlas, area, goal).time != UNREACHABLE


@kernel
def _join_legs(planner: Planner, goal: int) -> None:
    """Portal by portal, the nearest to the goal first."""
    atlas, count = planner.atlas, len(planner.areas)
    for portal in planner.portals:
        portal.is_used = portal.area == goal
    for _ in range(len(planner.portals)):
        nearest, least = 0, UNREACHABLE
        for number in range(len(planner.portals)):
            time = way_to(atlas, planner.portals[number].area, goal).time
            if time < least and not planner.portals[number].is_used:
                nearest, least = number, time
        if least == UNREACHABLE:
            return
        portal = planner.portals[nearest]
        portal.is_used = True
        onward = least + portal.toll + planner.areas[portal.area].is_settled  # the game starts at 1
        for row in range(2 * nearest, 2 * nearest + 2):
            for area in range(count):
                leg = planner.legs[row * count + area]
                if onward + leg.time < UNREACHABLE and not planner.areas[area].is_settled:
                    _offer(atlas, goal * count + area, onward + leg.time, leg.exit)


@inline_kernel
def _offer(atlas: Atlas, cell: int, time: int, exit_number: int) -> None:
    way, other = atlas.ways[cell], atlas.other_ways[cell]
    if time < way.time:
        if way.exit != exit_number:
            other.time, other.exit = way.time, way.exit
        way.time, way.exit = time, exit_number
    elif time < other.time and way.exit != exit_number:
        other.time, other.exit = time, exit_number


@kernel
def _spread_from_goal(planner: Planner, goal: int, cluster: int) -> None:
    way_to(planner.atlas, goal, goal).time = 1
    _enqueue(planner, goal)
    _spread(planner, goal, cluster)


@inline_kernel
def _enqueue(planner: Planner, area: int) -> None:
    if not planner.areas[area].is_queued:
        planner.areas[area].is_queued = True
        planner.queue[planner.queued % len(planner.queue)] = area
        planner.queued += 1


@kernel
def _spread(planner: Planner, goal: int, cluster: int) -> None:
    """Backwards from the areas in the queue, revisiting any whose time falls."""
    taken = 0
    while taken < planner.queued:
        area = planner.queue[taken % len(planner.queue)]
        planner.areas[area].is_queued, taken = False, taken + 1
        for arrival in range(planner.arrival_starts[area], planner.arrival_starts[area + 1]):
            if _improves(planner, planner.arrivals[arrival], goal, cluster):
                _enqueue(planner, planner.atlas.links[planner.arrivals[arrival]].source)
    planner.queued = 0


@inline_kernel
def _improves(planner: Planner, number: int, goal: int, cluster: int) -> bool:
    atlas, link = planner.atlas, planner.atlas.links[number]
    way, source = way_to(atlas, link.source, goal), atlas.areas[link.source]
    time = way_to(atlas, link.target, goal).time + link.time
    if time >= way.time:  # as it mostly is, even before the crossing
        return False
    is_usual = link.time < SHUT_DOOR_TIME and (source.front == cluster or source.back == cluster)
    if planner.areas[link.source].is_settled or not (is_usual or cluster == ANY_CLUSTER):
        return False
    if link.target != goal:
        onward = exit_to(atlas, link.target, goal).start
        time += crossing_time(atlas.areas[link.target], link.end, onward)
    if time >= way.time or not may_take(atlas, link, goal):
        return False
    way.time, way.exit = time, number - source.first_link
    return True
