import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from fraglab.compiled import Vec
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.navigation.grid import NO_NODE, build_grid, node_at, node_between
from fraglab.navigation.quickest import quickest_ways
from fraglab.navigation.routes import UNREACHABLE, Place, mark, time_by_grid, way_by_grid
from fraglab.navigation.signposts import STEPS_AHEAD, way_to_stand
from fraglab.navigation.walking import COMPASS, neighbour_of, open_floor_at
from fraglab.physics.search import NO_BRUSH
from fraglab.state.level_layout import lay_out
from tests.support.scenes import ARENA, BUILT_IN_MAPS, STANDING, find_map, level_of, map_text

HALVES = """{{ from = [-1024, -512, -32], to = [0, 512, 0] }},
    {{ from = [{}, -512, -32], to = [1024, 512, 0] }}"""


def flag_to_flag(level, side=0):
    return time_by_grid(level.routes, level.items[side].place.node, level.items[1 - side].place)


def test_a_unit_of_distance_costs_a_third_of_a_hundredth_of_a_second():
    assert flag_to_flag(level_of(map_text())) == pytest.approx(1800 * 0.33, rel=0.02)


def test_the_quickest_ways_are_those_that_scipy_finds():
    graph = lay_out(find_map("quarry", mode="duel").blueprint()).graph
    nodes, links = np.arange(len(graph.grid.nodes)), graph.links
    hubs = nodes[::97].tolist()
    times, steps = quickest_ways(graph, hubs)
    expected = dijkstra(links.T, indices=hubs)
    errors = times.numpy.reshape(-1, len(hubs)).T - expected.clip(max=UNREACHABLE)
    assert -1.001 < errors.min() <= errors.max() < 0.001  # the table rounds down
    for to_hub, step in zip(expected, steps.numpy.reshape(len(hubs), -1), strict=True):
        onward = np.where(step < 0, graph.leaps["target"][~step.clip(max=-1)], step)
        assert to_hub[onward] + links[nodes, onward] == pytest.approx(to_hub)


@pytest.mark.slow
def test_the_short_cut_over_a_level_floor_changes_no_walk():
    layout, short_cuts = lay_out(find_map("quarry", mode="duel").blueprint()), 0
    terrain, grid = layout.terrain, layout.graph.grid
    for node in grid.nodes:
        floor = open_floor_at(terrain, node.origin)
        short_cuts += floor != NO_BRUSH
        for way in COMPASS:
            tried = neighbour_of(terrain, grid, node.origin, NO_BRUSH, way)
            assert neighbour_of(terrain, grid, node.origin, floor, way) == tried
    assert short_cuts > len(grid.nodes) / 2


def test_any_place_has_a_travel_time():
    routes, place = level_of(map_text()).routes, Place()
    mark(routes, place, Vec(333, -222, STANDING))
    time = time_by_grid(routes, node_at(routes.grid, Vec(-467, 378, STANDING)), place)
    assert 0.95 * 330 <= time <= 330 + 100  # by way of the nearest hub


def test_a_jump_across_a_gap_costs_300_and_more():
    assert 300 < flag_to_flag(level_of(map_text(floor=HALVES.format(160)))) - 1800 * 0.33 < 500


def test_a_gap_too_wide_to_jump_makes_a_map_unplayable():
    with pytest.raises(UnplayableMapError, match="no way between its flags"):
        level_of(map_text(floor=HALVES.format(400)))


def test_teleporters_bridge_what_cannot_be_jumped():
    gates = """teleporters = [
        { at = [-800, 400, 0], to = [700, 300, 0] }, { at = [700, 0, 0], to = [-700, 0, 0] }
    ]"""
    assert flag_to_flag(level_of(map_text(floor=HALVES.format(400), more=gates))) < 200


@pytest.mark.parametrize(("height", "reachable"), [(40, True), (100, False)])
def test_an_item_on_a_block_can_be_reached_only_if_a_jump_clears_it(height, reachable):
    block = f"{{ from = [-99, -99, 0], to = [99, 99, {height}] }}"
    level = level_of(
        map_text(block, f'items = [{{ kind = "item_quad", at = [[0, 0, {height}]] }}]')
    )
    time = time_by_grid(level.routes, level.items[0].place.node, level.items[2].place)
    assert (time != UNREACHABLE) == reachable


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
def test_built_in_maps_are_as_long_both_ways_and_every_item_can_be_reached(name):
    level = ARENA.level(find_map(name))
    assert flag_to_flag(level, 0) == pytest.approx(flag_to_flag(level, 1), abs=2)
    assert all(item.place.hub >= 0 for item in level.items)


@pytest.mark.parametrize(
    ("name", "time"),
    [("ps37ctf2", 1218), ("oasago2", 1563), ("am_lavactf", 1013), ("ps9ctf", 1820)],
)
def test_our_own_routes_are_within_a_tenth_of_those_in_the_games_own_files(name, time, openarena):
    assert flag_to_flag(ARENA.level(find_map(name))) == pytest.approx(time, rel=0.1)


def test_a_column_may_have_more_floors_than_are_tried_at_once():
    tops = range(100, 1300, 100)
    shelves = ", ".join(f"{{ from = [-64, -64, {top - 8}], to = [64, 64, {top}] }}" for top in tops)
    grid = build_grid(level_of(map_text(shelves)).terrain, [Vec(-900, 0, 0), Vec(900, 0, 0)])
    for top in (0, *tops):
        node = node_between(grid, Vec(0, 0, top + STANDING), -1, 1)
        assert grid.nodes[node].origin.z == pytest.approx(top + STANDING, abs=0.2)
    assert node_between(grid, Vec(0, 0, 50 + STANDING), -1, 1) == NO_NODE


def test_signposts_give_the_way_and_the_time_of_the_routes():
    level, origin = ARENA.level(find_map("bastion")), Vec(5, 6, 7)
    for node in range(NO_NODE, len(level.routes.grid.nodes), 23):
        for side, stand in enumerate(level.stands):
            way, time = way_to_stand(level.signposts, node, origin, side)
            wanted = way_by_grid(level.routes, node, origin, stand, STEPS_AHEAD)
            assert tuple(way) == pytest.approx(tuple(wanted), abs=1e-3)
            assert time == time_by_grid(level.routes, node, stand)
