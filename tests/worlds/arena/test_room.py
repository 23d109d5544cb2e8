import numpy as np
import pytest

from fraglab.compiled import Vec
from fraglab.vision import retina
from fraglab.vision.brain import Action, Manner, new_brain, react, seen_by
from fraglab.worlds.arena.camera.frames import Camera
from fraglab.worlds.arena.room.band import look
from fraglab.worlds.arena.room.hunt import Hunt, begin, eye_of, step
from fraglab.worlds.arena.room.plan import build_room
from fraglab.worlds.arena.room.teacher import teach

REST, FIRE = Action(0, 0, 0, -1), Action(0, 0, 0, 1)


def new_hunt(room, seed=0, enemy_speed=0.0):
    hunt = Hunt()
    begin(room, hunt, seed, enemy_speed)
    return hunt


def landed(room, agent=(-200, 0), enemy=(200, 200)):
    """The agent faces along x, with a full charge."""
    hunt = new_hunt(room)
    hunt.agent.origin, hunt.enemy.origin, hunt.agent.yaw = Vec(*agent, 30), Vec(*enemy, 30), 0
    for _ in range(120):
        step(room, hunt, REST)
    return hunt


@pytest.mark.parametrize("name", ["plain", "hard"])
def test_the_band_gives_the_block_means_of_the_full_frame_within_2_grey_levels(name):
    room, random, band = build_room(name), np.random.default_rng(0), retina.Band()
    camera = Camera(room.terrain, room.decor)
    blocks = np.vstack([retina.GRADUATED, retina.UNIFORM])
    brain = new_brain(blocks, np.zeros(700), Manner.SEEING)
    darkest, most_figures = 1.0, 0
    for seed in range(6):
        hunt = new_hunt(room, seed, enemy_speed=1.0)
        for _ in range(200):
            look(room, hunt, band)
            react(brain, band)
            quick = seen_by(brain)
            frame = camera.frame(eye_of(hunt), hunt.agent.yaw, 0, hunt.figures)
            react(brain, retina.band_of(frame))
            assert 255 * np.abs(quick - seen_by(brain)).max() < 2
            darkest, most_figures = min(darkest, quick.min()), max(most_figures, len(hunt.figures))
            step(room, hunt, teach(room, hunt) if seed % 2 else Action(*random.uniform(-0.5, 1, 4)))
    assert darkest < 0.1 and most_figures > 2  # the poses did hold the enemy, and bolts


def test_the_blaster_bursts_five_and_then_fires_twice_a_second():
    room = build_room("plain")
    hunt, times = landed(room), set()
    start = hunt.time_ms + 25
    for _ in range(80):
        step(room, hunt, FIRE)
        times.add(hunt.fired_ms - start)
    assert sorted(times) == [0, 100, 200, 300, 400, 500, 1000, 1500]


@pytest.mark.parametrize(("name", "kills"), [("plain", 1), ("hard", 0)])
def test_one_bolt_kills_at_1000_units_a_second_unless_the_pillar_stops_it(name, kills):
    room = build_room(name)
    hunt = landed(room, enemy=(200, 0))
    for frame in range(15):  # 375 of the 385 units
        step(room, hunt, REST if frame else FIRE)
    assert hunt.kills == 0
    step(room, hunt, REST)
    assert (hunt.kills, len(hunt.bolts)) == (kills, 0)
    assert (hunt.enemy.origin.z > 100) == bool(kills)


def test_the_agent_turns_10_degrees_a_frame_and_runs_at_300():
    room = build_room("plain")
    hunt = landed(room)
    for _ in range(30):
        step(room, hunt, Action(0, 1, 0, -1))
    assert hunt.agent.velocity == Vec(300, 0, 0)
    step(room, hunt, Action(1, 0, 0, -1))
    assert hunt.agent.yaw == 10


@pytest.mark.parametrize("speed", [0.0, 0.5, 1.0])
def test_the_enemy_keeps_to_its_speed_and_to_the_room(speed):
    room, places = build_room("hard"), []
    hunt = new_hunt(room, enemy_speed=speed)
    for _ in range(2000):
        step(room, hunt, REST)
        places.append(tuple(hunt.enemy.origin)[:2])
    strides = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert np.quantile(strides, 0.9) * 40 == pytest.approx(300 * speed, rel=0.05)
    assert np.abs(places).max(axis=1) == pytest.approx(160, abs=81)
