"""Gerrits's user study (section 4.5): a CSV of people's games, and opponents compared from it."""

import csv
import io
import math
import os
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from statistics import fmean, variance
from typing import Any

from pydantic import ConfigDict, Field
from scipy import stats

from fraglab.errors import UserError
from fraglab.experiments.hosting.host import Host
from fraglab.experiments.hosting.settings import HostSettings
from fraglab.files import read_bytes
from fraglab.files.documents import Document, decode, validate
from fraglab.teams.team import Team
from fraglab.worlds.engine.server import FinishedGame, Person

CONDITIONS = (
    *("map", "teammates", "size", "skill", "opponent_skill"),
    *("capture_limit", "time_limit", "world", "extra_weapons"),
)
MEASURES = ("captures_for", "captures_against", "seconds")
COLUMNS = ("finished", "player", "opponent", *MEASURES, "personal_score", *CONDITIONS)
FORMULA_STARTS = ("=", "+", "-", "@", "'")  # a leading ' makes a spreadsheet show them as text


class Game(Document):
    model_config = ConfigDict(extra="allow", str_strip_whitespace=True)

    opponent: str = Field(min_length=1)
    captures_for: int = Field(ge=0)
    captures_against: int = Field(ge=0)
    seconds: int = Field(ge=0, le=1e9)


class GameLog:
    """It keeps the columns, separator and encoding that a spreadsheet may have saved it with."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def play(
        self, host: Host, teammates: Team, opponents: Sequence[Team], player: str | None
    ) -> Generator[list[dict[str, Any]], None, None]:
        """For each game as it ends, the rows that were added: one for each person."""
        host.check_client()
        self.check_writable()
        with closing(host.play(teammates, opponents)) as games:
            for game in games:
                yield [self.add(game, host.settings, person, player) for person in game.people]

    def check_writable(self) -> None:
        self.games()
        self._append("")

    def add(
        self, game: FinishedGame, settings: HostSettings, person: Person, player: str | None
    ) -> dict[str, Any]:
        ours, theirs = game.matchup[person.side], game.matchup[1 - person.side]
        row = {
            "finished": datetime.now().astimezone().isoformat(timespec="seconds"),
            "player": player or person.name,
            "opponent": theirs.team.name,
            "captures_for": game.captures[ours.side],
            "captures_against": game.captures[theirs.side],
            "seconds": game.seconds,
            "personal_score": person.score,
            "map": game.map,
            "teammates": ours.team.name,
            "size": ours.size,
            "skill": ours.skill,
            "opponent_skill": theirs.skill,
            "capture_limit": settings.captures,
            "time_limit": settings.minutes,
            "world": settings.world,
            "extra_weapons": "on" if settings.extra_weapons else "",
        }
        text, lines = self._text(), io.StringIO()
        columns, separator = _layout(text)
        writer = csv.writer(lines, delimiter=separator, lineterminator="\n")
        if not text.strip():
            writer.writerow(columns)
        elif not text.endswith("\n"):
            lines.write("\n")
        writer.writerow(_as_cell(row.get(column, "")) for column in columns)
        self._append(lines.getvalue())
        return row

    def games(self) -> list[Game]:
        text = self._text()
        columns, separator = _layout(text)
        if missing := [name for name in Game.model_fields if name not in columns]:
            raise UserError(
                f"{self.path} is not a log of games: its first line has no column '{missing[0]}'."
            )
        reader, games = csv.reader(io.StringIO(text, newline=""), delimiter=separator), []
        try:
            next(reader, None)
            for cells in filter(lambda cells: "".join(cells).strip(), reader):
                place = f"{self.path}, line {reader.line_num}"
                if "".join(cells[len(columns) :]).strip():
                    raise UserError(f"{place}: there are more cells than columns.")
                row = dict(zip(columns, (c.strip().removeprefix("'") for c in cells), strict=False))
                games.append(validate(Game, row, place))
        except csv.Error as error:
            raise UserError(f"{self.path}, line {reader.line_num}: {error}.") from error
        return games

    def _bytes(self) -> bytes:
        return read_bytes(self.path) if self.path.exists() else b""

    def _text(self) -> str:
        return decode(self._bytes(), str(self.path))

    def _append(self, text: str) -> None:
        encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(self._bytes()[:2])
        try:
            with self.path.open("ab") as file:
                file.write(text.encode(encoding or "utf-8", "replace"))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            unsaved = f" This was not saved:\n{text}" if text else ""
            raise UserError(f"Cannot write {self.path}: {error.strerror}.{unsaved}") from error


def compare(games: Sequence[Game]) -> list[dict[str, Any]]:
    """A row for each opponent. Only games played under the same conditions are compared."""
    groups: dict[tuple[str, ...], dict[str, list[Game]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        # pandas saves 6 as 6.0 in a column that has gaps.
        conditions = tuple(getattr(game, name, "").removesuffix(".0") for name in CONDITIONS)
        groups[conditions][game.opponent].append(game)
    rows = []
    for conditions, by_opponent in groups.items():
        baseline, *others = sorted(by_opponent, key=lambda name: (name != "stock", name))
        for name in (baseline, *others):
            rows.append(
                {
                    "conditions": dict(zip(CONDITIONS, conditions, strict=True)),
                    **_summary(name, baseline, by_opponent),
                }
            )
    return rows


def _summary(name: str, baseline: str, games: Mapping[str, list[Game]]) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "opponent": name,
        "baseline": baseline,
        "games": len(games[name]),
        "wins": sum(game.captures_for > game.captures_against for game in games[name]),
    }
    for measure in MEASURES:
        these, those = ([getattr(g, measure) for g in games[key]] for key in (name, baseline))
        summary[measure] = {
            "mean": fmean(these),
            "difference": None if name == baseline else fmean(these) - fmean(those),
            "difference_ci95": None if name == baseline else welch_interval(these, those),
        }
    return summary


def welch_interval(these: Sequence[float], those: Sequence[float]) -> list[float] | None:
    """The 95% interval for a difference of means, if there is any spread to judge it by."""
    if min(len(these), len(those)) < 2:
        return None
    parts = [(variance(sample) / len(sample), len(sample) - 1) for sample in (these, those)]
    if not (spread := sum(part for part, _ in parts)):
        return None
    freedom = spread**2 / sum(part**2 / count for part, count in parts)
    half = float(stats.t.ppf(0.975, freedom)) * math.sqrt(spread)
    return [fmean(these) - fmean(those) + sign * half for sign in (-1, 1)]


def _layout(text: str) -> tuple[list[str], str]:
    if not text.strip():
        return list(COLUMNS), ","
    header = text.splitlines()[0]
    separator = max(",;\t", key=header.count)
    names = next(csv.reader([header[:10_000]], delimiter=separator), [])
    return [name.strip().lower() for name in names], separator


def _as_cell(value: object) -> object:
    is_risky = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_risky else value
