import numpy as np
import pytest

from fraglab.compiled import Vec
from fraglab.diagnostics.map_check import try_maps
from fraglab.errors import UserError
from fraglab.game.events import EventKind, Hazard
from fraglab.game.items import Powerup
from fraglab.game.rules import NEVER
from fraglab.game.weapons import Weapon
from fraglab.maps.bsp import read_bsp
from fraglab.maps.bsp_map import blueprint_of
from fraglab.matches.progress import silent
from fraglab.matches.settings import PlaySettings
from fraglab.navigation.areas import LinkKind
from fraglab.navigation.routes import time_by_grid
from fraglab.state.level_builder import build_level
from fraglab.state.level_layout import lay_out
from fraglab.teams.observation import Role
from fraglab.worlds.arena.bot.mind import NO_SWITCH
from fraglab.worlds.arena.world import ArenaMatch
from tests.support.bsp_writer import ENTITIES, FLOOR, bsp_bytes
from tests.support.scenes import (
    ARENA,
    STANDING,
    UNFILED,
    Scene,
    find_map,
    level_of,
    map_text,
    spec_on,
)

DOOR = ((100, -64, 0), (116, 64, 128))
WALLS = [
    ({"classname": "func_static"}, ((100, low, 0), (116, high, 400)))
    for low, high in ((-512, -64), (64, 512))
]


def level_with(*things, entities=ENTITIES, floor=FLOOR):
    """Each thing is an entity's keys, and the box of its model or None."""
    models = [floor]
    for keys, box in things:
        if box:
            keys = keys | {"model": f"*{len(models)}"}
            models.append(box)
        entities += "{" + " ".join(f'"{key}" "{value}"' for key, value in keys.items()) + "}"
    return build_level(lay_out(blueprint_of(read_bsp("test", bsp_bytes(entities, models)))))


def scene_with(*things):
    scene = Scene(level=level_with(*things))
    scene.put(scene.red, -300)
    scene.put(scene.blue, -300, 300)
    return scene, scene.state.machinery.poses[0] if len(scene.state.machinery.poses) else None


def captures_alone(level):
    match = ArenaMatch(level, spec_on(UNFILED, first="rush", sizes=(1, 0), minutes=1))
    match.advance(stop_at=[EventKind.CAPTURE])
    return not match.is_over


def test_a_door_opens_within_120_by_its_size_less_8_at_400_and_waits_2_seconds():
    scene, door = scene_with(({"classname": "func_door", "angle": -1}, DOOR))
    scene.put(scene.red, 100 - 15 - 125)
    scene.wait(500)
    assert door.offset.z == 0
    scene.put(scene.red, 100 - 15 - 118)
    assert scene.time_until(lambda: door.offset.z == 130 - 8) == 100 + 350
    scene.put(scene.red, -300)
    assert scene.time_until(lambda: door.offset.z < 122) == 2050


def test_a_shut_door_stops_players_and_shots():
    scene, _ = scene_with(({"classname": "func_door", "targetname": "nobody"}, DOOR))
    scene.put(scene.blue, 300)
    scene.red.controls.wish = Vec(1, 0, 0)
    scene.wait(2000)
    scene.arm(scene.red, Weapon.RAIL)
    scene.shoot(scene.red)
    assert (scene.red.body.origin.x, scene.blue.health) == (pytest.approx(84.9, abs=0.1), 100)


@pytest.mark.parametrize(("flags", "survives"), [(0, True), (4, False)])
def test_a_blocked_door_hurts_and_turns_back_unless_it_is_a_crusher(flags, survives):
    keys = {"classname": "func_door", "angle": -1, "health": 1, "dmg": 10, "spawnflags": flags}
    scene, door = scene_with((keys, DOOR))
    scene.shoot(scene.red)
    scene.time_until(lambda: door.offset.z == 122)
    scene.put(scene.red, 108)
    scene.wait(3000)
    assert (scene.red.health, scene.red.alive) == (90 if survives else 0, survives)
    assert list(scene.events()["detail"]) == [Hazard.OTHER] * (not survives)


def test_a_lift_rests_low_rises_at_200_and_returns_a_second_after_it_is_left():
    lift = ((0, -64, 200), (128, 64, 208))
    scene, pose = scene_with(({"classname": "func_plat", "height": 200}, lift))
    scene.put(scene.red, 64, height=8)
    assert scene.time_until(lambda: pose.offset.z == 200) == 100 + 1000
    scene.wait(3000)
    assert scene.red.body.origin.z == pytest.approx(208 + STANDING, abs=0.2)
    scene.put(scene.red, -300)
    assert scene.time_until(lambda: pose.offset.z < 200) == 1050


def test_a_bobbing_platform_carries_its_rider_on_a_sine_of_4_seconds():
    keys = {"classname": "func_bobbing", "spawnflags": 2}
    scene, pose = scene_with((keys, ((0, -64, 100), (128, 64, 108))))
    scene.put(scene.red, 64, pose.offset.y, height=108)
    for time_ms, y in ((1000, 32), (2000, 0), (3000, -32)):
        scene.match.advance(time_ms)
        assert scene.red.body.origin.y == pytest.approx(y, abs=0.01)


def test_a_train_goes_round_its_corners_at_100():
    corners = [
        ({"classname": "path_corner", "targetname": a, "target": b, "origin": at}, None)
        for a, b, at in (("a", "b", "0 0 200"), ("b", "a", "0 300 200"))
    ]
    scene, pose = scene_with(({"classname": "func_train", "target": "a"}, DOOR), *corners)
    for time_ms, y in ((1000, 100), (3000, 300), (5500, 50), (7000, 100)):
        scene.match.advance(time_ms)
        assert pose.offset.y == pytest.approx(y)


def test_a_chain_of_targets_gives_and_strips_for_one_side_only():
    scene, _ = scene_with(
        ({"classname": "trigger_multiple", "target": "a", "spawnflags": 1}, DOOR),
        ({"classname": "target_relay", "targetname": "a", "target": "b"}, None),
        ({"classname": "target_give", "targetname": "b", "target": "gun"}, None),
        ({"classname": "target_remove_powerups", "targetname": "b"}, None),
        ({"classname": "weapon_railgun", "targetname": "gun", "count": 3}, None),
    )
    for player, y in ((scene.blue, -40), (scene.red, 40)):
        player.powerup_until_ms[Powerup.QUAD] = NEVER
        scene.put(player, 108, y)
    scene.step()
    kit = [(p.ammo[Weapon.RAIL], p.powerup_until_ms[Powerup.QUAD]) for p in scene.players]
    assert kit == [(3, 0), (0, NEVER)]


@pytest.mark.parametrize("health", [0, 1], ids=["pressed", "shot"])
def test_a_bot_opens_a_door_by_its_buttons(health):
    button = {"classname": "func_button", "target": "gate", "angle": 90, "health": health}
    buttons = [(button, ((x, 300, 16), (x + 32, 316, 64))) for x in (-100, 250)]
    door = {"classname": "func_door", "angle": -1, "targetname": "gate", "wait": 4}, DOOR
    assert captures_alone(level_with(door, *WALLS, *buttons))
    with pytest.raises(UserError, match="no way between its flags"):
        level_with(door, *WALLS, buttons[0])


def test_a_bot_shoots_a_door_open_from_either_side():
    door = {"classname": "func_door", "angle": -1, "health": 1}, DOOR
    assert captures_alone(level_with(door, *WALLS))


def test_a_bot_shoots_a_door_open_though_an_enemy_is_at_its_back():
    scene, door = scene_with(({"classname": "func_door", "angle": -1, "health": 1}, DOOR), *WALLS)
    scene.put(scene.red, -100, yaw=180)
    scene.put(scene.blue, -400)
    scene.blue.health, scene.red.is_bot, scene.red.mind.duty.order = 10**6, True, Role.ATTACK
    scene.time_until(lambda: door.offset.z > 0, 5000)
    assert scene.red.mind.target.enemy == scene.blue.number


@pytest.mark.parametrize("zone", [(76, 84), (108, 132)], ids=["near side", "far side"])
def test_routes_go_round_a_door_from_the_side_where_it_does_not_open(zone):
    walls = [({"classname": "func_static"}, ((100, -512, 0), (116, -64, 400)))]
    walls += [({"classname": "func_static"}, ((100, 64, 0), (116, 420, 400)))]
    door = {"classname": "func_door", "angle": -1, "targetname": "gate"}, DOOR
    mat = (
        {"classname": "trigger_multiple", "target": "gate"},
        ((zone[0], -64, 0), (zone[1], 64, 16)),
    )
    level = level_with(door, mat, *walls)
    red, blue = level.items[0].place, level.items[1].place
    times = time_by_grid(level.routes, red.node, blue), time_by_grid(level.routes, blue.node, red)
    through, around = times if zone[0] < 100 else times[::-1]
    assert through == pytest.approx(800 * 0.33, rel=0.1)
    assert around > 1150 * 0.33  # by the end of the wall
    assert captures_alone(level)


def test_a_door_of_two_leaves_that_opens_by_itself_is_a_way_from_both_sides():
    keys = {"classname": "func_door", "team": "a"}
    left = keys | {"angle": 90}, ((100, 0, 0), (116, 64, 128))
    right = keys | {"angle": 270}, ((100, -64, 0), (116, 0, 128))
    assert captures_alone(level_with(left, right, *WALLS))


def test_a_bot_that_holds_the_gauntlet_takes_a_gun_to_a_door():
    level = level_with(({"classname": "func_door", "angle": -1, "health": 1}, DOOR), *WALLS)
    match = ArenaMatch(level, spec_on(UNFILED, first="rush", sizes=(1, 0), minutes=1))
    bot, door = match.state.players[0], match.state.machinery.poses[0]
    while bot.mind.door_goal.switch == NO_SWITCH and not match.is_over:
        match.advance(match.state.time_ms + 50)
    bot.weapon = bot.controls.weapon = Weapon.GAUNTLET
    match.advance(match.state.time_ms + 2000)
    assert (bot.weapon, door.offset.z) == (Weapon.MACHINEGUN, 122)


def test_time_at_a_jammed_door_counts_as_stuck():
    door = {"classname": "func_door", "angle": -1, "lip": 90}, DOOR  # it rises 40, and bots are 56
    match = ArenaMatch(level_with(door, *WALLS), spec_on(UNFILED, "rush", sizes=(1, 0), minutes=1))
    match.advance()
    assert match.result().stuck_ms > 50_000


@pytest.mark.parametrize("classname", ["func_door", "func_button"])
def test_a_gate_of_any_class_is_a_way_only_if_it_slides_aside(classname):
    keys = {"classname": classname, "angle": 90, "speed": 400}
    assert captures_alone(level_with((keys, DOOR), *WALLS))
    with pytest.raises(UserError, match="no way between its flags"):
        level_with((keys | {"lip": 128}, DOOR), *WALLS)


@pytest.mark.parametrize("classname", ["func_door", "func_button"])
def test_a_mover_with_a_wait_of_minus_1_returns_at_once(classname):
    keys = {"classname": classname, "angle": -1, "speed": 400, "wait": -1, "health": 1}
    scene, pose = scene_with((keys, DOOR))
    scene.shoot(scene.red)
    scene.time_until(lambda: pose.offset.z >= 122)
    assert scene.time_until(lambda: pose.offset.z < 122, 1000) == 50


def test_a_button_that_is_blocked_waits_and_does_not_turn_back():
    scene, pose = scene_with(({"classname": "func_button", "angle": -1, "health": 1}, DOOR))
    scene.shoot(scene.red)
    scene.time_until(lambda: pose.offset.z == 126)
    scene.put(scene.red, 108)
    scene.wait(6000)
    assert (pose.offset.z, pose.heading) == (pytest.approx(56, abs=3), -1)


def test_a_team_of_doors_waits_as_its_first_and_is_wired_if_any_is():
    first = {"classname": "func_door", "angle": -1, "team": "a", "wait": 5}
    second = first | {"wait": 1, "targetname": "switch"}
    scene, pose = scene_with((first, DOOR), (second, ((100, 64, 0), (116, 192, 128))))
    scene.put(scene.red, 60)
    scene.wait(500)
    assert pose.offset.z == 0
    assert [mover.wait_ms for mover in scene.match.level.terrain.movers] == [5000, 5000]


def test_a_train_needs_a_target_to_exist_and_a_ring_to_start():
    assert len(level_with(({"classname": "func_train"}, DOOR)).terrain.movers) == 0
    scene, pose = scene_with(
        ({"classname": "func_train", "target": "a"}, DOOR),
        ({"classname": "path_corner", "targetname": "a", "target": "b", "origin": "0 0 9"}, None),
        ({"classname": "path_corner", "targetname": "b", "origin": "0 300 9"}, None),
    )
    scene.wait(1000)
    assert pose.offset == Vec(0, 0, 0)


def test_a_random_relay_fires_one_target_each_time_with_equal_odds():
    guns = {"weapon_railgun": Weapon.RAIL, "weapon_bfg": Weapon.BFG}
    scene, _ = scene_with(
        ({"classname": "trigger_multiple", "target": "relay", "wait": 0.05}, DOOR),
        (
            {"classname": "target_relay", "targetname": "relay", "target": "a", "spawnflags": 4},
            None,
        ),
        *[({"classname": "target_give", "targetname": "a", "target": gun}, None) for gun in guns],
        *[({"classname": gun, "targetname": gun, "count": 1}, None) for gun in guns],
    )
    scene.put(scene.red, 108)
    scene.step(200)
    slugs, cells = (scene.red.ammo[weapon] for weapon in guns.values())
    assert slugs + cells == 200
    assert slugs == pytest.approx(100, abs=25)  # 3.5 standard deviations


def test_a_teleporter_picks_among_its_destinations():
    exits = [
        ({"classname": "target_position", "targetname": "a", "origin": f"-200 {y} 24"}, None)
        for y in (-100, 100)
    ]
    scene, _ = scene_with(({"classname": "trigger_teleport", "target": "a"}, DOOR), *exits)
    arrivals = set()
    for _ in range(30):
        scene.put(scene.red, 108)
        scene.step()
        arrivals.add(scene.red.body.origin.y)
    assert arrivals == {-100, 100}


@pytest.mark.parametrize(
    "lift",
    [
        ({"classname": "func_plat", "height": 192}, ((172, -64, 192), (300, 64, 200))),
        ({"classname": "func_button", "angle": -1, "lip": -182}, ((172, -64, 0), (300, 64, 8))),
        ({"classname": "func_door", "angle": -1, "lip": -182}, ((172, -64, 0), (300, 64, 8))),
    ],
    ids=["plat", "button", "door"],
)
def test_a_bot_takes_a_lift_to_a_flag(lift):
    tower = {"classname": "func_static"}, ((300, -512, 0), (512, 512, 200))
    entities = ENTITIES.replace('"400 0 24"', '"400 0 224"')
    assert captures_alone(level_with(tower, lift, entities=entities))


@pytest.mark.parametrize(("speed", "is_stuck"), [(50, False), (20, True)])
def test_a_long_ride_is_progress_if_it_makes_96_units_in_3_seconds(speed, is_stuck):
    tower = {"classname": "func_static"}, ((300, -512, 0), (512, 512, 400))
    keys = {"classname": "func_plat", "height": 392, "speed": speed}
    entities = ENTITIES.replace('"400 0 24"', '"400 0 424"')
    level = level_with(tower, (keys, ((172, -64, 392), (300, 64, 400))), entities=entities)
    match = ArenaMatch(level, spec_on(UNFILED, first="rush", sizes=(1, 0), minutes=1))
    match.advance(stop_at=[EventKind.FLAG_GRAB])
    assert not match.is_over
    assert (match.result().stuck_ms > 0) == is_stuck


def test_a_bot_crosses_a_pit_on_a_bobbing_platform():
    shore = {"classname": "func_static"}, ((330, -512, -32), (700, 512, 0))
    keys = {"classname": "func_bobbing", "spawnflags": 1, "height": 85, "speed": 8}
    floor = ((-512, -512, -32), (30, 512, 0))
    assert captures_alone(level_with(shore, (keys, ((116, -64, -16), (244, 64, 0))), floor=floor))


def test_a_bot_swims_under_a_wall_and_climbs_out():
    pool = """{ from = [-1024, -512, -400], to = [-300, 512, 0] },
        { from = [300, -512, -400], to = [1024, 512, 0] },
        { from = [-300, -512, -432], to = [300, 512, -400] },
        { from = [-300, -512, -400], to = [300, 512, -4], material = "water" },
        { from = [-16, -600, -200], to = [16, 600, 500] }"""
    assert captures_alone(level_of(map_text(floor=pool)))


def test_a_bot_takes_a_jump_pad_to_an_item_in_the_air():
    level = level_with(
        ({"classname": "trigger_push", "target": "top"}, ((-32, -332, 0), (32, -268, 8))),
        ({"classname": "target_position", "targetname": "top", "origin": "150 -300 300"}, None),
        ({"classname": "weapon_bfg", "origin": "150 -300 300", "spawnflags": 1}, None),
    )
    match = ArenaMatch(level, spec_on(UNFILED, sizes=(1, 0), minutes=1))
    match.advance(stop_at=[EventKind.ITEM])
    assert match.state.players[0].owned[Weapon.BFG]


@pytest.mark.parametrize(
    "name", ["oa_bases5", "oa_bases7", "hydronex", "cbctf1", "oa_ctf2", "oa_ctf4ish"]
)
@pytest.mark.slow
def test_real_maps_with_doors_lifts_water_and_pits_play(name, openarena):
    (row,) = try_maps(PlaySettings(minutes=3), [name], 1, silent)
    assert row["reason"] is None


@pytest.mark.parametrize(
    ("name", "mode", "most"),
    [
        pytest.param("dm6ish", "ffa", 0.006, id="an item in a crack"),
        pytest.param("oa_koth2", "ffa", 0.011, id="a ladder"),
        pytest.param("oa_dm3", "duel", 0.016, id="a door that opens from one side"),
    ],
)
@pytest.mark.slow
def test_bots_get_past_what_the_games_routes_make_hard(name, mode, most, openarena):
    """Each bar is half of what bots lose there if they only follow the links."""
    source, size = find_map(name, mode=mode), 1 if mode == "duel" else 3
    results = [ARENA.play(spec_on(source, sizes=(size, size), seed=seed)) for seed in range(10)]
    assert np.mean([result.stuck_ms for result in results]) < most * 2 * size * 600_000


@pytest.mark.slow
def test_a_door_with_a_jump_pad_hidden_in_it_is_a_lift(openarena):
    """kaos2 has four, besides its real jump pads."""
    routes = ARENA.level(find_map("kaos2", mode="duel")).routes
    links = routes.atlas.links.numpy
    rides = routes.leaps.numpy[links["ride"][links["kind"] == LinkKind.LIFT]]
    assert len(set(rides["mover"].tolist())) == 4
    pads = links["start"][links["kind"] == LinkKind.PAD]
    assert len(pads)
    assert np.linalg.norm(pads[:, None] - rides["deck"], axis=2).min() > 100
