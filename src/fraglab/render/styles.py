"""How a match looks. A style is part of an observer's meaning, so a change to one is a new one."""

import colorsys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from fraglab.compiled import ZERO, Array, Struct, Vec
from fraglab.game.items import ITEM_KINDS, ITEMS, Category, ItemRules
from fraglab.game.rules import BOX_MAX, BOX_MIN, CROUCH_DROP, Side
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.render.item_looks import looks_of_item
from fraglab.render.looks import LUMA, Decor
from fraglab.render.models import Box, Model, model_of
from fraglab.render.paints import Palette, palette_of

# Where each kind of model begins. Items come first, by kind, and a flag's kind is its side.
PLAYERS = len(ITEM_KINDS)  # these three are by side
CROUCHERS = PLAYERS + len(Side)
CARRIED_FLAGS = CROUCHERS + len(Side)
MISSILES = CARRIED_FLAGS + len(Side)  # these two are by weapon
GUNS = MISSILES + WEAPON_SLOTS

Triple = Sequence[float]
Boxes = Sequence[Box]


class Style(Struct):
    palette: Palette
    shows_movers: bool  # if not, they still hide the figures behind them
    shows_aim: bool  # players turn, and hold guns
    # Then whoever looks is blue, whatever its side.
    is_relative: bool
    models: Array[Model]


def _table(
    items: Iterable[Boxes],
    players: Iterable[Boxes],
    crouchers: Iterable[Boxes],
    carried_flags: Iterable[Boxes],
    missiles: Iterable[Boxes],
    guns: Iterable[Boxes] = (),
    shade: Vec = ZERO,
) -> Array[Model]:
    models = chain(items, players, crouchers, carried_flags, missiles, guns)
    return Array.table(Model, [model_of(boxes, shade) for boxes in models])


@cache
def plain_style() -> Style:
    """Of `pixels-v0`, `retina-v0` and films: each thing is one box of one colour."""
    daylight = Decor(
        floor=Vec(196, 190, 176),
        wall=Vec(150, 150, 156),
        ceiling=Vec(104, 96, 90),
        sky=Vec(170, 205, 235),
        grain=0.1,
    )
    sides, flag = ((213, 60, 0), (0, 80, 178)), (5, 5, 28)
    crouched_max = BOX_MAX - Vec(0, 0, CROUCH_DROP)
    colours = [tuple(bytes.fromhex(looks_of_item(name).colour[1:])) for name in ITEM_KINDS]
    items = [_around(flag, side) for side in sides]
    items += [_around((7, 7, 7), colour) for colour in colours[len(Side) :]]
    return Style(
        palette=palette_of(daylight),
        models=_table(
            items=([box] for box in items),
            players=([(BOX_MIN, BOX_MAX, side)] for side in sides),
            crouchers=([(BOX_MIN, crouched_max, side)] for side in sides),
            carried_flags=([_around(flag, side, BOX_MAX.z + flag[2])] for side in sides),
            missiles=[[_around((3, 3, 3), (255, 220, 60))]] * WEAPON_SLOTS,
        ),
    )


# In grey, an enemy is lighter than any of the map, and a teammate darker than any floor or wall.
LIT_SIDES = (255, 200, 150), (10, 30, 150)
LIT_FLAGS = (255, 36, 36), (40, 110, 255)
STEEL, WHITE = (36, 36, 36), (255, 255, 255)
FLAG_BANDS = WHITE, STEEL  # which tell the flags apart in grey


@cache
def lit_style() -> Style:
    """Of `camera-v0`. The map's colours leave room for what the lamp adds."""
    sky, wall, floor, ceiling = (110, 150, 200), (120, 120, 128), (68, 58, 40), (48, 48, 52)
    water, slime, lava, mover = (30, 100, 130), (60, 120, 20), (205, 80, 10), (130, 90, 150)
    colours = [sky, wall, floor, ceiling, water, slime, lava, mover]
    weapons = [_hue(slot, WEAPON_SLOTS) for slot in range(WEAPON_SLOTS)]
    # No part of a player leaves its box, so none shows through a wall.
    return Style(
        palette=Palette(colours=colours, shade=Vec(0.3, 0.1, 0.0), is_lit=True),
        shows_movers=True,
        shows_aim=True,
        is_relative=True,
        models=_table(
            items=(_item(rules, weapons) for rules in ITEMS),
            players=map(_person, LIT_SIDES),
            crouchers=map(_croucher, LIT_SIDES),
            carried_flags=map(_carried_flag, Side),
            missiles=([_around((4, 4, 4), colour)] for colour in weapons),
            guns=([((7, -6, 6), (13.5, -1, 12), colour)] for colour in weapons),
            shade=Vec(0.05, 0.2, 0.0),
        ),
    )


def _person(colour: Triple) -> list[Box]:
    legs = (-6, -10, BOX_MIN.z), (6, 10, -2), np.multiply(colour, 0.85).tolist()
    trunk, head = ((-7, -13, -2), (7, 13, 20), colour), ((-6, -6, 20), (6, 6, BOX_MAX.z), colour)
    return [trunk, legs, head, ((6, -5, 24), (7, 5, 29), STEEL)]


def _croucher(colour: Triple) -> list[Box]:
    """Its legs are short, and all the rest is lower."""
    drop = Vec(0, 0, CROUCH_DROP)
    return [
        (np.maximum(tuple(Vec(*low) - drop), tuple(BOX_MIN)), Vec(*high) - drop, paint)
        for low, high, paint in _person(colour)
    ]


def _carried_flag(side: Side) -> list[Box]:
    cloth = (-10, -10, 2), (-7, 10, BOX_MAX.z), LIT_FLAGS[side]
    return [cloth, ((-10.5, -10.5, 21), (-6.5, 10.5, 28), FLAG_BANDS[side])]


def _item(rules: ItemRules, weapons: Sequence[Triple]) -> list[Box]:
    """Its shape tells its category, and its colour or size tells its kind."""
    size = 5 + min(rules.quantity, 100) ** 0.5 * 0.7
    match rules.category:
        case Category.FLAG:
            cloth = _around((12, 12, 14), LIT_FLAGS[rules.which], 22)
            band = _around((13, 13, 4), FLAG_BANDS[rules.which], 22)
            return [cloth, band, ((-2, -2, -14), (2, 2, 8), STEEL)]
        case Category.WEAPON:
            return [_around(reach, weapons[rules.which]) for reach in ((14, 4, 4), (4, 14, 4))]
        case Category.AMMO:
            return [_around((6, 6, 6), weapons[rules.which], -6)]
        case Category.HEALTH:
            reaches = (size, size, size / 3), (size / 3, size / 3, size)
            return [_around(reach, (60, 255, 150)) for reach in reaches]
        case Category.ARMOUR:
            return [_around((size, size, size), (250, 235, 60))]
        case Category.POWERUP:
            return [_around((7, 7, 13), _hue(rules.which, 6))]
    return [_around((9, 9, 3), WHITE), _around((4, 4, 9), _hue(rules.which, 3))]


def _hue(number: int, count: int) -> Triple:
    """As vivid as it can be at a grey level of its own."""
    grey, pure = 100 + 130 * number / count, np.array(colorsys.hsv_to_rgb(number / count, 1, 1))
    tint = pure - pure @ tuple(LUMA)
    strength = min((255 - grey) / tint.max(), (STEEL[0] - grey) / tint.min())
    return list(grey + tint * strength)


def _around(reach: Triple, colour: Triple, height: float = 0) -> Box:
    x, y, z = reach
    return (-x, -y, height - z), (x, y, height + z), colour
