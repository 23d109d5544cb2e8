"""One decision's senses, from start to end, and the minds that they need."""

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.actions import (
    ATTENTION_COUNT,
    DESTINATION_COUNT,
    FULL_ACTION_SIZE,
    Attention,
    FullAction,
)
from fraglab.agents.control import AgentBatch
from fraglab.agents.limits import Limits
from fraglab.agents.perception import PlayerView, Viewpoint
from fraglab.agents.senses.feeling import feel_floor, note_own
from fraglab.agents.senses.layout import GameSenses, Prospects, Sensed, Senses
from fraglab.agents.senses.looking import look
from fraglab.agents.senses.mind import (
    LONG_AGO,
    NONE,
    Minds,
    Notice,
    PlayerMind,
    Supply,
    SupplyBelief,
    freshness,
)
from fraglab.agents.senses.prospects import advance_of, weigh_prospects
from fraglab.agents.senses.remembering import (
    remember_enemies,
    remember_own,
    remember_places,
    remember_supplies,
)
from fraglab.agents.senses.sighting import (
    note_dangers,
    note_others,
    note_shot,
    note_target,
    note_turn,
)
from fraglab.agents.senses.wayfinding import find_way, judge_progress, set_out
from fraglab.agents.senses.whims import have_whims
from fraglab.compiled import UP, ZERO, Array, Vec, clear, inline_kernel, kernel, overlay, scratch
from fraglab.compiled.geometry import dot, facing, heading, leftward, length
from fraglab.compiled.plugins import plugin_of
from fraglab.game.items import ITEMS, Category
from fraglab.game.limits import MAX_MINUTES
from fraglab.game.rules import FIRST_POWERUP_MS, FRAME_MS, NOBODY
from fraglab.game.weapons import Weapon
from fraglab.navigation.grid import NO_NODE
from fraglab.navigation.routes import NO_HUB
from fraglab.state.game_state import GameState, are_enemies, eye_at
from fraglab.state.level import Level

SOUND_MS = 3000
CROWD = 8  # the number of players that shows as 1
WHIM_SEED = 0x5EED  # sets a mind's stream apart from its hand's


def plug_in_senses(
    level: Level, state: GameState, batch: AgentBatch, seeds: NDArray[np.int64]
) -> Minds:
    """The batch then observes `senses-v0`, for as long as the result lives."""
    rows, supplies = np.zeros(len(seeds), PlayerMind.dtype), _supplies_of(level, state)
    rows["random"]["state"], rows["target"] = seeds ^ WHIM_SEED << 40, NOBODY
    rows["tracks"]["rows"]["seen_ms"] = rows["sound"]["heard_ms"] = rows["hunted_ms"] = LONG_AGO
    rows["notices"]["rows"]["loot"]["kind"] = NONE
    rows["journey"]["supply"] = rows["journey"]["leap"] = NONE
    rows["places"]["rows"]["hub"] = rows["patrol"]["hub"] = rows["loot"]["hub"] = NO_HUB
    rows["flag_places"]["rows"] = level.stands.numpy
    beliefs = np.zeros((len(seeds), len(supplies)), SupplyBelief.dtype)
    is_powerup = ITEMS.numpy["category"][supplies["kind"]] == Category.POWERUP
    beliefs["due_ms"], beliefs["taken_ms"] = is_powerup * np.mean(FIRST_POWERUP_MS), LONG_AGO
    minds = Minds(
        minds=Array.of(PlayerMind, rows),
        supplies=Array.of(Supply, supplies),
        beliefs=Array.of(SupplyBelief, beliefs.ravel()),
    )
    batch.plugins.looking, batch.plugins.observing = plugin_of(look, minds), plugin_of(sense, minds)
    return minds


def tell_limits(minds: Minds, limits: Limits) -> None:
    for mind in minds.minds:
        mind.step_ms = limits.decision_frames * FRAME_MS
        mind.delay_ms = limits.delay_frames * FRAME_MS


def _supplies_of(level: Level, state: GameState) -> NDArray[np.void]:
    items = level.items.numpy
    supplies = np.zeros(len(items), Supply.dtype)
    supplies["x"], supplies["y"], supplies["z"] = items["origin"].T
    supplies["kind"], supplies["hub"] = items["kind"], items["place"]["hub"]
    waits = np.where(items["respawn_ms"], items["respawn_ms"], state.rules.weapon_respawn_ms)
    supplies["respawn_ms"] = waits.clip(max=MAX_MINUTES * 60_000)
    signposts = level.signposts.posts.numpy[items["place"]["node"] - NO_NODE]
    supplies["time_to_stand"]["rows"] = signposts["arms"]["rows"]["time"]
    return supplies


@kernel
def sense(level: Level, state: GameState, batch: AgentBatch, minds: Minds) -> None:
    no_wishes = scratch(FullAction)
    clear(no_wishes)
    for row in range(len(batch.agents)):
        agent, mind, first = batch.agents[row], minds.minds[row], row * batch.network.row_width
        out, view = overlay(Senses, batch.rows.values, first), agent.known
        clear(out)
        if agent.player == NOBODY:
            mind.was_alive = False
            continue
        notice, stats = mind.notices[batch.noticed], state.stats[agent.player]
        mind.now_ms = batch.frame * FRAME_MS
        remember_own(view, stats, mind)
        remember_enemies(view, notice, mind)
        remember_supplies(view, stats, notice, minds, row)
        remember_places(level, view, notice, mind)
        _note_game(level, state, view, notice, out.sensed.game)
        if view.me.alive:
            has_wishes = mind.was_alive and batch.action_size == FULL_ACTION_SIZE
            own = no_wishes
            if has_wishes:
                own = overlay(FullAction, batch.rows.values, first + batch.network.first_output)
            have_whims(mind, out)
            weapon = max(agent.held.weapon, Weapon.GAUNTLET.value)
            _sense_living(level, state, view, minds, row, weapon, own, has_wishes, out.sensed)
            note_dangers(
                level, view, _frame_of(view), notice, mind.delay_ms / 1000, out.sensed.dangers
            )
        mind.was_alive = view.me.alive


@kernel
def _sense_living(
    level: Level,
    state: GameState,
    view: PlayerView,
    minds: Minds,
    row: int,
    weapon: int,
    wishes: FullAction,
    has_wishes: bool,
    out: Sensed,
) -> None:
    mind, frame, onward = minds.minds[row], _frame_of(view), ZERO
    note_own(level, view.me, weapon, frame, mind, out.own)
    note_others(view, frame, mind, out)
    if mind.target != NOBODY:
        note_target(level, view, frame, mind, out.target)
    _note_sound(frame, mind, out)
    if view.node != NO_NODE:
        feel_floor(level, view, frame, out)
        weigh_prospects(level, state.rules, view, minds, row, out.prospects)
    destination = _chosen_destination(out.prospects, wishes, has_wishes)
    if destination != NONE:
        out.prospects.chosen[destination] = has_wishes
        set_out(mind, destination)
        onward = find_way(level, state.machinery, view, frame, mind, out.route)
        judge_progress(level, view, minds, row, out.route)
    _attend(level, view, mind, weapon, wishes, onward, out)


@inline_kernel
def _frame_of(view: PlayerView) -> Viewpoint:
    ahead = heading(view.me.yaw)
    return Viewpoint(eye_at(view.me.origin, view.me.crouching), ahead, leftward(ahead), UP)


@kernel
def _note_game(
    level: Level, state: GameState, view: PlayerView, notice: Notice, out: GameSenses
) -> None:
    me, teammates, enemies = view.me, 0, 0
    for other in state.players:
        enemies += are_enemies(me, other)
        teammates += not are_enemies(me, other) and other.number != me.number
    out.teammates, out.enemies = min(teammates / CROWD, 1.0), min(enemies / CROWD, 1.0)
    if not state.rules.has_flags:
        return
    out.has_flags = True
    out.own_flag_away, out.enemy_flag_away = view.seen.own_flag_away, view.seen.enemy_flag_away
    out.own_flag_dropped = notice.dropped_flags >> me.side & 1
    out.enemy_flag_dropped = notice.dropped_flags >> 1 - me.side & 1
    out.advance, out.rank = advance_of(level, view.node, me.side), notice.rank


@inline_kernel
def _note_sound(frame: Viewpoint, mind: PlayerMind, out: Sensed) -> None:
    out.sound.freshness = freshness(mind, mind.sound.heard_ms, SOUND_MS)
    if out.sound.freshness:
        way = heading(mind.sound.yaw) * (1 - 1e-6)  # so that rounding keeps it within 1
        out.sound.forward, out.sound.left = dot(way, frame.forward), dot(way, frame.left)
        out.sound.gunfire, out.sound.hurt_me = mind.sound.is_gunfire, mind.sound.hurt_me


@inline_kernel
def _chosen_destination(prospects: Prospects, wishes: FullAction, has_wishes: bool) -> int:
    """Without a wish, it is the one with the most appeal."""
    best, most = NONE, 0.0
    for destination in range(DESTINATION_COUNT):
        wish = wishes.destinations[destination] if has_wishes else prospects.appeal[destination]
        if prospects.is_open[destination] and (best == NONE or wish > most):
            best, most = destination, wish
    return best


@inline_kernel
def _attend(
    level: Level,
    view: PlayerView,
    mind: PlayerMind,
    weapon: int,
    wishes: FullAction,
    onward: Vec,
    out: Sensed,
) -> None:
    """An enemy in sight takes the attention, whatever the wish."""
    me, may_attend, attention = view.me, out.may_attend, Attention.ROUTE.value
    may_attend[Attention.ROUTE.value] = True
    may_attend[Attention.ENEMY.value] = mind.target != NOBODY
    may_attend[Attention.SOUND.value] = out.sound.freshness > 0.0
    for other in range(ATTENTION_COUNT):
        if may_attend[other] and wishes.attention[other] > wishes.attention[attention]:
            attention = other
    attention = Attention.ENEMY.value if out.target.in_sight else attention
    out.attending[attention], gaze = True, facing(me.yaw, me.pitch)
    if attention == Attention.ENEMY:
        note_shot(level, me, weapon, mind, out)
    elif attention == Attention.SOUND:
        note_turn(out.turns.sound, mind, gaze, heading(mind.sound.yaw))
    else:
        note_turn(out.turns.route, mind, gaze, onward if length(onward) else heading(me.yaw))
