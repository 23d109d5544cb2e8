"""A record of each decision, to learn from. It holds secrets too, which only a critic may read."""

from typing import Annotated

import numpy as np

from fraglab.agents.actions import FullAction
from fraglab.agents.control import AgentBatch
from fraglab.agents.observers.vector import FULL_VITALS, HALF_NEAR
from fraglab.agents.senses.layout import Senses
from fraglab.agents.senses.prospects import advance_of
from fraglab.compiled import F32, Array, Struct, inline_kernel, kernel, overlay
from fraglab.compiled.geometry import dot, facing, length, unit
from fraglab.compiled.plugins import plugin_of
from fraglab.game.rules import NOBODY, Side
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.navigation.grid import node_under
from fraglab.state.game_state import GameState, PlayerState, are_enemies
from fraglab.state.level import Level

FULL_ARMS, FULL_TEAM = 4, 4


class Strength(Struct):
    health: F32
    armour: F32
    arms: F32
    powerup: F32


class FlagSecrets(Struct):
    advance: F32  # of its carrier, from the flag's stand to the carrier's
    carrier: Strength


class Secrets(Struct):
    opponent: F32  # how hard it is, for the trainer to fill in
    nearest: Strength  # of the living enemies
    nearness: F32
    facing_me: F32
    teams: Annotated[Array[Strength], 2]  # summed: the teammates', and the enemies'
    flags: Annotated[Array[FlagSecrets], len(Side)]  # its own, and the enemy's


class Ledger(Struct):
    """Running totals, of which rewards are made."""

    frags: F32
    deaths: F32
    team_frags: F32  # the others'
    team_deaths: F32
    damage_dealt: F32
    damage_taken: F32
    captures: F32
    team_captures: F32  # its own included
    conceded: F32
    flag_grabs: F32
    flag_returns: F32
    carrier_frags: F32


class Moment(Struct):
    secrets: Secrets
    senses: Senses
    action: FullAction
    ledger: Ledger


class Diary(Struct):
    moments: Array[Moment]  # (agents, decisions)
    decisions: int  # so far


def plug_in_diary(batch: AgentBatch, decisions: int) -> Diary:
    """For a batch with `senses-v0` and `controls-v2`. It records while the result lives."""
    diary = Diary(moments=Array.of(Moment, np.zeros(len(batch.agents) * decisions, Moment.dtype)))
    batch.plugins.recording = plugin_of(record, diary)
    return diary


@kernel
def record(level: Level, state: GameState, batch: AgentBatch, diary: Diary) -> None:
    room, values = len(diary.moments) // len(batch.agents), batch.rows.values
    if diary.decisions == room:
        return
    for row in range(len(batch.agents)):
        moment, first = diary.moments[row * room + diary.decisions], row * batch.network.row_width
        moment.senses = overlay(Senses, values, first)
        moment.action = overlay(FullAction, values, first + batch.network.first_output)
        me = state.players[batch.agents[row].player]
        _tell_secrets(level, state, me, moment.secrets)
        _count(state, me, moment.ledger)
    diary.decisions += 1


@inline_kernel
def _tell_secrets(level: Level, state: GameState, me: PlayerState, out: Secrets) -> None:
    nearest = NOBODY
    for other in state.players:
        if other.alive and other.number != me.number:
            is_enemy = are_enemies(me, other)
            _add_strength(out.teams[int(is_enemy)], other, 1 / FULL_TEAM)
            nearness = HALF_NEAR / (HALF_NEAR + length(other.origin - me.origin))
            if is_enemy and nearness > out.nearness:
                nearest, out.nearness = other.number, nearness
    if nearest != NOBODY:
        enemy = state.players[nearest]
        _add_strength(out.nearest, enemy, 1.0)
        out.facing_me = dot(facing(enemy.yaw, enemy.pitch), unit(me.origin - enemy.origin))
    for whose in range(len(out.flags) * state.rules.has_flags):
        side = me.side ^ whose
        if state.flags[side].carrier != NOBODY:
            carrier = state.players[state.flags[side].carrier]
            node = node_under(level.routes.grid, carrier.origin)
            out.flags[whose].advance = advance_of(level, node, side)
            _add_strength(out.flags[whose].carrier, carrier, 1.0)


@inline_kernel
def _add_strength(strength: Strength, player: PlayerState, share: float) -> None:
    arms = 0
    for weapon in range(Weapon.SHOTGUN.value, WEAPON_SLOTS):
        arms += player.owned[weapon] & (player.ammo[weapon] > 0)
    strength.health += share * player.health / FULL_VITALS
    strength.armour += share * player.armour / FULL_VITALS
    strength.arms += share * arms / FULL_ARMS
    strength.powerup += share * (player.powerups != 0)


@inline_kernel
def _count(state: GameState, me: PlayerState, out: Ledger) -> None:
    stats = state.stats[me.number]
    out.frags, out.deaths, out.captures = stats.frags, stats.deaths, stats.captures
    out.damage_dealt, out.damage_taken = stats.damage_dealt, stats.damage_taken
    out.flag_grabs, out.flag_returns = stats.flag_grabs, stats.flag_returns
    out.carrier_frags = stats.carrier_frags
    out.team_captures = state.flags[1 - me.side].times_captured
    out.conceded = state.flags[me.side].times_captured
    for other in state.players:
        if not are_enemies(me, other) and other.number != me.number:
            out.team_frags += state.stats[other.number].frags
            out.team_deaths += state.stats[other.number].deaths
