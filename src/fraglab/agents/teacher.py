"""A scripted player, which a learner first imitates. Both have the same senses and limits."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.agents.actions import (
    ATTENTION_COUNT,
    DESTINATION_COUNT,
    FULL_ACTION_SIZE,
    WEAPON_COUNT,
    Action,
    Attention,
    Destination,
    FullAction,
)
from fraglab.agents.control import AgentBatch
from fraglab.agents.habits import HABITS, Habits
from fraglab.agents.limits import MAX_TURN
from fraglab.agents.observers.vector import HALF_NEAR, Direction
from fraglab.agents.senses.layout import APPEAL_SCALE, FEELERS, Sensed
from fraglab.compiled import F32, ZERO, Array, Struct, Vec, clear, inline_kernel, kernel, overlay
from fraglab.compiled.geometry import clamp, dot, heading, leftward, length, unit
from fraglab.compiled.plugins import Plugin, plugin_of
from fraglab.game.weapons import WEAPONS, Weapon
from fraglab.state.game_state import GameState
from fraglab.state.level import Level

# A choice's outputs are logits. A weapon's must lie between 0 and 1, so they are shrunk.
WEAPON_MIDDLE, WEAPON_SCALE, CLOSED = 0.5, 0.01, -200.0
SHARPNESS = 3.0  # in logits, for each unit of liking
JUST_LOST = 0.9
STALLED, HURT = 0.3, 0.25


class Lessons(Struct):
    habits: Habits
    observations: Array[F32]
    actions: Array[FullAction]


class Teacher:
    """A policy for `senses-v0` and `controls-v2`, which runs inside the compiled step."""

    digest = "teacher"  # every one plays alike

    def __call__(self, observations: ArrayLike) -> NDArray[np.float32]:
        rows = np.ascontiguousarray(observations, np.float32)
        actions = np.zeros((len(rows), FULL_ACTION_SIZE), np.float32)
        lessons = Lessons(
            habits=HABITS,
            observations=Array.of(F32, rows.ravel()),
            actions=Array.of(FullAction, actions.view(FullAction.dtype).ravel()),
        )
        _teach(lessons, rows.shape[1])
        return actions

    def plugin(self) -> Plugin:
        return plugin_of(_play, HABITS)


@kernel
def _teach(lessons: Lessons, width: int) -> None:
    for row in range(len(lessons.actions)):
        sensed = overlay(Sensed, lessons.observations, row * width)
        _decide(lessons.habits, sensed, lessons.actions[row])


@kernel
def _play(level: Level, state: GameState, batch: AgentBatch, habits: Habits) -> None:
    values, network = batch.rows.values, batch.network
    for first in range(0, len(batch.agents) * network.row_width, network.row_width):
        action = overlay(FullAction, values, first + network.first_output)
        _decide(habits, overlay(Sensed, values, first), action)


@kernel
def _decide(habits: Habits, sensed: Sensed, action: FullAction) -> None:
    clear(action)
    own, route, controls, slot = sensed.own, sensed.route, action.controls, 0
    for other in range(WEAPON_COUNT):
        slot = other if own.asked[other] else slot
    _aim(habits, sensed, controls)
    _move(habits, sensed, slot, controls)
    rises, dives = own.afloat and route.way.up > 0.1, own.afloat and route.way.up < -0.3
    is_stuck = route.stalled > STALLED and own.on_ground and own.sway > 0.0
    controls.jump = _button(route.take_off > 0.0 or rises > 0.0 or is_stuck > 0.0)
    controls.fire = _button(_fires(habits, sensed, slot))
    controls.use = _button(own.medkit > 0.0 and own.health < HURT)
    action.crouch = _button(dives > 0.0)
    _choose_weapon(habits, sensed, controls)
    _choose_destination(habits, sensed, action)
    _attend(habits, sensed, action)


@inline_kernel
def _button(is_down: bool) -> float:
    return 1.0 if is_down else -1.0


@inline_kernel
def _aim(habits: Habits, sensed: Sensed, controls: Action) -> None:
    turns = sensed.turns
    left = turns.enemy.left + habits.drift * turns.drift.left + habits.lead * turns.lead.left
    up = turns.enemy.up + habits.drift * turns.drift.up + habits.lead * turns.lead.up
    controls.turn_left = left + turns.sound.left + turns.route.left / 2
    controls.look_up = up + turns.drop.up + turns.sound.up + turns.route.up / 2


@inline_kernel
def _level(direction: Direction) -> Vec:
    return Vec(direction.forward, direction.left, 0.0)


@kernel
def _move(habits: Habits, sensed: Sensed, slot: int, controls: Action) -> None:
    route, target, dangers = sensed.route, sensed.target, sensed.dangers
    wish, aside = _level(route.way), ZERO
    pace = max(abs(wish.x), abs(wish.y))
    if target.freshness > JUST_LOST and target.exposed and not route.leaping:
        aside = _footwork(habits, sensed, slot) * (0.3 if sensed.own.carrying else 1.0)
    elif route.stalled > STALLED:
        aside = leftward(unit(wish)) * sensed.own.sway + Vec(0.01, 0.0, 0.0)
    threat = dangers.imminence * max(1.0 - length(_level(dangers.passes)), 0.0)
    aside -= unit(_level(dangers.passes)) * (habits.dodging * threat)
    aside -= _level(dangers.grenade.way) * (10.0 * max(dangers.grenade.nearness - 0.75, 0.0))
    if length(aside) and not route.leaping:
        for number in range(FEELERS):
            way = heading(number * 360 / FEELERS)
            fear = min(habits.caution * sensed.feelers[number].drop, 1.5)
            aside -= way * (max(dot(aside, way), 0.0) * fear)
        wish, pace = wish + aside, 1.0
    turned = heading(1.5 * MAX_TURN * clamp(controls.turn_left, -1.0, 1.0))  # over two frames
    forward, left = dot(wish, turned), dot(wish, leftward(turned))
    scale = pace / max(abs(forward), abs(left), 1e-6)
    controls.forward, controls.left = forward * scale, left * scale


@inline_kernel
def _footwork(habits: Habits, sensed: Sensed, slot: int) -> Vec:
    bearing = sensed.target.bearing
    toward, gap = unit(_level(bearing.way)), habits.ideal_nearness[slot] - bearing.nearness
    sideways = leftward(toward) * (_side(habits, sensed) * habits.strafing)
    return sideways + toward * (clamp(gap, -0.25, 0.25) * habits.ranging)


@inline_kernel
def _side(habits: Habits, sensed: Sensed) -> float:
    """It keeps its way while there is room, since it is easiest to hit as it turns back."""
    left, right = sensed.feelers[FEELERS // 4], sensed.feelers[3 * FEELERS // 4]
    lean = habits.swaying * sensed.own.sway + habits.momentum * sensed.own.velocity.left
    lean += habits.bearing * sensed.route.way.left + habits.turning * (left.room - right.room)
    return clamp(4.0 * lean, -1.0, 1.0)


@inline_kernel
def _fires(habits: Habits, sensed: Sensed, slot: int) -> bool:
    target, rules = sensed.target, WEAPONS[slot + 1]
    if not (target.in_sight and target.clear_shot):
        return False
    would_burn = rules.radius > 100.0 and sensed.dangers.wall_ahead > habits.burn_within
    is_in_reach = _is_in_reach(slot, target.bearing.nearness)
    return is_in_reach and not would_burn and target.on_target > habits.fire_within[slot]


@inline_kernel
def _is_in_reach(slot: int, nearness: float) -> bool:
    rules = WEAPONS[slot + 1]
    reach = rules.speed if slot + 1 == Weapon.GRENADE else rules.reach
    return not reach or nearness > HALF_NEAR / (HALF_NEAR + reach + 32.0)


@inline_kernel
def _choose_weapon(habits: Habits, sensed: Sensed, controls: Action) -> None:
    target = sensed.target
    nearness = target.bearing.nearness if target.freshness else habits.usual_nearness
    for slot in range(WEAPON_COUNT):
        liking = habits.weapon_far[slot] * (1.0 - nearness) + habits.weapon_near[slot] * nearness
        liking -= 4.0 * (not _is_in_reach(slot, nearness))
        liking += habits.steadfast * sensed.own.asked[slot]
        logit = SHARPNESS * liking
        logit = logit if sensed.own.usable[slot] else CLOSED
        controls.weapons[slot] = WEAPON_MIDDLE + WEAPON_SCALE * logit


@kernel
def _choose_destination(habits: Habits, sensed: Sensed, action: FullAction) -> None:
    own, game, prospects, armed = sensed.own, sensed.game, sensed.prospects, 0.0
    for slot in range(Weapon.ROCKET.value - 1, WEAPON_COUNT):
        armed = max(armed, min(own.ammo[slot] * 5.0, 1.0))
    for destination in range(DESTINATION_COUNT):
        liking = habits.liking[destination] + APPEAL_SCALE * prospects.appeal[destination]
        liking += habits.shyness * prospects.head_start[destination]
        liking += habits.nearby * (prospects.nearness[destination] - 0.5)
        liking -= habits.impatience * prospects.wait[destination]
        liking -= habits.courtesy * prospects.crowded[destination] * (1.0 - game.has_flags)
        liking += habits.loyalty * prospects.chosen[destination]
        if destination <= Destination.BFG:
            liking -= habits.sated * armed
        elif destination == Destination.HEALTH:
            liking += habits.thirst * max(1.0 - 2.0 * own.health, 0.0)
        elif destination == Destination.ENEMY:
            liking += habits.boldness * armed * (own.health + own.armour) - game.has_flags
        elif destination == Destination.HOME:
            liking += 9.0 * own.carrying
        elif destination == Destination.THEIR_FLAG:
            liking -= 2.0 * (game.enemy_flag_away - game.enemy_flag_dropped)
        else:
            liking += 2.0 * game.own_flag_dropped * (destination == Destination.OUR_FLAG)
            liking -= 3.0 * own.carrying * (destination == Destination.OUR_FLAG)
        if destination != Destination.OUR_FLAG:
            liking -= habits.haste * prospects.detour[destination]
        logit = SHARPNESS * liking
        action.destinations[destination] = logit if prospects.is_open[destination] else CLOSED


@inline_kernel
def _attend(habits: Habits, sensed: Sensed, action: FullAction) -> None:
    attention, sound = action.attention, sensed.sound
    attention[Attention.ENEMY.value] = 20.0 * (sensed.target.freshness - habits.watching)
    attention[Attention.SOUND.value] = (
        12.0 * (sound.freshness - habits.listening) + 3.0 * sound.hurt_me
    )
    for place in range(ATTENTION_COUNT):
        attention[place] = attention[place] if sensed.may_attend[place] else CLOSED
