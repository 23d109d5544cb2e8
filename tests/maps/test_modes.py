"""A map is read and laid out for a mode."""

import math
import pickle

import pytest

from fraglab.game.items import ITEM_KINDS
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.bsp import read_bsp
from fraglab.maps.bsp_map import blueprint_of
from fraglab.maps.catalogue import find_map
from fraglab.maps.toml_map import read_toml_map
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.routes import travel_time
from fraglab.state.level_builder import build_level
from fraglab.state.level_cache import load_level
from fraglab.state.level_layout import lay_out
from tests.support.aas_writer import aas_bytes
from tests.support.bsp_writer import ENTITIES, bsp_bytes
from tests.support.scenes import FLOOR, map_text

BOT_SPOTS = """
{ "classname" "item_botroam" "origin" "100 300 200" "weight" "80" }
{ "classname" "item_botroam" "origin" "100 -300 24" "notbot" "1" }
{ "classname" "item_botroam" "origin" "2000 0 24" "weight" "9" }
{ "classname" "info_camp" "origin" "-300 -300 24" }
"""


def read_for(mode, more=""):
    return blueprint_of(read_bsp("test", bsp_bytes(ENTITIES + more)), mode)


def written_for(mode, text):
    return read_toml_map("test", text.encode(), "test.toml", mode)


def floor_with(spawns, blocks=""):
    return written_for("ffa", f"blocks = [{FLOOR}, {blocks}]\nspawns = {spawns}")


@pytest.mark.parametrize(
    ("key", "modes"),
    [
        ('"notfree" "1"', ["ctf", "tdm"]),
        ('"notteam" "1"', ["duel", "ffa"]),
        ('"gametype" "tournament team"', ["tdm", "duel"]),
        ('"!gametype" "ffa"', ["ctf", "tdm", "duel"]),
    ],
)
def test_an_entity_appears_in_the_modes_that_its_keys_allow(key, modes):
    quad = f'{{ "classname" "item_quad" "origin" "0 0 24" {key} }}'
    for mode in ("ctf", "tdm", "duel", "ffa"):
        kinds = [item.kind for item in read_for(mode, quad).items]
        assert kinds == [0, 1] * (mode == "ctf") + [ITEM_KINDS["item_quad"]] * (mode in modes)


def test_without_flags_everybody_starts_at_the_free_spawn_points_that_bots_may_use():
    more = """
    { "classname" "team_CTF_redspawn" "origin" "-400 400 24" }
    { "classname" "info_player_deathmatch" "origin" "400 400 24" "nobots" "1" }
    """
    level = build_level(lay_out(read_for("tdm", more)))
    assert {(spawn.origin.x, spawn.origin.y) for spawn in level.spawns} == {(0, 200), (0, -200)}


def test_roam_and_camp_spots_come_to_rest_and_are_routed_in_every_mode():
    level = build_level(lay_out(read_for("duel", BOT_SPOTS)))
    (roam,), (camp,) = level.roam_spots, level.camp_spots
    assert roam.weight == 80
    assert tuple(roam.origin) == pytest.approx((100, 300, 15), abs=0.5)
    time = travel_time(level.routes, camp, roam.place)
    assert time == pytest.approx(math.hypot(400, 600) * 0.33 - 70, rel=0.2)
    level = build_level(lay_out(read_for("ctf", BOT_SPOTS)))
    assert (len(level.roam_spots), len(level.camp_spots)) == (1, 1)


def test_the_stands_are_the_farthest_spawn_points_of_the_main_part(caplog):
    island = "{ from = [3000, 0, -32], to = [3200, 200, 0] }"
    spawns = [[3100, 100, 0], [-800, 0, 0], [0, 300, 0], [700, 0, 0]]
    level = build_level(lay_out(floor_with(spawns, island)))
    assert [stand.origin.x for stand in level.stands] == pytest.approx([-800, 700], abs=16)
    assert level.free_spawns.count == 3
    assert "cut off from the others, at x = 3100" in caplog.text


def test_spawn_points_that_only_drop_into_the_map_are_kept():
    perches = ", ".join(
        f"{{ from = [{x - 64}, -64, 150], to = [{x + 64}, 64, 166] }}" for x in (-600, 600)
    )
    level = build_level(lay_out(floor_with([[-600, 0, 166], [600, 0, 166]], perches)))
    assert level.free_spawns.count == 2
    assert travel_time(level.routes, *level.stands) != UNREACHABLE


def test_the_games_routes_serve_a_map_without_flags_if_they_link_its_spawn_points(caplog):
    layout = lay_out(floor_with([[-800, 0, 0], [800, 0, 0]]))
    assert len(build_level(layout, aas_bytes()).routes.atlas.areas) == 4
    assert not len(build_level(layout, aas_bytes(link_type=12)).routes.atlas.areas)
    assert "no way between the spawn points" in caplog.text


def test_free_spawn_points_are_repeated_by_symmetry_and_face_the_middle():
    text = f'symmetry = "rotate"\nblocks = [{FLOOR}]\nspawns = [[-300, -300, 0], [0, 0, 0]]'
    spots = written_for("duel", text).free_spawns
    assert [(spot.origin.x, round(spot.yaw)) for spot in spots] == [(-300, 45), (0, 0), (300, -135)]


def test_the_bases_lend_their_spawn_points_unless_there_are_free_ones():
    assert len(written_for("ffa", map_text()).free_spawns) == 3 + 5
    assert len(written_for("ffa", map_text(more="spawns = [[0, 0, 0]]")).free_spawns) == 1


def test_asking_for_flags_where_there_are_none_names_the_modes_that_the_map_hosts():
    with pytest.raises(UnplayableMapError) as refusal:
        load_level(find_map("quarry"))
    assert str(pickle.loads(pickle.dumps(refusal.value))) == (
        "quarry has no flags, so it cannot host capture the flag. "
        "It can host tdm, duel, ffa: choose one with --mode."
    )


@pytest.mark.parametrize(
    ("spawns", "reason"),
    [("[]", "has no spawn point for this mode"), ("[[5000, 0, 0]]", "has no usable spawn point")],
)
def test_any_other_refusal_names_the_mode(spawns, reason, tmp_path):
    (path := tmp_path / "mine.toml").write_text(f"blocks = [{FLOOR}]\nspawns = {spawns}")
    with pytest.raises(UnplayableMapError, match=f"mine {reason}, so it cannot host free-for-all"):
        load_level(find_map(str(path), mode="ffa"), tmp_path)


def test_on_the_duel_map_every_item_has_a_way_to_every_other(caplog):
    level = load_level(find_map("quarry", mode="duel"))
    places = [item.place for item in level.items]
    assert max(travel_time(level.routes, a, b) for a in places for b in places) < UNREACHABLE
    assert "played without" not in caplog.text
