"""Makes an Atlas from a map's .aas file, and finds the areas of the map's items."""

import math
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import ZERO, Array, Vec
from fraglab.compiled.geometry import raised
from fraglab.game.rules import BOX_MIN, ITEM_RADIUS, REACH_MAX
from fraglab.maps.aas import Aas, UnusableAasError
from fraglab.maps.blueprint import BotSpot, ItemSpot
from fraglab.navigation.area_ways import SHUT_DOOR_TIME, Portal, plan_ways
from fraglab.navigation.areas import (
    NO_AREA,
    Area,
    AreaRoute,
    Atlas,
    Fork,
    LinkKind,
    Reachability,
    area_at,
    area_near,
)
from fraglab.navigation.graph import Graph
from fraglab.navigation.grid import SPACING, Safety, is_afloat, judge_spot
from fraglab.navigation.leaps import Leap, TakeOff
from fraglab.navigation.trials import TIME_PER_UNIT, TIME_PER_UNIT_AFLOAT, MoveTrial, play_leap
from fraglab.physics.sweep import is_clear, stop_of, sweep
from fraglab.physics.terrain import Terrain

MAX_AREAS, MAX_LINKS, MAX_PAD_LINKS, MAX_PORTALS = 5000, 60_000, 2000, 256
WATER, BURNING, KEEP_OUT, JUMP_PAD = 1, 2 | 4, 256, 128  # an area's contents
STANDING_ROOM = 2  # in an area's presence
FARTHEST_RIDE = 400.0  # from a link's two ends to those of the ride that we surveyed
HANGING_HEIGHT, SETTLING_DEPTH = 32.0, 50.0
FLIGHT_SECONDS = np.arange(0, 3, 0.025)[:, None, None]

# The game looks for an item's area in this order.
_NUDGES = [
    Vec(x * step, y * step, z)
    for z, step, x, y in product(range(0, 20, 4), range(0, 20, 4), (-1, 0, 1), (-1, 0, 1))
]
# From an item to where a player touches it, the nearest first.
_TOUCHING = sorted(
    (Vec(*map(float, v)) for v in product(range(-28, 29, 7), range(-28, 29, 7), (0, 12, 20, 34))),
    key=lambda offset: math.hypot(*offset),
)


def empty_atlas() -> Atlas:
    tables: dict[str, Any] = {
        "forks": Fork,
        "areas": Area,
        "links": Reachability,
        "ways": AreaRoute,
        "other_ways": AreaRoute,
    }
    return Atlas(**{name: Array.table(kind, []) for name, kind in tables.items()})


def plan_atlas(aas: Aas, terrain: Terrain, graph: Graph) -> Atlas:
    """`graph` is our own survey, which knows how to board the map's movers and open its doors."""
    is_routed = (aas.settings["link_count"] > 0) & (aas.settings["presence"] & STANDING_ROOM != 0)
    is_routed[NO_AREA] = True
    order = np.argsort(~is_routed, kind="stable")
    numbers, routed = np.argsort(order), order[: is_routed.sum()]
    pads = aas.links["start"][aas.links["type"] == LinkKind.PAD]
    if len(routed) > MAX_AREAS or len(aas.links) > MAX_LINKS or len(pads) > MAX_PAD_LINKS:
        limits = f"{MAX_AREAS:,} areas, {MAX_LINKS:,} links or {MAX_PAD_LINKS:,} by jump pad"
        raise UnusableAasError(f"it has over {limits}")
    links = _usable_links(aas, is_routed, graph.leaps)
    links["is_fatal"] = _is_fatal(terrain, links)
    for end in ("source", "target"):
        links[end] = numbers[links[end]]
    atlas = empty_atlas()
    atlas.forks = Array.of(Fork, _forks(aas, numbers))
    atlas.areas = Array.of(Area, np.zeros(len(routed), Area.dtype))
    links = _with_hidden_lifts(links, atlas, terrain, graph.leaps)
    links["time"] += SHUT_DOOR_TIME * _is_barred(links, atlas, graph.barred)
    atlas.areas = Array.of(Area, _areas(aas.settings[routed], links))
    atlas.links, atlas.has_fatal_links = (
        Array.of(Reachability, links),
        bool(links["is_fatal"].any()),
    )
    plan_ways(atlas, *_clusters(aas, routed))
    return atlas


def locate_item(
    atlas: Atlas, aas: Aas, terrain: Terrain, item: ItemSpot | BotSpot
) -> tuple[int, Vec]:
    """The area that the game's bots go to for an item, and the point that they head for."""
    origin = item.origin
    below = raised(origin, -BOX_MIN.z - ITEM_RADIUS - HANGING_HEIGHT)
    if item.suspended and is_clear(terrain.walls, origin, below) and not is_afloat(terrain, origin):
        area, point = _pad_that_passes(atlas, aas, terrain.gravity, origin), origin
    else:
        start = next((origin + n for n in _NUDGES if area_at(atlas, origin + n)), origin)
        end = raised(start, -SETTLING_DEPTH)
        point = raised(stop_of(sweep(terrain.walls, start, end), start, end), 0.25)
        area = area_at(atlas, point)
        if area == NO_AREA:
            area, point = _area_beside(atlas, origin), origin
    return (area if area < len(atlas.areas) else NO_AREA), point


def _area_beside(atlas: Atlas, origin: Vec) -> int:
    """The game's last resort, as for an item that is sunk in a pedestal."""
    areas = (area_at(atlas, origin + offset) for offset in _TOUCHING)
    return next((area for area in areas if NO_AREA < area < len(atlas.areas)), NO_AREA)


def _pad_that_passes(atlas: Atlas, aas: Aas, gravity: float, point: Vec) -> int:
    pads = aas.links[aas.links["type"] == LinkKind.PAD]
    starts, ways = pads["start"].astype(float), (pads["end"] - pads["start"]) * (1, 1, 0)
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1)
    velocities = ways * pads["launch"][:, 1:] + pads["launch"][:, :1] * (0, 0, 1)
    paths = starts + FLIGHT_SECONDS * (velocities - FLIGHT_SECONDS * (0, 0, gravity / 2))
    passes = (np.abs(paths - tuple(point)) < REACH_MAX.y).all(axis=2).any(axis=0)
    links = atlas.links.numpy
    for start in starts[passes]:
        for source in links["source"][(links["start"] == start).all(axis=1)]:
            return int(source)
    return NO_AREA


def _usable_links(aas: Aas, is_routed: NDArray[np.bool_], leaps: NDArray[Any]) -> NDArray[Any]:
    """The arena's bots take no link that needs a crouch or a rocket jump, or leads into lava."""
    counts, firsts = aas.settings["link_count"], aas.settings["first_link"]
    stored = aas.links[
        np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    ]
    links = np.zeros(len(stored), Reachability.dtype)
    links["source"], links["kind"] = np.repeat(np.arange(len(counts)), counts), stored["type"]
    for field in ("target", "time", "start", "end"):
        links[field] = stored[field]
    sources, targets = links["source"], links["target"]
    burns = aas.settings["contents"] & BURNING != 0
    usable = np.isin(links["kind"], list(LinkKind)) & (burns[sources] | ~burns[targets])
    usable &= is_routed[sources] & is_routed[targets] & (sources != NO_AREA) & (targets != NO_AREA)
    rides = np.flatnonzero(leaps["take_off"] == TakeOff.RIDE)
    for number in np.flatnonzero(np.isin(links["kind"], (LinkKind.LIFT, LinkKind.FERRY))):
        misses = sum(
            np.linalg.norm(leaps[end][rides] - links[end][number], axis=1)
            for end in ("start", "end")
        )
        usable[number] &= np.min(misses, initial=np.inf) < FARTHEST_RIDE
        links["ride"][number] = rides[np.argmin(misses)] if len(rides) else 0
    return np.compress(usable, links)


def _with_hidden_lifts(
    links: NDArray[Any], atlas: Atlas, terrain: Terrain, leaps: NDArray[Any]
) -> NDArray[Any]:
    """The file knows no lift that is made of a door, so mappers hide a jump pad in its deck.

    The deck keeps a player off that pad, so our rides on the door take the place of its links.
    """
    is_kept, rides = np.ones(len(links), bool), []
    is_ride = leaps["take_off"] == TakeOff.RIDE
    for number in np.unique(leaps["mover"][is_ride]).tolist():
        deck = terrain.movers[number]
        is_inside = (links["start"] > tuple(deck.low)) & (links["start"] < tuple(deck.high))
        is_hidden = (links["kind"] == LinkKind.PAD) & is_inside.all(axis=1)
        if is_hidden.any():
            is_kept &= ~is_hidden
            rides += np.flatnonzero(is_ride & (leaps["mover"] == number)).tolist()
    lifts = np.zeros(len(rides), Reachability.dtype)
    lifts["kind"], lifts["ride"], lifts["time"] = LinkKind.LIFT, rides, leaps["time"][rides]
    for area, point in (("source", "start"), ("target", "end")):
        lifts[point] = leaps[point][rides]
        lifts[area] = [area_near(atlas, Vec(*origin)) for origin in lifts[point]]
    is_charted = (lifts["source"] != NO_AREA) & (lifts["target"] != NO_AREA)
    links = np.concatenate([links[is_kept], lifts[is_charted]], dtype=Reachability.dtype)
    return np.take(links, np.argsort(links["source"], kind="stable"))


def _is_barred(links: NDArray[Any], atlas: Atlas, steps: NDArray[Any]) -> NDArray[np.bool_]:
    """The file takes every door to open from both sides. `steps` lead into one that does not."""
    is_barred = np.zeros(len(links), bool)
    for outside, inside in steps:
        into = np.flatnonzero(links["target"] == area_near(atlas, Vec(*inside)))
        starts, ends = links["start"][into], links["end"][into]
        is_near = np.linalg.norm(starts - inside, axis=1) < 2 * SPACING
        is_barred[into] |= is_near & ((ends - starts) @ (inside - outside) > 0)
    return is_barred


def _is_fatal(terrain: Terrain, links: NDArray[Any]) -> NDArray[np.bool_]:
    """Some maps' pads throw a player short of where the file says, and into a pit."""

    @cache
    def kills(start: Vec, end: Vec) -> bool:
        trial = MoveTrial(terrain=terrain, leap=Leap(start=start, end=end, gate=end, homing=True))
        return judge_spot(terrain, play_leap(trial, start, ZERO).origin) == Safety.DEADLY

    is_fatal = links["kind"] == LinkKind.PAD
    ends = links[is_fatal][["start", "end"]]
    is_fatal[is_fatal] = [kills(Vec(*start), Vec(*end)) for start, end in ends]
    return np.asarray(is_fatal)


def _forks(aas: Aas, numbers: NDArray[np.int64]) -> NDArray[Any]:
    forks, stored = np.zeros(len(aas.forks), Fork.dtype), aas.forks[1:]
    planes, children = aas.planes["plane"][stored["plane"]], stored["children"]
    forks["normal"][1:], forks["distance"][1:] = planes[:, :3], planes[:, 3]
    renumbered = np.where(children > 0, children, -numbers[-np.minimum(children, 0)])
    forks["front"][1:], forks["back"][1:] = renumbered.T
    return forks


def _areas(settings: NDArray[Any], links: NDArray[Any]) -> NDArray[Any]:
    areas, contents = np.zeros(len(settings), Area.dtype), settings["contents"]
    bounds = np.searchsorted(links["source"], np.arange(len(areas) + 1))
    areas["first_link"], areas["end_link"] = bounds[:-1], bounds[1:]
    areas["time_per_unit"] = _time_per_unit(contents)
    areas["is_shunned"], areas["is_pad"] = contents & KEEP_OUT != 0, contents & JUMP_PAD != 0
    return areas


def _time_per_unit(contents: NDArray[Any]) -> NDArray[Any]:
    return np.where(contents & (WATER | BURNING) != 0, TIME_PER_UNIT_AFLOAT, TIME_PER_UNIT)


def _clusters(aas: Aas, routed: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Of the `routed` areas: each one's two clusters, and those that are portals."""
    numbers = aas.settings["cluster"][routed]
    numbers[NO_AREA] = 0
    areas = np.flatnonzero(numbers < 0)
    if not 0 < len(areas) <= MAX_PORTALS:  # more would take too long, so all is one cluster
        return np.zeros((len(routed), 2), int), np.zeros(0, Portal.dtype)
    clusters, portals = np.column_stack([numbers, numbers]), np.zeros(len(areas), Portal.dtype)
    clusters[areas] = aas.portals["clusters"][-numbers[areas]]
    portals["area"], portals["toll"] = areas, [_toll(aas, area) for area in routed[areas]]
    return clusters, portals


def _toll(aas: Aas, area: int) -> int:
    """The game charges a portal the longest way across, even between links that it never takes."""
    first, count = aas.settings[area][["first_link", "link_count"]]
    starts = aas.links["start"][first : first + count]
    ends = aas.links["end"][aas.links["target"] == area]
    longest = max(np.linalg.norm(ends - start, axis=1).max(initial=0) for start in starts)
    return max(int(longest * _time_per_unit(aas.settings["contents"][area])), 1)
