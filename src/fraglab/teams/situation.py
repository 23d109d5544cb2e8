"""A bot's Situation, from the game's state and its own memory. Both worlds get it here."""

from enum import IntEnum

from fraglab.agents.perception import (
    ItemOrigins,
    Percept,
    SeenPlayer,
    lay_out_items,
    perceive,
    viewpoint_of,
)
from fraglab.compiled import Array, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import dot, facing, flat, heading, leftward, length, unit
from fraglab.game.items import ITEMS, POWERUP_COUNT
from fraglab.state.game_state import GameState, PlayerState, are_enemies
from fraglab.state.level import Level
from fraglab.state.scorekeeping import points_of
from fraglab.teams.footing import has_room
from fraglab.teams.memory import BotMemory
from fraglab.teams.observation import ItemSighting, Relative, Sighting, Situation

NEARBY = 600.0


class Scope(IntEnum):
    """How much of a Situation a decision reads. Each takes in those before it, and costs more."""

    OWN = 0
    TEAM = 1
    SIGHT = 2  # only this one needs the map, and the enemies, items and missiles


_FIELDS = list(Situation.layouts)
SCOPE_OF_FIELD = {
    name: Scope(sum(place >= _FIELDS.index(first) for first in ("teammates_nearby", "velocity")))
    for place, name in enumerate(_FIELDS)
}


class Blanks(Struct):
    sighting: Sighting
    item: ItemSighting


_BLANKS = Array.table(Blanks, [Blanks()])


@kernel
def observe_situation(
    level: Level, state: GameState, me: PlayerState, memory: BotMemory, scope: int, out: Situation
) -> None:
    """It fills the fields within `scope`."""
    _note_self(state, me, memory, out)
    if scope >= Scope.TEAM:
        out.teammates_nearby = 0
        for other in state.players:
            if other.alive and not are_enemies(me, other) and other.number != me.number:
                offset = other.origin - me.origin
                out.teammates_nearby += dot(offset, offset) < NEARBY**2
    if scope >= Scope.SIGHT:
        look_around(level, state, me, memory, out)


@inline_kernel
def _note_self(state: GameState, me: PlayerState, memory: BotMemory, out: Situation) -> None:
    ours, theirs = state.flags[me.side], state.flags[1 - me.side]
    out.side, out.health, out.armour, out.holdable = me.side, me.health, me.armour, me.holdable
    out.weapon, out.owned, out.ammo, out.can_fire = me.weapon, me.owned, me.ammo, me.can_fire
    out.carrying, out.on_ground, out.speed = me.carrying, me.on_ground, length(flat(me.velocity))
    for powerup in range(POWERUP_COUNT):
        out.powerups[powerup] = me.powerups >> powerup & 1 != 0
    out.own_flag_away, out.enemy_flag_away = not ours.home, not theirs.home
    out.captures, out.conceded = points_of(state, me)
    out.seconds, out.role = state.time_ms / 1000, memory.role
    out.damage = max(memory.health_at_choice - me.health, 0)
    out.enemy_distance, out.enemy_height = memory.enemy_distance, memory.enemy_height


@kernel
def look_around(
    level: Level, state: GameState, me: PlayerState, memory: BotMemory, out: Situation
) -> Vec:
    """Gives the direction that counts as forward.

    In a fight that is towards the enemy, and not along the view. So no number tells how far the
    body's aim is off, and no network can take that error away.
    """
    seen, blank = scratch(Percept), _BLANKS[0]
    perceive(level, state, lay_out_items(state, scratch(ItemOrigins)), me, memory.sight, seen)
    foe = _nearest_the_crosshair(me, seen)
    ahead = unit(flat(seen.enemies[foe].origin - me.origin)) if foe >= 0 else heading(me.yaw)
    _note_relative(out.velocity, ahead, me.velocity)
    _note_room(level, me.origin, ahead, out)
    for place in range(len(out.enemies)):
        out.enemies[place] = out.teammates[place] = blank.sighting
        if place < len(seen.enemies):
            _note_player(out.enemies[place], me, ahead, seen.enemies[place])
        if place < len(seen.teammates):
            _note_place(out.teammates[place], me, ahead, seen.teammates[place].origin)
            _note_relative(out.teammates[place].velocity, ahead, seen.teammates[place].velocity)
            out.teammates[place].weapon = seen.teammates[place].weapon
            out.teammates[place].carrying = seen.teammates[place].carrying
    out.enemy = out.enemies[max(foe, 0)]
    _note_things(out, me, ahead, seen)
    return ahead


@inline_kernel
def _nearest_the_crosshair(me: PlayerState, seen: Percept) -> int:
    """Its place among the enemies in sight, or -1."""
    view, best, best_cosine = viewpoint_of(me), -1, -2.0
    for place in range(len(seen.enemies)):
        cosine = dot(view.forward, unit(seen.enemies[place].origin - view.eye))
        if cosine > best_cosine:
            best, best_cosine = place, cosine
    return best


@inline_kernel
def _note_room(level: Level, origin: Vec, ahead: Vec, out: Situation) -> None:
    left = leftward(ahead)
    out.room.forward = has_room(level, origin, ahead)
    out.room.back = has_room(level, origin, ahead * -1.0)
    out.room.left = has_room(level, origin, left)
    out.room.right = has_room(level, origin, left * -1.0)


@kernel
def _note_things(out: Situation, me: PlayerState, ahead: Vec, seen: Percept) -> None:
    for place in range(len(out.items)):
        out.items[place] = _BLANKS[0].item
        if place < len(seen.items):
            item, offset = out.items[place], seen.items[place].origin - me.origin
            rules = ITEMS[seen.items[place].kind]
            item.seen, item.distance = True, length(offset)
            item.category, item.which = rules.category, rules.which
            _note_relative(item.offset, ahead, offset)
    out.missile = _BLANKS[0].sighting
    if len(seen.missiles):
        _note_place(out.missile, me, ahead, seen.missiles[0].origin)
        _note_relative(out.missile.velocity, ahead, seen.missiles[0].velocity)
        out.missile.weapon = seen.missiles[0].weapon


@kernel
def _note_player(out: Sighting, me: PlayerState, ahead: Vec, player: SeenPlayer) -> None:
    _note_place(out, me, ahead, player.origin)
    _note_relative(out.velocity, ahead, player.velocity)
    out.weapon, out.carrying, out.firing = player.weapon, player.carrying, player.firing
    out.facing = dot(facing(player.yaw, player.pitch), unit(me.origin - player.origin))


@inline_kernel
def _note_place(out: Sighting, me: PlayerState, ahead: Vec, origin: Vec) -> None:
    out.seen, out.distance = True, length(origin - me.origin)
    _note_relative(out.offset, ahead, origin - me.origin)


@inline_kernel
def _note_relative(out: Relative, ahead: Vec, vector: Vec) -> None:
    out.forward, out.left, out.up = dot(vector, ahead), dot(vector, leftward(ahead)), vector.z
