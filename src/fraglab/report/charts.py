"""Learning curves, with their uncertainty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fraglab.report.figures import literal
from fraglab.report.story import Chart, Curve

# Okabe and Ito's, which colour-blind readers can tell apart
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#7b858f"
DASHES = ("-", "--", ":")
FEW_RUNS = 10  # with more, the band leaves out the top and the bottom tenth
FEW_POINTS = 12  # each gets a dot
LONGEST_LABEL = 40


class Series(NamedTuple):
    name: str
    curves: Sequence[Curve]  # one for each run
    colour: str
    dash: str = "-"


def style_of(number: int) -> tuple[str, str]:
    """The colour and the dash of a report's folder."""
    return COLOURS[number % len(COLOURS)], DASHES[number // len(COLOURS) % len(DASHES)]


def draw_chart(chart: Chart, all_series: Sequence[Series]) -> Figure:
    figure = Figure((5, 3.5), dpi=240, layout="constrained")
    axes, lines, labels = figure.subplots(), [], []
    for name, curves, colour, dash in all_series:
        if not (runs := [curve for curve in curves if len(curve.x)]):
            continue
        (x, y, band), about = (runs[0], "95% band") if len(runs) == 1 else _over_runs(runs)
        if band is not None and len(x) > 1:
            axes.fill_between(x, *band, color=colour, alpha=0.18, lw=0)
        elif band is not None:
            axes.vlines(x, *band, color=colour, alpha=0.4, lw=4)
        lines += axes.plot(
            x, y, dash, color=colour, lw=2, ms=4, marker="o" * (len(x) <= FEW_POINTS)
        )
        shown = name if len(name) <= LONGEST_LABEL else f"…{name[-LONGEST_LABEL:]}"
        labels.append(shown if band is None else f"{shown} ({about})")
    axes.set(xlabel=chart.xlabel, ylabel=chart.ylabel, xlim=(0, None), ylim=(0, None))
    if chart.even is not None:
        axes.axhline(chart.even, color="black", lw=0.8, ls=":")
        axes.set(ylim=(0, 100), yticks=(0, 25, 50, 75, 100))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_axisbelow(True)
    # Given this way, a name may begin with an underscore.
    texts = [f" {literal(label)}" for label in labels]
    figure.legend(lines, texts, loc="outside lower center", frameon=False, fontsize="small")
    return figure


def _over_runs(runs: Sequence[Curve]) -> tuple[Curve, str]:
    x = min((run.x for run in runs), key=max)  # once a run has ended, the mean would be the others'
    heights = np.array([np.interp(x, run.x, run.y) for run in runs])
    tail = 0.1 * (len(runs) > FEW_RUNS)
    curve = Curve(x, heights.mean(axis=0), np.quantile(heights, [tail, 1 - tail], axis=0))
    return curve, f"mean and {'middle 80%' if tail else 'range'} of {len(runs)} runs"
