"""A map as physics sees it: a hull for each kind of thing that moves, and the triggers."""

from collections.abc import Sequence
from enum import IntEnum

from fraglab.compiled import Array, Struct, Vec
from fraglab.game.rules import BOX_MAX, BOX_MIN
from fraglab.physics import surfaces
from fraglab.physics.brushes import Brushes, join
from fraglab.physics.hull import Hull, build_hull

VOID_DEPTH = 512.0  # below the lowest brush


class Effect(IntEnum):
    PUSH = 0
    TELEPORT = 1
    HURT = 2


class Trigger(Struct):
    effect: int
    velocity: Vec  # of a push
    destination: Vec  # of a teleport
    yaw: float
    damage: int
    interval_ms: int


class Terrain(Struct):
    walls: Hull  # grown by the player's box
    solids: Hull  # stops shots and splash
    sight: Hull
    volumes: Hull  # liquids, and where items vanish or bots keep out
    trigger_zones: Hull  # grown by the player's box; tagged with trigger numbers
    triggers: Array[Trigger]
    gravity: float
    void_z: float  # whatever falls below this is lost


def build_terrain(
    brushes: Brushes, triggers: Sequence[tuple[Trigger, Brushes]], gravity: float
) -> Terrain:
    player_box = tuple(BOX_MIN), tuple(BOX_MAX)
    walls = build_hull([brushes.made_of(surfaces.STOPS_BOTS).grown(*player_box)])
    zones = [zone for _, zone in triggers]
    zone_tags = [number for number, zone in enumerate(zones) for _ in range(len(zone))]
    volumes = brushes.made_of(surfaces.LIQUID | surfaces.NO_DROP | surfaces.DO_NOT_ENTER)
    return Terrain(
        walls=walls,
        solids=build_hull([brushes.made_of(surfaces.SOLID)]),
        sight=build_hull([brushes.made_of(surfaces.STOPS_SIGHT)]),
        volumes=build_hull([volumes]),
        trigger_zones=build_hull([join(zones).grown(*player_box)], zone_tags),
        triggers=Array.table(Trigger, [trigger for trigger, _ in triggers]),
        gravity=gravity,
        void_z=walls.low.z - VOID_DEPTH,
    )
