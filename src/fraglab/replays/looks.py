"""How a replay looks from above, in the viewer and in a video alike."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from fraglab.game.rules import STEP_HEIGHT, Side
from fraglab.replays.file import Replay
from fraglab.replays.layout import NO_FLOOR, Header

COLOURS: dict[str, Any] = {
    "sides": ("#ff8a50", "#56b4e9"),
    "no_side": "#e8edf2",
    "void": "#0e1116",
    "floor": ("#27303d", "#475565", "#7d8b96"),  # from low to high
    "knowledge": "#7dffb0",  # what the followed policy sees and remembers
    "gain": "#35d0a0",
    "loss": "#ff5a69",
    "scenery": {  # by the camera's labels
        "sky": "#1b2738",
        "wall": "#8793a1",
        "floor": "#6b6a66",
        "ceiling": "#5d6875",
        "water": "#3f7f96",
        "slime": "#5a9628",
        "lava": "#c8501e",
        "mover": "#a89168",
    },
    "shots": {
        "machinegun": "#f0e442",
        "rail": "#5ff0b8",
        "lightning": "#ffffff",
        "plasma": "#e8a5f0",
    },
}
LONGEST_STRIDE = 300  # between moments. Any more was a teleport or a new life
LEDGE_SHADE, SLOPE_SHADE, DARKEST_RISE = 0.45, 0.03, 8
LEVEL_FLOOR = 0.3  # its place among the floor's colours
GOLDEN_ANGLE = 137.5  # each hue lands far from all before it


class PlayerLooks(NamedTuple):
    name: str
    colour: str
    badge: str  # written on it: its number in its team, or in a crowd


def player_looks(header: Header) -> list[PlayerLooks]:
    """By number."""
    looks: list[PlayerLooks] = []
    for team in header.teams:
        for seat in range(team.size):
            if header.is_crowd:
                word, number = "Player", len(looks) + 1
                colour = f"hsl({number * GOLDEN_ANGLE % 360:.0f}, 80%, 68%)"
            else:
                word, number = Side(team.side).name.title(), seat + 1
                colour = COLOURS["sides"][team.side]
            own_name = "".join(team.names[seat : seat + 1])
            looks.append(PlayerLooks(own_name or f"{word} {number}", colour, str(number)))
    return looks


def team_names(header: Header) -> list[str]:
    """On a server, a team's points are also those of the people on its side."""
    names = []
    for team in header.teams:
        people = [name for seat, name in enumerate(team.names) if seat in team.people]
        parts = [team.name] * (len(people) < team.size)
        names.append(" + ".join(parts + (people if len(people) < 2 else [f"{len(people)} people"])))
    return names


def team_colours(header: Header) -> list[str]:
    """Of the two teams' names."""
    return [
        COLOURS["no_side"] if header.is_crowd else COLOURS["sides"][t.side] for t in header.teams
    ]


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
