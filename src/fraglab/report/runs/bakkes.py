"""A reproduction of Bakkes (2003)."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from fraglab.matches.inference import Estimate, share_estimate
from fraglab.papers.bakkes.findings import ARMS
from fraglab.papers.bakkes.settings import BakkesSettings
from fraglab.report.bakkes_figures import draw_figures
from fraglab.report.preferences import roles_in_words
from fraglab.report.runs import bakkes_grid
from fraglab.report.runs.adapt import POINT
from fraglab.report.story import Bar, Measure, Story
from fraglab.report.verdicts import MORE, is_vague, share_key, sign_of
from fraglab.report.words import Block, TextTable, difference_in_words, percent
from fraglab.training.adapt.turning_points import DECISIVE_WINS, WINDOW, confidence

Report = Mapping[str, Any]

SUBJECT = (
    "Reproducing Bakkes (2003): in capture the flag, a leader learns who attacks and who defends "
    "while it plays. TEAM is the thesis's learner."
)
EFFECTS = {1: "helped", 0: "was not shown to help", -1: "hurt"}
STRETCHES = {"all": "all points", "first_30": "points 1 to 30", "50_to_150": "points 51 to 150"}
STATISTICS = ("median", "mean", "standard_deviation", "standard_error")


def tell(folder: Path, settings: BakkesSettings, result: Report) -> Story:
    if settings.sensitivity:
        return bakkes_grid.tell(result)
    first = result["opponents"][0]
    team, ours, fixed = (first["arms"][name]["shares"]["all"]["share"] or 0 for name in ARMS)
    answer = (
        f"Against {first['name']}, TEAM took {team:.0%} of the points, fraglab's own learner "
        f"{ours:.0%}, and a team that does not learn {fixed:.0%}."
    )
    effects = {
        t["first"]: EFFECTS[sign_of(t["mean"], t["p_holm"])]
        for t in first["tests"]
        if t["second"] == "none"
    }
    agrees = "As in the thesis, " * (effects["team"] == "helped")
    verdict = f"{agrees}TEAM {effects['team']}. fraglab's own learner {effects['thompson']}."
    shares = (share_estimate([arm["shares"]["all"]]) for arm in first["arms"].values())
    verdict = MORE if is_vague(*shares) else verdict
    story = Story(SUBJECT, verdict, answer, details=tables(result))
    for report in result["opponents"]:
        bars = [
            Bar(ARMS[name], share_estimate([arm["shares"]["all"]]), name == "none")
            for name, arm in report["arms"].items()
        ]
        if thesis := report["published"]:
            bars.append(Bar("TEAM in the thesis", Estimate(*[thesis["share"]] * 3), True))
        story.bars[Measure(f"share of points against {report['name']}")] = bars
    story.key = (
        f"{POINT} The opponent static has fixed roles, and impatient changes them when it cannot "
        f"score. {share_key('its opponent')}"
    )
    story.pictures = draw_figures(folder, result)
    return story


def tables(result: Report) -> list[Block]:
    if "grid" in result:
        return bakkes_grid.tables(result)
    blocks: list[Block] = []
    for report in result["opponents"]:
        ceiling = report["ceiling"]
        blocks.append(
            TextTable((f"Against {report['name']}", *ARMS.values(), "Thesis"), _rows(report))
        )
        blocks.append(
            f"The ceiling, or the share of the best fixed roles that a search found, is "
            f"{percent(ceiling, 1)}. With both flags home they are "
            f"{roles_in_words(ceiling['table'][0])}."
        )
        for test in report["tests"]:
            pair = f"{ARMS[test['first']]}, less {ARMS[test['second']]}"
            blocks.append(f"{pair}, over {STRETCHES[test['stretch']]}: {difference_in_words(test)}")
    return [
        *blocks,
        f"The absolute turning point is at {DECISIVE_WINS} wins in {WINDOW}. One of two equal "
        f"teams stays below that in {confidence(DECISIVE_WINS):.1%} of windows. "
        "The relative one is the point at which the score was last level.",
        "Brackets hold 95% intervals. Each p is from a paired t-test, Holm-corrected.",
    ]


def _rows(report: Report) -> list[list[str]]:
    arms, thesis = list(report["arms"].values()), report["published"]

    def row(label: str, cell: Callable[[Report], str], published: str = "") -> list[str]:
        return [label, *map(cell, arms), published]

    rows = [
        [f"Share of {label}", *(percent(arm["shares"][name], 1) for arm in arms), ""]
        for name, label in STRETCHES.items()
    ]
    rows[0][-1] = f"{thesis['share']:.0%}" if thesis else ""
    rows.append(
        row(
            "Of the gap to the ceiling, closed by then",
            lambda a: percent(a.get("gap_closed", {"share": None})),
        )
    )
    for kind in ("absolute", "relative"):
        columns = [_turns(source, f"{kind}_turning_point") for source in (*arms, thesis)]
        labels = [
            f"{kind.title()} turning point",
            *(f"  {s.replace('_', ' ')}" for s in STATISTICS),
        ]
        rows += map(list, zip(labels, *columns, strict=True))
    rows.append(
        row("Commonest roles at the end, flags home", lambda a: roles_in_words(a["table"][0]))
    )
    rows.append(
        row("Opponent's switches a run", lambda a: f"{a['opponent_switches'] / a['runs']:.1f}")
    )
    return rows


def _turns(source: Report | None, key: str) -> list[str]:
    if not source:
        return [""] * (1 + len(STATISTICS))
    figures = (source[key][name] for name in STATISTICS)
    reached = f"{source[key]['reached']} of {source['runs']} runs"
    return [reached, *("-" if figure is None else f"{figure:.1f}" for figure in figures)]
