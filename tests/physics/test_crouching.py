import pytest

from fraglab.compiled import Vec
from fraglab.game.items import Powerup
from fraglab.game.rules import NEVER
from fraglab.game.weapons import Weapon
from fraglab.state.sight import SightCache, has_line_of_sight
from tests.support.scenes import STANDING, Scene

EAST = Vec(1, 0, 0)


def croucher(**options):
    scene = Scene(**options)
    scene.put(scene.red, 0)
    scene.red.controls.crouch = True
    scene.step()
    return scene, scene.red.body


def test_a_croucher_runs_at_80():
    scene, body = croucher()
    scene.red.controls.wish = EAST
    scene.wait(1000)
    assert body.velocity.x == 80


@pytest.mark.parametrize(("roof", "passes"), [(41, True), (40, False)])
def test_a_croucher_is_40_tall_and_stays_down_until_it_has_room(roof, passes):
    scene, body = croucher(blocks=f"{{ from = [50, -99, {roof}], to = [150, 99, 99] }}")
    scene.red.controls.wish = EAST
    scene.wait(1000)
    scene.red.controls.crouch = False
    scene.wait(500)
    assert (body.origin.x > 50, body.crouching) == (passes, passes)
    scene.wait(1000)
    assert (body.origin.x > 165, body.crouching) == (passes, False)


@pytest.mark.parametrize(("crouches", "height"), [(False, 56), (True, 40)])
def test_another_stands_on_its_head_and_keeps_it_down(crouches, height):
    scene, body = croucher()
    scene.red.controls.crouch = crouches
    scene.put(scene.blue, 0, height=100)
    scene.wait(1000)
    scene.red.controls.crouch = False
    scene.step()
    assert scene.blue.body.origin.z - STANDING == pytest.approx(height, abs=0.3)
    assert body.crouching == crouches


@pytest.mark.parametrize(("height", "damage"), [(120, 0), (130, 5), (180, 5), (195, 10)])
def test_a_crouchers_falls_hurt_from_half_the_height(height, damage):
    scene, _ = croucher()
    scene.put(scene.red, 0, height=height)
    scene.wait(1000)
    assert scene.red.health == 100 - damage


def test_a_croucher_is_under_water_that_is_45_deep():
    scene, body = croucher(blocks='{ from = [-99, -99, 0], to = [99, 99, 45], material = "water" }')
    assert body.water_level == 3
    scene.red.controls.crouch = False
    scene.step()
    assert body.water_level == 2


def test_crouching_flies_down_at_full_speed():
    scene, body = croucher()
    scene.put(scene.red, 0, height=600)
    scene.red.powerup_until_ms[Powerup.FLIGHT] = NEVER
    scene.wait(1000)
    assert body.velocity.z == -320


@pytest.mark.parametrize(("shooter_crouches", "hits"), [(False, False), (True, True)])
def test_a_level_shot_passes_over_a_croucher_unless_it_is_a_crouchers(shooter_crouches, hits):
    scene, _ = croucher()
    scene.put(scene.blue, -300)
    scene.arm(scene.blue, Weapon.LIGHTNING)
    scene.blue.controls.crouch = shooter_crouches
    scene.shoot(scene.blue)
    assert scene.red.health == 100 - 8 * hits


@pytest.mark.parametrize(("crouches", "damage"), [(False, 85), (True, 71)])
def test_a_blast_overhead_is_16_farther_from_a_croucher(crouches, damage):
    """It is 18 or 34 above the box, which the game makes 1 larger."""
    scene, _ = croucher(blocks="{ from = [0, -99, 70], to = [20, 99, 120] }")
    scene.red.controls.crouch = crouches
    scene.put(scene.blue, -60, height=26)
    scene.arm(scene.blue, Weapon.ROCKET)
    scene.shoot(scene.blue)
    scene.step()
    assert scene.red.health == 100 - damage


def test_a_wall_of_50_hides_only_a_croucher():
    scene = Scene(blocks="{ from = [-40, -99, 0], to = [-20, 99, 50] }")
    eye, origin = Vec(-300, 0, STANDING + 26), Vec(0, 0, STANDING)
    level, machinery, cache = scene.match.level, scene.state.machinery, SightCache()
    seen = [has_line_of_sight(level, machinery, cache, eye, 0, origin, low) for low in (0, 1, 0)]
    assert seen == [True, False, True]


@pytest.mark.parametrize("crouches", [False, True])
def test_a_croucher_passes_under_a_trigger(crouches):
    scene = Scene(more="teleporters = [{ at = [0, 0, 50], to = [500, 0, 0], facing = 90 }]")
    scene.put(scene.red, 0)
    scene.red.controls.crouch = crouches
    scene.step()
    assert scene.red.body.origin.x == (0 if crouches else 500)
