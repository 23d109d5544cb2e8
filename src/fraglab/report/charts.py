"""Learning curves, with their spread across runs."""

from collections.abc import Mapping, Sequence
from itertools import cycle, product

import numpy as np
from matplotlib.figure import Figure

from fraglab.report.figures import literal
from fraglab.report.story import Chart, Curve

# Okabe and Ito's, which colour-blind readers can tell apart
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":")
FEW_RUNS = 10  # with more, the band leaves out the top and the bottom tenth
LONGEST_LABEL = 40


def draw_chart(chart: Chart, folders: Mapping[str, Sequence[Curve]]) -> Figure:
    figure = Figure((6.4, 4), dpi=200, layout="constrained")
    axes, lines, labels = figure.subplots(), [], []
    for (name, curves), (dash, colour) in zip(folders.items(), cycle(product(DASHES, COLOURS))):
        if not (runs := [(x, y) for x, y in curves if len(x)]):  # it keeps its colour all the same
            continue
        # Once a run has ended, the mean would be that of the others.
        x = min((x for x, _ in runs), key=max)
        heights = np.array([np.interp(x, *run) for run in runs])
        tail = 0.1 * (len(runs) > FEW_RUNS)
        axes.fill_between(
            x, *np.quantile(heights, [tail, 1 - tail], axis=0), color=colour, alpha=0.18, lw=0
        )
        lines += axes.plot(
            x, heights.mean(axis=0), dash, color=colour, lw=2, marker="o" * (len(x) < 3)
        )
        spread = "middle 80%" if tail else "range"
        shown = name if len(name) <= LONGEST_LABEL else f"…{name[-LONGEST_LABEL:]}"
        labels.append(f"{shown}: mean and {spread} of {len(runs)} runs" if len(runs) > 1 else shown)
    if chart.even is not None:
        axes.axhline(chart.even, color="black", lw=0.8, ls=":")
    axes.set(xlabel=chart.xlabel, ylabel=chart.ylabel, xlim=(0, None))
    axes.set_ylim(bottom=0 if chart.even is None else None)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_axisbelow(True)
    # Given this way, a name may begin with an underscore.
    texts = [f" {literal(label)}" for label in labels]
    figure.legend(lines, texts, loc="outside lower center", frameon=False)
    return figure
