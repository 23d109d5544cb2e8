"""A CSV of people's games, with a row for each person in each."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import Field

from fraglab.agents.skill import EVEN
from fraglab.errors import UserError
from fraglab.files.documents import Document, validate
from fraglab.files.tables import Row, Table, as_cell
from fraglab.game.modes import MODES, ModeName
from fraglab.hosting.results import FinishedGame, ScoreLine
from fraglab.hosting.settings import HostSettings
from fraglab.worlds.world import TeamEntry

NUMERIC_CONDITIONS = (
    "size",
    "skill",
    "opponent_skill",
    "capture_limit",
    "time_limit",
    "frag_limit",
)
CONDITIONS = ("mode", "map", "teammates", *NUMERIC_CONDITIONS, "world", "extra_weapons")
NEEDED = ("opponent", "captures_for", "captures_against", "seconds")
NEEDED_WITHOUT_FLAGS = ("mode", "frags_for", "frags_against", "frag_limit")  # older logs lack them
COLUMNS = (
    *("finished", "player", *NEEDED, "personal_score"),
    *(name for name in CONDITIONS if name not in NEEDED_WITHOUT_FLAGS),
    *NEEDED_WITHOUT_FLAGS,
)
SUMS = ("total", "sum", "mean", "average")  # what people call a row below the games


class GameRow(Document):
    player: str
    opponent: str
    mode: ModeName
    points_for: int = Field(ge=-1e9, le=1e9)  # a suicide costs one
    points_against: int = Field(ge=-1e9, le=1e9)
    seconds: int = Field(ge=0, le=1e9)
    conditions: tuple[str, ...]


class GameLog:
    """It keeps the columns, separator and encoding that a spreadsheet may have saved it with."""

    def __init__(self, path: Path) -> None:
        self.path, self._table = path, Table(path, COLUMNS, required=NEEDED)

    def check_header(self) -> None:
        """For a server, which only adds rows, and must start whatever the older ones hold."""
        Table(self.path, COLUMNS, required=(*NEEDED, *NEEDED_WITHOUT_FLAGS)).append([])

    def check_writable(self, mode: ModeName = "ctf") -> None:
        self.games()
        if not MODES[mode].rules.has_flags:
            try:
                Table(self.path, COLUMNS, required=NEEDED_WITHOUT_FLAGS).check()
            except UserError as error:
                hint = f"Add those columns for the mode '{mode}', or name a new file with --log."
                raise UserError(f"{error} {hint}") from error
        self._table.append([])

    def add(
        self, game: FinishedGame, settings: HostSettings, person: ScoreLine, player: str | None
    ) -> dict[str, Any]:
        ours, theirs = game.matchup[person.side], game.matchup[1 - person.side]
        mode = MODES[game.mode]
        if mode.rules.has_teams:
            points = game.points[ours.side], game.points[theirs.side]
        else:  # against the best of the rest
            rest = (line.score for line in game.scoreboard if line is not person)
            points = person.score, max(rest, default=0)
        row = {
            "finished": datetime.now().astimezone().isoformat(timespec="seconds"),
            "player": player or person.name,
            "opponent": _name_of(theirs),
            **dict(zip(point_columns(game.mode), points, strict=True)),
            "seconds": game.seconds,
            "personal_score": person.score,
            "mode": game.mode,
            "map": game.map,
            "teammates": _name_of(ours),
            "size": ours.size,
            "skill": _skill_of(ours),
            "opponent_skill": _skill_of(theirs),
            "capture_limit": game.point_limit if mode.rules.has_flags else "",
            "frag_limit": "" if mode.rules.has_flags else game.point_limit,
            "time_limit": game.time_limit,
            "world": settings.world,
            "extra_weapons": "on" if settings.extra_weapons else "",
        }
        try:
            self._table.append([{column: as_cell(value) for column, value in row.items()}])
        except UserError as error:
            raise UserError(f"{error} This game was not saved:\n{row}") from error
        return row

    def games(self) -> list[GameRow]:
        return [validate(GameRow, _fields_of(row), row.place) for row in self._table.rows()]


def point_columns(mode: ModeName) -> tuple[str, str]:
    return f"{MODES[mode].points}_for", f"{MODES[mode].points}_against"


def _name_of(entry: TeamEntry) -> str:
    """A policy under other limits is another opponent."""
    if not any(entry.team.policies):
        return entry.team.name
    skills = set(entry.skills) or {None}
    skill = next(iter(skills)) if len(skills) == 1 else "mixed"
    limits = (
        entry.limits if skill is None else skill if isinstance(skill, str) else f"skill {skill:g}"
    )
    return f"{entry.team.name} ({limits})" if limits else entry.team.name


def _skill_of(entry: TeamEntry) -> object:
    follows = any(entry.team.policies)
    own = (entry.skill if s is None or (s == EVEN and not follows) else s for s in entry.skills)
    skills = {skill if isinstance(skill, str) else f"{skill:g}" for skill in own}
    return "mixed" if len(skills) > 1 else next(iter(skills), entry.skill)


def _fields_of(row: Row) -> dict[str, Any]:
    opponent = _text(row, "opponent")
    if not opponent or (opponent.lower() in SUMS and not row.text("finished")):
        raise row.fault("it names no opponent. Give it one, or delete it if it is no game")
    mode = next((name for name in MODES if name == _condition(row, "mode")), None)
    if mode is None:
        raise row.fault(f"'mode' should be one of {', '.join(MODES)}")
    points = [row.whole_number(column) for column in point_columns(mode)]
    if MODES[mode].rules.has_flags and min(points) < 0:
        raise row.fault("a number of captures cannot be below 0")
    return {
        **{name: _text(row, name) for name in ("player", "opponent")},
        **dict(zip(("points_for", "points_against"), points, strict=True)),
        "mode": mode,
        "seconds": row.whole_number("seconds"),
        "conditions": [_condition(row, name) for name in CONDITIONS],
    }


def _text(row: Row, column: str) -> str:
    return row.text(column).removeprefix("'").strip()


def _condition(row: Row, column: str) -> str:
    """6, 6.0 and 6,0E+00 are the same. A game that names no mode had flags."""
    if column == "mode":
        return _text(row, column).lower() or "ctf"
    if column in NUMERIC_CONDITIONS:
        with suppress(UserError):  # anything else is a condition of its own
            return f"{row.number(column):g}"
    return _text(row, column)
