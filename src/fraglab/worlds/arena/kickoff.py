"""A match at its first moment."""

import numpy as np

from fraglab.errors import UserError
from fraglab.game.items import ITEMS, Category
from fraglab.game.modes import MODES
from fraglab.game.rules import FIRST_POWERUP_MS, FRAME_MS, FULL_HEALTH, NEVER, NOBODY, Side
from fraglab.navigation.grid import NO_NODE
from fraglab.physics.machinery import reset_machinery
from fraglab.state.game_state import Flag
from fraglab.state.level import Level
from fraglab.teams.controllers import GameBot
from fraglab.worlds.arena.bot.mind import LEADERLESS_MS, NO_SWITCH, THINK_MS
from fraglab.worlds.arena.bot.traits import HANDICAPS, traits_at
from fraglab.worlds.arena.state import Match
from fraglab.worlds.world import MatchSpec, turn_order


def new_match(level: Level, spec: MatchSpec, frame_ms: int = FRAME_MS) -> Match:
    random = np.random.default_rng(spec.seed)
    match = Match(frame_ms=frame_ms, teleport_ms=-NEVER)
    match.rules = match.game_state.rules = MODES[spec.mode].rules
    match.random.state = match.draw_seed = int(random.integers(1 << 63))
    for side in Side:
        match.flags[side] = Flag(home=True, carrier=NOBODY)
    reset_machinery(level.terrain, match.machinery)
    _seat_players(match, spec, random)
    _set_out_items(match, level, random)
    return match


def _seat_players(match: Match, spec: MatchSpec, random: np.random.Generator) -> None:
    count = sum(entry.size for entry in spec.entries)
    match.players.resize(count)
    number = 0
    for entry in spec.entries:
        if entry.team.is_hard:
            raise UserError(
                f"The arena has no model of {entry.team.name}. Use 'match --world quake3'."
            )
        match.leaders[entry.side] = entry.team.new_leader(entry.size)
        traits = traits_at(entry.skill)
        for seat in range(entry.size):
            player = match.players[number]
            player.number, player.side = number, entry.side
            player.is_bot = isinstance(entry.controller(seat), GameBot)
            player.full_health = HANDICAPS.get(entry.skill_of(seat), FULL_HEALTH)
            mind = player.mind
            mind.traits = traits
            mind.duty.led_from_ms = int(random.integers(*LEADERLESS_MS))
            mind.movement.here.node, mind.door_goal.switch = NO_NODE, NO_SWITCH
            number += 1
    order = turn_order(spec, random)
    match.turn_order.resize(count)
    match.turn_order.numpy[:] = order
    players, shown = match.players.numpy, match.game_state.players
    players["team"] = spec.teams
    shown.resize(count)
    shown.numpy["side"], shown.numpy["team"] = players["side"], players["team"]
    for player in match.players:
        player.mind.foes = order[players["team"][order] != player.team]
    match.players.numpy["mind"]["next_think_ms"][order] = 1 + np.arange(count) * THINK_MS // count


def _set_out_items(match: Match, level: Level, random: np.random.Generator) -> None:
    placements = level.items.numpy
    match.items.resize(len(placements) + len(Side))
    match.items.numpy["appears_ms"] = NEVER
    items = match.items.numpy[: len(placements)]
    for field in ("kind", "quantity", "origin", "place", "seems_dropped"):
        items[field] = placements[field]
    is_powerup = ITEMS.numpy["category"][items["kind"]] == Category.POWERUP
    first_ms = is_powerup * random.integers(*FIRST_POWERUP_MS, len(items))
    items["appears_ms"] = np.where(placements["starts_hidden"], NEVER, first_ms)
    match.next_powerup_ms = int(items["appears_ms"][is_powerup].min(initial=NEVER))
