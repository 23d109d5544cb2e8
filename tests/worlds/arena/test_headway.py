"""Bots find their way on from odd places, and count as stuck where they cannot."""

import pytest

from fraglab.game.events import EventKind
from fraglab.game.rules import NEVER
from fraglab.maps.toml_map import read_toml_map
from fraglab.navigation.routes import NO_HUB
from fraglab.state.level_builder import build_level
from fraglab.state.level_layout import lay_out
from fraglab.teams.observation import Role
from fraglab.worlds.arena.world import ArenaMatch
from tests.support.aas_writer import aas_bytes
from tests.support.scenes import UNFILED, Scene, level_of, map_text, spec_on

# Two slopes, too steep to stand on, meet along the x axis. The ends are open.
GUTTER = """ramps = [
    { from = [-400, 0, 0], to = [400, 120, 200], rises = "+y" },
    { from = [-400, -120, 0], to = [400, 0, 200], rises = "-y" },
]"""
BRIDGE = "{ from = [-32, -200, 200], to = [32, 200, 208] }"
CELL = ", ".join(
    f"{{ from = [{x}, {y}, 0], to = [{x + width}, {y + depth}, 300] }}"
    for x, y, width, depth in (
        (-300, -200, 600, 16),
        (-300, 184, 600, 16),
        (-300, -200, 16, 400),
        (284, -200, 16, 400),
    )
)


def lone_attacker(**options):
    scene = Scene(**options)
    scene.blue.alive, scene.blue.respawn_at_ms = False, NEVER
    scene.red.is_bot, scene.red.mind.duty.order = True, Role.ATTACK
    scene.step(4)
    return scene


@pytest.mark.parametrize("seed", range(5))
def test_a_bot_slides_out_of_a_gutter(seed):
    scene = lone_attacker(blocks=BRIDGE, more=GUTTER, seed=seed)
    scene.put(scene.red, 0, height=208)  # so the last node that it knows of is straight above it
    scene.step(2)
    scene.put(scene.red, 0, height=30)
    # Air control gives 320 a second each second, so the 415 to either end take 1.7 s.
    assert scene.time_until(lambda: abs(scene.red.body.origin.x) > 415) < 5000
    scene.time_until(lambda: scene.red.carrying, 10_000)


def test_a_bot_in_a_sealed_cell_is_stuck_however_it_runs_about():
    scene = lone_attacker(blocks=CELL)
    scene.put(scene.red, 0)
    scene.wait(60_000)
    assert scene.match.result().longest_stuck_ms > 50_000


def test_a_bot_without_a_goal_is_stuck():
    scene = Scene()
    scene.blue.alive, scene.blue.respawn_at_ms = False, NEVER
    scene.state.plain_wording.rests_until_ms = NEVER
    scene.state.items.numpy["place"]["hub"] = NO_HUB
    scene.red.is_bot = True
    scene.wait(20_000)
    assert scene.match.result().stuck_ms > 15_000


def test_a_bot_sets_out_from_where_the_aas_file_has_no_area(caplog):
    text = map_text().replace("flag = [-900", "flag = [-200")  # the file has only x > -300
    layout = lay_out(read_toml_map("test", text.encode(), "test.toml"))
    level = build_level(layout, aas_bytes(fork=(2, 0)))
    assert len(level.routes.atlas.areas) > 0
    assert "no way from the spawn point at x = -900, y = -400" in caplog.text
    match = ArenaMatch(level, spec_on(UNFILED, sizes=(1, 0), minutes=0.2))  # before any order
    match.advance()
    assert len(match.result().of_kind(EventKind.FLAG_GRAB)) > 0


@pytest.mark.parametrize(
    ("at", "cause"),
    [("0, 0, 0", "in a wall, at x = 0, y = 0"), ("0, 900, 0", "with no floor under it")],
)
def test_a_toml_map_that_loses_an_item_still_opens_and_names_it(at, cause, caplog):
    block = "{ from = [-64, -64, 0], to = [64, 64, 64] }"
    level_of(map_text(block, f'items = [{{ kind = "item_quad", at = [[{at}]] }}]'))
    assert f"(item_quad) {cause}" in caplog.text


def test_a_toml_maps_buried_spawn_point_is_named(caplog):
    level_of(map_text("{ from = [-720, -420, 0], to = [-680, -380, 99] }"))
    assert "spawn point that is in a wall or cut off from the flags, at x = -700" in caplog.text
