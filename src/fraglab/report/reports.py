"""A report on one run or several: a page, and its plots as files."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fraglab import __version__
from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.game.modes import MODES
from fraglab.report.charts import draw_chart
from fraglab.report.figures import image_of
from fraglab.report.html import data_url, write_page
from fraglab.report.repeat import repeating_command, setting_in_words
from fraglab.report.runs import adapt, bakkes, evolve, gerrits, parker, player, vision
from fraglab.report.story import Picture, Story
from fraglab.report.words import TextTable, count_of
from fraglab.run_kinds import EXPERIMENTS, kind_of_run
from fraglab.runs.arena_rules import caveat, stored_rules
from fraglab.runs.folder import RESULT, SETTINGS, read_result, read_settings
from fraglab.runs.settings import FolderSettings

REPORT_FILE = "report.html"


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
    command: str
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
    plots = path.with_name(f"{path.stem}-plots")

    def shown(pictures: Sequence[Picture], prefix: str = "") -> list[dict[str, str]]:
        return [_save(picture, plots / f"{prefix}{picture.name}") for picture in pictures]

    is_one = len(chapters) == 1
    write_page(
        path,
        "report.html",
        title=" and ".join(names) if len(names) < 3 else f"{len(names)} experiments compared",
        chapters=chapters,
        charts=shown(list(_shared_charts(chapters))),
        pictures=[
            shown(c.story.pictures, "" if is_one else f"{n}-") for n, c in enumerate(chapters, 1)
        ],
        settings=_settings(chapters),
        plots=plots.name,
        version=__version__,
    )


def _chapters(name: str, folder: Path) -> Iterator[Chapter]:
    kind, file = kind_of_run(folder), folder / RESULT
    experiment = EXPERIMENTS[kind]
    settings = read_settings(experiment.settings, folder / SETTINGS)
    result = read_result(folder) if file.exists() else None
    command = repeating_command(experiment.command, settings)
    if experiment.is_reproduction and not result:
        parts = sorted(file.parent for file in folder.glob(f"*/{SETTINGS}"))
        begun = f"It has begun {count_of(len(parts), 'part')}, and" if parts else "It"
        answer = f"{begun} makes its tests when all its runs have ended."
        yield Chapter(name, Story(f"Reproducing {kind.title()}", answer, False), settings, command)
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
        folders = {chapter.name: chapter.story.curves.get(chart, []) for chapter in chapters}
        yield Picture(chart.name, chart.title, draw_chart(chart, folders))


def _save(picture: Picture, stem: Path) -> dict[str, str]:
    images = {suffix: image_of(picture.figure, suffix) for suffix in ("png", "svg")}
    for suffix, image in images.items():
        with atomic_write(stem.with_suffix(f".{suffix}"), make_folder=True) as file:
            file.write(image)
    width = "wide" if picture.figure.get_figwidth() > 8 else ""
    source = data_url("image/svg+xml", images["svg"])
    return {"caption": picture.caption, "source": source, "width": width}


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
