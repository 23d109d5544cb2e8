import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fraglab.compiled import Vec
from fraglab.physics.brushes import box, join, wrap
from fraglab.physics.hull import build_hull
from fraglab.physics.sweep import sweep


def test_a_box_stops_an_eighth_short_of_a_wall():
    wall = box((100, -50, -50), (120, 50, 50), 1).grown((-15, -15, -24), (15, 15, 32))
    hit = sweep(build_hull(wall, 64), Vec(0, 0, 0), Vec(200, 0, 0))
    assert hit.fraction * 200 == pytest.approx(100 - 15 - 0.125)
    assert hit.normal == Vec(-1, 0, 0)


def test_leaving_a_brush_is_no_hit_but_staying_inside_is():
    hull = build_hull(box((0, 0, 0), (100, 100, 100), 1), 64)
    assert sweep(hull, Vec(50, 50, 50), Vec(200, 50, 50)).fraction == 1
    assert sweep(hull, Vec(50, 50, 50), Vec(60, 50, 50)).fraction == 0


def test_an_empty_hull_stops_nothing():
    assert sweep(build_hull(join([]), 64), Vec(-5, 0, 0), Vec(5, 1, 1)).fraction == 1


@given(st.integers(0, 2**32))
def test_the_grid_changes_no_sweep(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-500, 500, (30, 1, 3)) + random.uniform(-120, 120, (30, 5, 3))
    brushes = wrap(corners, random.normal(size=(30, 6, 3)), 1)
    fine, single_cell = build_hull(brushes, 32), build_hull(brushes, 1e6)
    for start, end in random.uniform(-800, 800, (50, 2, 3)):
        end[random.integers(3)] = start[random.integers(3)]
        way = Vec(*start), Vec(*end)
        assert sweep(fine, *way).fraction == sweep(single_cell, *way).fraction
