"""A reproduction of Gerrits (2009)."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fraglab.matches.inference import Estimate, mean_estimate
from fraglab.papers.gerrits.findings import ARMS
from fraglab.papers.gerrits.settings import GerritsSettings
from fraglab.report.gerrits_figures import draw_figures
from fraglab.report.story import Bar, Measure, Story
from fraglab.report.verdicts import MORE, is_vague, share_key
from fraglab.report.words import Block, TextTable, difference_in_words, interval_in_words

SUBJECT = (
    "Reproducing Gerrits (2009): a capture-the-flag team evolves its choice of weapons and items "
    "while it plays the game's own bots, by a genetic algorithm (GA) or a particle swarm (PSO)."
)
SHARE = Measure("share of all captures while it evolves")
QUESTIONS = {1: "What does the optimiser change?", 2: "What does communication change?"}
HEADINGS = ("", "Mean", "95% interval", "Thesis")
MEASURES = {  # the label and the format
    "break_even": ("Ahead for good after", ",.0f"),
    "captures_for": ("Final score, for", ",.0f"),
    "captures_against": ("Final score, against", ",.0f"),
    "overall_share": ("Overall share", ".0%"),
    "rate_for": ("Settled rate, for", ".1f"),
    "rate_against": ("Settled rate, against", ".1f"),
    "settled_share": ("Settled share", ".0%"),
    "test_share": ("Share on fresh seeds", ".0%"),
}


def tell(folder: Path, settings: GerritsSettings, result: Mapping[str, Any]) -> Story:
    ga = result["arms"]["ga"]
    share, thesis = mean_estimate(ga["overall_share"]), ga["published"]["overall_share"]
    frozen = mean_estimate(result["arms"]["frozen"]["overall_share"])
    verdict = (
        MORE if is_vague(share) else "Unlike in the thesis, the evolving team is not clearly ahead."
    )
    if share.low > 0.5:
        size = "more than" if share.low > thesis else "about as much as"
        size = "less than" if share.high < thesis else size
        verdict = f"As in the thesis, the evolving team wins, by {size} there."
    interval = interval_in_words((max(share.low, 0), min(share.high, 1)))
    answer = (
        f"Over its runs the GA took {share.value:.0%} of the captures {interval}, where the thesis "
        f"gives {thesis:.0%}. A team that never evolves took {frozen.value:.0%}."
    )
    story = Story(SUBJECT, verdict, answer, details=tables(result), pictures=draw_figures(folder))
    bars = [
        Bar(ARMS[name].title, mean_estimate(a["overall_share"]), name == "frozen")
        for name, a in result["arms"].items()
    ]
    story.bars = {SHARE: [*bars, Bar("The thesis's GA", Estimate(thesis, thesis, thesis), True)]}
    story.key = f"A capture is bringing the enemy's flag home. {share_key('its opponent')}"
    story.runs = [
        {"arm": name, "run": n, **run}
        for name, arm in result["arms"].items()
        for n, run in enumerate(arm["runs"], 1)
    ]
    return story


def tables(result: Mapping[str, Any]) -> list[Block]:
    blocks: list[Block] = []
    for name, arm in result["arms"].items():
        ahead = sum(run["break_even"] is not None for run in arm["runs"])
        blocks.append(f"{ARMS[name].title}: {ahead} of {len(arm['runs'])} runs ended ahead.")
        blocks.append(TextTable(HEADINGS, [_row(arm, key) for key in MEASURES]))
    blocks += [
        "The teams with communication, muted:",
        TextTable(HEADINGS, [_row(result["muted"], "test_share")]),
        "A team is ahead for good after so many captures. Settled figures are of a run's last "
        "quarter. Our rates are captures a game hour, and the thesis does not give its unit.",
    ]
    titles = {name: arm.title for name, arm in ARMS.items()} | {"muted": "the same teams muted"}
    for number, question in QUESTIONS.items():
        rows = [
            (
                f"{titles[test['first']]}, less {titles[test['second']]}",
                MEASURES[test["measure"]][0].lower(),
                difference_in_words(test),
            )
            for test in result["tests"]
            if test["question"] == number
        ]
        blocks.append(TextTable((question, "In", "Difference"), rows))
    return [
        *blocks,
        "Differences are in points of share. Each p is from a paired t-test, Holm-corrected.",
    ]


def _row(arm: Mapping[str, Any], key: str) -> tuple[str, ...]:
    (label, style), figure = MEASURES[key], arm[key]
    mean, published = figure["mean"], (arm.get("published") or {}).get(key)
    return (
        label,
        "never" if mean is None else format(mean, style),
        " to ".join(format(end, style) for end in figure["ci95"] or []),
        "" if published is None else format(published, style),
    )
