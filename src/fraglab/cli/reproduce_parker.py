from pathlib import Path
from typing import Annotated

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import print_blocks
from fraglab.cli.report import Result, conclude


def parker(
    quick: Annotated[bool, option("A look in minutes: 3 runs of 100.", "--quick")] = False,
    runs: Annotated[int | None, option("Runs of each retina.", default=6)] = None,
    generations: Annotated[int | None, option("Each is 128 trials.", default=500)] = None,
    bar: options.Bar = None,
    test_trials: options.TestTrials = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/parker-DATE-TIME")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """The graduated retina, the uniform one, and a blind control (Parker and Bryant 2008)."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import parker
    from fraglab.experiments.run_folder import chosen_settings
    from fraglab.experiments.vision_settings import ParkerSettings

    fields = options.given(
        None, runs=runs, generations=generations, bar=bar, test_trials=test_trials, seed=seed
    )
    settings = chosen_settings(ParkerSettings, None, parker.QUICK | fields if quick else fields)
    out = out or options.new_run_folder("parker")
    with ProgressDisplay() as progress:
        result = parker.start(settings, out, workers, progress)
    conclude(out, result, as_json, print_parker)


def print_parker(folder: Path, result: Result) -> None:
    from fraglab.report.runs.parker import tables

    print_blocks(tables(result))
