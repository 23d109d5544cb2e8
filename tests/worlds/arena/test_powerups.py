"""What bots know of powerups. The figures are those of the game's source and OpenArena's files."""

import pytest

from fraglab.game.items import ITEM_KINDS
from fraglab.game.rules import NEVER
from fraglab.worlds.arena.bot.mind import NO_ITEM
from tests.support.bsp_writer import ENTITIES, bsp_bytes
from tests.support.scenes import ARENA, Scene, find_map

POWERUP = 0  # its number among the items


def scene_with(kind, **options):
    """A bot that is held far from a powerup, and a player to take it."""
    items = f'items = [{{ kind = "{kind}", at = [[600, 0, 0]] }}]'
    scene = Scene(more=items, mode="duel", **options)
    assert scene.state.items[POWERUP].kind == ITEM_KINDS[kind]
    scene.red.mind.foes.resize(0)
    scene.put(scene.red, -900)
    scene.put(scene.blue, 900, 400)
    return scene


def appearance(scene):
    appears_ms = scene.state.items[POWERUP].appears_ms
    assert scene.state.time_ms < appears_ms < NEVER
    scene.match.advance(appears_ms)


def take(scene):
    scene.put(scene.blue, 600)
    scene.step()
    scene.put(scene.blue, 900, 400)


def is_sought(scene):
    """By a bot that chooses now, with nothing to avoid."""
    bot = scene.red
    bot.mind.item_goal.item, bot.mind.avoid_until_ms[POWERUP], bot.is_bot = NO_ITEM, 0, True
    bot.mind.next_think_ms, bot.mind.next_detour_ms = scene.state.time_ms, NEVER
    scene.step()
    bot.is_bot = False
    return bot.mind.item_goal.item == POWERUP


@pytest.mark.parametrize(("kind", "is_cleared"), [("item_quad", True), ("item_flight", False)])
def test_bots_choose_afresh_each_time_that_they_hear_a_powerup_appear(kind, is_cleared):
    scene = scene_with(kind)
    mind = scene.red.mind
    for _ in range(2):
        mind.avoid_until_ms[POWERUP] = mind.item_goal.until_ms = 1_000_000
        scene.wait(20_000)
        assert mind.avoid_until_ms[POWERUP] == mind.item_goal.until_ms == 1_000_000
        appearance(scene)
        assert mind.item_goal.until_ms < scene.state.time_ms
        assert (mind.avoid_until_ms[POWERUP] == 0) == is_cleared
        take(scene)


@pytest.mark.parametrize(("lay_s", "lingers_s"), [(5, 25), (50, 10)])
def test_invisibility_is_known_from_when_it_appears_in_spans_of_30_seconds(lay_s, lingers_s):
    scene = scene_with("item_invis")
    assert not is_sought(scene)
    appearance(scene)
    assert is_sought(scene)
    scene.wait(1000 * lay_s)
    take(scene)
    scene.wait(1000 * (lingers_s - 1))
    assert is_sought(scene)
    scene.wait(1000)
    assert not is_sought(scene)


def test_any_other_powerup_is_sought_while_it_is_away():
    scene = scene_with("item_quad")
    appearance(scene)
    take(scene)
    scene.wait(60_000)
    assert is_sought(scene)


@pytest.mark.parametrize(("team", "dropped"), [("stock", True), ("champion", False)])
def test_only_the_games_own_choice_takes_invisibility_for_a_drop(team, dropped):
    scene = scene_with("item_invis", first=team)
    appearance(scene)
    assert is_sought(scene)
    assert [candidate.dropped for candidate in scene.state.offer.candidates] == [dropped]


@pytest.mark.parametrize(("height", "seems_dropped"), [(140, False), (150, True)])
def test_an_item_that_falls_130_units_into_place_seems_a_drop(tmp_path, height, seems_dropped):
    """It rests 15 above the floor."""
    health = f'{{ "classname" "item_health" "origin" "0 0 {height}" }}'
    (tmp_path / "mine.bsp").write_bytes(bsp_bytes(ENTITIES + health))
    level = ARENA.level(find_map(str(tmp_path / "mine.bsp")))
    assert level.items[2].seems_dropped == seems_dropped
