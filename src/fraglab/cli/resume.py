from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.adapt import print_adaptation
from fraglab.cli.evolve import print_result
from fraglab.cli.evolve_vision import print_vision
from fraglab.cli.options import option
from fraglab.cli.output import conclude
from fraglab.cli.reproduce import print_gerrits
from fraglab.cli.reproduce_bakkes import print_bakkes
from fraglab.cli.reproduce_parker import print_parker

PRINTERS = {
    "ctf": print_result,
    "adapt": print_adaptation,
    "vision": print_vision,
    "gerrits": print_gerrits,
    "bakkes": print_bakkes,
    "parker": print_parker,
}


def resume(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    generations: Annotated[int | None, option("A new total to evolve to.")] = None,
    captures: Annotated[int | None, option("A new number of captures to end at.")] = None,
    points: Annotated[int | None, option("A new number of points to adapt for.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, with the same result as if it had never stopped."""
    from fraglab.api import runs
    from fraglab.experiments.kinds import kind_of_run

    budget = options.given(None, generations=generations, captures=captures, points=points)
    result = runs.resume(folder, **budget, **options.work(workers, scheduler))
    conclude(result, as_json, PRINTERS[kind_of_run(folder)])
