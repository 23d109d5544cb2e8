"""The figures of Gerrits (2009), chapter 5, from a reproduction's logs."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fraglab.experiments.gerrits_findings import ARMS, History, read_histories
from fraglab.report.plan import SIDE_COLOURS, write_figure

TEAMS = ("the team with networks", "its opponent")
MOVING_AVERAGE = 12  # generations


def draw_figures(folder: Path) -> list[Path]:
    histories = {arm.title: read_histories(folder / name) for name, arm in ARMS.items()}
    captures, rates = folder / "captures.png", folder / "rates.png"
    _draw(captures, histories, _plot_captures, "captures so far")
    _draw(rates, histories, _plot_rates, "captures a game hour")
    return [captures, rates]


def _draw(
    path: Path,
    histories: dict[str, list[History]],
    plot: Callable[[Axes, list[History], int], None],
    quantity: str,
) -> None:
    figure = Figure((10, 7), dpi=120, layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).ravel()
    for axes, (title, runs) in zip(panels, histories.items(), strict=True):
        for team in range(len(TEAMS)):
            plot(axes, runs, team)
        axes.set(title=title, xlabel="game hours", ylabel=quantity)
        axes.label_outer()
    panels[0].set(xlim=(0, None), ylim=(0, None))
    keys = dict(zip(*reversed(panels[0].get_legend_handles_labels()), strict=True))
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=2, frameon=False)
    write_figure(figure, path)


def _plot_captures(axes: Axes, runs: list[History], team: int) -> None:
    colour = SIDE_COLOURS[team]
    for run in runs:
        totals = run.cumsum(axis=0)[:, [0, 1 + team]].T
        axes.plot(*totals, color=colour, lw=0.5, alpha=0.5, label=f"{TEAMS[team]}: one run")
    totals = _mean(runs).cumsum(axis=0)[:, [0, 1 + team]].T
    axes.plot(*totals, color=colour, lw=2.5, label=f"{TEAMS[team]}: mean, until a run ends")


def _plot_rates(axes: Axes, runs: list[History], team: int) -> None:
    colour, mean = SIDE_COLOURS[team], _mean(runs)
    hours, rates = mean[:, 0].cumsum(), mean[:, 1 + team] / mean[:, 0]
    axes.plot(hours, rates, color=colour, lw=0.6, label=f"{TEAMS[team]}: mean of the runs")
    moving = [rates[max(end - MOVING_AVERAGE, 0) : end].mean() for end in range(1, len(rates) + 1)]
    label = f"{TEAMS[team]}: moving average of {MOVING_AVERAGE} generations"
    axes.plot(hours, moving, color=colour, lw=2.5, label=label)


def _mean(runs: list[History]) -> History:
    """Only while every run goes on. After that, it would be the mean of the weaker ones."""
    shortest = min(map(len, runs))
    mean: History = np.mean([run[:shortest] for run in runs], axis=0)
    return mean
