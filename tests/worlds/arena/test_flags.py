from fraglab.game import events
from fraglab.game.events import EventKind
from fraglab.game.items import Holdable
from fraglab.game.rules import NOBODY, Side
from tests.support.scenes import BLUE_FLAG, RED_FLAG, Scene


def visit(scene, player, *spot):
    scene.put(player, *spot)
    scene.step()


def with_red_carrier(**options):
    scene = Scene(**options)
    visit(scene, scene.red, *BLUE_FLAG)
    visit(scene, scene.red, -100)
    return scene


def story(scene):
    all_events = scene.match.result().events
    return [
        (EventKind(e["kind"]).name, e["actor"]) for e in all_events if e["kind"] != EventKind.DEATH
    ]


def dropped_blue_flag(scene):
    scene.put(scene.red, -100, yaw=135)
    scene.strike_down(scene.red, scene.blue)
    scene.wait(1000)
    return scene.state.items[len(scene.match.level.items) + Side.BLUE].origin


def test_bringing_the_flag_home_captures_and_resets_it():
    scene = with_red_carrier()
    visit(scene, scene.red, *RED_FLAG)
    assert story(scene) == [("FLAG_GRAB", 0), ("CAPTURE", 0)]
    assert scene.state.flags[Side.BLUE].home
    assert not scene.red.carrying


def test_there_is_no_capture_while_the_own_flag_is_away():
    scene = with_red_carrier()
    visit(scene, scene.blue, *RED_FLAG)
    visit(scene, scene.blue, 300)
    visit(scene, scene.red, *RED_FLAG)
    assert story(scene) == [("FLAG_GRAB", 0), ("FLAG_GRAB", 1)]


def test_touching_the_own_dropped_flag_returns_it():
    scene = with_red_carrier()
    flag = dropped_blue_flag(scene)
    visit(scene, scene.blue, flag.x, flag.y)
    assert story(scene) == [("FLAG_GRAB", 0), ("FLAG_DROP", 0), ("FLAG_RETURN", 1)]


def test_a_teammate_can_carry_a_dropped_flag_on():
    scene = with_red_carrier(sizes=(2, 1))
    flag = dropped_blue_flag(scene)
    visit(scene, scene.players[1], flag.x, flag.y)
    visit(scene, scene.players[1], *RED_FLAG)
    assert story(scene)[2:] == [("FLAG_PICKUP", 1), ("CAPTURE", 1)]


def test_a_dropped_flag_goes_home_after_30_seconds():
    scene = with_red_carrier()
    dropped_blue_flag(scene)
    assert 1000 + scene.time_until(lambda: scene.state.flags[Side.BLUE].home) == 30_000
    assert story(scene)[-1] == ("FLAG_RETURN", NOBODY)


def test_a_flag_that_lands_where_nothing_may_lie_goes_home_at_once():
    scene = with_red_carrier(
        blocks='{ from = [-400, -200, 0], to = [-130, 200, 20], material = "pit" }'
    )
    dropped_blue_flag(scene)
    assert story(scene)[-1] == ("FLAG_RETURN", NOBODY)


def test_the_personal_teleporter_drops_the_flag():
    scene = with_red_carrier()
    scene.red.holdable, scene.red.controls.use = Holdable.TELEPORTER, True
    scene.step()
    assert story(scene)[-1] == ("FLAG_DROP", 0)
    assert scene.red.body.origin.y == -400  # a spawn point


def test_a_frag_notes_a_carrier_killed_near_the_stand():
    scene = with_red_carrier()
    scene.put(scene.red, 600, 200)
    scene.strike_down(scene.red, scene.blue)
    assert scene.events()["circumstances"] == events.VICTIM_CARRIED_FLAG | events.NEAR_OWN_STAND


def test_a_frag_notes_that_the_victim_had_hurt_the_carrier_nearby():
    scene = with_red_carrier(sizes=(2, 1))
    scene.put(scene.red, 200)
    scene.put(scene.blue, 600, yaw=180)
    scene.shoot(scene.blue)
    scene.strike_down(scene.blue, scene.players[1])
    assert scene.events()["circumstances"] == events.VICTIM_HURT_CARRIER | events.NEAR_OWN_CARRIER
