"""The routes of the game's own bots: convex areas, the links between them, and the best ways."""

from enum import IntEnum

from fraglab.compiled import I32, U16, Array, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, length

NO_AREA, NO_LINK = 0, -1
ROOT = 1  # of the forks
UNREACHABLE = 0xFFFF

# Where else to look for the area of a player who is just outside it.
NEARBY = Array.of(
    Vec,
    [(0, 0, 0), (0, 0, 4)] + [(x, y, z) for z in (4, 12, -12) for x in (8, -8) for y in (8, -8)],
)


class LinkKind(IntEnum):
    """The numbers are those of the .aas file."""

    WALK = 2
    CLIMB = 4
    JUMP = 5
    DROP = 7
    SWIM = 8
    VAULT = 9  # out of water
    TELEPORT = 10
    LIFT = 11
    PAD = 18
    FERRY = 19


class Reachability(Struct):
    source: I32  # areas
    target: I32
    kind: I32
    time: I32  # what routes are charged for it
    ride: I32  # for a lift or a ferry: the Leap that boards it
    is_fatal: bool  # a jump pad that ends in a pit
    start: Vec
    end: Vec


class Area(Struct):
    first_link: I32
    end_link: I32
    front: I32  # its cluster, twice, or the two that it joins as a portal
    back: I32
    time_per_unit: float
    is_shunned: bool  # the map asks bots to keep out
    is_pad: bool
    leads_to_stands: bool  # NO_AREA does not, nor does an area that the file leaves cut off


class Fork(Struct):
    normal: Vec
    distance: float
    front: I32  # a later fork, minus an area, or 0 for solid
    back: I32


class AreaRoute(Struct):
    """From an area to a goal's area."""

    time: U16  # from the start of the link, or UNREACHABLE
    exit: U16  # that link, counted from the area's first


class Atlas(Struct):
    """It is empty for a map that has no .aas file."""

    forks: Array[Fork]
    areas: Array[Area]  # those that have links; the forks give any other a higher number
    links: Array[Reachability]
    ways: Array[AreaRoute]  # (goals, areas)
    other_ways: Array[AreaRoute]  # by another portal and exit; empty if there are no portals
    has_fatal_links: bool


@kernel
def area_at(atlas: Atlas, point: Vec) -> int:
    child = ROOT
    while child > 0:
        fork = atlas.forks[child]
        child = fork.front if dot(fork.normal, point) > fork.distance else fork.back
    return -child


@kernel
def area_near(atlas: Atlas, origin: Vec) -> int:
    """An area with links, for a player at `origin`."""
    if len(atlas.areas):
        for offset in NEARBY:
            area = area_at(atlas, origin + offset)
            if NO_AREA < area < len(atlas.areas):
                return area
    return NO_AREA


@inline_kernel
def way_to(atlas: Atlas, area: int, goal: int) -> AreaRoute:
    return atlas.ways[goal * len(atlas.areas) + area]


@inline_kernel
def exit_to(atlas: Atlas, area: int, goal: int) -> Reachability:
    return atlas.links[atlas.areas[area].first_link + way_to(atlas, area, goal).exit]


@kernel
def is_way_fatal(atlas: Atlas, area: int, goal: int) -> bool:
    for _ in range(len(atlas.areas)):
        if area == goal or way_to(atlas, area, goal).time == UNREACHABLE:
            break
        if exit_to(atlas, area, goal).is_fatal:
            return True
        area = exit_to(atlas, area, goal).target
    return False


@inline_kernel
def crossing_time(area: Area, start: Vec, end: Vec) -> int:
    return max(int(length(end - start) * area.time_per_unit), 1)


@inline_kernel
def time_to_area(atlas: Atlas, area: int, origin: Vec, goal: int) -> int:
    """As in the game, moving inside the goal's area is free."""
    time = way_to(atlas, area, goal).time
    if area == goal or time == UNREACHABLE:
        return time
    crossing = crossing_time(atlas.areas[area], origin, exit_to(atlas, area, goal).start)
    return min(time + crossing, UNREACHABLE)


@inline_kernel
def time_after(atlas: Atlas, link: Reachability, goal: int) -> int:
    """From its end. Outside the goal's cluster, where that lies decides which portal is nearest."""
    area, home = atlas.areas[link.target], atlas.areas[goal].front
    time = time_to_area(atlas, link.target, link.end, goal)
    if area.front == home or area.back == home:
        return time
    if area.front != area.back:
        return way_to(atlas, link.target, goal).time
    other = atlas.other_ways[goal * len(atlas.areas) + link.target]
    if other.time >= time:
        return time
    start = atlas.links[area.first_link + other.exit].start
    return min(time, other.time + crossing_time(area, link.end, start))


@inline_kernel
def may_take(atlas: Atlas, link: Reachability, goal: int) -> bool:
    areas = atlas.areas
    is_excused = areas[link.source].is_shunned or areas[goal].is_shunned
    return is_excused or not areas[link.target].is_shunned
