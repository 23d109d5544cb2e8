"""The constant side of the arena: a map, ready to play."""

from typing import Annotated

from fraglab.compiled import Array, Struct, Vec
from fraglab.navigation.routes import Place, Routes
from fraglab.navigation.signposts import Signposts
from fraglab.physics.hull import Hull
from fraglab.physics.mechanisms import Span
from fraglab.physics.terrain import Terrain


class Placement(Struct):
    """An item as the map sets it out."""

    kind: int
    origin: Vec
    place: Place  # where a player stands to take it
    quantity: int
    respawn_ms: int  # 0 for a weapon that takes the mode's time
    respawn_spread_ms: int
    next_in_chain: int  # its own number, unless it takes turns with others
    starts_hidden: bool
    seems_dropped: bool  # the game's bots list it as they list a drop: from when it appears


class RoamSpot(Struct):
    """It draws bots as an item does."""

    origin: Vec
    place: Place
    weight: float


class Spawn(Struct):
    origin: Vec
    yaw: float
    triggers: Span  # that appearing here sets off


class DoorSwitch(Struct):
    door: int
    place: Place  # where a player stands to work it
    origin: Vec
    is_shot: bool


class Level(Struct):
    terrain: Terrain
    routes: Routes
    items: Array[Placement]  # any red and blue flag come first
    # By side: the flags' places or, without flags, two spawn points far apart
    stands: Annotated[Array[Place], 2]
    signposts: Signposts
    item_zones: Hull  # where each is picked up, tagged with its number
    spawns: Array[Spawn]
    opening_spawns: Annotated[Array[Span], 2]  # by side
    later_spawns: Annotated[Array[Span], 2]
    free_spawns: Span
    switches: Array[DoorSwitch]
    # Those that bots have routes to. With flags, there are none.
    roam_spots: Array[RoamSpot]
    camp_spots: Array[Place]
