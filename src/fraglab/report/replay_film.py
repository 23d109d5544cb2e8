"""A replay as a video: from above, or through a player's eyes."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fraglab.agents.observers.pixels import PLAIN_FORMAT, MatchCamera
from fraglab.compiled import Vec
from fraglab.game.items import ITEM_KINDS
from fraglab.game.limits import MAX_ITEMS, MAX_MISSILES
from fraglab.game.modes import MODES
from fraglab.game.rules import FULL_HEALTH
from fraglab.maps.catalogue import MapSource
from fraglab.physics.terrain import build_terrain
from fraglab.render.item_looks import ItemLooks, looks_of_item
from fraglab.render.mesh import build_mesh
from fraglab.render.styles import plain_style
from fraglab.replays.file import Replay
from fraglab.replays.layout import TURN
from fraglab.replays.looks import COLOURS, LONGEST_STRIDE, floor_picture, player_looks
from fraglab.report.film_scores import with_scores
from fraglab.report.video import FRAMES_A_SECOND, write_video
from fraglab.state.game_state import GameState, ItemState, MissileState

LONG_SIDE, SUPERSAMPLING, RADIUS = 720, 2, 6  # of the view from above, in pixels
# A kind of item for each way that one can look. The real game has kinds that the arena lacks.
LOOKALIKES = {
    (looks.category, looks.flag_of): kind
    for kind, looks in enumerate(map(looks_of_item, ITEM_KINDS))
}


class Instant(NamedTuple):
    time_ms: int
    players: NDArray[Any]  # at the latest moment
    origins: NDArray[Any]  # these two are between moments
    angles: NDArray[Any]  # yaw and pitch, in degrees
    items: list[tuple[ItemLooks, Vec]]  # their looks, and where they are
    missiles: list[tuple[str, Vec]]


def film_from_above(path: Path, replay: Replay, first_ms: int, last_ms: int) -> None:
    plan = Plan(replay)
    instants = _instants(replay, first_ms, last_ms)
    pictures = (with_scores(plan.draw(each), replay, each.time_ms) for each in instants)
    write_video(path, pictures, FRAMES_A_SECOND)


def film_through_eyes(
    path: Path, replay: Replay, first_ms: int, last_ms: int, viewer: int, source: MapSource
) -> None:
    mesh = build_mesh(build_terrain(source.blueprint()), plain_style().palette)
    camera = MatchCamera(mesh, plain_style(), PLAIN_FORMAT)

    def picture(instant: Instant) -> Image.Image:
        view = Image.fromarray(camera.picture(_state_at(replay, instant), viewer))
        return with_scores(view, replay, instant.time_ms)

    write_video(path, map(picture, _instants(replay, first_ms, last_ms)), FRAMES_A_SECOND)


def _instants(replay: Replay, first_ms: int, last_ms: int) -> Iterator[Instant]:
    header, players, missiles = replay.header, replay.players, replay.tables["missiles"]
    looks, changes = [looks_of_item(name) for name in header.names.items], replay.tables["items"]
    there: dict[tuple[int, ...], tuple[ItemLooks, Vec]] = {}
    for time_ms in range(first_ms, last_ms, 1000 // FRAMES_A_SECOND):
        due = np.searchsorted(changes["time_ms"], max(time_ms, header.moment_ms), "right")
        for _, kind, x, y, z, is_there in changes[:due].tolist():
            if is_there:
                there[kind, x, y, z] = looks[kind], Vec(x, y, z)
            else:
                there.pop((kind, x, y, z), None)
        changes = changes[due:]

        moment = min(max(time_ms / header.moment_ms - 1, 0), len(players) - 1)
        now, later = players[math.floor(moment)], players[math.ceil(moment)]
        origins, angles = _columns(now, "x", "y", "z"), _columns(now, "yaw", "pitch")
        strides = _columns(later, "x", "y", "z") - origins
        turns = (_columns(later, "yaw", "pitch") - angles + TURN / 2) % TURN - TURN / 2
        parts = moment % 1 * (np.linalg.norm(strides, axis=1, keepdims=True) < LONGEST_STRIDE)
        since = time_ms % header.moment_ms
        flying = [
            (header.names.causes[weapon], Vec(x, y, z) + Vec(dx, dy, 0) * (since / 1000))
            for _, weapon, x, y, z, dx, dy in missiles[
                missiles["time_ms"] == time_ms - since
            ].tolist()
        ]
        view = (angles + turns * parts) * 360 / TURN
        yield Instant(time_ms, now, origins + strides * parts, view, list(there.values()), flying)


def _columns(rows: NDArray[Any], *names: str) -> NDArray[Any]:
    return np.column_stack([rows[name] for name in names]).astype(float)


def _state_at(replay: Replay, instant: Instant) -> GameState:
    """As much of it as the camera draws."""
    state, has_teams = GameState(), MODES[replay.header.mode].rules.has_teams
    state.players.resize(len(instant.players))
    players, numbers = state.players.numpy, np.arange(len(instant.players))
    players["number"], players["side"] = numbers, replay.header.sides
    players["team"] = players["side"] if has_teams else numbers
    players["alive"], players["carrying"] = (
        instant.players["health"] > 0,
        instant.players["carrying"],
    )
    players["origin"], (players["yaw"], players["pitch"]) = instant.origins, instant.angles.T
    if "crouching" in (instant.players.dtype.names or ()):
        players["crouching"] = instant.players["crouching"]
    for _, origin in instant.missiles[:MAX_MISSILES]:
        state.missiles.append(MissileState(origin=origin))
    for looks, origin in instant.items[:MAX_ITEMS]:
        state.items.append(ItemState(kind=LOOKALIKES[looks.category, looks.flag_of], origin=origin))
    return state


class Plan:
    """The map from above, with its long side across."""

    def __init__(self, replay: Replay) -> None:
        self._header, floor = replay.header, replay.header.floor
        self._is_turned, picture = floor.rows > floor.columns, floor_picture(replay)
        flip = Image.Transpose.TRANSPOSE if self._is_turned else Image.Transpose.FLIP_TOP_BOTTOM
        picture, pixels_a_cell = picture.transpose(flip), LONG_SIDE / max(picture.size)
        height = 2 * math.ceil(picture.height * pixels_a_cell / 2)
        picture = picture.resize((LONG_SIDE * SUPERSAMPLING, height * SUPERSAMPLING))
        self._floor = Image.new("RGB", picture.size, COLOURS["void"])
        self._floor.paste(picture, mask=picture)
        self._scale = pixels_a_cell * SUPERSAMPLING / floor.spacing
        self._looks = player_looks(replay.header)
        self._badge_font = ImageFont.load_default(1.5 * RADIUS * SUPERSAMPLING)

    def draw(self, instant: Instant) -> Image.Image:
        picture, radius = self._floor.copy(), RADIUS * SUPERSAMPLING
        pen, causes = ImageDraw.Draw(picture), self._header.names.causes
        for looks, origin in instant.items:
            if looks.flag_of is None:
                pen.circle(self._at(origin), radius * 0.3, looks.colour)
            else:
                _draw_flag(pen, self._at(origin), looks.flag_of)
        for weapon, origin in instant.missiles:
            pen.circle(self._at(origin), radius * 0.35, _shot_colour(weapon))
        for number, side in enumerate(self._header.sides):
            player, origin = instant.players[number], Vec(*instant.origins[number])
            if player["health"] <= 0:
                continue
            (yaw, pitch), at = np.radians(instant.angles[number]), self._at(origin)
            _, colour, badge = self._looks[number]
            ahead = Vec(math.cos(yaw), math.sin(yaw), 0)
            if player["shot"]:
                end = self._at(origin + ahead * (player["shot"] * math.cos(pitch)))
                pen.line(
                    [at, end],
                    _shot_colour(causes[min(player["weapon"], len(causes) - 1)]),
                    SUPERSAMPLING,
                )
            pen.line(
                [at, self._at(origin + ahead * (2 * radius / self._scale))], colour, radius // 2
            )
            pen.circle(at, radius, colour, COLOURS["void"], SUPERSAMPLING)
            pen.text(at, badge, COLOURS["void"], self._badge_font, anchor="mm")
            ring = [part + way * (radius + SUPERSAMPLING) for way in (-1, 1) for part in at]
            pen.arc(
                ring, -90, 360 * min(player["health"] / FULL_HEALTH, 1) - 90, "white", SUPERSAMPLING
            )
            if player["carrying"]:  # the ring tells it from one who only stands by a flag
                pen.circle(at, 2 * radius, None, COLOURS["sides"][1 - side], radius // 3)
                _draw_flag(pen, at, 1 - side)
        return picture.reduce(SUPERSAMPLING)

    def _at(self, origin: Vec) -> tuple[float, float]:
        floor = self._header.floor
        x, y = (origin.x - floor.x) * self._scale, (origin.y - floor.y) * self._scale
        return (y, x) if self._is_turned else (x, self._floor.height - y)


def _shot_colour(weapon: str) -> str:
    return str(COLOURS["shots"].get(weapon, COLOURS["shots"]["machinegun"]))


def _draw_flag(pen: ImageDraw.ImageDraw, at: tuple[float, float], side: int) -> None:
    size, corners = RADIUS * SUPERSAMPLING, ((0, 0), (0, -3.4), (2.4, -2.5), (0, -1.6))
    points = [(at[0] + u * size, at[1] + v * size) for u, v in corners]
    pen.polygon(points[1:], COLOURS["sides"][side])
    pen.line(points, "white", SUPERSAMPLING)
