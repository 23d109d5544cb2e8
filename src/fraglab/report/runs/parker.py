"""A reproduction of Parker and Bryant (2008)."""

from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import Any

from fraglab.matches.inference import mean_estimate
from fraglab.papers.parker.protocol import ARMS
from fraglab.papers.parker.settings import ParkerSettings
from fraglab.report import parker_grid
from fraglab.report.parker_figures import draw_figures
from fraglab.report.runs.vision import KILLS_A_TRIAL
from fraglab.report.story import Bar, Story
from fraglab.report.verdicts import LINES, sign_of
from fraglab.report.words import SIGNIFICANT, Block, TextTable, difference_in_words, mean_in_words

SUBJECT = (
    "Reproducing Parker and Bryant (2008): agents evolve to find and shoot an enemy from pixels "
    "alone. The paper found that a graduated retina, finest at its centre, beats a uniform one."
)
VERDICTS = {
    1: "As in the paper, the graduated retina does better.",
    0: "The paper's result was not shown: the retinas could not be told apart.",
    -1: "Unlike in the paper, the uniform retina does better.",
}
MEASURES = {  # the label, and the places shown
    "enemy_speed": ("Enemy's speed at the end, of 1", 2),
    "mean_kills": ("Last population's kills", 1),
    "test_kills": ("Kills at full speed, on fresh seeds", 1),
}


def tell(folder: Path, settings: ParkerSettings, result: Mapping[str, Any]) -> Story:
    if settings.sensitivity:
        summary, *details = parker_grid.tables(result)
        subject = f"{SUBJECT} This asks whether that hangs on how the enemy looks."
        story = Story(subject, str(summary), "", details=details)
        story.key = "A run reaches a bar when its population's mean fitness passes that figure."
        story.pictures = [parker_grid.draw_curves(result)]
        return story
    kills = {name: mean_estimate(result["arms"][name]["test_kills"]) for name in ARMS}
    graduated, uniform, blind = (own.value for own in kills.values())
    test = result["tests"][0]
    verdict = VERDICTS[sign_of(test["mean"], test["p_holm"])]
    if all(own["p_holm"] >= SIGNIFICANT for own in result["tests"]):
        verdict = (
            "Neither retina was shown to beat a blind agent. It needs more runs or generations."
        )
    answer = (
        f"On fresh seeds, the graduated retina makes {graduated:.1f} kills a trial, the uniform "
        f"one {uniform:.1f}, and a blind agent {blind:.1f}."
    )
    story = Story(SUBJECT, verdict, answer, key=LINES, details=tables(result))
    bars = [Bar(ARMS[name], own, name == "blind") for name, own in kills.items()]
    story.bars, story.pictures = {KILLS_A_TRIAL: bars}, draw_figures(folder, result["bar"])
    story.runs = [
        {"arm": name, "run": n, **run, "test_kills": run["test_kills"]["mean"]}
        for name, arm in result["arms"].items()
        for n, run in enumerate(arm["runs"], 1)
    ]
    return story


def tables(result: Mapping[str, Any]) -> list[Block]:
    if "cells" in result:
        return parker_grid.tables(result)
    arms = result["arms"].values()
    papers = [arm["published"] for arm in arms]
    rows = [
        ["Runs that reached the bar", *(f"{a['reached_bar']} of {len(a['runs'])}" for a in arms)],
        ["  in the paper", *("{reached_bar} of {runs}".format(**p) if p else "" for p in papers)],
        ["Their median generation", *map(_median_generation, arms)],
        *(
            [label, *(mean_in_words(arm[key], places) for arm in arms)]
            for key, (label, places) in MEASURES.items()
        ),
    ]
    return [
        TextTable(("", *ARMS.values()), rows),
        "A run reaches the bar when its population is fit enough for the enemy to start moving.",
        f"Between the two retinas' runs at the bar, Fisher's p = {result['reached_bar_p']:.2g}.",
        *(
            f"{test['first'].title()}, less {test['second']}, in kills at full speed: "
            + difference_in_words(test, scale=1)
            for test in result["tests"]
        ),
        "Brackets hold 95% intervals. Those three are paired t-tests, Holm-corrected.",
    ]


def _median_generation(arm: Mapping[str, Any]) -> str:
    """Results of fraglab 1.0 do not have it."""
    reached = list(filter(None, arm.get("reached_at", [])))
    return f"{median(reached):g}" if reached else ""
