import numpy as np
import pytest

from fraglab.game.events import EventKind
from fraglab.game.items import ITEM_KINDS, Holdable, Powerup
from fraglab.game.rules import NEVER, NOBODY
from fraglab.game.weapons import Weapon
from fraglab.teams.observation import Role
from fraglab.worlds.arena.bot.mind import Behaviour, Task
from fraglab.worlds.arena.bot.traits import traits_at
from tests.support.scenes import BLUE_FLAG, BUILT_IN_MAPS, REAL_MAPS, RED_FLAG, Scene, live_match


def bot_facing_east(enemy_at, **options):
    """The enemy looks at the bot, and cannot be killed."""
    scene = Scene(**options)
    scene.put(scene.red, -400)
    scene.put(
        scene.blue,
        enemy_at[0] - 400,
        enemy_at[1],
        yaw=np.degrees(np.arctan2(*enemy_at[::-1])) + 180,
    )
    scene.red.is_bot, scene.red.mind.last_health, scene.blue.health = True, 100, 10**6
    scene.state.teleport_ms = scene.red.teleported_ms = -NEVER
    scene.red.mind.next_think_ms = 0
    return scene


def notices(scene):
    scene.step()
    return scene.red.mind.target.enemy != NOBODY


def at(distance, degrees):
    return distance * np.cos(np.radians(degrees)), distance * np.sin(np.radians(degrees))


@pytest.mark.parametrize(
    ("distance", "degrees", "seen"),
    [(100, 44, True), (100, 47, False), (405, 55, True), (405, 58, False)],
)
def test_the_view_widens_from_90_degrees_with_distance(distance, degrees, seen):
    assert notices(bot_facing_east(at(distance, degrees))) == seen


def test_a_hurt_bot_presses_use_only_once_it_has_a_medkit():
    scene = bot_facing_east((300, 0))
    scene.red.health = scene.red.mind.last_health = 30
    scene.wait(1000)
    assert scene.red.mind.target.enemy != NOBODY and not scene.red.controls.use
    scene.red.holdable = Holdable.MEDKIT
    assert scene.time_until(lambda: scene.red.health > 100) <= 200


def test_an_enemy_behind_is_noticed_only_when_it_fires():
    assert not notices(bot_facing_east((-200, 0)))
    scene = bot_facing_east((-200, 0))
    scene.blue.controls.fire = True
    assert notices(scene)


@pytest.mark.parametrize(("height", "seen"), [(200, False), (45, True)])
def test_a_wall_hides_an_enemy_unless_the_head_shows(height, seen):
    wall = f"{{ from = [-140, -99, 0], to = [-130, 99, {height}] }}"
    assert notices(bot_facing_east((300, 0), blocks=wall)) == seen


@pytest.mark.parametrize(
    ("west", "east", "seen"), [(-500, -300, False), (-200, 0, False), (-500, 0, True)]
)
def test_bots_do_not_see_through_the_surface_of_water(west, east, seen):
    water = f'{{ from = [{west}, -99, 0], to = [{east}, 99, 200], material = "water" }}'
    scene = bot_facing_east((300, 0), blocks=water)
    scene.red.mind.next_think_ms = scene.state.time_ms + 100  # when both know that they are wet
    scene.step()
    assert notices(scene) == seen


def test_an_invisible_enemy_goes_unnoticed():
    scene = bot_facing_east((200, 0))
    scene.blue.powerup_until_ms[Powerup.INVISIBILITY] = NEVER
    assert not notices(scene)


@pytest.mark.parametrize(("skill", "reaction_ms"), [(4, 1000), (5, 0)])
def test_a_bot_holds_its_fire_for_its_reaction_time(skill, reaction_ms):
    scene = bot_facing_east((500, 0), skills=(skill, 4))
    assert scene.time_until(lambda: scene.red.controls.fire) - 50 == pytest.approx(
        reaction_ms, abs=100
    )


def test_a_bot_turns_to_an_enemy_only_after_half_its_reaction_time():
    scene = bot_facing_east(at(300, 40))
    scene.red.mind.aim.yaw = 0
    assert scene.time_until(lambda: scene.red.controls.yaw > 5) == pytest.approx(550, abs=50)


@pytest.mark.parametrize(
    ("slugs", "health", "behaviour"),
    [(6, 100, Behaviour.FIGHT), (5, 100, Behaviour.RETREAT), (6, 79, Behaviour.RETREAT)],
)
def test_only_a_healthy_and_well_armed_bot_stands_to_fight(slugs, health, behaviour):
    scene = bot_facing_east((300, 0))
    scene.arm(scene.red, Weapon.RAIL, slugs)
    scene.red.health = health
    scene.step()
    assert scene.red.mind.behaviour == behaviour


@pytest.mark.parametrize(("skill", "share"), [(4, 0.5 / (0.5 + 1 + 10)), (5, 0)])
def test_in_a_fight_a_bot_crouches_for_half_a_second_on_one_thought_in_a_hundred(skill, share):
    """It does not in the air, which is most of the time for a bot that has just hopped."""
    scene, bouts = bot_facing_east((300, 0), skills=(skill, 4)), []
    for _ in range(6000):
        scene.arm(scene.red, Weapon.RAIL)
        scene.red.busy_ms = 1000
        scene.step(2)
        bouts.append(scene.red.body.crouching)
    assert share / 4 <= np.mean(bouts) <= share


def test_a_bot_chases_an_enemy_that_slips_out_of_sight():
    scene = bot_facing_east((300, 0), blocks="{ from = [200, -512, 0], to = [220, -100, 300] }")
    scene.arm(scene.red, Weapon.RAIL)
    scene.step()
    scene.put(scene.blue, 400, -400)
    scene.step(2)
    assert scene.red.mind.behaviour == Behaviour.CHASE


def test_traits_blend_between_skills_1_and_4():
    assert traits_at(2).view_factor == pytest.approx(0.25 + (0.9 - 0.25) / 3)
    assert (traits_at(1).turn_rate, traits_at(5).turn_rate) == (240, 360)


def test_more_skill_wins_more_fights():
    frags = np.zeros(2)
    for seed in range(8):
        match = live_match("field", skills=(5, 4), seed=seed)
        match.advance()
        frags += match.result().count_by_team(match.result().frags)
    better, worse = frags
    assert better > 1.3 * worse


def hearers_of_stock_orders(scene, after_ms):
    """Both leaders speak then."""
    for leader in scene.state.leaders:
        leader.speak_at_ms = scene.state.time_ms + after_ms
    scene.state.players.numpy["mind"]["duty"]["order"] = Role.NONE
    scene.wait(after_ms)
    return [(p.side, p.mind.duty.order) for p in scene.players if p.mind.duty.order != Role.NONE]


def test_of_all_stock_orders_one_to_attack_is_understood_in_20_seconds():
    scene = Scene(sizes=(3, 3))
    heard = [hearers_of_stock_orders(scene, 10_000) for _ in range(20)]
    assert [len(hearers) for hearers in heard] == [1, 0] * 10
    assert {hearers[0] for hearers in heard[::2]} == {(0, Role.ATTACK), (1, Role.ATTACK)}


def lone_bot(order, **options):
    scene = Scene(**options)
    scene.blue.alive, scene.blue.respawn_at_ms = False, NEVER
    scene.state.plain_wording.rests_until_ms = NEVER
    scene.red.is_bot, scene.red.mind.duty.order = True, order
    return scene


def test_a_defender_goes_to_its_flag():
    scene = lone_bot(Role.DEFEND)
    scene.put(scene.red, 600)
    scene.time_until(
        lambda: np.hypot(*np.subtract(tuple(scene.red.body.origin)[:2], RED_FLAG)) < 70, 12_000
    )
    assert scene.red.mind.duty.task == Task.DEFEND


def test_an_escort_joins_the_carrier_and_stops_near_it():
    scene = lone_bot(Role.NONE, sizes=(2, 1))
    carrier = scene.players[1]
    scene.put(carrier, *BLUE_FLAG)
    scene.red.mind.duty.order, scene.red.mind.duty.order_at_ms = Role.ESCORT, 500
    scene.wait(12_000)
    assert 60 < np.linalg.norm(tuple(scene.red.body.origin - carrier.body.origin)) <= 112


@pytest.mark.parametrize(("team", "takes_it"), [("stock", True), ("no-detours", False)])
def test_an_attacker_detours_for_a_weapon_unless_its_team_declines(team, takes_it):
    scene = lone_bot(
        Role.ATTACK, first=team, more='items = [{ kind = "weapon_railgun", at = [[0, 100, 0]] }]'
    )
    scene.put(scene.red, -600, 400)
    scene.time_until(lambda: scene.red.carrying)
    assert (ITEM_KINDS["weapon_railgun"] in scene.events(EventKind.ITEM)["detail"]) == takes_it


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", BUILT_IN_MAPS + REAL_MAPS)
def test_an_unopposed_bot_captures_within_a_minute(name, side, request):
    if name in REAL_MAPS:
        request.getfixturevalue("openarena")
    match = live_match(name, first="rush", sizes=(1, 0), minutes=1, side=side)
    match.advance()
    assert len(match.result().of_kind(EventKind.CAPTURE)) > 0
