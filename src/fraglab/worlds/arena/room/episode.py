"""An agent with a blaster, and an enemy that only runs (Parker and Bryant, section III)."""

from typing import Annotated

from fraglab.agents.vision.brain import AimAction
from fraglab.compiled import ZERO, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import dot, heading, leftward, raised, wrapped
from fraglab.compiled.random import Random, around_zero, between, chance, one_of
from fraglab.game.rules import BOX_MAX, BOX_MIN, EYE_HEIGHT
from fraglab.physics.body import Body, Command, add_neighbour, place, touching
from fraglab.physics.movement import move
from fraglab.physics.sweep import enter_box, sweep
from fraglab.render.looks import Figure
from fraglab.worlds.arena.room.plan import HALF_WIDTH, Room

ROOM_FRAME_MS = 25
TOP_SPEED = 300.0
MAX_TURN = 10.0  # degrees a frame
DROP_HEIGHT = 128.0
BURST_MS, REST_CHANCE = (250.0, 1000.0), 0.25  # of the enemy's running
CHARGE_MS, MAX_CHARGES, REFIRE_MS = 500, 5, 100
BOLT_SPEED, BOLT_SIZE, MUZZLE_HEIGHT = 1000.0, Vec(1.5, 1.5, 1.5), EYE_HEIGHT - 8.0
MAX_BOLTS = 8  # a bolt crosses the room before that many more are charged
ENEMY_COLOUR, BOLT_COLOUR = Vec(16.0, 20.0, 64.0), Vec(255.0, 220.0, 60.0)


class Bolt(Struct):
    origin: Vec
    velocity: Vec


class AimEpisode(Struct):
    time_ms: int
    kills: int
    random: Random
    agent: Body
    enemy: Body
    enemy_wish: Vec
    burst_ends_ms: int
    charge_ms: int
    fired_ms: int
    bolts: Annotated[Pool[Bolt], MAX_BOLTS]
    figures: Annotated[Pool[Figure], 1 + MAX_BOLTS]  # the boxes that there are to see


@kernel
def begin(room: Room, episode: AimEpisode, seed: int, enemy_speed: float) -> None:
    """`episode` must be new."""
    episode.random.state = seed
    episode.agent.speed, episode.enemy.speed = TOP_SPEED, TOP_SPEED * enemy_speed
    episode.agent.yaw = around_zero(episode.random, 180.0)
    _drop_in(room, episode.random, episode.agent, episode.enemy)
    _drop_in(room, episode.random, episode.enemy, episode.agent)
    _list_figures(room, episode)


@kernel
def step(room: Room, episode: AimEpisode, action: AimAction) -> None:
    episode.time_ms += ROOM_FRAME_MS
    _move_agent(room, episode, action)
    _move_enemy(room, episode)
    _work_blaster(episode, action.fire > 0.0)
    _move_bolts(room, episode)
    _list_figures(room, episode)


@inline_kernel
def eye_of(episode: AimEpisode) -> Vec:
    return raised(episode.agent.origin, EYE_HEIGHT)


@kernel
def _list_figures(room: Room, episode: AimEpisode) -> None:
    episode.figures.resize(0)
    if not len(room.person):
        _show(episode.figures.grow(), episode.enemy.origin, BOX_MIN, BOX_MAX, ENEMY_COLOUR)
    for bolt in episode.bolts:
        _show(episode.figures.grow(), bolt.origin, BOLT_SIZE * -1.0, BOLT_SIZE, BOLT_COLOUR)


@inline_kernel
def _show(figure: Figure, origin: Vec, low: Vec, high: Vec, colour: Vec) -> None:
    figure.low, figure.high, figure.colour = origin + low, origin + high, colour


@kernel
def _drop_in(room: Room, random: Random, body: Body, other: Body) -> None:
    while True:
        spot = Vec(_draw_place(room, random), _draw_place(room, random), DROP_HEIGHT - BOX_MIN.z)
        in_pillar = room.pillar and max(abs(spot.x), abs(spot.y)) < room.pillar + BOX_MAX.x + 1.0
        if not in_pillar and not touching(spot, Vec(other.origin.x, other.origin.y, spot.z), False):
            place(body, spot, ZERO)
            return


@inline_kernel
def _draw_place(room: Room, random: Random) -> float:
    """Along one axis. Each portal is over the middle of an equal part of the floor."""
    if not room.portals:
        return around_zero(random, HALF_WIDTH - BOX_MAX.x - 1.0)
    return (2 * one_of(random, room.portals) + 1) * HALF_WIDTH / room.portals - HALF_WIDTH


@inline_kernel
def _move_agent(room: Room, episode: AimEpisode, action: AimAction) -> None:
    episode.agent.yaw = wrapped(episode.agent.yaw + MAX_TURN * action.turn)
    ahead = heading(episode.agent.yaw)
    _run(
        room, episode.agent, ahead * action.forward + leftward(ahead) * action.strafe, episode.enemy
    )


@inline_kernel
def _move_enemy(room: Room, episode: AimEpisode) -> None:
    if episode.time_ms >= episode.burst_ends_ms:
        episode.burst_ends_ms = episode.time_ms + int(between(episode.random, *BURST_MS))
        way = heading(around_zero(episode.random, 180.0))
        episode.enemy_wish = ZERO if chance(episode.random, REST_CHANCE) else way
    enemy = episode.enemy
    has_settled = enemy.walking and enemy.ground_known and dot(enemy.velocity, enemy.velocity) == 0
    if enemy.speed or not has_settled:
        _run(room, enemy, episode.enemy_wish, episode.agent)


@kernel
def _run(room: Room, body: Body, wish: Vec, other: Body) -> None:
    body.neighbours.resize(0)
    add_neighbour(body, other)
    move(room.terrain, body, Command(wish, False), ROOM_FRAME_MS)


@inline_kernel
def _work_blaster(episode: AimEpisode, is_pulled: bool) -> None:
    episode.charge_ms = min(episode.charge_ms + ROOM_FRAME_MS, MAX_CHARGES * CHARGE_MS)
    if (
        is_pulled
        and episode.charge_ms >= CHARGE_MS
        and episode.time_ms >= episode.fired_ms + REFIRE_MS
    ):
        episode.charge_ms, episode.fired_ms = episode.charge_ms - CHARGE_MS, episode.time_ms
        bolt = episode.bolts.grow()
        bolt.origin = raised(episode.agent.origin, MUZZLE_HEIGHT)
        bolt.velocity = heading(episode.agent.yaw) * BOLT_SPEED


@inline_kernel
def _move_bolts(room: Room, episode: AimEpisode) -> None:
    bolts, enemy = episode.bolts, episode.enemy
    for number in range(len(bolts) - 1, -1, -1):
        start, travel = bolts[number].origin, bolts[number].velocity * (ROOM_FRAME_MS / 1000)
        free = sweep(room.terrain.solids, start, start + travel).fraction
        hits = enter_box(start, travel, enemy.origin + BOX_MIN, enemy.origin + BOX_MAX) <= free
        bolts[number].origin = start + travel
        if hits:
            episode.kills += 1
            _drop_in(room, episode.random, enemy, episode.agent)
        if hits or free < 1.0:
            bolts[number] = bolts[len(bolts) - 1]
            bolts.resize(len(bolts) - 1)
