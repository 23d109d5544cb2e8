from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.evolve import print_result
from fraglab.cli.options import option
from fraglab.cli.reproduce import report_gerrits
from fraglab.errors import UserError


def resume(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    generations: Annotated[int | None, option("A new total to evolve to.")] = None,
    captures: Annotated[int | None, option("A new number of captures to end at.")] = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, with the same result as if it had never stopped."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import ctf_run
    from fraglab.experiments.run_folder import RunFolder

    budget = options.given(None, generations=generations, captures=captures)
    if RunFolder(folder).experiment == "gerrits":
        from fraglab.experiments import gerrits

        if budget:
            raise UserError(
                "A reproduction keeps its budget. Leave out --generations and --captures."
            )
        with ProgressDisplay() as progress:
            result = gerrits.resume(folder, workers, progress)
        report_gerrits(folder, result, as_json)
        return
    with ProgressDisplay() as progress:
        result = ctf_run.resume(folder, budget, workers, progress)
    print_result(folder, result, as_json)
