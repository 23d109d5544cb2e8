"""What a player with senses keeps in mind from one decision to the next."""

from typing import Annotated

from fraglab.agents.actions import DESTINATION_COUNT, FullAction
from fraglab.agents.control import MAX_PERCEPTS
from fraglab.agents.perception import SeenPlayer
from fraglab.compiled import F32, I32, Array, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.random import Random
from fraglab.game.items import Category
from fraglab.game.limits import MAX_PLAYERS
from fraglab.game.rules import Side
from fraglab.navigation.grid import NO_NODE, node_below
from fraglab.navigation.leaps import Passage
from fraglab.navigation.routes import NO_HUB, Place, Routes
from fraglab.state.game_state import ItemState

NONE = -1  # of a spot, a destination or a leap
LONG_AGO = -1 << 30
MAX_SURPRISES = 4


class Supply(Struct):
    """A place where the map sets out an item, laid out for a quick pass over them all."""

    x: F32
    y: F32
    z: F32
    kind: I32
    hub: I32
    respawn_ms: I32
    time_to_stand: Annotated[Array[I32], len(Side)]
    is_stocked: bool  # in truth, at the latest look. Only what is in sight may be read


class SupplyBelief(Struct):
    due_ms: I32
    taken_ms: I32  # by this player
    shunned_until_ms: I32  # since the way there got it nowhere
    failures: I32


class Sound(Struct):
    heard_ms: int
    yaw: float  # to the nearest eighth of a turn
    is_gunfire: bool
    hurt_me: bool


class Glimpse(Struct):
    is_seen: bool
    origin: Vec


class Notice(Struct):
    """What a look took in besides the percept. It waits out the limits' delay, as that does."""

    living: int  # a bit for each player: the game announces every death
    damage_dealt: int  # and each hit, with a beep
    has_sound: bool
    sound: Sound
    stocked: Annotated[Pool[int], MAX_SURPRISES]  # supplies that it had thought empty
    emptied: Annotated[Pool[int], MAX_SURPRISES]
    loot: ItemState  # the nearest dropped item, or the kind NONE
    grenade: Glimpse
    flags: Annotated[Array[Glimpse], len(Side)]  # on the ground, or with a teammate
    dropped_flags: int  # a bit for each side
    rank: float  # the share of its teammates who are nearer to their stand


class EnemyTrack(Struct):
    seen: SeenPlayer
    seen_ms: int
    harm: int


class Journey(Struct):
    destination: int
    supply: int  # or NONE
    goal: Place
    least_time: int  # to the goal, so far
    gained_ms: int  # when that last fell
    leap: int
    passage: Passage


class PlayerMind(Struct):
    now_ms: int  # by its own clock
    step_ms: int  # from one decision to the next
    delay_ms: int
    was_alive: bool
    random: Random
    whims: FullAction
    whims_until_ms: int
    sway: float
    sway_until_ms: int
    ready_ms: int  # when it last could fire
    hurt: float
    damage_taken: int  # as of the last decision
    damage_heard: int  # the same, as of the last look
    damage_dealt: int
    pickups: Annotated[Array[int], len(Category)]
    notices: Annotated[Array[Notice], MAX_PERCEPTS]
    tracks: Annotated[Array[EnemyTrack], MAX_PLAYERS]
    target: int  # or NOBODY
    sound: Sound
    loot: Place
    loot_kind: int
    loot_until_ms: int
    flag_places: Annotated[Array[Place], len(Side)]  # where it would look for each
    patrol: Place
    hunted_ms: int  # it has been to where it saw an enemy at that time
    supplies: Annotated[Array[int], DESTINATION_COUNT]  # the best for each, or NONE
    places: Annotated[Array[Place], DESTINATION_COUNT]
    journey: Journey


class Minds(Struct):
    """Of a batch of agents."""

    minds: Array[PlayerMind]
    supplies: Array[Supply]  # as the level's items
    beliefs: Array[SupplyBelief]  # (agents, supplies)


@inline_kernel
def origin_of(supply: Supply) -> Vec:
    return Vec(supply.x, supply.y, supply.z)


@inline_kernel
def freshness(mind: PlayerMind, then_ms: int, lasts_ms: int) -> float:
    """From 1 for what it has just noticed, down to 0."""
    return max(1.0 - (mind.now_ms - mind.delay_ms - then_ms) / lasts_ms, 0.0)


@kernel
def pin(routes: Routes, place: Place, origin: Vec) -> None:
    """Move `place` to `origin`, unless no route leads there."""
    node = node_below(routes.grid, origin)
    if node != NO_NODE and routes.grid.nodes[node].hub != NO_HUB:
        place.node, place.hub = node, routes.grid.nodes[node].hub
        place.origin = Vec(origin.x, origin.y, routes.grid.nodes[node].origin.z)
        place.time_from_hub = routes.times[node * routes.hub_count + place.hub]
