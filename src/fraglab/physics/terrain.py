"""A map as physics sees it: a hull for each kind of thing that moves, and the mechanisms."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fraglab.compiled import Array, Struct, Vec
from fraglab.game.rules import BOX_MAX, BOX_MIN, GRAVITY
from fraglab.physics import surfaces
from fraglab.physics.brushes import Brushes, join
from fraglab.physics.hull import Hull, build_hull
from fraglab.physics.mechanisms import Mover, Stop, Trigger

VOID_DEPTH = 512.0  # below the lowest brush


@dataclass
class Scenery:
    brushes: Brushes = field(default_factory=lambda: join([]))
    gravity: float = GRAVITY
    triggers: list[tuple[Trigger, Brushes]] = field(default_factory=list)  # with their zones
    movers: list[tuple[Mover, Brushes]] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)


class Terrain(Struct):
    walls: Hull  # grown by the player's box
    solids: Hull  # stops shots and splash
    sight: Hull
    volumes: Hull  # liquids, and where items vanish or bots keep out
    trigger_zones: Hull  # grown by the player's box; tagged with trigger numbers
    triggers: Array[Trigger]
    movers: Array[Mover]
    stops: Array[Stop]
    has_shootables: bool
    gravity: float
    void_z: float  # whatever falls below this is lost


def build_terrain(scenery: Scenery) -> Terrain:
    models = [scenery.brushes, *(brushes for _, brushes in scenery.movers)]
    movers = Array.table(Mover, [mover for mover, _ in scenery.movers])
    for mover, brushes in zip(movers, models[1:], strict=True):
        mover.low, mover.high = (Vec(*corner) for corner in grown_by_player(brushes).extent)
    walls = build_walls(models)
    volumes = scenery.brushes.made_of(surfaces.LIQUID | surfaces.NO_DROP | surfaces.DO_NOT_ENTER)
    return Terrain(
        walls=walls,
        solids=build_hull([model.made_of(surfaces.SOLID) for model in models]),
        sight=build_hull([model.made_of(surfaces.STOPS_SIGHT) for model in models]),
        volumes=build_hull([volumes]),
        trigger_zones=build_zones([zone for _, zone in scenery.triggers]),
        triggers=Array.table(Trigger, [trigger for trigger, _ in scenery.triggers]),
        movers=movers,
        stops=Array.table(Stop, scenery.stops),
        has_shootables=any(mover.is_shootable for mover in movers),
        gravity=scenery.gravity,
        void_z=walls.low.z - VOID_DEPTH,
    )


def build_walls(models: Sequence[Brushes]) -> Hull:
    return build_hull([grown_by_player(model.made_of(surfaces.STOPS_BOTS)) for model in models])


def build_zones(zones: Sequence[Brushes]) -> Hull:
    tags = [number for number, zone in enumerate(zones) for _ in range(len(zone))]
    return build_hull([grown_by_player(join(zones))], tags)


def grown_by_player(brushes: Brushes) -> Brushes:
    return brushes.grown(tuple(BOX_MIN), tuple(BOX_MAX))
