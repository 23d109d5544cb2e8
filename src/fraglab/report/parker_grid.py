"""The grid of `reproduce parker --sensitivity`, as tables and as curves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from fraglab.experiments.vision.sensitivity import RETINAS
from fraglab.game.statistics import wilson_interval
from fraglab.report.charts import COLOURS
from fraglab.report.story import Picture
from fraglab.report.words import Block, Table, count_of

AXES = {"enemy_size": "enemy's size", "contrast": "its contrast", "bar": "the bar"}


class Outcome(NamedTuple):
    """Of one run, at one bar."""

    retina: str
    enemy_size: float
    contrast: float
    bar: float
    generation: int | None  # in which it reached that


def _answer(result: Mapping[str, Any]) -> str:
    graduated, uniform = (_count(_among(result, retina=r, bar=result["bar"])) for r in RETINAS)
    return (
        f"Over the whole grid, {graduated} graduated runs and {uniform} uniform ones reach the bar "
        f"of {result['bar']:g} within {count_of(result['generations'], 'generation')}."
    )


def tables(result: Mapping[str, Any]) -> list[Block]:
    rows = [
        [
            f"{cell['enemy_size']:g}",
            f"{cell['contrast']:g}",
            cell["retina"],
            *(_in_words(generations) for generations in cell["reached_at"]),
            f"{np.median(cell['peak_fitness']):,.0f}",
        ]
        for cell in result["cells"]
    ]
    bars = [f"Bar {bar:g}" for bar in result["bars"]]
    return [
        _answer(result),
        Table(("Size", "Contrast", "Retina", *bars, "Peak"), rows),
        "Brackets hold the generations in which runs reached the bar: the first to the last. "
        "The peak is the median run's highest mean fitness. A run ends at the highest bar.",
    ]


def draw_curves(result: Mapping[str, Any]) -> Picture:
    figure = Figure((11, 6), dpi=120, layout="constrained")
    panels = figure.subplots(2, len(AXES), sharex="col", sharey="row")
    for (above, below), (axis, label) in zip(panels.T, AXES.items(), strict=True):
        held = {} if axis == "bar" else {"bar": result["bar"]}
        values = sorted({getattr(outcome, axis) for outcome in _outcomes(result)})
        for number, retina in enumerate(RETINAS):
            groups = [_among(result, retina=retina, **held, **{axis: value}) for value in values]
            counts = [(sum(map(bool, group)), len(group)) for group in groups]
            shares = np.array([reached / runs for reached, runs in counts])
            errors = abs(np.transpose([wilson_interval(*count) for count in counts]) - shares)
            places = np.arange(len(values)) + 0.06 * (number - 0.5)
            style = {"color": COLOURS[number], "marker": "os"[number]}
            above.errorbar(places, 100 * shares, 100 * errors, capsize=3, label=retina, **style)
            waits = [np.mean([g or result["generations"] for g in group]) for group in groups]
            below.plot(places, waits, **style)
        below.set(xlabel=label, xticks=range(len(values)), xticklabels=[f"{v:g}" for v in values])
    panels[0, 0].set(ylabel="runs that reach the bar (%)", ylim=(-4, 104))
    panels[1, 0].set(ylabel="mean generations below it", ylim=(0, 1.04 * result["generations"]))
    keys = panels[0, 0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=len(RETINAS), frameon=False)
    caption = (
        f"Each point pools the rest of the grid, with a 95% interval. The first two columns are at "
        f"the bar of {result['bar']:g}. A run that never reaches it counts all its generations."
    )
    return Picture("sensitivity", caption, figure)


def _outcomes(result: Mapping[str, Any]) -> Iterator[Outcome]:
    for cell in result["cells"]:
        for bar, generations in zip(result["bars"], cell["reached_at"], strict=True):
            for generation in generations:
                yield Outcome(cell["retina"], cell["enemy_size"], cell["contrast"], bar, generation)


def _among(result: Mapping[str, Any], **wanted: object) -> list[int | None]:
    return [o.generation for o in _outcomes(result) if wanted.items() <= o._asdict().items()]


def _count(generations: Sequence[int | None]) -> str:
    return f"{sum(map(bool, generations))} of {len(generations)}"


def _in_words(generations: Sequence[int | None]) -> str:
    reached = sorted({generation for generation in generations if generation})
    ends = " to ".join(map(str, reached[:1] + reached[1:][-1:]))
    return _count(generations) + f" ({ends})" * bool(reached)
