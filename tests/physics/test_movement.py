import math
from itertools import takewhile

import pytest

from fraglab.compiled import ZERO, Vec
from fraglab.game.events import Hazard
from fraglab.game.items import Powerup
from fraglab.game.rules import NEVER
from fraglab.physics.keys import command_of_keys
from tests.support.scenes import STANDING, Scene

EAST = Vec(1, 0, 0)


def runner(**options):
    scene = Scene(**options)
    scene.put(scene.red, 0)
    scene.red.controls.wish = EAST
    return scene, scene.red.body


def heights(scene, frames):
    for _ in range(frames):
        scene.step()
        yield scene.red.body.origin.z - STANDING


def test_running_reaches_320_by_way_of_160_and_272():
    scene, body = runner()
    speeds = [body.velocity.x for _ in heights(scene, 5)]
    assert speeds == [160, 160 * 0.7 + 160, 320, 320, 320]


def test_a_diagonal_is_no_faster():
    scene, body = runner()
    scene.red.controls.wish = Vec(1, 1, 0)
    scene.step(10)
    assert math.hypot(body.velocity.x, body.velocity.y) == pytest.approx(320, abs=1)


def test_friction_takes_six_times_the_speed_but_never_less_than_600():
    scene, body = runner()
    scene.step(5)
    scene.red.controls.wish = ZERO
    assert [body.velocity.x for _ in heights(scene, 7)] == [224, 157, 110, 77, 47, 17, 0]


@pytest.mark.parametrize("frame_ms", [50, 25])
def test_a_jump_peaks_at_45_units_and_lasts_675_ms(frame_ms):
    scene = Scene(frame_ms=frame_ms)
    scene.red.controls.jump = True
    flight = list(takewhile(lambda height: height > 0.5, heights(scene, 100)))
    assert max(flight) == pytest.approx(45.6, abs=0.2)
    assert len(flight) * frame_ms == pytest.approx(675, abs=frame_ms)


def test_holding_jump_gives_one_jump():
    scene = Scene()
    scene.red.controls.jump = True
    scene.wait(700)
    assert max(heights(scene, 20)) < 0.5


@pytest.mark.parametrize(("forward", "right", "speed"), [(127, 0, 320), (64, -64, 161)])
def test_a_jump_key_that_is_still_held_does_not_slow_a_runner(forward, right, speed):
    scene = Scene()
    scene.put(scene.red, -500, yaw=30)
    controls, body = scene.red.controls, scene.red.body
    controls.wish, controls.jump = command_of_keys(body, 30, 0, Vec(forward, right, 127))
    scene.wait(1500)
    assert math.hypot(body.velocity.x, body.velocity.y) == pytest.approx(speed, abs=1)


@pytest.mark.parametrize(("yaw", "vaults"), [(0, True), (180, False)])
def test_a_swimmer_is_thrown_out_by_facing_a_ledge_whatever_keys_it_holds(yaw, vaults):
    pool = '{ from = [-200, -99, 0], to = [20, 99, 30], material = "water" }'
    scene = Scene(blocks=pool + ", { from = [20, -99, 0], to = [200, 99, 36] }")
    scene.put(scene.red, 0, yaw=yaw)
    assert (max(heights(scene, 10)) > 30) == vaults


def test_air_control_adds_320_a_second():
    scene, body = runner()
    scene.put(scene.red, 0, height=400)
    scene.wait(500)
    assert (body.velocity.x, body.velocity.z) == (160, -400)


def test_speed_across_the_wish_is_not_capped():
    scene, body = runner()
    scene.put(scene.red, 0, height=400)
    body.velocity = Vec(0, 320, 0)
    scene.wait(500)
    assert math.hypot(body.velocity.x, body.velocity.y) > 350


@pytest.mark.parametrize(("height", "climbs"), [(18, True), (19, False)])
def test_a_step_is_at_most_18_high(height, climbs):
    scene, body = runner(blocks=f"{{ from = [100, -100, 0], to = [600, 100, {height}] }}")
    scene.wait(1000)
    assert body.origin.z - STANDING == pytest.approx(height if climbs else 0, abs=0.2)
    assert (body.origin.x > 100) == climbs


@pytest.mark.parametrize(("degrees", "climbs"), [(45, True), (47, False)])
def test_a_slope_is_walkable_up_to_45_degrees(degrees, climbs):
    top = 400 * math.tan(math.radians(degrees))
    scene, _ = runner(
        more=f'ramps = [{{ from = [100, -100, 0], to = [500, 100, {top}], rises = "+x" }}]'
    )
    assert (max(heights(scene, 40)) > 300) == climbs


def test_slick_ground_has_no_friction():
    scene, body = runner(
        floor='{ from = [-1024, -512, -32], to = [1024, 512, 0], material = "slick" }'
    )
    scene.red.controls.wish, body.velocity = ZERO, Vec(200, 0, 0)
    scene.wait(500)
    assert body.velocity.x >= 200


def test_a_wall_leaves_the_motion_along_it():
    scene, body = runner(blocks="{ from = [50, -400, 0], to = [80, 300, 200] }")
    scene.red.controls.wish = Vec(1, 1, 0)
    scene.wait(800)
    assert body.origin.x == pytest.approx(35, abs=0.5)
    assert body.origin.y > 150


def test_teammates_block_each_other():
    scene, body = runner(sizes=(2, 1))
    scene.put(scene.players[1], 100)
    scene.wait(1000)
    assert body.origin.x == pytest.approx(70, abs=0.5)


@pytest.mark.parametrize(
    ("height", "damage"), [(240, 0), (260, 5), (365, 5), (385, 10), (3000, 10)]
)
def test_falls_hurt_from_250_and_375_units(height, damage):
    scene = Scene()
    scene.put(scene.red, 0, height=height)
    scene.wait(4000)
    assert scene.red.health == 100 - damage


def test_a_jump_pad_throws_a_player_through_its_apex():
    scene = Scene(more="jump_pads = [{ at = [0, 0, 0], apex = [300, 0, 404] }]")
    scene.put(scene.red, 0)
    scene.step()
    assert scene.red.body.velocity == Vec(300, 0, 800)  # 400 up from the pad's middle takes 1 s


def test_a_teleporter_sends_a_player_out_at_400_and_kills_whoever_is_there():
    scene = Scene(more="teleporters = [{ at = [0, 0, 0], to = [500, 0, 0], facing = 90 }]")
    scene.put(scene.blue, 500)
    scene.put(scene.red, 0)
    scene.step()
    assert scene.red.body.origin == Vec(500, 0, 25)
    assert tuple(scene.red.body.velocity) == pytest.approx((0, 400, 0), abs=1e-6)
    assert scene.events()[["actor", "subject", "detail"]].tolist() == [(0, 1, Hazard.TELEFRAG)]


@pytest.mark.parametrize(("material", "damage"), [("lava", 30), ("slime", 10), ("water", 0)])
def test_liquids_hurt_by_depth_every_700_ms(material, damage):
    scene = Scene(blocks=f'{{ from = [-99, -99, 0], to = [99, 99, 30], material = "{material}" }}')
    scene.put(scene.red, 0)
    scene.red.health = 200
    scene.wait(1000)
    assert scene.red.health == 200 - 2 * 2 * damage


def test_swimming_is_half_speed_and_breath_lasts_12_seconds():
    scene, body = runner(blocks='{ from = [-99, -99, 0], to = [600, 99, 200], material = "water" }')
    scene.red.armour = 100
    scene.wait(1000)
    assert body.velocity.x == 160
    scene.red.controls.wish = ZERO
    scene.wait(10_900)
    assert scene.red.health == 100
    scene.wait(2600)
    assert (scene.red.health, scene.red.armour) == (100 - 4 - 6 - 8, 100)


@pytest.mark.parametrize(
    "pit", ["", '{ from = [1100, -99, -99], to = [1300, 99, 0], material = "pit" },']
)
def test_pits_and_the_void_kill(pit):
    scene = Scene(blocks=pit)
    scene.put(scene.red, 1200)
    assert (scene.time_until(lambda: not scene.red.alive) < 300) == bool(pit)
    assert scene.events()["detail"].tolist() == [Hazard.PIT]


def test_haste_runs_at_416():
    scene, body = runner()
    scene.red.powerup_until_ms[Powerup.HASTE] = NEVER
    scene.wait(500)
    assert body.velocity.x == 416


def test_flight_ignores_gravity():
    scene = Scene()
    scene.red.powerup_until_ms[Powerup.FLIGHT] = NEVER
    scene.put(scene.red, 0, height=200)
    assert set(heights(scene, 20)) == {200}
