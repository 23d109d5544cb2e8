"""How a replay looks from above, in the viewer and in a video alike."""

import re
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from fraglab.game.rules import STEP_HEIGHT
from fraglab.replays.file import Replay
from fraglab.replays.layout import NO_FLOOR

COLOURS: dict[str, Any] = {
    "sides": ("#ff8a50", "#56b4e9"),
    "void": "#0e1116",
    "floor": ("#27303d", "#475565", "#7d8b96"),  # from low to high
    "shots": {
        "machinegun": "#f0e442",
        "rail": "#5ff0b8",
        "lightning": "#ffffff",
        "plasma": "#e8a5f0",
    },
}
ITEM_COLOURS = {"weapon": "#ffffff", "ammo": "#aab4be", "health": "#35d0a0", "armour": "#f0e442"}
POWERUP_COLOUR = "#e08cc0"
CATEGORIES = {"weapon_": "weapon", "ammo_": "ammo", "item_health": "health", "item_armor": "armour"}
FLAGS = ("team_CTF_redflag", "team_CTF_blueflag")
NAMES = {
    **dict(zip(FLAGS, ("red flag", "blue flag"), strict=True)),
    "weapon_grenadelauncher": "grenade launcher",
    "weapon_rocketlauncher": "rocket launcher",
    "ammo_lightning": "lightning ammo",
    "ammo_bfg": "bfg ammo",
    "item_health_small": "health 5",
    "item_health": "health 25",
    "item_health_large": "health 50",
    "item_health_mega": "megahealth",
    "item_armor_shard": "armour 5",
    "item_armor_combat": "armour 50",
    "item_armor_body": "armour 100",
    "item_enviro": "battle suit",
}
LONGEST_STRIDE = 300  # between moments. Any more was a teleport or a new life
LEDGE_SHADE, SLOPE_SHADE, DARKEST_RISE = 0.45, 0.03, 8
LEVEL_FLOOR = 0.3  # its place among the floor's colours


class ItemLooks(NamedTuple):
    name: str
    category: str
    colour: str
    flag_of: int | None  # a side


def looks_of_item(classname: str) -> ItemLooks:
    category = next(
        (c for start, c in CATEGORIES.items() if classname.startswith(start)), "powerup"
    )
    return ItemLooks(
        name=NAMES.get(classname, re.sub("^[a-z]+_", "", classname)),
        category=category,
        colour=ITEM_COLOURS.get(category, POWERUP_COLOUR),
        flag_of=FLAGS.index(classname) if classname in FLAGS else None,
    )


def height_range(replay: Replay) -> tuple[int, int]:
    """A few pits and perches would use up the colours."""
    low, high = np.quantile(replay.floor[replay.floor != NO_FLOOR], [0.01, 0.99])
    return round(low), round(high)


def floor_picture(replay: Replay) -> Image.Image:
    """Its first row is the lowest y. Higher is lighter, and a ledge has a dark line at its foot."""
    is_floor, (low, high) = replay.floor != NO_FLOOR, height_range(replay)
    heights = np.where(is_floor, replay.floor, np.nan)
    ramp = np.array([ImageColor.getrgb(colour) for colour in COLOURS["floor"]])
    parts = (heights - low) / (high - low) if high > low else np.full(heights.shape, LEVEL_FLOOR)
    stops = np.linspace(0, 1, len(ramp))
    colours = np.stack([np.interp(np.nan_to_num(parts), stops, own) for own in ramp.T], axis=-1)
    around = [np.roll(heights, way, axis) for axis in (0, 1) for way in (1, -1)]
    rise = np.nan_to_num(np.array(around) - heights).max(axis=0).clip(0)
    shade = np.where(rise > STEP_HEIGHT, LEDGE_SHADE, rise.clip(0, DARKEST_RISE) * SLOPE_SHADE)
    colours *= 1 - shade[..., None]
    return Image.fromarray(np.dstack([colours, 255 * is_floor]).astype(np.uint8))
