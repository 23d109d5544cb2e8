"""What we ask of the engine while it waits for an answer."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fraglab.compiled import Vec
from fraglab.game.rules import Side
from fraglab.worlds.engine.link import Link, as_text
from fraglab.worlds.engine.protocol import NO_ENTITY

REGISTER_SETTING, WRITE_SETTING, READ_NUMBER_SETTING, READ_TEXT_SETTING = 3, 5, 6, 7
CONSOLE, READ_CONFIG_STRING, READ_USER_INFO, TRACE, COULD_SEE = 14, 19, 20, 24, 26
TRAVEL_TIME, QUEUE_MESSAGE, NEXT_ITEM, AREA_OF = 316, 509, 539, 553
BOT_TYPES = 402
RELEASE = -1  # the shim's own

APPEND, CHAT = 2, 1
WRITE_PROTECTED = 16  # a flag of a setting
SETTING_BYTES = 512
USUAL_MOVES = 0x011C0FBE  # all but rocket jumps, and wading through lava or slime
GOAL_BYTES, TRACE_BYTES, CONFIG_STRING_BYTES = 56, 56, 1000


@dataclass(frozen=True)
class Spot:
    origin: tuple[float, float, float]
    area: int


@dataclass(frozen=True)
class Trace:
    starts_solid: bool
    fraction: float
    normal: Vec


class TeamPlace(NamedTuple):
    side: Side
    seat: int


@dataclass(frozen=True)
class Client:
    number: int
    name: str  # without colours
    is_bot: bool
    side: Side | None  # None for a spectator
    state: Any  # a PLAYER
    place: TeamPlace | None = None  # of a bot of ours
    details: Mapping[str, str] = field(default_factory=dict)  # as the game tells its clients

    @property
    def is_carrying(self) -> bool:
        return bool(self.state["flags"].any())


def map_name(link: Link) -> str:
    return text_setting(link, "mapname")


def run_command(link: Link, command: str) -> None:
    """It runs after this frame. It must be made of our own words."""
    link.call(CONSOLE, APPEND, f"{command}\n".encode())


def type_for(link: Link, bot: Client, line: str) -> None:
    """As if the bot had typed it at its console. It must be made of our own words."""
    link.call(BOT_TYPES, bot.number, line.encode())


def number_setting(link: Link, name: str) -> int:
    return link.call(READ_NUMBER_SETTING, name.encode())[0]


def text_setting(link: Link, name: str) -> str:
    room = bytes(SETTING_BYTES)
    return as_text(link.call(READ_TEXT_SETTING, name.encode(), room, len(room))[1])


def force_setting(link: Link, name: str, value: object) -> None:
    """At once, even if it is locked."""
    link.call(WRITE_SETTING, name.encode(), str(value).encode())


def force_settings(link: Link, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        force_setting(link, name, value)


def differing(link: Link, values: Mapping[str, object]) -> list[str]:
    """The settings that do not have these values."""
    return [name for name, value in values.items() if text_setting(link, name) != str(value)]


def lock_setting(link: Link, name: str) -> None:
    """From now on the engine refuses any config, vote or remote console that would change it."""
    link.call(REGISTER_SETTING, 0, name.encode(), b"", WRITE_PROTECTED)


def release(link: Link, patience_ms: int, outlives_us: bool) -> None:
    """Until this, the engine waits for each answer for ever, and ends when our process does."""
    link.call(RELEASE, patience_ms, outlives_us)


def config_string(link: Link, index: int) -> str:
    room = bytes(CONFIG_STRING_BYTES)
    return as_text(link.call(READ_CONFIG_STRING, index, room, len(room))[1])


def set_model(link: Link, bot: Client, model: str) -> None:
    """As a player would. It must be made of plain words."""
    room = bytes(CONFIG_STRING_BYTES)
    own = _pairs(as_text(link.call(READ_USER_INFO, bot.number, room, len(room))[1]))
    own |= dict.fromkeys(("model", "headmodel", "team_model", "team_headmodel"), model)
    text = "".join(f"\\{key}\\{value}" for key, value in own.items())
    type_for(link, bot, f'userinfo "{text}"')


def could_see(link: Link, one: ArrayLike, other: ArrayLike) -> bool:
    """By the map's table of what may be visible from where."""
    return bool(link.call(COULD_SEE, _point(one), _point(other))[0])


def trace(link: Link, start: Vec, end: Vec, box: tuple[Vec, Vec], contents: int) -> Trace:
    points = (struct.pack("3f", *point) for point in (start, *box, end))
    _, data = link.call(TRACE, bytes(TRACE_BYTES), *points, NO_ENTITY, contents, result_at=0)
    _, starts_solid, fraction, *normal = struct.unpack_from("2if12x3f", data)
    return Trace(bool(starts_solid), fraction, Vec(*normal))


def stand_of(link: Link, name: str) -> Spot:
    """The bots list the newest first, so a dropped flag comes before its stand.

    They also list flags that are for other game types, and so have not appeared.
    """
    number, listed, appeared = -1, [Spot((0, 0, 0), 0)], list[Spot]()
    while True:
        number, goal = link.call(NEXT_ITEM, number, name.encode("latin-1"), bytes(GOAL_BYTES))
        if number < 0:
            return (appeared or listed)[-1]
        x, y, z, area, entity = struct.unpack_from("3fi24xi", goal)
        (appeared if entity else listed).append(Spot((x, y, z), area))


def spot_of(link: Link, client: Client) -> Spot:
    origin = tuple(client.state["origin"].tolist())
    return Spot(origin, link.call(AREA_OF, _point(origin), client.number)[0])


def travel_time(link: Link, start: Spot, goal: Spot) -> int:
    """In 1/100 s; 0 if there is no way."""
    if not start.area or not goal.area:
        return 0
    return link.call(TRAVEL_TIME, start.area, _point(start.origin), goal.area, USUAL_MOVES)[0]


def give_order(link: Link, bot: Client, order: str) -> None:
    """Team chat that only this bot hears. It must come from a teammate, and the bot is one."""
    message = f"\x19({bot.name}\x19)\x19: {bot.name.split()[0]} {order}"
    link.call(QUEUE_MESSAGE, int(bot.state["chat"]), CHAT, message.encode())


def _point(point: ArrayLike) -> bytes:
    return np.asarray(point, np.float32).tobytes()


def info(link: Link, index: int) -> dict[str, str]:
    return _pairs(config_string(link, index))


def _pairs(text: str) -> dict[str, str]:
    """The engine keeps backslashes out of keys and values."""
    words = text.removeprefix("\\").split("\\")
    return dict(zip(words[::2], words[1::2], strict=False))
