import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fraglab.compiled import Vec
from fraglab.physics.brushes import box, join, wrap
from fraglab.physics.hull import build_hull
from fraglab.physics.sweep import is_clear, sweep
from fraglab.physics.vicinity import Vicinity, sweep_nearby


def test_a_box_stops_an_eighth_short_of_a_wall():
    wall = box((100, -50, -50), (120, 50, 50), 1).grown((-15, -15, -24), (15, 15, 32))
    hit = sweep(build_hull([wall]), Vec(0, 0, 0), Vec(200, 0, 0))
    assert hit.fraction * 200 == pytest.approx(100 - 15 - 0.125)
    assert hit.normal == Vec(-1, 0, 0)


def test_leaving_a_brush_is_no_hit_but_staying_inside_is():
    hull = build_hull([box((0, 0, 0), (100, 100, 100), 1)])
    assert sweep(hull, Vec(50, 50, 50), Vec(200, 50, 50)).fraction == 1
    assert sweep(hull, Vec(50, 50, 50), Vec(60, 50, 50)).fraction == 0


def test_an_empty_hull_stops_nothing():
    assert sweep(build_hull([join([])]), Vec(-5, 0, 0), Vec(5, 1, 1)).fraction == 1


@given(st.integers(0, 2**32))
def test_the_tree_finds_what_trying_every_brush_does(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-500, 500, (90, 1, 3)) + random.uniform(-90, 90, (90, 5, 3))
    brushes = wrap(corners, random.normal(size=(90, 6, 3)), 1)
    hull = build_hull([brushes])
    alone = [build_hull([brushes.where(kept)]) for kept in np.eye(90, dtype=bool)]
    for start, end in random.uniform(-800, 800, (10, 2, 3)):
        axis = random.integers(3)
        end[axis] = random.choice([start[axis], end[axis]])
        way = Vec(*start), Vec(*end)
        nearest = min(sweep(one, *way).fraction for one in alone)
        assert sweep(hull, *way).fraction == nearest
        assert is_clear(hull, *way) == all(is_clear(one, *way) for one in alone)
        assert is_clear(hull, *way) or nearest < 1


@pytest.mark.parametrize("height", [-0.01, 0.01, 0.06, 0.07, 0.125, 0.24, 0.26])
@pytest.mark.parametrize("rise", [-1, -0.01, 0, 0.01, 1])
@pytest.mark.parametrize("x", [-110, 0])
def test_the_brushes_nearby_stop_a_move_along_a_floor_as_the_tree_does(height, rise, x):
    hull = build_hull([box((-100, -100, -8), (100, 100, 0), 1)])
    way = Vec(x, 0, height), Vec(x + 16, 0, height + rise)
    assert sweep_nearby(hull, Vicinity(), *way) == sweep(hull, *way)


def test_thousands_of_brushes_in_one_place_are_searched_within_the_queue():
    heap = [box((0, 0, 0), (10, 10, 10), 1)] * 9000 + [box((-1, 0, 0), (10, 10, 10), 1)]
    hit = sweep(build_hull([join(heap)]), Vec(-101, 5, 5), Vec(99, 5, 5))
    assert hit.fraction * 200 == pytest.approx(100 - 0.125)
