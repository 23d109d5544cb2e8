"""A report on one run or several: a page, and its plots as files."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fraglab import __version__
from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.report.bars import compared_bars, own_bars
from fraglab.report.charts import GREY, Series, draw_chart, style_of
from fraglab.report.comparison import Comparison, Contender, compare
from fraglab.report.downloads import Downloads
from fraglab.report.html import write_page
from fraglab.report.repeat import repeating_command, setting_in_words
from fraglab.report.runs import adapt, bakkes, evolve, gerrits, parker, player, vision
from fraglab.report.story import Picture, Story, unfinished
from fraglab.report.verdicts import LINES
from fraglab.report.words import TextTable, count_of, listed_in_words
from fraglab.run_kinds import EXPERIMENTS, kind_of_run
from fraglab.runs.arena_rules import caveat, stored_rules
from fraglab.runs.folder import RESULT, SETTINGS, read_result, read_settings
from fraglab.runs.settings import FolderSettings, without_derived

REPORT_FILE = "report.html"
MOST_NAMED = 5  # of the settings in which folders differ

TELLERS: dict[str, Callable[..., Story]] = {
    **dict.fromkeys(MODES, evolve.tell),
    "adapt": adapt.tell,
    "vision": vision.tell,
    "player": player.tell,
    "gerrits": gerrits.tell,
    "bakkes": bakkes.tell,
    "parker": parker.tell,
}


class Chapter(NamedTuple):
    name: str
    story: Story
    settings: FolderSettings
    command: Sequence[str]
    rules: Sequence[int] = ()  # the versions of the arena's, for a finished run


def write_report(path: Path, folders: Sequence[Path]) -> None:
    """Its plots go into a folder beside it."""
    distinct = list({folder.resolve(): folder for folder in folders}.values())
    names = [folder.resolve().name for folder in distinct]
    if len(set(names)) < len(names):
        names = list(map(str, distinct))
    chapters = [
        c for name, folder in zip(names, distinct, strict=True) for c in _chapters(name, folder)
    ]
    downloads, is_one = Downloads(path.with_name(f"{path.stem}-plots")), len(chapters) == 1
    comparison = compare([Contender(*chapter[:3]) for chapter in chapters])
    charts = [downloads.picture(picture) for picture in _shared_charts(chapters)]
    pictures = [
        [downloads.picture(picture, "" if is_one else f"{n}-") for picture in c.story.pictures]
        for n, c in enumerate(chapters, 1)
    ]
    leads = charts or [plot for plot in pictures[0] * is_one if not plot["width"]]
    lead, settings = next(iter(leads), None), _settings(chapters)
    runs = _runs(chapters, settings["differing"])
    write_page(
        path,
        "report.html",
        title=" and ".join(names) if len(names) < 3 else f"{len(names)} experiments compared",
        subject=_subject(chapters),
        chapters=chapters,
        colours=[style_of(number)[0] for number in range(len(chapters))],
        comparison=comparison,
        own_command=["fraglab report", *(shlex.quote(str(folder)) for folder in distinct)],
        bars=own_bars(chapters[0].story)
        if is_one
        else compared_bars({c.name: c.story for c in chapters}),
        key=chapters[0].story.key if is_one else _key(comparison),
        lead=lead,
        charts=charts[1:],
        pictures=[[plot for plot in own if plot is not lead] for own in pictures],
        settings=settings,
        as_csv=downloads.table,
        runs=downloads.runs(runs) if runs else None,
        plots=downloads.folder.name,
        version=__version__,
    )


def _chapters(name: str, folder: Path) -> Iterator[Chapter]:
    kind, file = kind_of_run(folder), folder / RESULT
    experiment = EXPERIMENTS[kind]
    settings = read_settings(experiment.settings, folder / SETTINGS)
    result = read_result(folder) if file.exists() else None
    command = repeating_command(experiment.command, settings, folder / SETTINGS)
    if experiment.is_reproduction and not result:
        parts = sorted(file.parent for file in folder.glob(f"*/{SETTINGS}"))
        begun = f"It has begun {count_of(len(parts), 'part')}, and" if parts else "It"
        answer = f"{begun} makes its tests when all its runs have ended."
        yield Chapter(name, unfinished(f"Reproducing {kind.title()}.", answer), settings, command)
        for part in parts:
            yield from _chapters(f"{name}/{part.name}", part)
        return
    try:
        story = TELLERS[kind](folder, settings, result)
        rules = stored_rules(result, settings) if result else set()
        if len(rules) > 1:
            story.details.append(caveat(rules))
        yield Chapter(name, story, settings, command, sorted(rules))
    except (KeyError, IndexError, TypeError, ValueError, ZeroDivisionError) as error:
        if result is None:
            raise
        raise UserError(
            f"{file} is damaged. 'fraglab resume' on its folder makes it again."
        ) from error


def _shared_charts(chapters: Sequence[Chapter]) -> Iterator[Picture]:
    for chart in dict.fromkeys(chart for chapter in chapters for chart in chapter.story.curves):
        series = [
            Series(chapter.name, chapter.story.curves.get(chart, []), *style_of(number))
            for number, chapter in enumerate(chapters)
        ]
        if len(chapters) == 1:
            series.append(
                Series("without learning", chapters[0].story.controls.get(chart, []), GREY)
            )
        yield Picture(chart.name, chart.title, draw_chart(chart, series))


def _subject(chapters: Sequence[Chapter]) -> str:
    first = chapters[0]
    if len(chapters) == 1:
        return first.story.subject
    chosen = [without_derived(chapter.settings.model_dump()) for chapter in chapters]
    every = sorted({key for own in chosen for key in own} - {"derived", "format_version"})
    keys = [key for key in every if any(own.get(key) != chosen[0].get(key) for own in chosen)]
    named = listed_in_words(keys) if len(keys) <= MOST_NAMED else f"{len(keys)} settings"
    others = "The other differs" if len(chapters) == 2 else "The others differ"
    return f"{first.name}: {first.story.subject} {others} in {named or 'no setting'}."


def _key(comparison: Comparison | None) -> str:
    return " ".join([LINES, *comparison.notes]) if comparison else ""


def _runs(chapters: Sequence[Chapter], differing: TextTable) -> list[dict[str, Any]]:
    """With the settings in which the folders differ."""
    return [
        {"folder": chapter.name} | {str(row[0]): row[number] for row in differing.rows} | run
        for number, chapter in enumerate(chapters, 1)
        for run in chapter.story.runs
    ]


def _settings(chapters: Sequence[Chapter]) -> dict[str, Any]:
    columns = [
        chapter.settings.model_dump(exclude_none=True, exclude={"format_version", "derived"})
        | ({"arena_rules": chapter.rules} if chapter.rules else {})
        for chapter in chapters
    ]
    rows = [
        [key, *(setting_in_words(column.get(key, "")) for column in columns)]
        for key in sorted({key for column in columns for key in column})
    ]
    differing = [row for row in rows if len(set(row[1:])) > 1]
    return {
        "differing": TextTable(("They differ in", *(c.name for c in chapters)), differing),
        "shared": {row[0]: row[1] for row in rows if row not in differing and row[1]},
    }
