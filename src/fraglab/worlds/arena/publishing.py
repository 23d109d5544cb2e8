"""Filling the GameState from an arena match. It is done only when somebody will look."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.game.items import POWERUP_COUNT
from fraglab.state.game_state import GameState, PlayerState
from fraglab.worlds.arena.state import Match, Player, are_teammates, has_powerup


@kernel
def publish(match: Match) -> None:
    state = match.game_state
    state.time_ms, state.flags = match.time_ms, match.flags
    state.players.resize(len(match.players))
    for player in match.players:
        _publish_player(match, player, state.players[player.number])
    if len(match.machinery.poses):
        state.machinery = match.machinery
    _publish_items(match, state)
    state.missiles.resize(0)
    for missile in match.missiles:
        shown = state.missiles.grow()
        shown.weapon, shown.origin, shown.velocity = (
            missile.weapon,
            missile.origin,
            missile.velocity,
        )


@inline_kernel
def publish_own(match: Match, player: Player, with_teammates: bool) -> None:
    """Only what a player knows without looking: itself, the flags, and where its teammates are."""
    state = match.game_state
    state.time_ms, state.flags = match.time_ms, match.flags
    _publish_player(match, player, state.players[player.number])
    if with_teammates:
        for other in match.players:
            if are_teammates(other, player):
                shown = state.players[other.number]
                shown.number, shown.alive, shown.origin = (
                    other.number,
                    other.alive,
                    other.body.origin,
                )


@inline_kernel
def _publish_player(match: Match, player: Player, shown: PlayerState) -> None:
    body, controls = player.body, player.controls
    shown.number, shown.side, shown.alive = player.number, player.side, player.alive
    shown.origin, shown.velocity, shown.on_ground = body.origin, body.velocity, body.walking
    shown.crouching = player.alive and body.crouching
    shown.yaw, shown.pitch, shown.firing = controls.yaw, controls.pitch, controls.fire
    shown.health, shown.armour, shown.carrying = player.health, player.armour, player.carrying
    shown.weapon, shown.owned, shown.ammo = player.weapon, player.owned, player.ammo
    shown.can_fire, shown.holdable, shown.powerups = player.busy_ms <= 0, player.holdable, 0
    for powerup in range(POWERUP_COUNT):
        shown.powerups |= has_powerup(match, player, powerup) << powerup


@inline_kernel
def _publish_items(match: Match, state: GameState) -> None:
    state.items.resize(0)
    for item in match.items:
        if item.appears_ms <= match.time_ms:
            shown = state.items.grow()
            shown.kind, shown.origin = item.kind, item.origin
