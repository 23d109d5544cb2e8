"""What a policy's player knows at a moment, put on a reel. It only reads."""

import math

import numpy as np

from fraglab.agents.actions import ATTENTION_COUNT, DESTINATION_COUNT, Attention
from fraglab.agents.control import AgentBatch
from fraglab.agents.limits import MAX_TURN
from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import SENSES
from fraglab.agents.outlook import Probe, probed_places
from fraglab.agents.perception import SeenPlayer
from fraglab.agents.policy import PolicySpec
from fraglab.agents.senses.layout import Sensed
from fraglab.agents.senses.mind import Minds, PlayerMind, origin_of
from fraglab.agents.senses.observer import SOUND_MS
from fraglab.agents.senses.remembering import TRACK_MS
from fraglab.compiled import F32, Array, Vec, clear, inline_kernel, kernel, overlay
from fraglab.compiled.geometry import length
from fraglab.compiled.kernel import address_of
from fraglab.game.items import ITEMS, Category
from fraglab.game.modes import MODES, ModeName
from fraglab.game.rules import FRAME_MS, NOBODY
from fraglab.replays.layout import AWAITED_ITEMS, KNOWN_ENEMIES, NO_SCORE, NOTHING
from fraglab.replays.reel import (
    LONGEST_SHOT,
    Followed,
    Reel,
    in_turns,
    rounded,
    scaled,
    shot_length,
)
from fraglab.replays.rows import MindRow, Noise
from fraglab.state.game_state import GameState, PlayerState

LONGEST_WAIT_MS = 600_000
SLIGHT = 5  # of health or armour


def probe_of(policy: PolicySpec | None, mode: ModeName) -> Probe | None:
    if policy and policy.outlook and policy.observer == SENSES:
        return policy.outlook.probe(MODES[mode].rules.has_flags)
    return None


def follow_policy(followed: Followed, policy: PolicySpec | None, mode: ModeName) -> None:
    followed.has_policy = policy is not None
    followed.mind_reader = address_of(read_mind) if policy else 0
    weights = np.zeros(0, np.float32)
    if policy and isinstance(policy.act, Network) and (probe := probe_of(policy, mode)):
        weights = np.zeros(policy.act.packed.first_output, np.float32)
        weights[probed_places(policy.act)], followed.probe_bias = probe.weights, probe.bias
    followed.probe = Array.of(F32, weights)


@kernel
def read_mind(reel: Reel, state: GameState, batch: AgentBatch, minds: Minds) -> None:
    """A plugin, for the agent `reel.reading`. Only a batch with senses has `minds`."""
    agent, row = batch.agents[reel.reading], reel.minds.grow()
    me, first = agent.known.me, reel.reading * batch.network.row_width
    clear(row)
    row.time_ms, row.player = reel.time_ms, agent.player
    row.delay_ms = batch.limits.delay_frames * FRAME_MS
    row.aim = int(shot_length(reel.solids, state, state.players[agent.player], LONGEST_SHOT))
    row.attention, row.destination, row.outlook = NOTHING, NOTHING, NO_SCORE
    for slot in range(KNOWN_ENEMIES):
        row.enemy[slot] = NOBODY
    if batch.observes_vector:
        for slot in range(min(len(agent.known.seen.enemies), KNOWN_ENEMIES)):
            _note_enemy(row, slot, agent.known.seen.enemies[slot], 0)
        return
    mind, sensed = minds.minds[reel.reading], overlay(Sensed, batch.rows.values, first)
    _note_enemies(row, mind)
    _note_sound(row, mind)
    _note_wishes(row, mind, sensed, me)
    _note_awaited(row, minds, reel.reading, me.origin)
    followed = reel.followed[agent.player]
    if 0 < len(followed.probe) == batch.network.first_output:
        outlook = followed.probe_bias
        for place in range(len(followed.probe)):
            outlook += followed.probe[place] * batch.rows.values[first + place]
        row.outlook = scaled(outlook)


@inline_kernel
def _note_enemy(row: MindRow, slot: int, enemy: SeenPlayer, age_ms: int) -> None:
    row.enemy[slot], row.enemy_age_ms[slot] = enemy.number, age_ms
    row.enemy_x[slot], row.enemy_y[slot], row.enemy_z[slot] = rounded(enemy.origin)


@kernel
def _note_enemies(row: MindRow, mind: PlayerMind) -> None:
    """Those that its network is shown: the target, and then the ones seen last."""
    then_ms, noted = mind.now_ms - mind.delay_ms, 0
    for slot in range(KNOWN_ENEMIES):
        latest, latest_ms = NOBODY, then_ms - TRACK_MS
        for number in range(len(mind.tracks)):
            if mind.tracks[number].seen_ms > latest_ms and not noted >> number & 1:
                latest, latest_ms = number, mind.tracks[number].seen_ms
        latest = mind.target if slot == 0 else latest
        if latest == NOBODY:
            return
        track, noted = mind.tracks[latest], noted | 1 << latest
        _note_enemy(row, slot, track.seen, max(then_ms - track.seen_ms, 0))


@inline_kernel
def _note_sound(row: MindRow, mind: PlayerMind) -> None:
    sound, age_ms = mind.sound, mind.now_ms - mind.delay_ms - mind.sound.heard_ms
    if age_ms < SOUND_MS:
        row.sound = Noise.GUNFIRE.value if sound.is_gunfire else Noise.FOOTSTEPS.value
        row.sound = Noise.A_HIT_ON_ITSELF.value if sound.hurt_me else row.sound
        row.sound_yaw, row.sound_age_ms = in_turns(sound.yaw), max(age_ms, 0)


@kernel
def _note_wishes(row: MindRow, mind: PlayerMind, sensed: Sensed, me: PlayerState) -> None:
    for attention in range(ATTENTION_COUNT):
        if sensed.attending[attention]:
            row.attention = attention
    for destination in range(DESTINATION_COUNT):
        if sensed.prospects.chosen[destination]:
            row.destination = destination
            row.goal_x, row.goal_y, row.goal_z = rounded(mind.journey.goal.origin)
    turns, most = sensed.turns, MAX_TURN * mind.step_ms / FRAME_MS
    # A turn of 1 stands for any larger one too.
    if row.attention == Attention.ENEMY and max(abs(turns.enemy.left), abs(turns.enemy.up)) < 1.0:
        left = turns.enemy.left + turns.drift.left + turns.lead.left + turns.drop.left
        up = turns.enemy.up + turns.drift.up + turns.lead.up + turns.drop.up
        row.has_lead = True
        row.lead_yaw, row.lead_pitch = (
            in_turns(me.yaw + left * most),
            in_turns(me.pitch - up * most),
        )


@inline_kernel
def _is_worth_a_wait(kind: int) -> bool:
    category = ITEMS[kind].category
    if category == Category.HEALTH or category == Category.ARMOUR:
        return ITEMS[kind].quantity > SLIGHT
    return category != Category.AMMO and category != Category.FLAG


@kernel
def _note_awaited(row: MindRow, minds: Minds, agent: int, origin: Vec) -> None:
    """The nearest items of any worth that it believes to be away."""
    now_ms, first, passed = minds.minds[agent].now_ms, agent * len(minds.supplies), -1.0
    for slot in range(AWAITED_ITEMS):
        nearest, least = NOTHING, math.inf
        for number in range(len(minds.supplies)):
            distance = length(origin_of(minds.supplies[number]) - origin)
            is_away = minds.beliefs[first + number].due_ms > now_ms
            if (
                is_away
                and passed < distance < least
                and _is_worth_a_wait(minds.supplies[number].kind)
            ):
                nearest, least = number, distance
        if nearest == NOTHING:
            return
        supply, passed = minds.supplies[nearest], least
        wait_ms = min(minds.beliefs[first + nearest].due_ms - now_ms, LONGEST_WAIT_MS)
        row.item[slot], row.item_wait_s[slot] = supply.kind, math.ceil(wait_ms / 1000)
        row.item_x[slot], row.item_y[slot], row.item_z[slot] = rounded(origin_of(supply))
