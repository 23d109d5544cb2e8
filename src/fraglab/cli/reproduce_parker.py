from pathlib import Path
from typing import Annotated

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import Result, conclude, print_blocks


def parker(
    quick: Annotated[bool, option("A look in minutes: 3 runs of 100.", "--quick")] = False,
    runs: Annotated[int | None, option("Runs of each retina.", default=6)] = None,
    generations: Annotated[int | None, option("Each is 128 trials.", default=500)] = None,
    bar: options.Bar = None,
    test_trials: options.TestTrials = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/parker-DATE-TIME")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """The graduated retina, the uniform one, and a blind control (Parker and Bryant 2008)."""
    from fraglab.api import runs as api

    fields = options.given(
        None, runs=runs, generations=generations, bar=bar, test_trials=test_trials, seed=seed
    )
    result = api.reproduce("parker", out, quick=quick, **fields, **options.work(workers, scheduler))
    conclude(result, as_json, print_parker)


def print_parker(folder: Path, result: Result) -> None:
    from fraglab.report.runs.parker import tables

    print_blocks(tables(result))
