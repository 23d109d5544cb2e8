from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.endings import conclude
from fraglab.cli.options import option


def resume(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    generations: Annotated[int | None, option("A larger total to evolve to.")] = None,
    captures: Annotated[int | None, option("A larger number of captures to end at.")] = None,
    points: Annotated[int | None, option("A larger number of points to adapt for.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, with the same result as if it had never stopped."""
    from fraglab.api import runs

    budget = options.given(None, generations=generations, captures=captures, points=points)
    result = runs.resume(folder, **budget, **options.work(workers, scheduler))
    conclude(result, as_json)
