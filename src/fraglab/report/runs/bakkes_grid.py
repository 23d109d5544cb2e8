"""How TEAM's result depends on the reading of its thesis."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure

from fraglab.matches.inference import share_estimate
from fraglab.report.bakkes_figures import COLOURS
from fraglab.report.runs.adapt import POINT, SHARE
from fraglab.report.story import Bar, Picture, Story
from fraglab.report.verdicts import change, share_key
from fraglab.report.words import Block, TextTable, percent

Report = Mapping[str, Any]

COLUMNS = ("Factor", "Value", "Share of points", "Attackers", "Points an hour", "Stays a point")


def tell(result: Report) -> Story:
    chosen, fixed, drifting = (share_estimate([cell]) for cell in result["grid"][:3])
    subject = (
        "Readings of Bakkes (2003): the thesis leaves details of its learner, TEAM, open. This "
        "tries each choice in turn, in capture the flag."
    )
    story = Story(subject, "No point was scored.", "", details=tables(result))
    if chosen and fixed:
        sign, words = change(SHARE, fixed, chosen)
        effect = {1: "helps", 0: "was not shown to help", -1: "hurts"}[sign]
        story.verdict = f"With the chosen reading, learning {effect}."
        story.answer = (
            f"TEAM took {chosen.value:.0%} of the points, against {fixed.value:.0%} without "
            f"learning: {words}."
        )
    controls = Bar("Without learning", fixed, True), Bar("With fitness by lot", drifting, True)
    story.bars, story.key = (
        {SHARE: [*controls, Bar("TEAM", chosen)]},
        f"{POINT} {share_key('its opponent')}",
    )
    story.pictures = [Picture("readings", "Share of points, by reading", _figure(result["grid"]))]
    return story


def tables(result: Report) -> list[Block]:
    rows = [
        (
            *(cell["factor"], cell["value"], percent(cell, 1)),
            f"{cell['attackers']:.1f}",
            f"{cell['points_an_hour']:.0f}",
            f"{cell['stays_a_point']:.1f}",
        )
        for cell in result["grid"]
    ]
    return [
        TextTable(COLUMNS, rows),
        "Each row differs from the chosen reading in what it names. Attackers and stays are with "
        "both flags home. The thesis had a whole team of attackers, 33 points an hour, and 2.5 "
        "stays to a point. Brackets hold 95% intervals.",
    ]


def _figure(cells: Sequence[Report]) -> Figure:
    figure = Figure((8, 1 + 0.25 * len(cells)), dpi=120, layout="constrained")
    axes = figure.subplots()
    for row, cell in enumerate(cells):
        if cell["share"] is not None:
            colour = COLOURS["team" if cell["reading"] else "none"]
            axes.plot([100 * end for end in cell["share_ci95"]], [row, row], color=colour)
            axes.plot(100 * cell["share"], row, "o", color=colour)
    axes.axvline(50, color="black", lw=0.8, ls=":")
    axes.set_yticks(range(len(cells)), [f"{cell['factor']}: {cell['value']}" for cell in cells])
    axes.set(xlabel="share of points (%), with its 95% interval; grey rows do not learn")
    axes.set_ylim(len(cells) - 0.5, -0.5)
    return figure
