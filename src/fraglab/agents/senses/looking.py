"""What a player sees and hears besides its percept. Only this file reads what others are doing."""

from typing import Annotated

import numpy as np

from fraglab.agents.control import Agent, AgentBatch
from fraglab.agents.perception import Viewpoint, is_in_view, viewpoint_of
from fraglab.agents.senses.mind import (
    MAX_SURPRISES,
    NONE,
    Minds,
    Notice,
    PlayerMind,
    Supply,
    origin_of,
)
from fraglab.compiled import Pool, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import dot, facing, flat, length, unit, yaw_of
from fraglab.game.items import ITEMS, Category
from fraglab.game.limits import MAX_ITEMS
from fraglab.game.rules import FRAME_MS, NOBODY
from fraglab.game.weapons import Weapon
from fraglab.physics.machinery import is_all_clear
from fraglab.state.game_state import GameState, ItemState, PlayerState, are_enemies, eye_at
from fraglab.state.level import Level

# The game's sounds fade out at 1,330 units.
GUNFIRE_RANGE, FOOTSTEP_RANGE, RUNNING = 1200.0, 600.0, 200.0
SOUND_SECTOR = 45.0
AIMED_AT_ME = 0.95  # a cosine
ITEM_RANGE, GRENADE_RANGE = 1500.0, 400.0
SAME_SPOT = 40.0  # the worlds settle an item a little differently


class Drops(Struct):
    numbers: Annotated[Pool[int], MAX_ITEMS]  # of the state's items that lie at no supply


@kernel
def look(level: Level, state: GameState, batch: AgentBatch, minds: Minds) -> None:
    drops, living = _take_stock(state, minds, scratch(Drops)), 0
    for player in state.players:
        living |= player.alive << player.number
    for row in range(len(batch.agents)):
        agent, mind = batch.agents[row], minds.minds[row]
        if agent.player == NOBODY:
            continue
        me, notice = state.players[agent.player], mind.notices[batch.taken]
        notice.living, notice.damage_dealt = living, state.stats[me.number].damage_dealt
        notice.has_sound, notice.loot.kind, notice.grenade.is_seen = False, NONE, False
        notice.stocked.resize(0)
        notice.emptied.resize(0)
        _follow_flags(level, state, me, notice)
        if me.alive:
            view, now_ms = viewpoint_of(me), batch.frame * FRAME_MS
            _listen(level, state, me, mind, notice, _seen_enemies(batch, agent))
            _see_supplies(level, state, view, minds, row, now_ms, notice)
            _see_drops(level, state, view, drops, notice)
            _see_grenades(level, state, view, notice)
        mind.damage_heard = state.stats[me.number].damage_taken


@inline_kernel
def _take_stock(state: GameState, minds: Minds, drops: Drops) -> Drops:
    """Both worlds list their items nearly in the map's order, so each search begins at the last."""
    for supply in minds.supplies:
        supply.is_stocked = False
    drops.numbers.resize(0)
    count, last = len(minds.supplies), -1
    for number in range(len(state.items)):
        found, tried = last, 0
        while tried < count:
            found = found + 1 if found + 1 < count else 0
            if _is_at(minds.supplies[found], state.items[number]):
                break
            tried += 1
        if tried < count:
            minds.supplies[found].is_stocked, last = True, found
        else:
            drops.numbers.append(number)
    return drops


@inline_kernel
def _is_at(supply: Supply, item: ItemState) -> bool:
    offset = origin_of(supply) - item.origin
    return supply.kind == item.kind and not supply.is_stocked and dot(offset, offset) < SAME_SPOT**2


@inline_kernel
def _seen_enemies(batch: AgentBatch, agent: Agent) -> int:
    percept = agent.percepts[batch.taken] if batch.limits.delay_frames else agent.known.seen
    seen = 0
    for enemy in percept.enemies:
        seen |= 1 << enemy.number
    return seen


@inline_kernel
def _follow_flags(level: Level, state: GameState, me: PlayerState, notice: Notice) -> None:
    notice.dropped_flags = 0
    for side in range(len(notice.flags)):
        flag, glimpse = state.flags[side], notice.flags[side]
        is_away = state.rules.has_flags and not flag.home
        notice.dropped_flags |= (is_away and flag.carrier == NOBODY) << side
        glimpse.is_seen = is_away and flag.carrier != NOBODY and side != me.side
        if glimpse.is_seen:
            glimpse.origin = state.players[flag.carrier].origin
    stand, teammates, nearer = level.stands[me.side].origin, 0, 0
    for other in state.players:
        is_teammate = other.alive & (not are_enemies(me, other)) & (other.number != me.number)
        teammates += is_teammate
        nearer += is_teammate & (length(other.origin - stand) < length(me.origin - stand))
    notice.rank = nearer / max(teammates, 1)


@kernel
def _listen(
    level: Level, state: GameState, me: PlayerState, mind: PlayerMind, notice: Notice, seen: int
) -> None:
    """For the loudest enemy that is out of sight. Being hit tells of one at any distance."""
    is_hurt, loudest = state.stats[me.number].damage_taken > mind.damage_heard, 0.0
    for other in state.players:
        if not other.alive or not are_enemies(me, other) or seen >> other.number & 1:
            continue
        offset = other.origin - me.origin
        is_gunfire = other.firing and other.weapon != Weapon.GAUNTLET
        is_running = other.on_ground and length(flat(other.velocity)) > RUNNING
        reach = GUNFIRE_RANGE if is_gunfire else FOOTSTEP_RANGE * is_running
        hurt_me = is_hurt and is_gunfire and _has_me_in_its_sights(level, state, other, me)
        loudness = 2 * GUNFIRE_RANGE if hurt_me else reach - length(offset)
        if loudness > loudest:
            loudest, notice.has_sound = loudness, True
            notice.sound.yaw = float(np.rint(yaw_of(offset) / SOUND_SECTOR)) * SOUND_SECTOR
            notice.sound.is_gunfire, notice.sound.hurt_me = is_gunfire, hurt_me


@kernel
def _has_me_in_its_sights(
    level: Level, state: GameState, other: PlayerState, me: PlayerState
) -> bool:
    eye = eye_at(other.origin, other.crouching)
    is_aimed = dot(facing(other.yaw, other.pitch), unit(me.origin - eye)) > AIMED_AT_ME
    return is_aimed and is_all_clear(level.terrain.sight, state.machinery, eye, me.origin)


@kernel
def _sees(level: Level, state: GameState, view: Viewpoint, point: Vec, within: float) -> bool:
    offset = point - view.eye
    is_ahead = is_in_view(view, offset) & (dot(offset, offset) < within**2)
    return is_ahead and is_all_clear(level.terrain.sight, state.machinery, view.eye, point)


@inline_kernel
def _see_supplies(
    level: Level,
    state: GameState,
    view: Viewpoint,
    minds: Minds,
    row: int,
    now_ms: int,
    notice: Notice,
) -> None:
    """Looking at one that is as the player believes would tell it nothing, so that is left out."""
    count = len(minds.supplies)
    for number in range(count):
        supply = minds.supplies[number]
        if supply.is_stocked != (minds.beliefs[row * count + number].due_ms <= now_ms):
            surprises = notice.stocked if supply.is_stocked else notice.emptied
            has_room = len(surprises) < MAX_SURPRISES
            if has_room and _sees(level, state, view, origin_of(supply), ITEM_RANGE):
                surprises.append(number)


@inline_kernel
def _see_drops(
    level: Level, state: GameState, view: Viewpoint, drops: Drops, notice: Notice
) -> None:
    nearest = ITEM_RANGE
    for number in drops.numbers:
        item = state.items[number]
        if ITEMS[item.kind].category == Category.FLAG:
            if _sees(level, state, view, item.origin, ITEM_RANGE):
                notice.flags[item.kind].is_seen, notice.flags[item.kind].origin = True, item.origin
        elif _sees(level, state, view, item.origin, nearest):
            notice.loot, nearest = item, length(item.origin - view.eye)


@inline_kernel
def _see_grenades(level: Level, state: GameState, view: Viewpoint, notice: Notice) -> None:
    nearest = GRENADE_RANGE
    for missile in state.missiles:
        if missile.weapon == Weapon.GRENADE and _sees(level, state, view, missile.origin, nearest):
            notice.grenade.is_seen, notice.grenade.origin = True, missile.origin
            nearest = length(missile.origin - view.eye)
