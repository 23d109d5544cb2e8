"""A bot's state machine. Each mode does one thought's work, or names the mode that should."""

from fraglab.compiled import ZERO, inline_kernel, kernel
from fraglab.compiled.geometry import flat, length
from fraglab.compiled.random import chance
from fraglab.game.items import Holdable
from fraglab.game.rules import NEVER, NOBODY
from fraglab.navigation.areas import NO_AREA, NO_LINK
from fraglab.navigation.grid import NO_NODE
from fraglab.navigation.routes import NO_HUB, mark
from fraglab.worlds.arena.bot.aiming import aim_at_enemy, look_along
from fraglab.worlds.arena.bot.choices import pick_weapon
from fraglab.worlds.arena.bot.doors import see_to_doors, switch_to_shoot
from fraglab.worlds.arena.bot.duties import decide_alone, do_duty, read_orders
from fraglab.worlds.arena.bot.errands import forget_items, keep_fetching, start_detour
from fraglab.worlds.arena.bot.footwork import circle_enemy
from fraglab.worlds.arena.bot.headway import watch_headway
from fraglab.worlds.arena.bot.mind import NO_ITEM, NO_LEAP, NO_SWITCH, Gait, Mode
from fraglab.worlds.arena.bot.senses import find_enemy, is_hidden, track_enemy
from fraglab.worlds.arena.bot.temper import wants_to_chase, wants_to_retreat
from fraglab.worlds.arena.bot.travel import route_ahead
from fraglab.worlds.arena.bot.trigger import wants_to_fire
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, Player, eye_of

GLOAT_MS = 1000
CHASE_MS, CHASE_AIM_MS = 10_000, 2000
RETREAT_MEMORY_MS = 4000
ARRIVED = 32.0
LOSE_HIDDEN_CHANCE = 0.2
MEDKIT_HEALTH, TELEPORTER_HEALTH = 60, 40


@kernel
def think(level: Level, match: Match, bot: Player) -> None:
    mind = bot.mind
    read_orders(match, bot)
    mind.feet.gait = Gait.STAND
    left = 0  # a bit for each mode left in this thought, so that no two can trade it for ever
    while not left >> mind.mode & 1:
        mode = _run_mode(level, match, bot)
        left |= 1 << mind.mode
        if mode == mind.mode:
            break
        _enter(match, bot, mode)
    see_to_doors(level, match, bot)
    _use_hands_and_eyes(level, match, bot)
    watch_headway(level, match, bot)
    mind.last_health = bot.health


@kernel
def wake(match: Match, bot: Player) -> None:
    """Begin a new life. Only the team task carries over."""
    mind, feet = bot.mind, bot.mind.feet
    mind.mode, mind.target.enemy, mind.chore.switch = Mode.SEEK, NOBODY, NO_SWITCH
    mind.last_health = mind.health_at_choice = bot.health
    mind.aim.yaw, mind.aim.pitch = bot.controls.yaw, 0.0
    feet.gait, feet.leap, feet.course.link = Gait.STAND, NO_LEAP, NO_LINK
    feet.here.node, feet.here.area = NO_NODE, NO_AREA
    feet.anchor_ms, feet.swerve_until_ms, feet.coasting = match.time_ms, 0, False
    bot.controls.wish, bot.controls.use = ZERO, False
    forget_items(match, bot)


@inline_kernel
def _enter(match: Match, bot: Player, mode: Mode) -> None:
    bot.mind.mode, bot.mind.mode_since_ms = mode, match.time_ms
    if mode == Mode.FIGHT or mode == Mode.CHASE:
        bot.mind.errand.item = NO_ITEM


@inline_kernel
def _run_mode(level: Level, match: Match, bot: Player) -> Mode:
    mode = bot.mind.mode
    if mode == Mode.SEEK:
        return _seek(level, match, bot)
    if mode == Mode.DETOUR:
        return _detour(level, match, bot)
    if mode == Mode.FIGHT:
        return _fight(level, match, bot)
    if mode == Mode.CHASE:
        return _chase(level, match, bot)
    if mode == Mode.RETREAT:
        return _retreat(level, match, bot)
    return _battle_detour(level, match, bot)


@inline_kernel
def _use_hands_and_eyes(level: Level, match: Match, bot: Player) -> None:
    mind, controls = bot.mind, bot.controls
    controls.fire = controls.use = False
    if mind.target.enemy == NOBODY or (
        mind.mode == Mode.CHASE and match.time_ms - mind.mode_since_ms > CHASE_AIM_MS
    ):
        controls.fire, switch = switch_to_shoot(level, bot)
        if controls.fire:
            look_along(bot, switch - eye_of(bot))
        elif mind.feet.gait == Gait.TRAVEL:
            look_along(bot, route_ahead(level.routes, bot, mind.feet.goal))
    elif mind.mode == Mode.CHASE:
        aim_at_enemy(level, match, bot)
    else:
        offset = _enemy_of(match, bot).body.origin - bot.body.origin
        mind.target.distance, mind.target.height = length(flat(offset)), offset.z
        pick_weapon(match, bot)
        aim_at_enemy(level, match, bot)
        controls.fire = wants_to_fire(level, match, bot)
        controls.use = _needs_holdable(bot)


@inline_kernel
def _needs_holdable(bot: Player) -> bool:
    if bot.holdable == Holdable.TELEPORTER:
        return bot.health < TELEPORTER_HEALTH and not bot.carrying
    return bot.health < MEDKIT_HEALTH


@inline_kernel
def _enemy_of(match: Match, bot: Player) -> Player:
    return match.players[bot.mind.target.enemy]


@inline_kernel
def _seek(level: Level, match: Match, bot: Player) -> Mode:
    bot.mind.target.enemy = NOBODY
    if find_enemy(level, match, bot, NOBODY):
        return Mode.RETREAT if wants_to_retreat(match, bot, _enemy_of(match, bot)) else Mode.FIGHT
    decide_alone(level, match, bot)
    is_going = do_duty(level, match, bot, False) and bot.mind.feet.gait == Gait.TRAVEL
    return Mode.DETOUR if is_going and start_detour(level, match, bot) else Mode.SEEK


@inline_kernel
def _detour(level: Level, match: Match, bot: Player) -> Mode:
    bot.mind.target.enemy = NOBODY
    if not keep_fetching(level, match, bot, bot.mind.detour):
        bot.mind.next_detour_ms = match.time_ms + 1  # look again at the next thought
        return Mode.SEEK
    if find_enemy(level, match, bot, NOBODY):
        return (
            Mode.BATTLE_DETOUR
            if wants_to_retreat(match, bot, _enemy_of(match, bot))
            else Mode.FIGHT
        )
    return Mode.DETOUR


@inline_kernel
def _fight(level: Level, match: Match, bot: Player) -> Mode:
    target = bot.mind.target
    find_enemy(level, match, bot, target.enemy)
    enemy = _enemy_of(match, bot)
    if not enemy.alive and target.died_ms == NEVER:
        target.died_ms = match.time_ms
    if match.time_ms - target.died_ms > GLOAT_MS:
        return Mode.SEEK
    if is_hidden(match, enemy) and chance(match.random, LOSE_HIDDEN_CHANCE):
        return Mode.SEEK
    if not track_enemy(level, match, bot):
        return Mode.CHASE if enemy.alive and wants_to_chase(match, bot, enemy) else Mode.SEEK
    circle_enemy(level, match, bot)
    if not wants_to_retreat(match, bot, enemy):
        return Mode.FIGHT
    _enter(match, bot, Mode.RETREAT)  # that ends this thought, which has had its step
    return Mode.RETREAT


@inline_kernel
def _chase(level: Level, match: Match, bot: Player) -> Mode:
    mind, feet = bot.mind, bot.mind.feet
    if track_enemy(level, match, bot) or find_enemy(level, match, bot, NOBODY):
        return Mode.FIGHT
    mark(level.routes, feet.goal, mind.target.last_seen)
    if feet.goal.hub == NO_HUB or match.time_ms - mind.mode_since_ms > CHASE_MS:
        return Mode.SEEK
    is_in_its_area = feet.here.area == feet.goal.area != NO_AREA
    if (
        is_in_its_area
        or length(level.routes.grid.nodes[feet.goal.node].origin - bot.body.origin) < ARRIVED
    ):
        return Mode.SEEK
    if wants_to_retreat(match, bot, _enemy_of(match, bot)):
        return Mode.RETREAT
    feet.gait = Gait.TRAVEL
    return Mode.BATTLE_DETOUR if start_detour(level, match, bot) else Mode.CHASE


@inline_kernel
def _retreat(level: Level, match: Match, bot: Player) -> Mode:
    """Despite its name, this goes on towards the goal, shooting on the way."""
    target = bot.mind.target
    if not _enemy_of(match, bot).alive:
        return Mode.SEEK
    find_enemy(level, match, bot, target.enemy)
    if wants_to_chase(match, bot, _enemy_of(match, bot)):
        return Mode.CHASE
    if not track_enemy(level, match, bot):
        if match.time_ms - target.seen_ms > RETREAT_MEMORY_MS:
            return Mode.SEEK
        if find_enemy(level, match, bot, NOBODY):
            return Mode.FIGHT
    if not do_duty(level, match, bot, True):
        circle_enemy(level, match, bot)
        return Mode.RETREAT
    return Mode.BATTLE_DETOUR if start_detour(level, match, bot) else Mode.RETREAT


@inline_kernel
def _battle_detour(level: Level, match: Match, bot: Player) -> Mode:
    if not _enemy_of(match, bot).alive:
        return Mode.DETOUR
    track_enemy(level, match, bot)
    if keep_fetching(level, match, bot, bot.mind.detour):
        return Mode.BATTLE_DETOUR
    return Mode.FIGHT if bot.mind.errand.item == NO_ITEM else Mode.RETREAT
