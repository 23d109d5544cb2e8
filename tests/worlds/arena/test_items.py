import pytest

from fraglab.game.events import EventKind
from fraglab.game.items import ITEM_KINDS, Holdable, Powerup
from fraglab.game.rules import NEVER
from fraglab.game.weapons import Weapon
from tests.support.scenes import Scene


def on_item(kind, x=0, y=0):
    scene = Scene(more=f'items = [{{ kind = "{kind}", at = [[0, 0, 0]] }}]')
    scene.put(scene.red, x, y)
    return scene


def pickups(scene):
    return len(scene.events(EventKind.ITEM))


def drops(scene):
    names = list(ITEM_KINDS)
    lying = list(scene.state.items)[len(scene.match.level.items) :]
    return {names[item.kind]: item.quantity for item in lying if item.appears_ms != NEVER}


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("item_health_small", 100, 105),
        ("item_health", 50, 75),
        ("item_health", 90, 100),
        ("item_health_large", 20, 70),
        ("item_health_mega", 150, 200),
    ],
)
def test_health_and_its_caps(kind, before, after):
    scene = on_item(kind)
    scene.red.health = before
    scene.step()
    assert scene.red.health == after


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [("item_armor_shard", 0, 5), ("item_armor_combat", 100, 150), ("item_armor_body", 150, 200)],
)
def test_armour_and_its_cap(kind, before, after):
    scene = on_item(kind)
    scene.red.armour = before
    scene.step()
    assert scene.red.armour == after


@pytest.mark.parametrize(
    ("kind", "weapon", "before", "after"),
    [
        ("weapon_railgun", Weapon.RAIL, 3, 10),
        ("weapon_railgun", Weapon.RAIL, 10, 11),
        ("weapon_lightning", Weapon.LIGHTNING, 0, 100),
        ("weapon_plasmagun", Weapon.PLASMA, 0, 50),
        ("ammo_rockets", Weapon.ROCKET, 3, 8),
        ("ammo_bullets", Weapon.MACHINEGUN, 180, 200),
    ],
)
def test_weapons_top_ammo_up_and_boxes_add_to_it(kind, weapon, before, after):
    scene = on_item(kind)
    scene.red.ammo[weapon] = before
    scene.step()
    assert scene.red.ammo[weapon] == after


def test_health_is_left_lying_at_the_cap():
    scene = on_item("item_health")
    scene.step()
    assert pickups(scene) == 0


@pytest.mark.parametrize(
    ("x", "y", "taken"), [(-50, 0, 1), (-51, 0, 0), (44, 0, 1), (45, 0, 0), (0, 36, 1), (0, -37, 0)]
)
def test_reach_runs_from_minus_50_to_44_in_x_and_36_in_y(x, y, taken):
    scene = on_item("item_armor_shard", x, y)
    scene.step()
    assert pickups(scene) == taken


@pytest.mark.parametrize(
    ("kind", "seconds"),
    [
        ("weapon_shotgun", 5),
        ("item_armor_shard", 25),
        ("item_health_mega", 35),
        ("ammo_slugs", 40),
        ("holdable_medkit", 60),
        ("item_quad", 120),
    ],
)
def test_respawn_times(kind, seconds):
    scene = on_item(kind)
    scene.wait(60_000 if kind == "item_quad" else 50)
    scene.red.health, scene.red.holdable = 50, Holdable.NONE
    scene.wait(seconds * 1000)
    first, second = scene.events(EventKind.ITEM)["time_ms"]
    assert second - first == seconds * 1000


def test_a_powerup_first_appears_after_30_to_60_seconds_and_lasts_30():
    scene = on_item("item_haste")
    scene.wait(60_000)
    (taken_ms,) = scene.events(EventKind.ITEM)["time_ms"]
    assert 30_000 <= taken_ms <= 60_000
    assert scene.red.powerup_until_ms[Powerup.HASTE] == taken_ms + 30_000


def test_health_and_armour_over_100_fall_by_one_a_second():
    scene = Scene()
    scene.red.health, scene.red.armour, scene.red.next_second_ms = 103, 150, 1050
    scene.wait(5000)
    assert (scene.red.health, scene.red.armour) == (100, 145)


def test_regeneration_gives_15_up_to_110_and_then_5():
    scene = Scene()
    scene.red.health, scene.red.next_second_ms = 84, 1050
    scene.red.powerup_until_ms[Powerup.REGENERATION] = NEVER
    scene.wait(3000)
    assert scene.red.health == 115  # 99, 110, 115


def test_the_medkit_sets_health_to_125():
    scene = on_item("holdable_medkit")
    scene.step()
    scene.red.health, scene.red.controls.use = 10, True
    scene.step()
    assert (scene.red.health, scene.red.holdable) == (125, Holdable.NONE)


def test_a_key_that_was_already_down_uses_nothing():
    scene = on_item("holdable_medkit")
    scene.red.health, scene.red.controls.use = 10, True
    scene.step(5)
    assert (scene.red.health, scene.red.holdable) == (10, Holdable.MEDKIT)


def test_death_drops_the_weapon_in_hand_and_powerups_for_30_seconds():
    scene = Scene()
    scene.put(scene.red, -100, yaw=180)
    scene.arm(scene.red, Weapon.ROCKET, 2)
    scene.red.armour, scene.red.powerup_until_ms[Powerup.QUAD] = 50, 12_600
    scene.strike_down(scene.red, scene.blue)
    assert drops(scene) == {"weapon_rocketlauncher": 10, "item_quad": 12}
    assert scene.time_until(lambda: not drops(scene)) == 30_000


def test_a_dropped_weapon_adds_its_full_quantity():
    scene = Scene()
    scene.put(scene.red, -100, yaw=180)
    scene.arm(scene.red, Weapon.RAIL, 1)
    scene.strike_down(scene.red, scene.blue)
    scene.blue.ammo[Weapon.RAIL] = 15
    scene.wait(1000)
    scene.put(scene.blue, scene.state.items[-1].origin.x)
    scene.step()
    assert scene.blue.ammo[Weapon.RAIL] == 25


def test_a_player_comes_back_after_1700_ms_with_125_health_and_100_bullets():
    scene = Scene()
    scene.red.ammo[Weapon.RAIL] = 5
    scene.strike_down(scene.red, scene.blue)
    assert not drops(scene)  # nobody drops a machinegun
    assert 1700 <= scene.time_until(lambda: scene.red.alive) <= 2000
    assert (scene.red.health, scene.red.armour, scene.red.weapon) == (125, 0, Weapon.MACHINEGUN)
    assert (scene.red.ammo[Weapon.MACHINEGUN], scene.red.ammo[Weapon.RAIL]) == (100, 0)
