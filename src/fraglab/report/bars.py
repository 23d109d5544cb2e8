"""Figures with their intervals, laid out on a scale for the top of a report."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from fraglab.matches.inference import Estimate
from fraglab.report.charts import GREY, style_of
from fraglab.report.story import Measure, Story

Mark = tuple[str, Estimate, str]  # with its label and its colour


def own_bars(story: Story) -> list[dict[str, Any]]:
    colours = style_of(0)[0], GREY
    return [
        _scale(measure, marks)
        for measure, bars in story.bars.items()
        if (marks := [(b.label, b.estimate, colours[b.is_yardstick]) for b in bars if b.estimate])
    ]


def compared_bars(stories: Mapping[str, Story]) -> list[dict[str, Any]]:
    marks = defaultdict[Measure, list[Mark]](list)
    for number, (name, story) in enumerate(stories.items()):
        for measure, estimate in story.outcomes.items():
            marks[measure].append((name, estimate, style_of(number)[0]))
    return [_scale(measure, own) for measure, own in marks.items()]


def _scale(measure: Measure, marks: Sequence[Mark]) -> dict[str, Any]:
    """It runs from 0. Places are percentages of its length."""
    top = 1 if measure.is_share else max(estimate.high for _, estimate, _ in marks) or 1

    def bar(label: str, estimate: Estimate, colour: str) -> dict[str, Any]:
        ends = [min(max(end, 0), top) for end in estimate[:3]]
        value, low, high = map(measure.in_words, ends)
        places = dict(zip(("at", "low", "high"), (100 * end / top for end in ends), strict=True))
        interval = f"({low} to {high})" * (estimate.low < estimate.high)
        return {"label": label, "colour": colour, "value": value, "interval": interval, **places}

    title = measure.name[0].upper() + measure.name[1:]
    return {"title": title, "is_share": measure.is_share, "bars": [bar(*mark) for mark in marks]}
