from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import Result, conclude, print_blocks
from fraglab.cli.reproduce_bakkes import bakkes
from fraglab.cli.reproduce_parker import parker

app = typer.Typer(no_args_is_help=True, help="Run a paper's whole protocol.")
app.command()(bakkes)
app.command()(parker)


@app.command()
def gerrits(
    quick: Annotated[bool, option("A look in minutes: 3 runs to 600 captures.", "--quick")] = False,
    maps: options.Maps = None,
    runs: Annotated[int | None, option("Runs of each method.", default=10)] = None,
    captures: Annotated[int | None, option("A run ends at this many.", default=4000)] = None,
    test_captures: options.TestCaptures = None,
    minutes: options.Minutes = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/gerrits-DATE-TIME")] = None,
    world: options.World = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """GA, PSO and GA with communication, against two controls (Gerrits 2009)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, maps=maps, runs=runs, captures=captures, test_captures=test_captures,
        minutes=minutes, world=world, seed=seed,
    )  # fmt: skip
    result = api.reproduce(
        "gerrits", out, quick=quick, **fields, **options.work(workers, scheduler)
    )
    conclude(result, as_json, print_gerrits)


def print_gerrits(folder: Path, result: Result) -> None:
    from fraglab.report.runs.gerrits import tables

    print_blocks(tables(result))
