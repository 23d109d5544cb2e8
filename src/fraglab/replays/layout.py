"""What a replay holds, described in docs/replays.md. Its numbers are its own."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from fraglab.files.documents import Document
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.game.modes import MODES, ModeName

# 2 gave a team `policies`, and 3 gave the `mode`. 4 gave a team `names`, `people` and `outlooks`,
# and the tables what `layouts_of` adds.
FORMAT_VERSION = 4
TURN = 1 << 16  # of an angle
SCORE_SCALE, NO_SCORE = 100, -(1 << 15)
NO_FLOOR = -(1 << 31)
MAX_FLOOR_CELLS = 2048  # each way
KNOWN_ENEMIES, AWAITED_ITEMS = 3, 3  # in a row of `minds`
NOTHING = -1  # of an attention or a destination

Names = Annotated[list[str], Field(min_length=1, max_length=127)]

_PLACE = [("x", "<i4"), ("y", "<i4"), ("z", "<i4")]
_WHEN = [("time_ms", "<i4")]
_MIND = [
    *_WHEN,
    *((name, "i1") for name in ("player", "attention", "destination", "sound", "has_lead")),
    *((name, "<i2") for name in ("outlook", "delay_ms", "aim", "lead_yaw", "lead_pitch")),
    *((name, "<i2") for name in ("sound_yaw", "sound_age_ms")),
    *((f"goal_{axis}", kind) for axis, kind in _PLACE),
    ("enemy", f"({KNOWN_ENEMIES},)i1"),
    ("enemy_age_ms", f"({KNOWN_ENEMIES},)<i2"),
    *((f"enemy_{axis}", f"({KNOWN_ENEMIES},){kind}") for axis, kind in _PLACE),
    ("item", f"({AWAITED_ITEMS},)u1"),
    ("item_wait_s", f"({AWAITED_ITEMS},)<i2"),
    *((f"item_{axis}", f"({AWAITED_ITEMS},){kind}") for axis, kind in _PLACE),
]
# The columns that hold players' numbers, by table
PLAYER_COLUMNS = {"events": ("actor", "subject"), "minds": ("player", "enemy")}


class Entrant(Document):
    name: str
    side: Literal[0, 1]
    size: int = Field(ge=1, le=MAX_PER_SIDE)
    weapons: str  # how it chooses
    items: str
    policies: list[str | None] = Field(default=[], max_length=MAX_PER_SIDE)  # None for a bot
    names: list[str] = Field(default=[], max_length=MAX_PER_SIDE)  # as on a server
    people: list[int] = Field(default=[], max_length=MAX_PER_SIDE)  # their seats
    # By seat: the share of the variance of its returns that a policy's outlook explains
    outlooks: list[float | None] = Field(default=[], max_length=MAX_PER_SIDE)


class Floor(Document):
    """A grid of heights, row by row from the lowest y."""

    x: float
    y: float
    spacing: float = Field(gt=0)
    columns: int = Field(ge=1, le=MAX_FLOOR_CELLS)
    rows: int = Field(ge=1, le=MAX_FLOOR_CELLS)


class Vocabulary(Document):
    """What each number in the tables stands for."""

    events: Names
    causes: Names  # weapons, and then other causes of death
    weapon_count: int = Field(ge=1, le=16)
    items: Names
    orders: Names
    activities: Names
    attentions: list[str] = Field(default=[], max_length=127)
    destinations: list[str] = Field(default=[], max_length=127)
    sounds: list[str] = Field(default=[], max_length=127)


class Header(Document):
    format_version: Literal[1, 2, 3, 4]
    fraglab_version: str
    world: str
    mode: ModeName = "ctf"
    frag_limit: int | None = Field(default=None, ge=1)
    map: str
    map_digest: str
    duration_ms: int = Field(ge=1)  # as it was meant to be
    moment_ms: int = Field(ge=1)
    thought_ms: int = Field(ge=1)
    teams: tuple[Entrant, Entrant]  # the first team's players are numbered first
    floor: Floor
    names: Vocabulary

    @property
    def player_count(self) -> int:
        return sum(team.size for team in self.teams)

    @property
    def sides(self) -> list[int]:
        return [team.side for team in self.teams for _ in range(team.size)]

    @property
    def is_crowd(self) -> bool:
        """Whether more play for themselves than the two sides' colours can tell apart."""
        return not MODES[self.mode].rules.has_teams and self.player_count > len(self.teams)

    def tables(self) -> dict[str, np.dtype[np.void]]:
        return layouts_of(self.names, self.format_version)


def layouts_of(names: Vocabulary, version: int = FORMAT_VERSION) -> dict[str, np.dtype[np.void]]:
    """`players` and `thoughts` have a row for each player at each of their times."""
    layouts: dict[str, list[tuple[str, str]]] = {
        "players": [
            *_PLACE,
            *((name, "<i2") for name in ("yaw", "pitch", "health", "shot")),
            *((name, "u1") for name in ("weapon", "carrying", "order", "activity", "has_goal")),
            *((f"goal_{axis}", kind) for axis, kind in _PLACE),
        ],
        "thoughts": [
            ("weapon_scores", f"({names.weapon_count},)<i2"),
            ("usable_weapons", "<u2"),
            ("chosen_weapon", "u1"),
            ("item_scores", f"({len(names.items)},)<i2"),
            ("chosen_item", "i1"),
            ("is_detour", "u1"),
        ],
        "items": [*_WHEN, ("kind", "u1"), *_PLACE, ("is_there", "u1")],
        "missiles": [*_WHEN, ("weapon", "u1"), *_PLACE, ("speed_x", "<i2"), ("speed_y", "<i2")],
        "events": [*_WHEN, *((name, "i1") for name in ("kind", "actor", "subject", "detail"))],
    }
    if version >= 4:
        layouts["players"] += [("armour", "<i2"), ("crouching", "u1")]
        layouts["thoughts"] += [("owned_weapons", "<u2"), ("loaded_weapons", "<u2")]
        layouts |= {"movers": [*_WHEN, ("number", "u1"), *_PLACE], "minds": _MIND}
    return {name: np.dtype(fields) for name, fields in layouts.items()}
