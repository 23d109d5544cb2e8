"""A map's contents, whichever format they came from."""

import math
from dataclasses import dataclass, field

from fraglab.compiled import Vec
from fraglab.errors import UserError
from fraglab.game.limits import MAX_BRUSHES, MAX_MAP_ITEMS, MAX_MOVERS, MAX_TRIGGERS
from fraglab.game.rules import Side
from fraglab.physics.brushes import Floats
from fraglab.physics.mechanisms import Effect, Span, Trigger
from fraglab.physics.terrain import Scenery

FARTHEST = 131_072  # no coordinate of a map lies beyond this
MAX_BOT_SPOTS = 128  # of each kind; any more are passed over
NO_FLAGS, NO_FREE_SPAWNS = "has no flags", "has no spawn point for this mode"


class UnplayableMapError(UserError):
    consequence = "it cannot be played. 'fraglab maps' lists the maps that can."

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"{self.name} {self.reason}, so {self.consequence}"

    def __reduce__(self) -> tuple[type, tuple[str, str], dict[str, str]]:
        """So that it can come back from another process."""
        return UnplayableMapError, (self.name, self.reason), {"consequence": self.consequence}


class DamagedMapError(UnplayableMapError):
    def __init__(self, name: str, damage: str) -> None:
        super().__init__(name, f"is damaged ({damage})")


@dataclass(frozen=True)
class ItemSpot:
    kind: int
    origin: Vec
    suspended: bool = False
    count: int = 0  # replaces the kind's quantity, unless 0
    wait: float = 0.0  # replaces the kind's respawn seconds, unless 0; negative means never
    random: float = 0.0
    chain: str = ""  # items that share a chain appear one at a time
    for_bots: bool = True
    has_fallen_far: bool = False  # from where the map puts it, so the game's bots do not know it


@dataclass(frozen=True)
class BotSpot:
    """Where bots go although nothing lies there."""

    origin: Vec
    suspended: bool = False
    weight: float = 0.0  # how strongly it draws a roaming bot


@dataclass(frozen=True)
class SpawnSpot:
    origin: Vec
    yaw: float
    triggers: Span = field(default_factory=Span)


@dataclass(kw_only=True)
class Blueprint(Scenery):
    name: str
    has_flags: bool = True  # as the mode that it was read for does
    is_ours: bool = False  # written for fraglab, so told of slips that the game would let by
    items: list[ItemSpot] = field(default_factory=list)
    # By side. A side with none of its own uses the free spawns.
    opening_spawns: tuple[list[SpawnSpot], ...] = field(default_factory=lambda: ([], []))
    spawns: tuple[list[SpawnSpot], ...] = field(default_factory=lambda: ([], []))
    free_spawns: list[SpawnSpot] = field(default_factory=list)
    roam_spots: list[BotSpot] = field(default_factory=list)
    camp_spots: list[BotSpot] = field(default_factory=list)

    def check_mode(self, has_free_spawns: bool) -> None:
        kinds = {item.kind for item in self.items}
        missing = [side for side in Side if side not in kinds]
        if self.has_flags and missing:
            reason = NO_FLAGS if len(missing) == 2 else f"has no {missing[0].name.lower()} flag"
            raise UnplayableMapError(self.name, reason)
        if not self.has_flags and not has_free_spawns:
            raise UnplayableMapError(self.name, NO_FREE_SPAWNS)

    def check_limits(self) -> None:
        for things, count, most in (
            ("items", len(self.items), MAX_MAP_ITEMS),
            ("movers", len(self.movers), MAX_MOVERS),
            ("triggers", len(self.triggers), MAX_TRIGGERS),
            ("trigger brushes", sum(len(zone) for _, zone in self.triggers), MAX_BRUSHES),
        ):
            if count > most:
                raise UnplayableMapError(self.name, f"has more than {most} {things}")


def push_to_apex(start: Floats, apex: Vec, gravity: float) -> list[Trigger]:
    """The jump pad that throws a player from `start` through `apex`, if that lies higher."""
    offset = apex - Vec(*start)
    if offset.z <= 0:
        return []
    seconds = math.sqrt(2 * offset.z / gravity)
    velocity = Vec(offset.x / seconds, offset.y / seconds, gravity * seconds)
    return [Trigger(effect=Effect.PUSH, velocity=velocity)]
