"""Bringing a mind up to date with what its player has just noticed."""

from fraglab.agents.perception import PlayerView
from fraglab.agents.senses.mind import LONG_AGO, NONE, Minds, Notice, PlayerMind, origin_of, pin
from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, heading, length, unit
from fraglab.game.player_stats import PlayerStats
from fraglab.game.rules import NOBODY, REACH_MAX, REACH_MIN
from fraglab.physics.sweep import within
from fraglab.state.level import Level

TRACK_MS, LOOT_MS = 8000, 8000
HURT_FADES_MS = 1000
JUST_PASSED = 110.0  # an item's reach, and a decision's run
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
    mind, first, pickups = minds.minds[row], row * len(minds.supplies), 0
    for number in notice.stocked:
        minds.beliefs[first + number].due_ms = 0
    for number in notice.emptied:
        _find_empty(minds, first, number, mind.now_ms, 0.5)
    for count in stats.items:
        pickups += count
    has_taken, mind.pickups = pickups > mind.pickups, pickups
    number = mind.journey.supply
    if has_taken:
        for near in range(len(minds.supplies)):
            offset = origin_of(minds.supplies[near]) - view.me.origin
            if not minds.supplies[near].is_stocked and dot(offset, offset) < JUST_PASSED**2:
                _find_empty(minds, first, near, mind.now_ms, 1.0)
                minds.beliefs[first + near].failures = 0
    elif number != NONE and not minds.supplies[number].is_stocked:
        offset = view.me.origin - origin_of(minds.supplies[number])
        if within(offset, REACH_MIN, REACH_MAX):
            _find_empty(minds, first, number, mind.now_ms, 0.5)


@inline_kernel
def _find_empty(minds: Minds, first: int, number: int, now_ms: int, share: float) -> None:
    belief = minds.beliefs[first + number]
    if belief.due_ms <= now_ms or share == 1.0:
        belief.due_ms = now_ms + int(share * minds.supplies[number].respawn_ms)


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
