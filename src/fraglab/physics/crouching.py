"""A crouching player's box and eye. It meets the hulls that were grown by a standing one's box."""

from fraglab.compiled import Vec, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import raised
from fraglab.game.rules import BOX_MAX, CROUCH_DROP, CROUCHED_EYE_HEIGHT, EYE_HEIGHT
from fraglab.physics.boxes import beam
from fraglab.physics.hull import Hull
from fraglab.physics.search import NO_BRUSH, Search, begin_search, finds_more
from fraglab.physics.sweep import NO_SIDE, Hit, enter_brush_lowered, hit_on, sweep_model


@inline_kernel
def box_max(crouching: bool) -> Vec:
    return raised(BOX_MAX, -CROUCH_DROP * crouching)


@inline_kernel
def eye_height(crouching: bool) -> float:
    return CROUCHED_EYE_HEIGHT if crouching else EYE_HEIGHT


@kernel
def sweep_crouched(hull: Hull, model: int, start: Vec, end: Vec) -> Hit:
    search = begin_search(scratch(Search), model, beam(start, start, end - start))
    nearest, nearest_side, nearest_brush = 1.0, NO_SIDE, NO_BRUSH
    while finds_more(hull, search):
        for brush in search.found:
            fraction, side = enter_brush_lowered(hull, brush, start, end, CROUCH_DROP)
            if fraction < nearest:
                nearest, nearest_side, nearest_brush = fraction, side, brush
    return hit_on(hull, nearest_brush, nearest_side, nearest)


@inline_kernel
def sweep_player(hull: Hull, model: int, start: Vec, end: Vec, crouching: bool) -> Hit:
    if crouching:
        return sweep_crouched(hull, model, start, end)
    return sweep_model(hull, model, start, end)


@inline_kernel
def is_inside(hull: Hull, model: int, origin: Vec, crouching: bool) -> bool:
    return sweep_player(hull, model, origin, origin, crouching).fraction == 0.0


@kernel
def holds_crouched(hull: Hull, brush: int, origin: Vec) -> bool:
    return enter_brush_lowered(hull, brush, origin, origin, CROUCH_DROP)[0] == 0.0
