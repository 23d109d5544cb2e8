"""A bot's state machine. Each mode does one thought's work, or names the mode that should."""

from fraglab.compiled import ZERO, inline_kernel, kernel
from fraglab.compiled.geometry import flat, length
from fraglab.compiled.random import chance
from fraglab.game.items import Holdable
from fraglab.game.rules import NEVER, NOBODY
from fraglab.navigation.areas import NO_AREA, NO_LINK
from fraglab.navigation.grid import NO_NODE
from fraglab.navigation.routes import NO_HUB, mark
from fraglab.state.level import Level
from fraglab.teams.combat import calm_down
from fraglab.teams.memory import note_enemy
from fraglab.worlds.arena.bot.aiming import aim_at_enemy, look_along
from fraglab.worlds.arena.bot.camping import consider_camping
from fraglab.worlds.arena.bot.choices import pick_weapon
from fraglab.worlds.arena.bot.doors import see_to_doors, switch_to_shoot
from fraglab.worlds.arena.bot.duties import decide_alone, do_duty, read_orders
from fraglab.worlds.arena.bot.footwork import circle_enemy
from fraglab.worlds.arena.bot.headway import watch_headway
from fraglab.worlds.arena.bot.item_goals import forget_items, keep_fetching, start_detour
from fraglab.worlds.arena.bot.mind import NO_ITEM, NO_LEAP, NO_SWITCH, Behaviour, Gait
from fraglab.worlds.arena.bot.senses import find_enemy, is_hidden, track_enemy
from fraglab.worlds.arena.bot.temper import wants_to_chase, wants_to_retreat
from fraglab.worlds.arena.bot.travel import route_ahead
from fraglab.worlds.arena.bot.trigger import wants_to_fire
from fraglab.worlds.arena.state import Match, Player, eye_of

GLOAT_MS = 1000
CHASE_MS, CHASE_AIM_MS = 10_000, 2000
RETREAT_MEMORY_MS = 4000
ARRIVED = 32.0
LOSE_HIDDEN_CHANCE = 0.2
MEDKIT_HEALTH, TELEPORTER_HEALTH = 60, 40


@inline_kernel
def think(level: Level, match: Match, bot: Player) -> None:
    mind = bot.mind
    read_orders(match, bot)
    mind.movement.gait = Gait.STAND
    left = 0  # a bit for each mode left in this thought, so that no two can trade it for ever
    while not left >> mind.behaviour & 1:
        behaviour = _run_behaviour(level, match, bot)
        left |= 1 << mind.behaviour
        if behaviour == mind.behaviour:
            break
        _enter(match, bot, behaviour)
    see_to_doors(level, match, bot)
    _use_hands_and_eyes(level, match, bot)
    watch_headway(level, match, bot)
    mind.last_health = bot.health


@kernel
def wake(match: Match, bot: Player) -> None:
    """Begin a new life. Only the team task carries over."""
    mind, movement = bot.mind, bot.mind.movement
    mind.behaviour, mind.target.enemy, mind.door_goal.switch = Behaviour.SEEK, NOBODY, NO_SWITCH
    mind.last_health = mind.bot_memory.health_at_choice = bot.health
    mind.is_adjusted = False
    calm_down(mind.bot_memory.combat)
    mind.aim.yaw, mind.aim.pitch = bot.controls.yaw, 0.0
    movement.gait, movement.leap, movement.course.link = Gait.STAND, NO_LEAP, NO_LINK
    movement.here.node, movement.here.area, movement.course.goal_area = NO_NODE, NO_AREA, NO_AREA
    movement.anchor_ms, movement.swerve_until_ms, movement.coasting = match.time_ms, 0, False
    bot.controls.wish, bot.controls.use = ZERO, False
    forget_items(match, bot)


@inline_kernel
def _enter(match: Match, bot: Player, behaviour: Behaviour) -> None:
    bot.mind.behaviour, bot.mind.behaviour_since_ms = behaviour, match.time_ms
    if behaviour == Behaviour.FIGHT or behaviour == Behaviour.CHASE:
        bot.mind.item_goal.item = NO_ITEM


@inline_kernel
def _run_behaviour(level: Level, match: Match, bot: Player) -> Behaviour:
    behaviour = bot.mind.behaviour
    if behaviour == Behaviour.SEEK:
        return _seek(level, match, bot)
    if behaviour == Behaviour.DETOUR:
        return _detour(level, match, bot)
    if behaviour == Behaviour.FIGHT:
        return _fight(level, match, bot)
    if behaviour == Behaviour.CHASE:
        return _chase(level, match, bot)
    if behaviour == Behaviour.RETREAT:
        return _retreat(level, match, bot)
    return _battle_detour(level, match, bot)


@inline_kernel
def _use_hands_and_eyes(level: Level, match: Match, bot: Player) -> None:
    mind, controls = bot.mind, bot.controls
    controls.use = False
    controls.fire, switch = switch_to_shoot(level, bot)
    if controls.fire:
        look_along(bot, switch - eye_of(bot))
    elif mind.target.enemy == NOBODY or (
        mind.behaviour == Behaviour.CHASE and match.time_ms - mind.behaviour_since_ms > CHASE_AIM_MS
    ):
        if mind.movement.gait == Gait.TRAVEL:
            look_along(bot, route_ahead(level.routes, bot, mind.movement.goal))
    elif mind.behaviour == Behaviour.CHASE:
        aim_at_enemy(level, match, bot)
    else:
        enemy = _enemy_of(match, bot)
        offset = enemy.body.origin - bot.body.origin
        mind.bot_memory.stock_distance = length(flat(offset))
        if mind.target.in_sight and not is_hidden(match, enemy):
            note_enemy(mind.bot_memory, offset)
        pick_weapon(level, match, bot)
        aim_at_enemy(level, match, bot)
        controls.fire = wants_to_fire(level, match, bot)
        controls.use = _needs_holdable(bot)


@inline_kernel
def _needs_holdable(bot: Player) -> bool:
    if bot.holdable == Holdable.TELEPORTER:
        return bot.health < TELEPORTER_HEALTH and not bot.carrying
    return bot.holdable == Holdable.MEDKIT and bot.health < MEDKIT_HEALTH


@inline_kernel
def _enemy_of(match: Match, bot: Player) -> Player:
    return match.players[bot.mind.target.enemy]


@inline_kernel
def _seek(level: Level, match: Match, bot: Player) -> Behaviour:
    bot.mind.target.enemy = NOBODY
    if find_enemy(level, match, bot, NOBODY):
        return (
            Behaviour.RETREAT
            if wants_to_retreat(match, bot, _enemy_of(match, bot))
            else Behaviour.FIGHT
        )
    decide_alone(level, match, bot)
    if len(level.camp_spots) and match.time_ms >= bot.mind.next_detour_ms:
        consider_camping(level, match, bot)
    is_going = do_duty(level, match, bot, False) and bot.mind.movement.gait == Gait.TRAVEL
    return Behaviour.DETOUR if is_going and start_detour(level, match, bot) else Behaviour.SEEK


@inline_kernel
def _detour(level: Level, match: Match, bot: Player) -> Behaviour:
    bot.mind.target.enemy = NOBODY
    if not keep_fetching(level, match, bot, bot.mind.detour):
        bot.mind.next_detour_ms = match.time_ms + 1  # look again at the next thought
        return Behaviour.SEEK
    if find_enemy(level, match, bot, NOBODY):
        return (
            Behaviour.BATTLE_DETOUR
            if wants_to_retreat(match, bot, _enemy_of(match, bot))
            else Behaviour.FIGHT
        )
    return Behaviour.DETOUR


@inline_kernel
def _fight(level: Level, match: Match, bot: Player) -> Behaviour:
    target = bot.mind.target
    find_enemy(level, match, bot, target.enemy)
    enemy = _enemy_of(match, bot)
    if not enemy.alive and target.died_ms == NEVER:
        target.died_ms = match.time_ms
    if match.time_ms - target.died_ms > GLOAT_MS:
        return Behaviour.SEEK
    if is_hidden(match, enemy) and chance(match.random, LOSE_HIDDEN_CHANCE):
        return Behaviour.SEEK
    if not track_enemy(level, match, bot):
        return (
            Behaviour.CHASE if enemy.alive and wants_to_chase(match, bot, enemy) else Behaviour.SEEK
        )
    circle_enemy(level, match, bot)
    if not wants_to_retreat(match, bot, enemy):
        return Behaviour.FIGHT
    _enter(match, bot, Behaviour.RETREAT)  # that ends this thought, which has had its step
    return Behaviour.RETREAT


@inline_kernel
def _chase(level: Level, match: Match, bot: Player) -> Behaviour:
    mind, movement = bot.mind, bot.mind.movement
    if track_enemy(level, match, bot) or find_enemy(level, match, bot, NOBODY):
        return Behaviour.FIGHT
    mark(level.routes, movement.goal, mind.target.last_seen)
    if movement.goal.hub == NO_HUB or match.time_ms - mind.behaviour_since_ms > CHASE_MS:
        return Behaviour.SEEK
    is_in_its_area = movement.here.area == movement.goal.area != NO_AREA
    if (
        is_in_its_area
        or length(level.routes.grid.nodes[movement.goal.node].origin - bot.body.origin) < ARRIVED
    ):
        return Behaviour.SEEK
    if wants_to_retreat(match, bot, _enemy_of(match, bot)):
        return Behaviour.RETREAT
    movement.gait = Gait.TRAVEL
    return Behaviour.BATTLE_DETOUR if start_detour(level, match, bot) else Behaviour.CHASE


@inline_kernel
def _retreat(level: Level, match: Match, bot: Player) -> Behaviour:
    """Despite its name, this goes on towards the goal, shooting on the way."""
    target = bot.mind.target
    if not _enemy_of(match, bot).alive:
        return Behaviour.SEEK
    find_enemy(level, match, bot, target.enemy)
    if wants_to_chase(match, bot, _enemy_of(match, bot)):
        return Behaviour.CHASE
    if not track_enemy(level, match, bot):
        if match.time_ms - target.seen_ms > RETREAT_MEMORY_MS:
            return Behaviour.SEEK
        if find_enemy(level, match, bot, NOBODY):
            return Behaviour.FIGHT
    if not do_duty(level, match, bot, True):
        circle_enemy(level, match, bot)
        return Behaviour.RETREAT
    return Behaviour.BATTLE_DETOUR if start_detour(level, match, bot) else Behaviour.RETREAT


@inline_kernel
def _battle_detour(level: Level, match: Match, bot: Player) -> Behaviour:
    if not _enemy_of(match, bot).alive:
        return Behaviour.DETOUR
    track_enemy(level, match, bot)
    if keep_fetching(level, match, bot, bot.mind.detour):
        return Behaviour.BATTLE_DETOUR
    return Behaviour.FIGHT if bot.mind.item_goal.item == NO_ITEM else Behaviour.RETREAT
