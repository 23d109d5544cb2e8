"""One player's turn: carrying out its controls, and what the map and the clock do to it."""

from fraglab.compiled import Vec, inline_kernel
from fraglab.compiled.geometry import length
from fraglab.compiled.lanes import set_bits
from fraglab.game import rules
from fraglab.game.events import Hazard
from fraglab.game.items import Holdable, Powerup
from fraglab.physics import surfaces
from fraglab.physics.body import Command, add_neighbour
from fraglab.physics.boxes import boxes_between
from fraglab.physics.machinery import hold_lift, notice_movers
from fraglab.physics.movement import fall_damage, move_in_steps, teleport, touch_triggers
from fraglab.state.level import Level
from fraglab.worlds.arena.damage import harm, kill
from fraglab.worlds.arena.drops import drop_flag
from fraglab.worlds.arena.pickups import touch_items
from fraglab.worlds.arena.spawning import NO_SPAWN, arrive, breathe, free_spawn
from fraglab.worlds.arena.state import Match, Player, has_powerup, update_crowd
from fraglab.worlds.arena.triggers import fire
from fraglab.worlds.arena.weapons import handle_weapon


@inline_kernel
def run_player(level: Level, match: Match, player: Player) -> None:
    _move(level, match, player)
    is_ready, player.head_start_ms = player.alive and player.head_start_ms == 0, 0
    if is_ready and not _presses_use(level, match, player):
        handle_weapon(level, match, player)
    _touch_triggers(level, match, player)
    if player.alive:
        touch_items(level, match, player)
        _count_seconds(match, player)
        _suffer_liquids(level, match, player)


@inline_kernel
def _move(level: Level, match: Match, player: Player) -> None:
    body, controls, terrain = player.body, player.controls, level.terrain
    hasted = has_powerup(match, player, Powerup.HASTE)
    body.speed = rules.RUN_SPEED * (rules.HASTE_FACTOR if hasted else 1.0)
    body.flying, body.has_gaze = has_powerup(match, player, Powerup.FLIGHT), not player.is_bot
    body.yaw, body.pitch = controls.yaw, controls.pitch
    body.wants_to_crouch = controls.crouch and not controls.jump
    _find_neighbours(match, player)
    command = Command(controls.wish, controls.jump and not controls.crouch)
    move_in_steps(terrain, body, command, match.frame_ms + player.head_start_ms)
    update_crowd(match, player)

    hold_lift(terrain, match.machinery, body, match.time_ms)
    if body.landing_speed > 0.0 and fall_damage(body) > 0:
        harm(level, match, player, fall_damage(body), Hazard.FALL)
    if player.alive and body.origin.z < terrain.void_z:
        kill(level, match, player, rules.NOBODY, Hazard.PIT)


@inline_kernel
def _touch_triggers(level: Level, match: Match, player: Player) -> None:
    if player.alive:
        touch_triggers(level.terrain, player.body)
        for number in player.body.touched:
            fire(level, match, player, number)


@inline_kernel
def _find_neighbours(match: Match, player: Player) -> None:
    body, seconds = player.body, (match.frame_ms + player.head_start_ms) / 1000
    stride = (length(body.velocity) + body.speed) * seconds + 1
    reach = Vec(stride, stride, stride + rules.STEP_HEIGHT)
    low, high = body.origin + rules.BOX_MIN - reach, body.origin + rules.BOX_MAX + reach
    body.neighbours.resize(0)
    for number in set_bits(boxes_between(match.crowd, low, high) & ~(1 << player.number)):
        if match.players[number].alive:
            add_neighbour(body, match.players[number].body)
    notice_movers(match.machinery, body, reach)


@inline_kernel
def _presses_use(level: Level, match: Match, player: Player) -> bool:
    """A fresh press takes the hands from the weapon for a frame, even with nothing to use."""
    player.use_held &= player.controls.use
    is_fresh = player.controls.use and not player.use_held
    if is_fresh:
        _use_holdable(level, match, player)
    return is_fresh


@inline_kernel
def _use_holdable(level: Level, match: Match, player: Player) -> None:
    healed = player.full_health + rules.SPAWN_HEALTH_BONUS
    player.use_held = player.holdable != Holdable.MEDKIT or player.health < healed
    if player.holdable == Holdable.MEDKIT and player.use_held:
        player.health, player.holdable = healed, Holdable.NONE
    elif player.holdable == Holdable.TELEPORTER:
        number = free_spawn(level, match, level.free_spawns)
        spot = level.spawns[level.free_spawns.first if number == NO_SPAWN else number]
        player.holdable = Holdable.NONE
        drop_flag(level, match, player, player.controls.yaw)
        teleport(player.body, spot.origin, spot.yaw)
        arrive(level, match, player, spot.yaw)


@inline_kernel
def _count_seconds(match: Match, player: Player) -> None:
    if match.time_ms < player.next_second_ms:
        return
    player.next_second_ms += 1000
    full = player.full_health
    if not has_powerup(match, player, Powerup.REGENERATION):
        player.health -= player.health > full
    elif player.health < full:
        player.health = min(player.health + 15, full * 11 // 10)
    else:
        player.health = min(player.health + 5, 2 * full)
    player.armour -= player.armour > full


@inline_kernel
def _suffer_liquids(level: Level, match: Match, player: Player) -> None:
    body, now = player.body, match.time_ms
    if body.water_level < 3:
        breathe(match, player)
    elif now > player.breath_until_ms:
        player.breath_until_ms += 1000
        player.drowning_damage = min(player.drowning_damage + 2, rules.MAX_DROWNING_DAMAGE)
        harm(level, match, player, player.drowning_damage, Hazard.WATER)
    if body.water_level and body.liquid != surfaces.WATER and now >= player.burn_at_ms:
        player.burn_at_ms = now + rules.BURN_MS
        if body.liquid & surfaces.LAVA:
            harm(level, match, player, rules.LAVA_DAMAGE * body.water_level, Hazard.LAVA)
        else:
            harm(level, match, player, rules.SLIME_DAMAGE * body.water_level, Hazard.SLIME)
