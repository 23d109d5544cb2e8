from pathlib import Path
from typing import Annotated

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import Result, conclude, print_blocks


def bakkes(
    quick: Annotated[bool, option("A look in a minute or two: 10 runs to 200.", "--quick")] = False,
    maps: options.OpenMaps = None,
    opponents: Annotated[
        list[str] | None, option("Repeatable.", "--opponent", default="static and impatient")
    ] = None,
    runs: Annotated[int | None, option("Runs of each learner.", default=100)] = None,
    points: Annotated[int | None, option("Captures by both teams, in a run.", default=400)] = None,
    search_points: Annotated[
        int | None, option("Points to spend on finding each ceiling.", default=60_000)
    ] = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/bakkes-DATE-TIME")] = None,
    size: options.SmallSize = None,
    world: options.World = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """TEAM and our own learner, between not learning and the best fixed table (Bakkes 2003)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, maps=maps, opponents=opponents, runs=runs, points=points,
        search_points=search_points, size=size, world=world, seed=seed,
    )  # fmt: skip
    result = api.reproduce("bakkes", out, quick=quick, **fields, **options.work(workers, scheduler))
    conclude(result, as_json, print_bakkes)


def print_bakkes(folder: Path, result: Result) -> None:
    from fraglab.report.runs.bakkes import tables

    print_blocks(tables(result))
