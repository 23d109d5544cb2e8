"""Ready-made routes from every node to a few hundred hubs.

Every item has a hub of its own. Any other place is reached by way of the hub nearest to it.
Where the map has the game's own routes, in an atlas, those come first, as far as they reach.
"""

from fraglab.compiled import I32, U16, Array, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import flat, length
from fraglab.navigation.areas import NO_AREA, UNREACHABLE, Atlas, area_near, time_to_area, way_to
from fraglab.navigation.grid import NO_NODE, SPACING, Grid, node_below
from fraglab.navigation.leaps import Leap

NO_HUB = -1
# The game charges nothing for crossing the area that holds the goal. This is a usual crossing.
FREE_LAST_LEG = 70


class Routes(Struct):
    atlas: Atlas
    grid: Grid
    leaps: Array[Leap]
    hub_count: int
    times: Array[U16]  # (nodes, hubs), in 1/100 s
    # (hubs, nodes): the next node, or ~n for leap n. At the hub, the hub itself.
    steps: Array[I32]


class Place(Struct):
    """Somewhere to be, or to go."""

    origin: Vec
    area: int
    node: int
    hub: int
    time_from_hub: int


@inline_kernel
def next_step(routes: Routes, node: int, hub: int) -> int:
    return routes.steps[hub * len(routes.grid.nodes) + node]


@kernel
def mark(routes: Routes, place: Place, origin: Vec) -> None:
    """Make `place` stand for a player's `origin`."""
    place.origin, place.node = origin, node_below(routes.grid, origin)
    place.area = area_near(routes.atlas, origin)
    place.hub = NO_HUB if place.node == NO_NODE else routes.grid.nodes[place.node].hub
    if place.hub != NO_HUB:
        place.time_from_hub = routes.times[place.node * routes.hub_count + place.hub]


@inline_kernel
def is_routed(routes: Routes, place: Place) -> bool:
    return place.area != NO_AREA if len(routes.atlas.areas) else place.hub != NO_HUB


@inline_kernel
def _is_on_atlas(routes: Routes, start: Place) -> bool:
    return len(routes.atlas.areas) > 0 and routes.atlas.areas[start.area].leads_to_stands


@inline_kernel
def travel_time(routes: Routes, start: Place, goal: Place) -> int:
    """In 1/100 s, as the game counts it: at least 1, and UNREACHABLE if there is no way."""
    if _is_on_atlas(routes, start):
        if goal.area == NO_AREA:
            return UNREACHABLE
        return time_to_area(routes.atlas, start.area, start.origin, goal.area)
    time = time_by_grid(routes, start.node, goal)
    return time if time == UNREACHABLE else max(time - FREE_LAST_LEG, 1)


@inline_kernel
def may_be_within(routes: Routes, start: Place, goal: Place, time: int) -> bool:
    """Quicker to tell than the `travel_time`. If not, that is `time` or more."""
    if _is_on_atlas(routes, start):
        return way_to(routes.atlas, start.area, goal.area).time < time
    if start.node == NO_NODE or goal.hub == NO_HUB:
        return False
    to_hub = routes.times[start.node * routes.hub_count + goal.hub]
    return (to_hub - FREE_LAST_LEG < time) | (routes.grid.nodes[start.node].hub == goal.hub)


@inline_kernel
def time_by_grid(routes: Routes, node: int, place: Place) -> int:
    """All the way, by our own routes."""
    if node == NO_NODE or place.hub == NO_HUB:
        return UNREACHABLE
    to_hub = routes.times[node * routes.hub_count + place.hub]
    if place.time_from_hub and routes.grid.nodes[node].hub == place.hub:
        return 1 + int(length(place.origin - routes.grid.nodes[node].origin) / 3)
    return min(to_hub + place.time_from_hub + 1, UNREACHABLE)


@kernel
def point_along(routes: Routes, node: int, goal: Place, steps: int) -> tuple[Vec, bool]:
    """That many steps along our own route, and whether the route ends before that."""
    if node == NO_NODE or goal.hub == NO_HUB:
        return goal.origin, False
    for _ in range(steps):
        step = next_step(routes, node, goal.hub)
        if step == node:
            return goal.origin, True
        node = step if step >= 0 else routes.leaps[~step].target
    return routes.grid.nodes[node].origin, False


@inline_kernel
def way_from(origin: Vec, point: Vec, is_end: bool) -> Vec:
    """To a `point_along` a route. Its end is on the same floor."""
    return flat(point - origin) if is_end else point - origin


@inline_kernel
def way_by_grid(routes: Routes, node: int, origin: Vec, goal: Place, steps: int) -> Vec:
    point, is_end = point_along(routes, node, goal, steps)
    return way_from(origin, point, is_end)


@kernel
def last_stretch(routes: Routes, origin: Vec, goal: Place, node: int) -> Vec:
    """Near a goal's hub, a player joins the goal's own route to the hub, and takes it backwards."""
    nodes = routes.grid.nodes
    along, point = goal.node, goal.origin
    while along >= 0:
        if along == node or length(nodes[along].origin - origin) < 1.5 * SPACING:
            return point
        onward = next_step(routes, along, goal.hub)
        if onward == along:
            break
        along, point = onward, nodes[along].origin
    step = next_step(routes, node, goal.hub)
    return nodes[step].origin if step >= 0 else routes.leaps[~step].end
