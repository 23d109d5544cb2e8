"""A video's scores: the teams' points above it, and without flags, each player's below."""

import math

from PIL import Image, ImageDraw

from fraglab.game.modes import MODES
from fraglab.replays.file import Replay
from fraglab.replays.looks import COLOURS, player_looks, team_colours, team_names
from fraglab.report.video import CAPTION, caption_font
from fraglab.report.words import clock

CELL_WIDTH, CELL_HEIGHT, MARGIN = 160, 18, 8  # pixels. A cell may be wider
SCORE_WIDTH = 28


def with_scores(view: Image.Image, replay: Replay, time_ms: int) -> Image.Image:
    columns = _ranked_columns(replay, time_ms, view.width // CELL_WIDTH)
    below = len(columns[0]) * CELL_HEIGHT + 2 * MARGIN if columns else 0
    picture = Image.new("RGB", (view.width, CAPTION + view.height + below), COLOURS["void"])
    picture.paste(view, (0, CAPTION))
    pen = ImageDraw.Draw(picture)
    _draw_points(pen, view.width, replay, time_ms)
    if columns:
        _draw_board(pen, view.width, CAPTION + view.height + MARGIN, replay, columns)
    return picture


def _ranked_columns(replay: Replay, time_ms: int, most: int) -> list[list[tuple[int, int]]]:
    """Of players' numbers and scores: best first, and a team at a time unless it is a crowd."""
    header = replay.header
    if MODES[header.mode].rules.has_flags:
        return []
    everybody, first_size = list(enumerate(replay.scores(time_ms))), header.teams[0].size
    groups = [everybody] if header.is_crowd else [everybody[:first_size], everybody[first_size:]]
    rows = math.ceil(len(groups[0]) / (most // len(groups)))
    ranked = (sorted(group, key=lambda player: -player[1]) for group in groups)
    return [group[top : top + rows] for group in ranked for top in range(0, len(group), rows)]


def _draw_points(pen: ImageDraw.ImageDraw, width: int, replay: Replay, time_ms: int) -> None:
    font, middle = caption_font(), width // 2
    pen.text((middle, 4), clock(time_ms // 1000), "white", font, anchor="ma")
    (first, second), (ours, theirs) = team_names(replay.header), replay.points(time_ms)
    colours, room = team_colours(replay.header), middle - 32 - SCORE_WIDTH - MARGIN
    for colour, text, x, anchor in (
        (colours[0], f"{_fitted(first, room)}  {ours}", middle - 32, "ra"),
        (colours[1], f"{theirs}  {_fitted(second, room)}", middle + 32, "la"),
    ):
        pen.text((x, 4), text, colour, font, anchor=anchor)


def _draw_board(
    pen: ImageDraw.ImageDraw,
    width: int,
    top: int,
    replay: Replay,
    columns: list[list[tuple[int, int]]],
) -> None:
    header, font = replay.header, caption_font()
    looks, cell = player_looks(header), min(width // len(columns), CELL_WIDTH + 2 * MARGIN)
    teams = [team for team in header.teams for _ in range(team.size)]
    for place, column in enumerate(columns):
        left = (width - cell * len(columns)) // 2 + cell * place
        for row, (number, score) in enumerate(column):
            (name, colour, badge), y = looks[number], top + row * CELL_HEIGHT
            label = name
            if teams[number].names or header.is_crowd:
                label = f"#{badge} {name if teams[number].names else teams[number].name}"
            pen.text((left + SCORE_WIDTH, y), str(score), "white", font, anchor="ra")
            label = _fitted(label, cell - SCORE_WIDTH - 2 * MARGIN)
            pen.text((left + SCORE_WIDTH + MARGIN, y), label, colour, font)


def _fitted(text: str, pixels: int) -> str:
    """One line, cut to that width."""
    text = " ".join(text.splitlines())[:pixels]
    while caption_font().getlength(text) > pixels:
        text = text[:-1]
    return text
