"""A replay as a page. Its script is in `pages/viewer`."""

import base64
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.limits import DECISION_MS
from fraglab.game.modes import MODES
from fraglab.game.rules import BOX_MAX, BOX_MIN, CROUCH_DROP, CROUCHED_EYE_HEIGHT, EYE_HEIGHT
from fraglab.hosting.faces import MARK
from fraglab.maps.catalogue import MapSource
from fraglab.render.item_looks import looks_of_item
from fraglab.render.labels import Label
from fraglab.replays.file import Replay, byte_planes
from fraglab.replays.layout import NO_SCORE, SCORE_SCALE, TURN, Header
from fraglab.replays.looks import (
    COLOURS,
    LONGEST_STRIDE,
    floor_picture,
    height_range,
    player_looks,
    team_colours,
    team_names,
)
from fraglab.replays.scenery import FACE_SCALE, faces_of_floor, faces_of_map
from fraglab.report.html import data_url, write_page
from fraglab.training.player.rewards import DISCOUNT, FLAG_SCORE, FRAG_SCORE

BY_PLAYER = ("players", "thoughts")
BODY = {
    "half_width": BOX_MAX.x,
    "feet": BOX_MIN.z,
    "head": BOX_MAX.z,
    "crouch_drop": CROUCH_DROP,
    "eyes": (EYE_HEIGHT, CROUCHED_EYE_HEIGHT),
}


def write_viewer(path: Path, replay: Replay, source: MapSource | None) -> None:
    """Without its map, a player's view has only the replay's floor."""
    faces = faces_of_map(source) if source else faces_of_floor(replay)
    header, columns, floor = replay.header, list(_columns(replay, faces)), BytesIO()
    floor_picture(replay).save(floor, "PNG")
    planes = (byte_planes(column) for *_, column in columns)
    mode, names = MODES[header.mode], team_names(header)
    shared = {
        "header": header.model_dump(),
        "colours": COLOURS,
        "duration_ms": replay.duration_ms,
        "has_flags": mode.rules.has_flags,
        "is_crowd": header.is_crowd,
        "team_names": names,
        # On a server, the sides of a free-for-all stand for nothing.
        "shows_leaders": header.is_crowd and bool(header.teams[0].names),
    }
    facts = {
        **shared,
        "has_walls": source is not None,
        "has_teams": mode.rules.has_teams,
        "players": _players(header),
        "items": [looks_of_item(name)._asdict() for name in header.names.items],
        "labels": {label.value: label.name.lower() for label in Label},
        "body": BODY,
        "outlook": _outlook_in_words(mode.rules.has_flags),
        "turn": TURN,
        "face_scale": FACE_SCALE,
        "longest_stride": LONGEST_STRIDE,
        "no_score": NO_SCORE,
        "score_scale": SCORE_SCALE,
        "columns": [
            {"table": table, "name": name, "kind": column.dtype.str[1:], "length": len(column)}
            for table, name, column in columns
        ],
    }
    write_page(
        path,
        "viewer.html",
        **shared,
        title=f"{names[0]} against {names[1]} on {header.map}",
        mode=mode,
        team_colours=team_colours(header),
        is_whole=replay.is_whole,
        heights=height_range(replay),
        floor=data_url("image/png", floor.getvalue()),
        facts=facts,
        columns=base64.b64encode(zlib.compress(b"".join(planes))).decode(),
    )


def _players(header: Header) -> list[dict[str, str]]:
    """The page marks people, so a bot's name needs no mark."""
    people = [seat in team.people for team in header.teams for seat in range(team.size)]
    return [
        looks._asdict() | {"name": looks.name.removeprefix("" if is_person else MARK)}
        for looks, is_person in zip(player_looks(header), people, strict=True)
    ]


def _outlook_in_words(has_flags: bool) -> str:
    score, seconds = FLAG_SCORE if has_flags else FRAG_SCORE, DECISION_MS / 1000 / (1 - DISCOUNT)
    captures = f"a team's capture {score.team_captures:+.2g}, " * has_flags
    return (
        f"The reward that it expects in the next {seconds:.0f} s or so: "
        f"{captures}a frag {score.frags:+.2g}, a death {score.deaths:+.2g}."
    )


def _columns(replay: Replay, faces: NDArray[Any]) -> Iterator[tuple[str, str, NDArray[Any]]]:
    """Each player's rows go together, since they change slowly and so pack well."""
    yield "floor", "height", replay.floor.ravel()
    for table, rows in {**replay.tables, "faces": faces}.items():
        if table in BY_PLAYER:
            rows = rows.reshape(-1, replay.header.player_count).T
        elif owner := {"minds": "player", "movers": "number"}.get(table):
            rows = rows[np.argsort(rows[owner], kind="stable")]
        for name in rows.dtype.names or ():
            yield table, name, rows[name].flatten()
