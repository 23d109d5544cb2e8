"""Putting a bot's two questions to its team: which weapon, and which item."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.game.items import ITEMS, Category, Holdable
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.routes import may_be_within, travel_time
from fraglab.state.level import Level
from fraglab.teams.item_choice import DECLINE, choose_by_weight, choose_item, goes_by_weight
from fraglab.teams.observation import (
    Situation,
    add_candidate,
    is_due_back,
    is_on_the_way,
    note_route,
)
from fraglab.teams.situation import Scope, observe_situation
from fraglab.teams.weapon_choice import choose_weapon
from fraglab.worlds.arena.bot.mind import FIRST_ROAM_SPOT, NO_ITEM
from fraglab.worlds.arena.bot.powerups import is_known
from fraglab.worlds.arena.publishing import publish_own
from fraglab.worlds.arena.state import Match, Player, WeaponState

ANY_DISTANCE = UNREACHABLE
# A bot's guess of how long an item stays away, once it has chosen it. They are OpenArena's.
AVOID_MS, RARE_AVOID_MS, DROPPED_AVOID_MS = 30_000, 60_000, 10_000


@kernel
def pick_weapon(level: Level, match: Match, bot: Player) -> None:
    if bot.weapon_state == WeaponState.LOWERING or bot.weapon_state == WeaponState.RAISING:
        return
    mind, chooser = bot.mind, match.controllers.bots[bot.number].weapons
    situation = _observe(level, match, bot, chooser.scope)
    weapon = choose_weapon(chooser, situation, mind.bot_memory, match.channels[bot.side].weapons)
    if weapon != bot.controls.weapon:
        bot.controls.weapon, mind.aim.weapon_chosen_ms = weapon, match.time_ms


@kernel
def pick_item(level: Level, match: Match, bot: Player, farthest: int) -> int:
    """An item within `farthest` travel time, or NO_ITEM. With a limit, it is a detour."""
    _make_offer(level, match, bot, farthest)
    offer, chooser = match.offer, match.controllers.bots[bot.number].items
    spot, score = NO_ITEM, 0.0
    if len(level.roam_spots) and goes_by_weight(chooser, offer):
        spot, score = _best_roam_spot(level, match, bot, farthest)
    if len(offer.candidates) == 0 and spot == NO_ITEM:
        return NO_ITEM
    situation, channel = _observe(level, match, bot, chooser.scope), match.channels[bot.side].items
    if spot == NO_ITEM:
        number = choose_item(chooser, situation, offer, bot.mind.bot_memory, channel, match.random)
    else:
        number = choose_by_weight(situation, offer, match.random, spot, score)
    if number == DECLINE:
        return NO_ITEM
    avoid(level, match, bot, number)
    return number


@kernel
def avoid(level: Level, match: Match, bot: Player, number: int) -> None:
    bot.mind.avoid_until_ms[number] = match.time_ms + _avoid_ms(level, number)


@inline_kernel
def _avoid_ms(level: Level, number: int) -> int:
    if number >= len(level.items):
        return AVOID_MS if number >= FIRST_ROAM_SPOT else DROPPED_AVOID_MS
    if level.items[number].seems_dropped:
        return DROPPED_AVOID_MS
    rules = ITEMS[level.items[number].kind]
    is_teleporter = rules.category == Category.HOLDABLE and rules.which == Holdable.TELEPORTER
    return RARE_AVOID_MS if rules.category == Category.POWERUP or is_teleporter else AVOID_MS


@kernel
def _observe(level: Level, match: Match, bot: Player, scope: int) -> Situation:
    if not match.controllers.perceives:  # or else this frame began by publishing everything
        publish_own(match, bot, scope == Scope.TEAM)
    state, memory = match.game_state, bot.mind.bot_memory
    observe_situation(level, state, state.players[bot.number], memory, scope, match.situation)
    return match.situation


@inline_kernel
def _make_offer(level: Level, match: Match, bot: Player, farthest: int) -> None:
    """Bots know where items belong and where drops fell, but not whether they are still there."""
    routes, movement, offer = level.routes, bot.mind.movement, match.offer
    offer.is_detour = farthest != ANY_DISTANCE
    offer.candidates.resize(0)
    time_to_goal = travel_time(routes, movement.here, movement.goal)
    is_games_own = goes_by_weight(match.controllers.bots[bot.number].items, offer)
    for number in range(len(match.items)):
        item, dropped = match.items[number], number >= len(level.items)
        if dropped or item.seems_dropped:
            if not is_known(match, item):
                continue
            dropped |= is_games_own
        if not may_be_within(routes, movement.here, item.place, farthest):
            continue
        time = travel_time(routes, movement.here, item.place)
        avoid_ms = max(bot.mind.avoid_until_ms[number] - match.time_ms, 0)
        if time >= farthest or not is_due_back(time, avoid_ms):
            continue
        onward = travel_time(routes, item.place, movement.goal) if offer.is_detour else 0
        if is_on_the_way(dropped, onward, time_to_goal):
            candidate = add_candidate(offer, number, item.kind, dropped, time, avoid_ms)
            note_route(offer, candidate, onward, time_to_goal)


@kernel
def _best_roam_spot(level: Level, match: Match, bot: Player, farthest: int) -> tuple[int, float]:
    """Its number or NO_ITEM, and its score. It is offered as an item is, at the map's weight."""
    routes, movement = level.routes, bot.mind.movement
    best, best_score = NO_ITEM, 0.0
    time_to_goal = travel_time(routes, movement.here, movement.goal)
    for index in range(len(level.roam_spots)):
        spot, number = level.roam_spots[index], FIRST_ROAM_SPOT + index
        time = travel_time(routes, movement.here, spot.place)
        onward = travel_time(routes, spot.place, movement.goal) if match.offer.is_detour else 0
        if (
            time < farthest
            and is_due_back(time, bot.mind.avoid_until_ms[number] - match.time_ms)
            and is_on_the_way(False, onward, time_to_goal)
            and spot.weight / time > best_score
        ):
            best, best_score = number, spot.weight / time
    return best, best_score
