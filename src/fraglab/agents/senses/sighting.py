"""The enemies and missiles that a player knows of, and the turns that would bring them in line."""

import math

from fraglab.agents.limits import MAX_TURN
from fraglab.agents.observers.vector import (
    FULL_MISSILE_SPEED,
    FULL_SPEED,
    FULL_VITALS,
    note_bearing,
    note_direction,
)
from fraglab.agents.perception import PlayerView, SeenPlayer, Viewpoint
from fraglab.agents.senses.layout import OTHERS_SHOWN, Dangers, Sensed, TargetSenses, Turn
from fraglab.agents.senses.mind import Notice, PlayerMind, freshness
from fraglab.agents.senses.remembering import TRACK_MS
from fraglab.compiled import Vec, inline_kernel, kernel
from fraglab.compiled.geometry import (
    clamp,
    dot,
    facing,
    flat,
    length,
    pitch_of,
    raised,
    unit,
    wrapped,
    yaw_of,
)
from fraglab.game.rules import BOX_MAX, BOX_MIN, CROUCH_DROP, FRAME_MS, GRAVITY, STEP_HEIGHT
from fraglab.game.weapons import GRENADE_LOFT, WEAPONS, Weapon
from fraglab.physics.sliding import clip
from fraglab.physics.sweep import is_clear, stop_of, sweep
from fraglab.state.game_state import PlayerState, eye_at
from fraglab.state.level import Level

LONGEST_GUESS = 1.0  # seconds for which an enemy is taken to keep its course
MIDDLE = (BOX_MIN.z + BOX_MAX.z) / 2
HALF_WIDTH, HALF_HEIGHT = 18.0, BOX_MAX.z - MIDDLE  # a box is wider across its corners
SIDESTEP = 64.0
BLAST_RANGE = 256.0
IMMINENT = 0.3  # seconds
STEEPEST_LOB = 0.7  # a slope


@kernel
def note_target(
    level: Level, view: PlayerView, frame: Viewpoint, mind: PlayerMind, out: TargetSenses
) -> None:
    track = mind.tracks[mind.target]
    enemy, origin = track.seen, view.me.origin
    out.in_sight = track.seen_ms == mind.now_ms - mind.delay_ms
    out.freshness = freshness(mind, track.seen_ms, TRACK_MS)
    note_bearing(out.bearing, frame, enemy.origin)
    note_direction(out.velocity, frame, enemy.velocity * (1 / FULL_SPEED))
    if Weapon.GAUNTLET <= enemy.weapon <= Weapon.BFG:  # OpenArena has more
        out.weapon[enemy.weapon - 1] = 1.0
    out.firing, out.carrying = enemy.firing, enemy.carrying
    out.harm = min(track.harm / FULL_VITALS, 1.0)
    out.facing_me = clamp(dot(facing(enemy.yaw, enemy.pitch), unit(origin - enemy.origin)), -1, 1)
    eye, sight, step = eye_at(enemy.origin, False), level.terrain.sight, frame.left * SIDESTEP
    out.exposed = out.in_sight > 0.0 or is_clear(sight, eye, origin)
    out.exposed_left = is_clear(sight, eye, origin + step)
    out.exposed_right = is_clear(sight, eye, origin - step)


@kernel
def note_others(view: PlayerView, frame: Viewpoint, mind: PlayerMind, out: Sensed) -> None:
    """The enemies that it saw last, but for the target, and its nearest teammates."""
    shown = 1 << max(mind.target, 0)
    for place in range(OTHERS_SHOWN):
        if place < len(view.seen.teammates):
            note_bearing(out.allies[place].bearing, frame, view.seen.teammates[place].origin)
            out.allies[place].carrying = view.seen.teammates[place].carrying
        latest, latest_ms = -1, mind.now_ms - mind.delay_ms - TRACK_MS
        for number in range(len(mind.tracks)):
            if (mind.tracks[number].seen_ms > latest_ms) & (shown >> number & 1 == 0):
                latest, latest_ms = number, mind.tracks[number].seen_ms
        if latest >= 0:
            shown |= 1 << latest
            other, enemy = out.others[place], mind.tracks[latest].seen
            other.freshness, other.firing = freshness(mind, latest_ms, TRACK_MS), enemy.firing
            note_bearing(other.bearing, frame, enemy.origin)


@kernel
def note_dangers(
    level: Level, view: PlayerView, frame: Viewpoint, notice: Notice, late: float, out: Dangers
) -> None:
    """`late` is the delay, in seconds."""
    me = view.me
    if len(view.seen.missiles):
        missile = view.seen.missiles[0]
        offset = missile.origin + missile.velocity * late - me.origin
        closing = missile.velocity - me.velocity
        seconds = max(-dot(offset, closing) / max(dot(closing, closing), 1.0), 0.0)
        note_bearing(out.missile, frame, me.origin + offset)
        note_direction(out.missile_velocity, frame, missile.velocity * (1 / FULL_MISSILE_SPEED))
        note_direction(out.passes, frame, (offset + closing * seconds) * (2 / BLAST_RANGE))
        out.imminence, out.splashes = (
            IMMINENT / (IMMINENT + seconds),
            missile.weapon != Weapon.PLASMA,
        )
    if notice.grenade.is_seen:
        note_bearing(out.grenade, frame, notice.grenade.origin)
    end = frame.eye + facing(me.yaw, me.pitch) * BLAST_RANGE
    out.wall_ahead = 1.0 - sweep(level.terrain.sight, frame.eye, end).fraction


@kernel
def note_shot(level: Level, me: PlayerState, weapon: int, mind: PlayerMind, out: Sensed) -> None:
    """The turns are to where things will be at the next decision, and a shot goes off sooner."""
    track, rules, turns = mind.tracks[mind.target], WEAPONS[weapon], out.turns
    enemy, step = track.seen, mind.step_ms / 1000
    eye = eye_at(me.origin, me.crouching) + me.velocity * step
    height = MIDDLE - CROUCH_DROP / 2 * enemy.crouching
    # It moves before the player in half of the frames.
    seconds = (mind.now_ms - track.seen_ms - FRAME_MS / 2) / 1000 + step
    seen = raised(enemy.origin, height) - eye
    drifted = led = raised(_guess(level, enemy, seconds), height) - eye
    flight = max(length(drifted) / rules.speed - FRAME_MS / 1000, 0.0) if rules.speed else 0.0
    if flight:
        led = raised(_guess(level, enemy, seconds + flight), height) - eye
    aim = led
    if weapon == Weapon.GRENADE:
        fall = min(GRAVITY / 2 * flight**2, STEEPEST_LOB * length(led))
        aim = raised(led, fall - GRENADE_LOFT * length(led))
    elif weapon == Weapon.ROCKET and led.z < -STEP_HEIGHT / 2:
        aim = raised(led, BOX_MIN.z - height)
    note_turn(turns.enemy, mind, facing(me.yaw, me.pitch), seen)
    note_turn(turns.drift, mind, seen, drifted)
    note_turn(turns.lead, mind, drifted, led)
    note_turn(turns.drop, mind, led, aim)
    out.target.clear_shot = is_clear(level.terrain.sight, eye, eye + led)
    out.target.on_target = _on_target(me, mind, aim, enemy.velocity - me.velocity)


@kernel
def note_turn(turn: Turn, mind: PlayerMind, start: Vec, end: Vec) -> None:
    most = MAX_TURN * mind.step_ms / FRAME_MS
    turn.left = clamp(wrapped(yaw_of(end) - yaw_of(start)) / most, -1.0, 1.0)
    turn.up = clamp((pitch_of(start) - pitch_of(end)) / most, -1.0, 1.0)


@inline_kernel
def _on_target(me: PlayerState, mind: PlayerMind, aim: Vec, velocity: Vec) -> float:
    """After one frame of a turn to `aim`, which moves at `velocity`."""
    share, early = FRAME_MS / mind.step_ms, aim - velocity * ((mind.step_ms - FRAME_MS) / 1000)
    yaw = me.yaw + clamp(wrapped(yaw_of(aim) - me.yaw) * share, -MAX_TURN, MAX_TURN)
    pitch = me.pitch + clamp((pitch_of(aim) - me.pitch) * share, -MAX_TURN, MAX_TURN)
    across = math.radians(wrapped(yaw_of(early) - yaw)) * length(flat(early)) / HALF_WIDTH
    above = math.radians(pitch_of(early) - pitch) * length(early) / HALF_HEIGHT
    return 1.0 / (1.0 + math.sqrt(across**2 + above**2))


@kernel
def _guess(level: Level, enemy: SeenPlayer, seconds: float) -> Vec:
    """Where it will be if it keeps its course, sliding along a wall and landing on a floor."""
    walls, seconds = level.terrain.walls, min(seconds, LONGEST_GUESS)
    rise = (enemy.velocity.z - GRAVITY / 2 * seconds) * seconds * (enemy.velocity.z != 0.0)
    start, run = raised(enemy.origin, STEP_HEIGHT), flat(enemy.velocity) * seconds
    wall = sweep(walls, start, start + run)
    end = stop_of(wall, start, start + run) + clip(run * (1.0 - wall.fraction), wall.normal)
    below = raised(end, rise - STEP_HEIGHT)
    return stop_of(sweep(walls, end, below), end, below)
