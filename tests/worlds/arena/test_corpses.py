import pytest

from fraglab.compiled import ZERO, Vec
from fraglab.game.rules import NEVER
from fraglab.game.weapons import Weapon
from tests.support.scenes import STANDING, Scene

DAMAGE = {Weapon.LIGHTNING: 8, Weapon.RAIL: 100}


def behind_a_corpse(health=0):
    """Red's level shots go through the corpse, which lies on a table, to the second blue player."""
    scene = Scene(blocks="{ from = [-50, -50, 0], to = [50, 50, 40] }", sizes=(1, 2))
    dead = scene.players[1]
    scene.put(dead, 0, height=40)
    scene.put(scene.red, -300)
    scene.put(scene.blue, 300)
    dead.alive, dead.health, dead.respawn_at_ms = False, health, NEVER
    scene.blue.health = 1000
    return scene, dead


def gets_through(scene, weapon=Weapon.LIGHTNING):
    health, scene.red.busy_ms = scene.blue.health, 0
    scene.arm(scene.red, weapon)
    scene.shoot(scene.red)
    return scene.blue.health == health - DAMAGE[weapon]


def bring_back(scene, dead):
    dead.respawn_at_ms = 0
    scene.step()
    assert dead.alive


def test_the_dead_stop_shots_until_their_health_is_minus_40_and_count_for_nothing():
    scene, _ = behind_a_corpse()
    assert [gets_through(scene) for _ in range(6)] == [False] * 5 + [True]
    stats = scene.state.game_state.stats[0]
    assert (stats.damage_dealt, stats.hits[Weapon.LIGHTNING], len(scene.events())) == (8, 1, 0)


def test_the_rail_gibs_the_dead_and_goes_on():
    scene, _ = behind_a_corpse()
    assert gets_through(scene, Weapon.RAIL)
    assert gets_through(scene)


@pytest.mark.parametrize(("health", "is_solid_at_first"), [(0, True), (-40, False)])
def test_a_corpse_stays_for_6600_ms_after_its_owner_is_back_even_if_gibbed(
    health, is_solid_at_first
):
    scene, dead = behind_a_corpse(health)
    assert gets_through(scene) != is_solid_at_first
    bring_back(scene, dead)
    scene.wait(6550)
    assert [gets_through(scene) for _ in range(2)] == [False, True]


@pytest.mark.parametrize(("health", "stopped"), [(0, 5), (-40, 9)])
def test_40_points_gib_a_corpse_that_was_left_whole(health, stopped):
    scene, dead = behind_a_corpse(health)
    bring_back(scene, dead)
    assert [gets_through(scene) for _ in range(9)].count(False) == stopped


def test_a_players_shots_pass_through_its_own_corpse():
    scene, dead = behind_a_corpse()
    bring_back(scene, dead)
    scene.put(dead, 200, yaw=180)
    scene.arm(dead, Weapon.LIGHTNING)
    scene.step()
    scene.shoot(dead)
    assert scene.red.health == 92


@pytest.mark.parametrize(("health", "bursts"), [(0, True), (-40, False)])
def test_a_grenade_bursts_on_a_corpse_and_bounces_off_a_gibbed_one(health, bursts):
    scene, dead = behind_a_corpse(health)
    bring_back(scene, dead)
    scene.put(scene.red, -70)
    scene.arm(scene.red, Weapon.GRENADE)
    scene.red.controls.pitch = 12
    scene.shoot(scene.red)
    scene.step()
    assert [missile.velocity.x < 0 for missile in scene.state.missiles] == [True] * (not bursts)


def test_the_dead_slide_to_a_stop_and_block_nobody():
    scene = Scene()
    dead = scene.blue
    scene.put(dead, 0)
    dead.alive, dead.health, dead.respawn_at_ms = False, 0, NEVER
    dead.body.velocity = Vec(320, 0, 0)
    scene.step()
    speeds = []
    for _ in range(5):
        scene.step()
        speeds.append(dead.body.velocity.x)
    assert speeds == [143, 86, 36, 0, 0]  # from 224: less 20, and then the ground's friction
    scene.put(scene.red, -100)
    scene.red.controls.wish = Vec(1, 0, 0)
    scene.wait(1000)
    assert scene.red.body.origin.x > 150
    assert (dead.body.velocity, dead.body.origin.z) == (ZERO, STANDING)
