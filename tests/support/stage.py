"""A replay that is laid out by hand, and ways to look at its page."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from fraglab.game.events import EventKind
from fraglab.game.rules import NOBODY
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.replays.file import ReplayWriter
from fraglab.replays.layout import NO_SCORE, TURN, Entrant, Floor
from fraglab.replays.recorder import new_header

# As large as `bastion`, about the origin.
FLOOR = Floor(x=-2048, y=-896, spacing=32, columns=128, rows=56)
STANDING = 24  # the height of a player's origin


class Stage:
    """At first everybody stands at the origin, with a machinegun. Times are in seconds."""

    def __init__(self, first, second, seconds, mode="ctf"):
        """`first` and `second` are each team's own fields."""
        usual = {"weapons": "network", "items": "stock"}
        teams = [Entrant(side=side, **usual | own) for side, own in enumerate((first, second))]
        header = new_header("arena", find_map("bastion", mode=mode), seconds * 1000, teams, FLOOR)
        self.header, self._layouts = header, header.tables()
        self.floor = np.zeros((FLOOR.rows, FLOOR.columns), np.int32)
        self.players = np.zeros((10 * seconds, header.player_count), self._layouts["players"])
        self.thoughts = np.zeros((2 * seconds, header.player_count), self._layouts["thoughts"])
        self.thoughts["weapon_scores"] = self.thoughts["item_scores"] = NO_SCORE
        self.players[["z", "health", "weapon"]] = STANDING, 100, Weapon.MACHINEGUN
        self._rows = {name: [] for name in self._layouts}

    def set(self, player, since=0, degrees=0, **fields):
        for name, value in {"yaw": degrees * TURN // 360, **fields}.items():
            self.players[name][max(round(10 * since) - 1, 0) :, player] = value

    def think(self, player, since, **fields):
        for name, value in fields.items():
            self.thoughts[name][2 * since - 1 :, player] = value

    def add(self, table, second, **fields):
        row = np.zeros(1, self._layouts[table])
        for name, value in {"time_ms": round(1000 * second), **fields}.items():
            row[name] = value
        self._rows[table].append(row)

    def happen(self, second, kind, actor, subject=NOBODY, detail=0):
        self.add("events", second, kind=kind, actor=actor, subject=subject, detail=detail)

    def kill(self, second, killer, victim):
        """The victim is back after 2 s, in the same place."""
        self.happen(second, EventKind.DEATH, killer, victim, Weapon.RAIL)
        self.players["health"][10 * second - 1 : 10 * second + 19, victim] = 0

    def save(self, path, **header):
        tables = {"players": self.players.ravel(), "thoughts": self.thoughts.ravel()}
        for name, layout in self._layouts.items():
            if name not in tables:
                rows = np.concatenate([np.zeros(0, layout), *self._rows[name]])
                tables[name] = rows[rows["time_ms"].argsort(kind="stable")]
        with path.open("wb") as file:
            writer = ReplayWriter(file, self.header.model_copy(update=header), self.floor)
            writer.add(tables)
            writer.finish()
        return path


def loaded(page):
    expect(page.locator("#clock")).to_contain_text("0:00 /", timeout=60_000)
    return page


def settle(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def seek(page, second):
    page.fill("#seek", str(round(1000 * second)))
    settle(page)


def drawn(page, canvas="#map"):
    """The canvas's own pixels, without whatever lies over it."""
    settle(page)
    data = page.evaluate("(canvas) => document.querySelector(canvas).toDataURL()", canvas)
    return np.array(Image.open(BytesIO(b64decode(data.partition(",")[2]))).convert("RGB"))


def pixel_of(width, height, x, y):
    """On a stage's canvas, while the map fills 96% of its width."""
    scale = 0.96 * width / (FLOOR.columns * FLOOR.spacing)
    return round(width / 2 + scale * x), round(height / 2 - scale * y)


def point_at(page, x, y):
    box = page.locator("#map").bounding_box()
    across, down = pixel_of(box["width"], box["height"], x, y)
    page.mouse.move(box["x"] + across, box["y"] + down)


def around(picture, x, y, reach=24):
    across, down = pixel_of(*picture.shape[1::-1], x, y)
    return picture[down - reach : down + reach, across - reach : across + reach]


def in_colour(picture, colour, within=12):
    return abs(picture - np.array(ImageColor.getrgb(colour))).max(axis=2) <= within
