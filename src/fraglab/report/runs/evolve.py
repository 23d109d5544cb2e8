"""An evolved team."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fraglab.game.modes import MODES
from fraglab.game.statistics import design_effect, wilson_interval
from fraglab.matches.inference import mean_share, share_estimate
from fraglab.matches.settings import HOUR_MS
from fraglab.report.preferences import learned_in
from fraglab.report.story import (
    Bar,
    Chart,
    Measure,
    Story,
    by_run,
    share_columns,
    share_curve,
    unfinished,
)
from fraglab.report.verdicts import (
    change,
    is_vague,
    progress_in_words,
    share_key,
    standing_in_words,
)
from fraglab.report.words import (
    METHODS,
    Block,
    TextTable,
    count_of,
    interval_in_words,
    introduced,
    listed_in_words,
    percent,
    share_in_words,
    where_in_words,
)
from fraglab.training.evolve.evolution import RECENT_GENERATIONS
from fraglab.training.evolve.run import generations_log
from fraglab.training.evolve.settings import EvolveSettings

HOURS = "training (game hours)"
CAPTURES = Chart("captures", "Share of captures in training", HOURS, "share of captures (%)", 50)
FRAGS = Chart("frags", "Share of frags in training", HOURS, "share of frags (%)", 50)
DECISIONS = {
    "weapons": "weapon choice",
    "items": "item choice",
    "combat": "way of fighting",
    "roles": "roles",
}
POINTS = {"captures": "A capture is bringing the enemy's flag home.", "frags": "A frag is a kill."}


class FragTotals(NamedTuple):
    run: int
    generation: int
    game_seconds: float
    frags_for: int
    frags_against: int


class CaptureTotals(NamedTuple):
    run: int
    generation: int
    game_seconds: float
    captures_for: int
    captures_against: int
    frags_for: int
    frags_against: int


# By a mode's points, which come first. Each chart takes the next two of the totals.
TOTALS: dict[str, tuple[Any, list[Chart]]] = {
    "captures": (CaptureTotals, [CAPTURES, FRAGS]),
    "frags": (FragTotals, [FRAGS]),
}


def tell(folder: Path, settings: EvolveSettings, result: Mapping[str, Any] | None) -> Story:
    log, points = generations_log(settings.mode), settings.points
    totals, charts = TOTALS[points]
    logged = log.read(folder, totals)
    played = result["run_generations"] if result else {r.run: r.generation for r in logged}.values()
    log.warn_of_gaps(folder, len(logged), sum(played))
    runs = by_run([(row.run, *row[2:]) for row in logged])
    story = (
        tested(settings, result)
        if result
        else unfinished(_subject(settings), _so_far(runs, points))
    )
    for seconds, *counts in runs:
        hours = seconds.cumsum() * 1000 / HOUR_MS
        for chart, ours, theirs in zip(charts, counts[::2], counts[1::2], strict=True):
            story.curves.setdefault(chart, []).append(share_curve(hours, ours, ours + theirs))
    if settings.method != "none":
        story.learned = learned_in(folder, settings.learn, settings.size, settings.mode)
    return story


def tested(settings: EvolveSettings, result: Mapping[str, Any]) -> Story:
    measure = Measure(f"share of {settings.points} in {MODES[settings.mode].title}")
    tests, starts = result["runs"], result.get("starts", [])
    opponent, start, end = result["teams"][1]["name"], share_estimate(starts), share_estimate(tests)
    story = Story(_subject(settings), "Nobody scored in the test.", share_in_words(result))
    story.runs = [
        {"run": n, **share_columns("", test), **share_columns("start_", first)}
        for n, (test, first) in enumerate(zip(tests, starts or [None] * len(tests), strict=True), 1)
    ]
    story.details = _table(result, settings.points)
    if not end:
        return story
    done = count_of(result["generations"], "generation")
    whose = "the team takes" if len(tests) == 1 else f"the mean of {len(tests)} runs takes"
    story.verdict = standing_in_words(end, opponent) or "There are too few results to tell." * (
        not start
    )
    story.answer = (
        f"After {done}, {whose} {end.value:.0%} of the {settings.points} in fresh matches"
    )
    if start:
        sign, words = change(measure, start, end)
        story.answer += f", against {start.value:.0%} at the start: {words}."
        progress = _progress(settings, sign, tests, starts, is_vague(start, end))
        story.verdict = f"{progress} {story.verdict}".strip()
    else:
        story.answer += ". Its start was not tested: 'fraglab resume' on its folder does that."
    story.outcomes = {measure: end}
    story.bars = {measure: [Bar("At the start", start, True), Bar(f"After {done}", end)]}
    story.key = (
        f"{POINTS[settings.points]} A generation is a round of trying random changes and keeping "
        f"the best. The bars are a test afterwards, and the curve is of those tries. "
        f"{share_key(opponent)}"
    )
    return story


def _progress(settings: EvolveSettings, sign: int, tests: Any, starts: Any, is_unsure: bool) -> str:
    if settings.method == "none":
        return "This is a control, in which nothing learns."
    if not sign and mean_share(tests)["share_ci95"][0] > mean_share(starts)["share_ci95"][1]:
        return "These runs got better, but it takes more to say what another would gain."
    if not sign and is_unsure:
        return "There are too few results to tell whether it got better."
    return progress_in_words(sign)


def _subject(settings: EvolveSettings) -> str:
    learned = listed_in_words([DECISIONS[decision] for decision in settings.learn])
    doing = f"Evolving a team's {learned} by {METHODS[settings.method]}"
    if settings.method == "none":
        doing = f"A team whose {learned} stay random"
    return (
        f"{doing}: {MODES[settings.mode].title}, {settings.size} a side, against "
        f"{introduced(settings.opponent)}, {where_in_words(settings.maps, settings.world)}."
    )


def _table(result: Mapping[str, Any], points: str) -> list[Block]:
    tests = result["runs"]
    rows = [
        (
            n,
            percent(start) if start else "-",
            percent(test),
            "{}:{}".format(*(t[points] for t in test["teams"])),
        )
        for n, (test, start) in enumerate(
            zip(tests, result.get("starts") or [None] * len(tests), strict=True), 1
        )
    ]
    headings = (
        "Run",
        "Share at the start (95% interval)",
        "At the end",
        f"{points.title()}, for and against",
    )
    best = f"Run {result['best_run']} did best in training, so its team is the folder's."
    return [TextTable(headings, rows), *[best] * (len(tests) > 1)]


def _so_far(runs: list[np.ndarray], points: str) -> str:
    recent = np.array([row for run in runs for row in run[1:3, -RECENT_GENERATIONS:].T])
    won, lost = recent.reshape(-1, 2).sum(axis=0)
    if not won + lost:
        return f"There are no {points} to count yet."
    done = max(run.shape[1] for run in runs)
    effect = design_effect(recent) if points == "frags" else 1
    interval = interval_in_words(wilson_interval(won / effect, (won + lost) / effect))
    return (
        f"In the last {min(done, RECENT_GENERATIONS)} of {count_of(done, 'generation')} so far, "
        f"its teams took {won / (won + lost):.0%} of the {points} in training {interval}."
    )
