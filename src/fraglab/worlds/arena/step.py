"""The frame."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.game.rules import BOX_MAX, BOX_MIN
from fraglab.navigation.routes import travel_time
from fraglab.physics.boxes import add_box
from fraglab.state.level import Level
from fraglab.state.scorekeeping import count_event
from fraglab.teams.leader import give_orders, orders_due
from fraglab.teams.observation import Role
from fraglab.teams.scouting import scout
from fraglab.worlds.arena.agents import consult_policies, drive_agents
from fraglab.worlds.arena.bot.aiming import turn
from fraglab.worlds.arena.bot.combat import adjust_controls, restore_controls
from fraglab.worlds.arena.bot.mind import THINK_MS
from fraglab.worlds.arena.bot.orders import hear_order
from fraglab.worlds.arena.bot.powerups import announce_powerup
from fraglab.worlds.arena.bot.think import think, wake
from fraglab.worlds.arena.bot.travel import locate, steer
from fraglab.worlds.arena.corpses import move_dead
from fraglab.worlds.arena.drops import move_drops
from fraglab.worlds.arena.flags import flag_state
from fraglab.worlds.arena.missiles import move_missiles
from fraglab.worlds.arena.movers import move_movers
from fraglab.worlds.arena.players import run_player
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.spawning import NO_SPAWN, spawn
from fraglab.worlds.arena.state import MAX_EVENTS, Batch, Match
from fraglab.worlds.arena.triggers import set_off
from fraglab.worlds.arena.watching import show_watchers


@kernel
def advance(level: Level, batch: Batch, until_ms: int, stop_kinds: int) -> None:
    """Play each match until a time, or through a frame with an event of one of `stop_kinds`.

    Those are bits. A match also stops when its events need emptying.
    """
    for match in batch.matches:
        _advance(level, match, until_ms, stop_kinds)


@kernel
def _advance(level: Level, match: Match, until_ms: int, stop_kinds: int) -> None:
    match.crowd.count = 0  # the caller may have moved anyone
    for player in match.players:
        add_box(match.crowd, player.body.origin + BOX_MIN, player.body.origin + BOX_MAX)
    while match.time_ms < until_ms and len(match.events) < MAX_EVENTS // 2:
        step(level, match)
        if match.kinds_this_frame & stop_kinds:
            return


@inline_kernel
def step(level: Level, match: Match) -> None:
    """Advance the match by one frame."""
    match.time_ms += match.frame_ms
    match.kinds_this_frame, first_event = 0, len(match.events)
    brief_bots(match)
    if match.time_ms >= match.next_powerup_ms:
        announce_powerup(level, match)
    drive_agents(match)
    if match.rules.has_flags:
        lead_teams(level, match)
    drive_bots(level, match)
    adjust_bots(level, match)
    run_players(level, match)
    move_movers(level, match)
    move_missiles(level, match)
    move_drops(level, match)
    respawn(level, match)
    keep_score(match, first_event)
    consult_policies(level, match)
    show_watchers(match)


@inline_kernel
def brief_bots(match: Match) -> None:
    if match.controllers.perceives:
        publish(match)
        for player in match.players:
            restore_controls(player)


@inline_kernel
def lead_teams(level: Level, match: Match) -> None:
    for side in range(len(match.leaders)):
        if orders_due(match.leaders[side], match.time_ms, flag_state(match, side), match.random):
            _send_orders(level, match, side)
        if match.leaders[side].has_posts and match.time_ms >= match.posts[side].scout_at_ms:
            if not match.controllers.perceives:
                publish(match)
            scout(level, match.game_state, side, match.posts[side])


@inline_kernel
def drive_bots(level: Level, match: Match) -> None:
    for number in match.turn_order:
        bot = match.players[number]
        is_due = match.time_ms >= bot.mind.next_think_ms
        bot.mind.next_think_ms += THINK_MS * is_due
        if bot.alive and bot.is_bot:
            if is_due or not bot.mind.movement.coasting:
                locate(level, bot)
                if is_due:
                    think(level, match, bot)
                steer(level, match, bot)
            turn(match, bot)


@inline_kernel
def adjust_bots(level: Level, match: Match) -> None:
    if match.controllers.perceives:
        for bot in match.players:
            if bot.alive and bot.is_bot and match.controllers.bots[bot.number].has_combat:
                adjust_controls(level, match, bot)


@inline_kernel
def run_players(level: Level, match: Match) -> None:
    """As in the game, each player moves and shoots before the next one moves."""
    for number in match.turn_order:
        if match.players[number].alive:
            run_player(level, match, match.players[number])
        else:
            move_dead(level, match, match.players[number])


@inline_kernel
def respawn(level: Level, match: Match) -> None:
    for number in match.turn_order:
        player = match.players[number]
        if not player.alive and match.time_ms >= player.respawn_at_ms:
            number = spawn(level, match, player)
            if number != NO_SPAWN:
                set_off(level, match, player, level.spawns[number].triggers)
            wake(match, player)


@inline_kernel
def keep_score(match: Match, first_event: int) -> None:
    for number in range(first_event, len(match.events)):
        count_event(match.game_state, match.events[number])


@kernel
def _send_orders(level: Level, match: Match, side: int) -> None:
    members = match.squad.members
    members.resize(0)
    for player in match.players:
        if player.side == side:
            if not player.is_bot:  # a bot knows where it is
                locate(level, player)
            member = members.grow()
            member.number, member.carrying = player.number, player.carrying
            member.time_home = travel_time(
                level.routes, player.mind.movement.here, level.stands[side]
            )
    match.squad.captures = match.flags[1 - side].times_captured
    match.squad.conceded = match.flags[side].times_captured
    script = match.controllers.leader_scripts[side]
    give_orders(match.leaders[side], script, match.squad)
    for member in members:
        if member.role != Role.NONE:
            hear_order(match, match.players[member.number], member.role)
