"""Filling the GameState from what the shim sends."""

from typing import Annotated

from fraglab.compiled import U8, Array, Struct, inline_kernel, kernel, overlay
from fraglab.game.items import ITEM_KINDS, ITEMS, POWERUP_COUNT, Holdable
from fraglab.game.limits import MAX_ITEMS, MAX_PLAYERS
from fraglab.game.rules import NOBODY, Side
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.physics.boxes import move_box
from fraglab.physics.machinery import reset_machinery
from fraglab.state.game_state import GameState, PlayerState
from fraglab.state.level import Level
from fraglab.worlds.engine.protocol import (
    MAX_CLIENTS,
    NO_ENTITY,
    ClientRecord,
    EntityType,
    FlagStatus,
    GameTeam,
    ListedEntities,
    ListedEntity,
    ShimMessage,
    extras_at,
    vec_of,
)

WALKING = 0  # a move type. The others are the dead's, spectators' and the scoreboard's
CROUCHING = 1  # a move flag
FOLLOWING = 4096  # another: this is a spectator's copy of another's record
FIRING = 256  # an effect
UNKNOWN = -1

# The game's own numbering of its items. OpenArena adds its extras after these.
_MODELS = """
    none item_armor_shard item_armor_combat item_armor_body item_health_small item_health
    item_health_large item_health_mega weapon_gauntlet weapon_shotgun weapon_machinegun
    weapon_grenadelauncher weapon_rocketlauncher weapon_lightning weapon_railgun weapon_plasmagun
    weapon_bfg weapon_grapplinghook ammo_shells ammo_bullets ammo_grenades ammo_cells ammo_lightning
    ammo_rockets ammo_slugs ammo_bfg holdable_teleporter holdable_medkit item_quad item_enviro
    item_haste item_invis item_regen item_flight team_CTF_redflag team_CTF_blueflag
"""
KIND_OF_MODEL = Array.of(int, [ITEM_KINDS.get(name, UNKNOWN) for name in _MODELS.split()])


class Mirror(Struct):
    """Of one game on one map."""

    game: int  # as the shim counts them
    start_ms: int  # by the engine's clock
    weapons_stat: int  # their places in a record's `stats`
    armour_stat: int
    player_of: Annotated[Array[int], MAX_CLIENTS]  # or NOBODY
    client_of: Annotated[Array[int], MAX_PLAYERS]
    state: GameState


@kernel
def reflect(level: Level, mirror: Mirror, message: Array[U8], is_frame: bool) -> None:
    """Any message brings the flags and the players up to date, and a frame the rest."""
    question, state = overlay(ShimMessage, message, 0), mirror.state
    head = question.head
    state.time_ms = head.time_ms - mirror.start_ms
    for side in range(len(state.flags)):
        state.flags[side].home = head.flags[side] == FlagStatus.HOME
        state.flags[side].times_captured = head.scores[1 - side] * state.rules.has_flags
    if head.player_count:
        _reflect_players(mirror, question)
    if is_frame:
        listed = overlay(ListedEntities, message, extras_at(head))
        _reflect_entities(level, state, listed, head.extra_count)


@inline_kernel
def _reflect_players(mirror: Mirror, question: ShimMessage) -> None:
    state = mirror.state
    state.flags[Side.RED].carrier = state.flags[Side.BLUE].carrier = NOBODY
    for number in range(len(state.players)):
        player = state.players[number]
        player.number, player.alive, player.carrying = number, False, False
    for client in range(question.head.player_count):
        record, number = question.players[client], mirror.player_of[client]
        if number == NOBODY:
            continue
        player, mirror.client_of[number] = state.players[number], client
        is_in_play = record.team != GameTeam.ABSENT and record.team != GameTeam.WATCHING
        if is_in_play and not record.move_flags & FOLLOWING:
            _reflect_player(mirror, record, player)
            if player.carrying:
                state.flags[1 - player.side].carrier = number


@inline_kernel
def _reflect_player(mirror: Mirror, record: ClientRecord, player: PlayerState) -> None:
    if record.team == GameTeam.FREE:  # its side is that of its seat
        player.team = player.number
    else:
        player.side = player.team = record.team - GameTeam.RED.value
    player.alive = record.health > 0 and record.move_type == WALKING
    player.crouching = player.alive and record.move_flags & CROUCHING != 0
    player.origin, player.velocity = vec_of(record.origin), vec_of(record.velocity)
    player.pitch, player.yaw = record.view_angles[0], record.view_angles[1]
    player.on_ground, player.carrying = (
        record.ground != NO_ENTITY,
        record.flags[1 - player.side] != 0,
    )
    player.health, player.armour = record.health, record.stats[mirror.armour_stat]
    player.weapon, player.can_fire = record.weapon, record.busy_ms <= 0
    player.firing, player.powerups = player.alive and record.effects & FIRING != 0, 0
    for powerup in range(POWERUP_COUNT):
        player.powerups |= (record.powerups[powerup] != 0) << powerup
    for weapon in range(WEAPON_SLOTS):
        player.owned[weapon] = record.stats[mirror.weapons_stat] >> weapon & 1 != 0
        player.ammo[weapon] = record.ammo[weapon]
    kind = _kind_of(record.holdable)
    player.holdable = Holdable.NONE.value if kind == UNKNOWN else ITEMS[kind].which


@inline_kernel
def _reflect_entities(level: Level, state: GameState, listed: ListedEntities, count: int) -> None:
    if len(state.machinery.poses) != len(level.terrain.movers):
        reset_machinery(level.terrain, state.machinery)
    state.items.resize(0)
    state.missiles.resize(0)
    for number in range(count):
        entity = listed.rows[number]
        if entity.type == EntityType.MOVER:
            _reflect_mover(level, state, entity)
        elif entity.type == EntityType.MISSILE:
            missile = state.missiles.grow()
            missile.weapon, missile.origin = entity.model, vec_of(entity.origin)
            missile.velocity = vec_of(entity.velocity)
        elif _kind_of(entity.model) != UNKNOWN and len(state.items) < MAX_ITEMS:
            item = state.items.grow()
            item.kind, item.origin = _kind_of(entity.model), vec_of(entity.origin)


@inline_kernel
def _reflect_mover(level: Level, state: GameState, entity: ListedEntity) -> None:
    """Of its pose, only where it is."""
    for number in range(len(level.terrain.movers)):
        mover = level.terrain.movers[number]
        if mover.bsp_model == entity.model:
            offset = vec_of(entity.origin) - mover.rest_origin
            state.machinery.poses[number].offset = offset
            move_box(state.machinery.boxes, number, mover.low + offset, mover.high + offset)


@inline_kernel
def _kind_of(model: int) -> int:
    return KIND_OF_MODEL[model] if model < len(KIND_OF_MODEL) else UNKNOWN


@inline_kernel
def add_tallies(mirror: Mirror, frame: ShimMessage) -> None:
    for client in range(frame.head.player_count):
        if mirror.player_of[client] != NOBODY:
            tally, stats = frame.players[client].tally, mirror.state.stats[mirror.player_of[client]]
            stats.damage_dealt += tally.damage_dealt
            stats.damage_taken += tally.damage_taken
            for weapon in range(WEAPON_SLOTS):
                stats.shots[weapon] += tally.shots[weapon]
                stats.hits[weapon] += tally.hits[weapon]
