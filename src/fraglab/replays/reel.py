"""A stretch of a replay in the making. A world puts a moment on it ten times a game second."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from numpy.typing import NDArray

from fraglab.agents.control import AgentBatch
from fraglab.compiled import F32, Array, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import clamp, facing
from fraglab.compiled.plugins import call_plugin
from fraglab.game.limits import MAX_ITEMS, MAX_MISSILES, MAX_MOVERS, MAX_PLAYERS
from fraglab.game.rules import BOX_MIN, NOBODY
from fraglab.game.weapons import WEAPON_SLOTS, WEAPONS
from fraglab.physics.crouching import box_max
from fraglab.physics.hull import Hull
from fraglab.physics.sweep import enter_box, sweep
from fraglab.replays.layout import NO_SCORE, SCORE_SCALE, TURN
from fraglab.replays.rows import (
    MOMENT_MS,
    STRETCH_MS,
    THOUGHT_MS,
    Activity,
    ItemRow,
    MindRow,
    MissileRow,
    MoverRow,
    PlayerRow,
    ThoughtRow,
)
from fraglab.state.game_state import GameState, ItemState, PlayerState, eye_at
from fraglab.teams.item_choice import DECLINE
from fraglab.teams.memory import BotMemory
from fraglab.teams.observation import Role

MOMENTS = STRETCH_MS // MOMENT_MS
LONGEST_SHOT = 8192.0


class Intent(NamedTuple):
    order: int  # a Role
    activity: int
    has_goal: bool
    goal: Vec


class Followed(Struct):
    has_policy: bool  # a world may keep a bot's mind for it, but that steers nothing
    mind_reader: int  # a plugin's code, or 0
    probe: Array[F32]  # of its outlook: a weight for each of its network's values, or none
    probe_bias: float
    # At the last moment
    weapon: int
    ammo: int  # 0 while dead


class Reel(Struct):
    solids: Hull
    time_ms: int
    followed: Annotated[Array[Followed], MAX_PLAYERS]
    shown_items: Annotated[Pool[ItemState], MAX_ITEMS]
    shown_movers: Annotated[Pool[Vec], MAX_MOVERS]
    reading: int  # which of a batch's agents the mind reader is to read
    players: Annotated[Pool[PlayerRow], MOMENTS * MAX_PLAYERS]
    thoughts: Annotated[Pool[ThoughtRow], STRETCH_MS // THOUGHT_MS * MAX_PLAYERS]
    items: Annotated[Pool[ItemRow], MOMENTS * 2 * MAX_ITEMS]
    missiles: Annotated[Pool[MissileRow], MOMENTS * MAX_MISSILES]
    movers: Annotated[Pool[MoverRow], MOMENTS * MAX_MOVERS]
    minds: Annotated[Pool[MindRow], MOMENTS * MAX_PLAYERS]


class Watcher(NamedTuple):
    reel: Reel
    # It takes the events since the last call, which must come at least at the end of each stretch.
    catch_up: Callable[[NDArray[Any]], None]


@kernel
def note_moment(reel: Reel, state: GameState) -> None:
    """Then call `note_player` for each, by number, and `note_minds` for each batch."""
    reel.time_ms = state.time_ms
    for missile in state.missiles:
        row = reel.missiles.grow()
        row.time_ms, row.weapon = state.time_ms, missile.weapon
        row.x, row.y, row.z = rounded(missile.origin)
        row.speed_x, row.speed_y = int(missile.velocity.x), int(missile.velocity.y)
    if _have_items_changed(reel, state):
        _note_items(reel, reel.shown_items, state.items, False)
        _note_items(reel, state.items, reel.shown_items, True)
        reel.shown_items = state.items
    _note_movers(reel, state)


@inline_kernel
def _note_movers(reel: Reel, state: GameState) -> None:
    for number in range(len(state.machinery.poses)):
        offset, is_new = state.machinery.poses[number].offset, number == len(reel.shown_movers)
        if is_new:
            reel.shown_movers.append(offset)
        if is_new or rounded(offset) != rounded(reel.shown_movers[number]):
            row, reel.shown_movers[number] = reel.movers.grow(), offset
            row.time_ms, row.number = reel.time_ms, number
            row.x, row.y, row.z = rounded(offset)


@kernel
def note_minds(reel: Reel, state: GameState, batch: AgentBatch) -> None:
    """Of those that have senses or `vector-v0`. What another observer shows is its own affair."""
    minds = batch.plugins.observing.context
    if not (minds != 0 or batch.observes_vector):
        return
    for place in range(len(batch.agents)):
        agent = batch.agents[place]
        if agent.player != NOBODY and agent.known.me.alive:
            reel.reading, reader = place, reel.followed[agent.player].mind_reader
            if reader:
                call_plugin(reader, minds, reel, state, batch)


@kernel
def note_player(
    reel: Reel, state: GameState, player: PlayerState, memory: BotMemory, intent: Intent
) -> None:
    row, is_bot = reel.players.grow(), not reel.followed[player.number].has_policy
    row.x, row.y, row.z = rounded(player.origin)
    row.yaw, row.pitch = in_turns(player.yaw), in_turns(player.pitch)
    row.armour, row.crouching = player.armour * player.alive, player.crouching
    row.health, row.weapon = player.health * player.alive, player.weapon
    row.carrying, row.has_goal = player.carrying, is_bot and intent.has_goal
    row.order = intent.order if is_bot else Role.NONE.value
    row.activity = intent.activity if is_bot else Activity.UNKNOWN.value
    row.goal_x, row.goal_y, row.goal_z = rounded(intent.goal * float(row.has_goal))
    has_fired = _has_fired(reel.followed[player.number], player)
    row.shot = 0
    if has_fired:
        reach = min(WEAPONS[player.weapon].reach, LONGEST_SHOT)
        row.shot = int(shot_length(reel.solids, state, player, reach))
    if state.time_ms % THOUGHT_MS == 0:
        _note_thought(reel.thoughts.grow(), player, memory)


@inline_kernel
def rounded(point: Vec) -> tuple[int, int, int]:
    return round(point.x), round(point.y), round(point.z)


@inline_kernel
def in_turns(degrees: float) -> int:
    return round(degrees * TURN / 360)


@inline_kernel
def _has_fired(before: Followed, player: PlayerState) -> bool:
    """A weapon that hits at once. The real game does not tell, so in both worlds it is inferred."""
    is_seen = player.alive and player.weapon < WEAPON_SLOTS
    ammo = player.ammo[player.weapon] if is_seen else 0
    has_fired = is_seen and player.weapon == before.weapon and 0 <= ammo < before.ammo
    before.weapon, before.ammo = player.weapon, ammo
    return has_fired and WEAPONS[player.weapon].reach > 0.0


@kernel
def shot_length(solids: Hull, state: GameState, player: PlayerState, reach: float) -> float:
    eye = eye_at(player.origin, player.crouching)
    travel = facing(player.yaw, player.pitch) * reach
    fraction = sweep(solids, eye, eye + travel).fraction
    for other in state.players:
        low, high = other.origin + BOX_MIN, other.origin + box_max(other.crouching)
        meets = enter_box(eye, travel, low, high)
        if other.alive and meets > 0.0:  # the shooter's own box holds the eye
            fraction = min(fraction, meets)
    return max(fraction * reach, 1.0)


@inline_kernel
def _note_thought(row: ThoughtRow, player: PlayerState, memory: BotMemory) -> None:
    weapons, items = memory.weapons, memory.items
    row.owned_weapons = row.loaded_weapons = 0
    for weapon in range(WEAPON_SLOTS):
        row.owned_weapons |= player.owned[weapon] << weapon
        row.loaded_weapons |= (player.ammo[weapon] != 0) << weapon
        is_scored = weapon > 0 and weapons.usable != 0
        row.weapon_scores[weapon] = scaled(weapons.scores[weapon]) if is_scored else NO_SCORE
    row.usable_weapons = weapons.usable
    row.chosen_weapon = memory.last_weapon if weapons.usable else 0
    for kind in range(len(items.scores)):
        row.item_scores[kind] = scaled(items.scores[kind]) if items.kinds >> kind & 1 else NO_SCORE
    row.chosen_item, row.is_detour = items.chosen_kind if items.kinds else DECLINE, items.is_detour


@inline_kernel
def scaled(score: float) -> int:
    return round(clamp(score * SCORE_SCALE, NO_SCORE + 1, -NO_SCORE - 1))


@inline_kernel
def _are_alike(one: ItemState, other: ItemState) -> bool:
    return one.kind == other.kind and rounded(one.origin) == rounded(other.origin)


@inline_kernel
def _have_items_changed(reel: Reel, state: GameState) -> bool:
    if len(state.items) != len(reel.shown_items):
        return True
    for number in range(len(state.items)):
        if not _are_alike(state.items[number], reel.shown_items[number]):
            return True
    return False


Items = Annotated[Pool[ItemState], MAX_ITEMS]


@kernel
def _note_items(reel: Reel, items: Items, others: Items, is_there: bool) -> None:
    """Those of `items` that are not among the `others`. Twins count as one."""
    for number in range(len(items)):
        item = items[number]
        if not (_is_among(item, others, len(others)) or _is_among(item, items, number)):
            row = reel.items.grow()
            row.time_ms, row.kind, row.is_there = reel.time_ms, item.kind, is_there
            row.x, row.y, row.z = rounded(item.origin)


@inline_kernel
def _is_among(item: ItemState, items: Items, count: int) -> bool:
    number = 0
    while number < count and not _are_alike(item, items[number]):
        number += 1
    return number < count
