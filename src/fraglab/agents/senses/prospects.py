"""What each destination has to offer, and how far it is."""

import math
from typing import Annotated

from fraglab.agents.actions import DESTINATION_COUNT, Destination
from fraglab.agents.perception import PlayerView
from fraglab.agents.senses.layout import APPEAL_SCALE, Prospects
from fraglab.agents.senses.mind import NONE, Minds, PlayerMind, freshness, origin_of, pin
from fraglab.agents.senses.remembering import TRACK_MS, is_there
from fraglab.compiled import F32, Array, Struct, Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import clamp, dot, length
from fraglab.compiled.random import one_of
from fraglab.game.items import ITEMS, Category, Holdable, ItemRules, Powerup
from fraglab.game.modes import ModeRules
from fraglab.game.rules import FULL_HEALTH, NOBODY
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.grid import NO_NODE, node_below
from fraglab.navigation.routes import NO_HUB, Place, time_by_grid
from fraglab.navigation.signposts import way_to_stand
from fraglab.state.game_state import PlayerState
from fraglab.state.level import Level

SECOND = 100  # of travel time
HALF_NEAR, LONGEST_DETOUR, LONGEST_HEAD_START = 3 * SECOND, 10 * SECOND, 4 * SECOND
LEAST_GAIN, AMMO_GAIN, MEDKIT_GAIN = 0.03, 0.5, 0.3  # a new weapon is 1, as are 100 of health
LONGEST_WAIT, WAITING_WEIGHT = 10 * SECOND, 2  # a walker finds things on its way
CROWDED_SHARE = 0.6
ALONE = 600.0  # the distance from which joining a teammate has its full gain
SPARE_AMMO_GAIN = 0.05  # for a weapon that it has yet to find
STOCK_UP_TO = 3  # times what comes with the weapon


def _destination_of(item: ItemRules) -> int:
    if item.category in (Category.WEAPON, Category.AMMO):
        return Destination.__members__.get(Weapon(item.which).name, NONE)
    if item.category == Category.HOLDABLE:
        return Destination.HEALTH if item.which == Holdable.MEDKIT else NONE
    is_flight = item.category == Category.POWERUP and item.which == Powerup.FLIGHT
    return NONE if is_flight else Destination.__members__.get(Category(item.category).name, NONE)


KIND_COUNT = len(ITEMS)
DESTINATION_OF_KIND = Array.of(int, [_destination_of(item) for item in ITEMS])
_GUNS = {item.which: item.quantity for item in ITEMS if item.category == Category.WEAPON}
FULL_STOCK = Array.of(int, [STOCK_UP_TO * _GUNS.get(w, 1) for w in range(WEAPON_SLOTS)])


class Appraisal(Struct):
    gains: Annotated[Array[F32], KIND_COUNT]
    rates: Annotated[Array[F32], DESTINATION_COUNT]  # of the best supply so far
    objective: int  # the side of the stand that a detour is counted from, or NONE
    objective_time: int


@kernel
def weigh_prospects(
    level: Level, rules: ModeRules, view: PlayerView, minds: Minds, row: int, out: Prospects
) -> None:
    """For a player who has a node. It leaves each open destination's place in the mind."""
    mind, me, appraisal = minds.minds[row], view.me, scratch(Appraisal)
    appraisal.objective = (me.side if me.carrying else 1 - me.side) if rules.has_flags else NONE
    appraisal.objective_time = time_to_stand(level, view.node, max(appraisal.objective, 0))
    for kind in range(KIND_COUNT):
        appraisal.gains[kind] = _gain(rules, me, kind)
    _find_supplies(level, view, minds, row, appraisal)
    rival = NO_NODE
    if mind.target != NOBODY:
        rival = node_below(level.routes.grid, mind.tracks[mind.target].seen.origin)
    for destination in range(DESTINATION_COUNT):
        gain, wait = _choose_place(level, rules, view, minds, row, appraisal, destination)
        place = mind.places[destination]
        time = time_by_grid(level.routes, view.node, place) if gain > 0.0 else UNREACHABLE
        if time == UNREACHABLE:
            continue
        out.is_open[destination], out.nearness[destination] = 1.0, HALF_NEAR / (HALF_NEAR + time)
        appeal = math.log(gain * SECOND / (SECOND + max(time, wait))) / APPEAL_SCALE
        out.appeal[destination] = max(appeal, -1.0)
        out.wait[destination] = clamp((wait - time) / LONGEST_WAIT, 0.0, 1.0)
        out.crowded[destination] = _is_crowded(view, place.origin)
        if appraisal.objective != NONE:
            onward = time_to_stand(level, place.node, appraisal.objective)
            detour = max(time, wait) + onward - appraisal.objective_time
            out.detour[destination] = clamp(detour / LONGEST_DETOUR, 0.0, 1.0)
        if rival != NO_NODE:
            ahead = (time_by_grid(level.routes, rival, place) - time) / LONGEST_HEAD_START
            trust = freshness(mind, mind.tracks[mind.target].seen_ms, TRACK_MS)
            out.head_start[destination] = clamp(ahead, -1.0, 1.0) * trust


@inline_kernel
def time_to_stand(level: Level, node: int, side: int) -> int:
    return way_to_stand(level.signposts, node, level.stands[side].origin, side)[1]


@inline_kernel
def advance_of(level: Level, node: int, side: int) -> float:
    """From 0 at a side's stand to 1 at the other."""
    behind, ahead = time_to_stand(level, node, side), time_to_stand(level, node, 1 - side)
    return behind / (behind + ahead)


@inline_kernel
def _gain(rules: ModeRules, me: PlayerState, kind: int) -> float:
    item = ITEMS[kind]
    if DESTINATION_OF_KIND[kind] == NONE:
        return 0.0
    if item.category == Category.HEALTH or item.category == Category.ARMOUR:
        held = me.health if item.category == Category.HEALTH else me.armour
        return min(item.quantity, item.cap - held) / FULL_HEALTH
    if item.category == Category.HOLDABLE:
        return MEDKIT_GAIN * (me.holdable == Holdable.NONE)
    if item.category == Category.POWERUP:
        return 1.0
    is_gun, ammo, full = (
        item.category == Category.WEAPON,
        me.ammo[item.which],
        FULL_STOCK[item.which],
    )
    if not me.owned[item.which] or ammo == 0:
        return 1.0 if is_gun or me.owned[item.which] else SPARE_AMMO_GAIN * (ammo < full)
    rounds = item.quantity - ammo * (is_gun and rules.weapons_top_up)
    return AMMO_GAIN * max(rounds * STOCK_UP_TO / full, 0.0) * (1.0 - ammo / full)


@inline_kernel
def _find_supplies(
    level: Level, view: PlayerView, minds: Minds, row: int, appraisal: Appraisal
) -> None:
    mind, routes, count = minds.minds[row], level.routes, len(minds.supplies)
    for destination in range(DESTINATION_COUNT):
        appraisal.rates[destination], mind.supplies[destination] = 0.0, NONE
    for number in range(count):
        supply, belief = minds.supplies[number], minds.beliefs[row * count + number]
        gain = appraisal.gains[supply.kind]
        if (gain < LEAST_GAIN) | (supply.hub == NO_HUB) | (belief.shunned_until_ms > mind.now_ms):
            continue
        time = routes.times[view.node * routes.hub_count + supply.hub]
        time += WAITING_WEIGHT * max(_wait(mind, belief.due_ms) - time, 0)
        if appraisal.objective != NONE:
            time += max(
                time + supply.time_to_stand[appraisal.objective] - appraisal.objective_time, 0
            )
        rate, destination = gain / (SECOND + time), DESTINATION_OF_KIND[supply.kind]
        if rate <= appraisal.rates[destination]:
            continue
        rate *= CROWDED_SHARE if _is_crowded(view, origin_of(supply)) else 1.0
        if rate > appraisal.rates[destination]:
            appraisal.rates[destination], mind.supplies[destination] = rate, number


@inline_kernel
def _is_crowded(view: PlayerView, origin: Vec) -> bool:
    own, is_crowded = origin - view.me.origin, False
    for teammate in view.seen.teammates:
        is_crowded |= dot(origin - teammate.origin, origin - teammate.origin) < dot(own, own)
    return is_crowded


@inline_kernel
def _wait(mind: PlayerMind, due_ms: int) -> int:
    return (due_ms - mind.now_ms) * SECOND // 1000


@kernel
def _choose_place(
    level: Level,
    rules: ModeRules,
    view: PlayerView,
    minds: Minds,
    row: int,
    appraisal: Appraisal,
    destination: int,
) -> tuple[float, int]:
    """Gives the gain there, or 0 if it is closed, and the time until that can be had."""
    mind, me = minds.minds[row], view.me
    if destination == Destination.ENEMY:
        _hunt(level, view, mind, mind.places[destination])
        return 1.0, 0
    if destination == Destination.TEAMMATE:
        if not len(view.seen.teammates):
            return 0.0, 0
        origin = view.seen.teammates[0].origin
        pin(level.routes, mind.places[destination], origin)
        return min(length(origin - me.origin) / ALONE, 1.0) ** 2, 0
    if destination == Destination.HOME:
        mind.places[destination] = level.stands[me.side]
        return 1.0 * rules.has_flags, 0
    if destination == Destination.THEIR_FLAG:
        mind.places[destination] = mind.flag_places[1 - me.side]
        return 1.0 * (rules.has_flags and not me.carrying), 0
    if destination == Destination.OUR_FLAG:
        mind.places[destination] = mind.flag_places[me.side]
        return 1.0 * (rules.has_flags and view.seen.own_flag_away), 0
    if mind.now_ms < mind.loot_until_ms and DESTINATION_OF_KIND[mind.loot_kind] == destination:
        gain, time = (
            appraisal.gains[mind.loot_kind],
            time_by_grid(level.routes, view.node, mind.loot),
        )
        if gain >= LEAST_GAIN and gain / (SECOND + time) > appraisal.rates[destination]:
            mind.places[destination], mind.supplies[destination] = mind.loot, NONE
            return gain, 0
    number = mind.supplies[destination]
    if number == NONE:
        return 0.0, 0
    mind.places[destination] = level.items[number].place
    due_ms = minds.beliefs[row * len(minds.supplies) + number].due_ms
    return appraisal.gains[minds.supplies[number].kind], _wait(mind, due_ms)


@inline_kernel
def _hunt(level: Level, view: PlayerView, mind: PlayerMind, place: Place) -> None:
    """To where the target was seen. After that, from one random item or landmark to the next."""
    if mind.target != NOBODY and mind.tracks[mind.target].seen_ms > mind.hunted_ms:
        pin(level.routes, place, mind.tracks[mind.target].seen.origin)
        if is_there(view.me.origin, place.origin):
            mind.hunted_ms = mind.tracks[mind.target].seen_ms
        return
    is_lost = time_by_grid(level.routes, view.node, mind.patrol) == UNREACHABLE
    if is_lost or is_there(view.me.origin, mind.patrol.origin):
        number = one_of(mind.random, len(level.items) + len(level.stands)) - len(level.stands)
        mind.patrol = level.items[number].place if number >= 0 else level.stands[~number]
    mind.places[Destination.ENEMY.value] = mind.patrol
