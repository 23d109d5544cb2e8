import numpy as np
import pytest

from fraglab.compiled import Vec
from fraglab.game.items import Powerup
from fraglab.game.rules import NEVER
from fraglab.game.weapons import Weapon
from tests.support.scenes import Scene

PLENTY = 100_000


def duel(weapon, distance=100, **options):
    scene = Scene(**options)
    scene.put(scene.red, -400)
    scene.put(scene.blue, distance - 400)
    scene.arm(scene.red, weapon)
    scene.red.health = scene.blue.health = PLENTY
    return scene


def damage_of_one_shot(scene):
    scene.shoot(scene.red)
    scene.wait(1000)
    return PLENTY - scene.blue.health


@pytest.mark.parametrize(
    ("weapon", "damage", "refire_ms"),
    [
        (Weapon.GAUNTLET, 50, 400),
        (Weapon.MACHINEGUN, 7, 100),
        (Weapon.SHOTGUN, 110, 1000),
        (Weapon.GRENADE, 100, 800),
        (Weapon.ROCKET, 100, 800),
        (Weapon.LIGHTNING, 8, 50),
        (Weapon.RAIL, 100, 1500),
        (Weapon.PLASMA, 20, 100),
        (Weapon.BFG, 100, 200),
    ],
)
def test_damage_and_refire_time(weapon, damage, refire_ms):
    scene = duel(weapon, distance=45)
    scene.shoot(scene.red)
    assert PLENTY - scene.blue.health == damage
    scene.red.controls.fire = True

    def has_fired_again():
        scene.put(scene.red, -400)
        scene.put(scene.blue, -355)
        return PLENTY - scene.blue.health > damage

    assert scene.time_until(has_fired_again) == refire_ms
    assert scene.red.ammo[weapon] == 48


@pytest.mark.parametrize(("weapon", "reach"), [(Weapon.GAUNTLET, 32), (Weapon.LIGHTNING, 768)])
def test_reach_is_measured_from_14_ahead_of_the_eye(weapon, reach):
    assert damage_of_one_shot(duel(weapon, 14 + reach + 15 - 1)) > 0
    assert damage_of_one_shot(duel(weapon, 14 + reach + 15 + 1)) == 0


@pytest.mark.parametrize(
    ("weapon", "speed"), [(Weapon.ROCKET, 900), (Weapon.PLASMA, 2000), (Weapon.BFG, 2000)]
)
def test_missiles_start_with_50_ms_flown(weapon, speed):
    scene = duel(weapon, 1200)
    scene.shoot(scene.red)
    assert scene.state.missiles[0].origin.x == pytest.approx(-400 + 14 + speed * 0.05)
    scene.wait(200)
    assert scene.state.missiles[0].origin.x == pytest.approx(-400 + 14 + speed * 0.25)


def test_a_grenade_is_lobbed_bounces_and_bursts_after_2500_ms():
    scene = duel(Weapon.GRENADE)
    scene.put(scene.blue, 0, 400)
    scene.shoot(scene.red)
    grenade, forward = scene.state.missiles[0], int(700 / 1.04**0.5)
    assert tuple(grenade.velocity) == pytest.approx((forward, 0, int(0.2 * forward) - 40))
    scene.wait(800)
    assert grenade.velocity.x == pytest.approx(0.65 * forward)
    assert 800 + scene.time_until(lambda: not len(scene.state.missiles)) == 2500


def test_shotgun_pellets_fill_a_square_of_700_at_8192():
    # At this range the square is 60 wide, and the target covers 30 by 56 of it.
    scene = duel(Weapon.SHOTGUN, 14 + 15 + 30 * 8192 / 700)
    where = scene.blue.body.origin.x
    for _ in range(200):
        scene.arm(scene.red, Weapon.SHOTGUN)
        scene.red.busy_ms = 0
        scene.put(scene.blue, where, height=22)
        scene.shoot(scene.red)
    assert (PLENTY - scene.blue.health) / (200 * 110) == pytest.approx(30 * 56 / 60**2, abs=0.04)


def test_the_rail_passes_through_four_players():
    scene = duel(Weapon.RAIL, sizes=(1, 5))
    for number, victim in enumerate(scene.players[1:]):
        scene.put(victim, 100 * number)
        victim.health = 150
    scene.shoot(scene.red)
    assert [victim.health for victim in scene.players[1:]] == [50, 50, 50, 50, 150]


def test_walls_stop_shots_and_clip_does_not():
    wall = '{{ from = [-360, -99, 0], to = [-350, 99, 200], material = "{}" }}'
    assert damage_of_one_shot(duel(Weapon.RAIL, blocks=wall.format("solid"))) == 0
    assert damage_of_one_shot(duel(Weapon.RAIL, blocks=wall.format("clip"))) == 100


def test_switching_takes_200_down_and_250_up():
    scene = duel(Weapon.RAIL)
    scene.red.controls.weapon, scene.red.controls.fire = Weapon.MACHINEGUN, True
    scene.step()
    assert scene.time_until(lambda: scene.red.weapon == Weapon.MACHINEGUN) == 200
    assert scene.time_until(lambda: scene.blue.health < PLENTY) == 250 + 50  # it fires a step later


def test_switching_waits_for_the_refire_time():
    scene = duel(Weapon.RAIL)
    scene.shoot(scene.red)
    scene.red.controls.weapon = Weapon.MACHINEGUN
    assert scene.time_until(lambda: scene.red.weapon == Weapon.MACHINEGUN) == 1500 + 200


def test_an_empty_weapon_does_nothing():
    scene = duel(Weapon.RAIL)
    scene.red.ammo[Weapon.RAIL] = 0
    scene.shoot(scene.red)
    assert (scene.blue.health, scene.red.ammo[Weapon.RAIL], scene.red.busy_ms) == (PLENTY, 0, 500)


def test_splash_fades_with_distance_to_the_box_and_is_halved_for_the_shooter():
    scene = duel(Weapon.ROCKET, 75)
    scene.red.controls.pitch = 90
    scene.shoot(scene.red)
    assert PLENTY - scene.blue.health == pytest.approx(100 * (1 - 60 / 120), abs=1)
    assert PLENTY - scene.red.health == pytest.approx(50, abs=1)
    assert scene.red.body.velocity.z == pytest.approx(500, abs=5)  # the push is not halved


def test_a_wall_shelters_from_splash():
    scene = duel(Weapon.ROCKET, 75, blocks="{ from = [-375, -99, 0], to = [-365, 99, 200] }")
    scene.red.controls.pitch = 90
    assert damage_of_one_shot(scene) == 0


def test_knockback_is_five_times_the_damage_and_pushes_teammates_unhurt():
    scene = duel(Weapon.RAIL, sizes=(2, 1))
    mate = scene.players[1]
    scene.put(mate, -350)
    scene.put(scene.blue, 0, 300)
    scene.shoot(scene.red)
    assert np.linalg.norm(tuple(mate.body.velocity)) == pytest.approx(500, abs=3)
    assert (mate.health, mate.body.timer_ms) == (100, 200 - 50)


@pytest.mark.parametrize(("armour", "health_lost", "armour_left"), [(100, 34, 34), (10, 90, 0)])
def test_armour_absorbs_66_percent_while_it_lasts(armour, health_lost, armour_left):
    scene = duel(Weapon.RAIL)
    scene.blue.armour = armour
    assert (damage_of_one_shot(scene), scene.blue.armour) == (health_lost, armour_left)


@pytest.mark.parametrize("weapon", [Weapon.RAIL, Weapon.ROCKET])
def test_quad_triples_and_the_battle_suit_halves(weapon):
    scene = duel(weapon)
    scene.red.powerup_until_ms[Powerup.QUAD] = NEVER
    scene.blue.powerup_until_ms[Powerup.BATTLE_SUIT] = NEVER
    assert damage_of_one_shot(scene) == 150


@pytest.mark.parametrize(("skill", "handicap"), [(1, 50), (2, 70), (3, 90), (5, 100)])
def test_low_skills_carry_a_handicap(skill, handicap):
    scene = duel(Weapon.RAIL, skills=(skill, 4))
    assert damage_of_one_shot(scene) == handicap
    scene.red.body.origin = Vec(0, 0, -9999)
    scene.step()
    scene.time_until(lambda: scene.red.alive)
    assert scene.red.health == handicap + 25
