"""The parts of a run's report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from fraglab.game.statistics import wilson_interval
from fraglab.matches.inference import Estimate, mean_interval
from fraglab.report.words import Block

MAX_POINTS = 40  # on a curve. Each sums up a stretch of the run


class Curve(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    band: np.ndarray | None = None  # the low and the high ends of each point's 95% interval


class Chart(NamedTuple):
    """Folders that have the same chart share its axes."""

    name: str  # of its files
    title: str
    xlabel: str
    ylabel: str
    even: float | None = None  # the height of a tie, on an axis of percentages


class Picture(NamedTuple):
    name: str
    caption: str
    figure: Figure


class Measure(NamedTuple):
    """Folders that have the same one can be compared by it."""

    name: str
    is_share: bool = True

    def in_words(self, value: float) -> str:
        return f"{value:.0%}" if self.is_share else f"{value:.1f}"

    def gap_in_words(self, gap: float, sign: str = "") -> str:
        return f"{100 * gap:{sign}.0f}" if self.is_share else f"{gap:{sign}.1f}"

    @property
    def unit(self) -> str:
        return "percentage points" if self.is_share else self.name


class Bar(NamedTuple):
    label: str
    estimate: Estimate | None
    is_yardstick: bool = False  # it is there to judge the others by


@dataclass
class Story:
    """The first five are the first screen."""

    subject: str  # what was run
    verdict: str  # whether it worked, in a few words
    answer: str  # by how much
    bars: dict[Measure, list[Bar]] = field(default_factory=dict)
    key: str = ""  # how to read those
    is_finished: bool = True
    outcomes: dict[Measure, Estimate] = field(default_factory=dict)
    runs: list[dict[str, Any]] = field(default_factory=list)  # as rows of a CSV
    details: list[Block] = field(default_factory=list)
    curves: dict[Chart, list[Curve]] = field(default_factory=dict)  # one for each run
    controls: dict[Chart, list[Curve]] = field(default_factory=dict)  # without learning
    pictures: list[Picture] = field(default_factory=list)
    learned: list[Block] = field(default_factory=list)


def unfinished(subject: str, answer: str) -> Story:
    return Story(subject, "It has not been tested yet.", answer, is_finished=False)


def share_curve(x: ArrayLike, won: ArrayLike, total: ArrayLike, least: int = 1) -> Curve:
    """In percent, for each stretch of at least `least` rows."""
    sums = [(s[:, 0].mean(), *s[:, 1:].sum(axis=0)) for s in _stretches(least, x, won, total)]
    x, won, total = np.reshape([row for row in sums if row[2]], (-1, 3)).T
    band = np.reshape(list(map(wilson_interval, won, total)), (-1, 2)).T
    return Curve(x, 100 * won / total, 100 * band)


def mean_curve(x: ArrayLike, values: ArrayLike) -> Curve:
    """It has a band once its stretches are long enough to show a spread."""
    stretches = _stretches(1, x, values)
    x, means = np.array([stretch.mean(axis=0) for stretch in stretches]).T
    if min(map(len, stretches)) < 3:
        return Curve(x, means)
    return Curve(
        x, means, np.transpose([mean_interval(s[:, 1].tolist())["ci95"] for s in stretches])
    )


def _stretches(least: int, *columns: ArrayLike) -> list[np.ndarray]:
    rows = np.column_stack(np.broadcast_arrays(*columns)).astype(float)
    return np.array_split(rows, min(max(len(rows) // least, 1), MAX_POINTS))


def by_run(rows: Sequence[Sequence[float]]) -> list[np.ndarray]:
    """For each value of the first column, the other columns."""
    table = np.array(rows, float)
    return [table[table[:, 0] == run, 1:].T for run in np.unique(table[:, 0])] if rows else []


def share_columns(prefix: str, summary: Mapping[str, Any] | None) -> dict[str, Any]:
    """Of a row of a CSV."""
    if not summary or summary["share"] is None:
        return {}
    low, high = summary["share_ci95"]
    return {f"{prefix}share": summary["share"], f"{prefix}low": low, f"{prefix}high": high}
