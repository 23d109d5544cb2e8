"""Bringing a mind up to date with what its player has just noticed."""

from fraglab.agents.perception import PlayerView
from fraglab.agents.senses.mind import LONG_AGO, NONE, Minds, Notice, PlayerMind, origin_of, pin
from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, heading, length, unit
from fraglab.game.items import ITEMS
from fraglab.game.player_stats import PlayerStats
from fraglab.game.rules import NOBODY, REACH_MAX, REACH_MIN
from fraglab.physics.sweep import within
from fraglab.state.level import Level

TRACK_MS, LOOT_MS = 8000, 8000
HURT_FADES_MS = 1000
JUST_PASSED = 110.0  # an item's reach, and a decision's run
JUST_MS = 2000
ARRIVED = 48.0
# A target's distance counts for this much if it is the present one, or has the flag.
LOYALTY, CARRIER_PULL = 0.6, 0.4


@kernel
def remember_enemies(view: PlayerView, notice: Notice, mind: PlayerMind) -> None:
    """It also picks the target: of those in sight, or else the one seen last."""
    if mind.target != NOBODY:
        mind.tracks[mind.target].harm += notice.damage_dealt - mind.damage_dealt
    mind.damage_dealt, then_ms = notice.damage_dealt, mind.now_ms - mind.delay_ms
    if notice.has_sound:
        mind.sound, mind.sound.heard_ms = notice.sound, then_ms
    best, least = NOBODY, 0.0
    for enemy in view.seen.enemies:
        mind.tracks[enemy.number].seen, mind.tracks[enemy.number].seen_ms = enemy, then_ms
        offset = enemy.origin - view.me.origin
        cost = length(offset) * (3.0 - 2.0 * dot(heading(view.me.yaw), unit(offset)))
        cost *= LOYALTY if enemy.number == mind.target else 1.0
        cost *= CARRIER_PULL if enemy.carrying else 1.0
        if best == NOBODY or cost < least:
            best, least = enemy.number, cost
    latest_ms = then_ms if best != NOBODY else then_ms - TRACK_MS
    for number in range(len(mind.tracks)):
        track = mind.tracks[number]
        if not notice.living >> number & 1:
            track.seen_ms, track.harm = LONG_AGO, 0
        elif track.seen_ms > latest_ms:
            best, latest_ms = number, track.seen_ms
    mind.target = best


@kernel
def remember_own(view: PlayerView, stats: PlayerStats, mind: PlayerMind) -> None:
    mind.hurt *= max(1.0 - mind.step_ms / HURT_FADES_MS, 0.0) * mind.was_alive
    mind.hurt += stats.damage_taken - mind.damage_taken
    mind.damage_taken = stats.damage_taken
    if view.me.can_fire or not mind.was_alive:
        mind.ready_ms = mind.now_ms


@kernel
def remember_supplies(
    view: PlayerView, stats: PlayerStats, notice: Notice, minds: Minds, row: int
) -> None:
    """It knows when what it took will be back. What another took is half way there, on average."""
    mind, first = minds.minds[row], row * len(minds.supplies)
    for number in notice.stocked:
        if minds.beliefs[first + number].taken_ms < mind.now_ms - mind.delay_ms:
            minds.beliefs[first + number].due_ms = 0
    for category in range(len(stats.items)):
        for _ in range(stats.items[category] - mind.pickups[category]):
            _note_pickup(minds, first, category, view.me.origin, mind.now_ms)
        mind.pickups[category] = stats.items[category]
    for number in notice.emptied:
        _find_empty(minds, first, number, mind.now_ms)
    number = mind.journey.supply
    if number != NONE and not minds.supplies[number].is_stocked:
        offset = view.me.origin - origin_of(minds.supplies[number])
        if within(offset, REACH_MIN, REACH_MAX):  # so it would have been picked up
            _find_empty(minds, first, number, mind.now_ms)


@kernel
def _note_pickup(minds: Minds, first: int, category: int, origin: Vec, now_ms: int) -> None:
    """It takes it for the nearest of its kind, but for any that it has only just taken."""
    nearest, least = NONE, JUST_PASSED
    for number in range(len(minds.supplies)):
        supply, belief = minds.supplies[number], minds.beliefs[first + number]
        is_likely = ITEMS[supply.kind].category == category and belief.taken_ms < now_ms - JUST_MS
        if is_likely and length(origin_of(supply) - origin) < least:
            nearest, least = number, length(origin_of(supply) - origin)
    if nearest != NONE:
        belief = minds.beliefs[first + nearest]
        belief.taken_ms, belief.due_ms = now_ms, now_ms + minds.supplies[nearest].respawn_ms
        belief.failures = 0


@inline_kernel
def _find_empty(minds: Minds, first: int, number: int, now_ms: int) -> None:
    belief = minds.beliefs[first + number]
    if belief.due_ms <= now_ms:
        belief.due_ms = now_ms + minds.supplies[number].respawn_ms // 2


@kernel
def remember_places(level: Level, view: PlayerView, notice: Notice, mind: PlayerMind) -> None:
    """Of loot, and of the flags. One that is not where it was seen is on its way to a stand."""
    me, routes = view.me, level.routes
    if notice.loot.kind != NONE:
        pin(routes, mind.loot, notice.loot.origin)
        mind.loot_kind, mind.loot_until_ms = notice.loot.kind, mind.now_ms + LOOT_MS
    if is_there(me.origin, mind.loot.origin):
        mind.loot_until_ms = 0
    for side in range(len(mind.flag_places)):
        place = mind.flag_places[side]
        if not (view.seen.own_flag_away if side == me.side else view.seen.enemy_flag_away):
            mind.flag_places[side] = level.stands[side]
        elif notice.flags[side].is_seen:
            pin(routes, place, notice.flags[side].origin)
        elif place.node == level.stands[side].node or is_there(me.origin, place.origin):
            mind.flag_places[side] = level.stands[1 - side]
    for enemy in view.seen.enemies:
        if enemy.carrying:
            pin(routes, mind.flag_places[me.side], enemy.origin)


@inline_kernel
def is_there(origin: Vec, place: Vec) -> bool:
    return dot(place - origin, place - origin) < ARRIVED**2
