"""Chooses a graph's hubs and works out the routes to them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra

from fraglab.compiled import I32, U16, Array
from fraglab.navigation.graph import Graph
from fraglab.navigation.leaps import Leap
from fraglab.navigation.routes import NO_HUB, UNREACHABLE, Routes

HUB_REACH = 48.0  # travel time from a hub to the nodes that it serves
NODES_AT_THAT_REACH = 12_000  # beyond this many, hubs thin out so that the tables stay small
HUBS_AT_ONCE = 32


def plan_routes(graph: Graph, goals: Sequence[int], usable: np.ndarray) -> Routes:
    """Routes to each node in `goals`, and to enough others to serve all the `usable` ones."""
    hubs = _spread_hubs(graph, goals, usable)
    count = len(graph.grid.nodes)
    numbers = np.full(count, NO_HUB)
    numbers[hubs] = np.arange(len(hubs))
    _, _, nearest = dijkstra(graph.walks, indices=hubs, min_only=True, return_predecessors=True)
    graph.grid.nodes.numpy["hub"] = np.where(usable, numbers[np.maximum(nearest, 0)], NO_HUB)

    times, steps = np.zeros((count, len(hubs)), np.uint16), np.zeros((len(hubs), count), np.int32)
    backwards, leaps = graph.links.T.tocsr(), graph.leaps
    for first in range(0, len(hubs), HUBS_AT_ONCE):
        batch = slice(first, first + HUBS_AT_ONCE)
        costs, onward = dijkstra(backwards, indices=hubs[batch], return_predecessors=True)
        times[:, batch] = np.minimum(costs, UNREACHABLE).T
        rows, taken = np.nonzero(onward[:, leaps["source"]] == leaps["target"])
        onward = np.where(onward < 0, np.arange(count), onward)
        onward[rows, leaps["source"][taken]] = ~taken
        steps[batch] = onward
    return Routes(
        grid=graph.grid,
        leaps=Array.of(Leap, leaps),
        hub_count=len(hubs),
        times=Array.of(U16, times.ravel()),
        steps=Array.of(I32, steps.ravel()),
    )


def _spread_hubs(graph: Graph, goals: Sequence[int], usable: np.ndarray) -> list[int]:
    reach = HUB_REACH * max(usable.sum() / NODES_AT_THAT_REACH, 1) ** 0.5
    hubs = list(dict.fromkeys(goals))
    served = ~usable | np.isfinite(dijkstra(graph.walks, indices=hubs, limit=reach, min_only=True))
    for node in np.argsort(graph.grid.nodes.numpy["footing"], kind="stable").tolist():
        if not served[node]:
            hubs.append(node)
            served |= np.isfinite(dijkstra(graph.walks, indices=node, limit=reach))
    return hubs
