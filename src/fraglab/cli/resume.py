from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.adapt import print_adaptation
from fraglab.cli.evolve import print_result
from fraglab.cli.evolve_vision import print_vision
from fraglab.cli.options import option
from fraglab.cli.report import conclude
from fraglab.cli.reproduce import print_gerrits
from fraglab.cli.reproduce_bakkes import print_bakkes
from fraglab.cli.reproduce_parker import print_parker
from fraglab.errors import UserError

BUDGETS = {
    "ctf": {"generations", "captures"},
    "adapt": {"points"},
    "vision": {"generations"},
    "parker": {"generations"},
}


def resume(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    generations: Annotated[int | None, option("A new total to evolve to.")] = None,
    captures: Annotated[int | None, option("A new number of captures to end at.")] = None,
    points: Annotated[int | None, option("A new number of points to adapt for.")] = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, with the same result as if it had never stopped."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import adapt_run, bakkes, ctf_run, gerrits, parker, vision_run
    from fraglab.experiments.run_folder import RunFolder

    experiment = str(RunFolder(folder).experiment or "ctf")
    budget = options.given(None, generations=generations, captures=captures, points=points)
    for name in sorted(budget.keys() - BUDGETS.get(experiment, set())):
        raise UserError(f"--{name} is not a budget that this run can raise.")
    with ProgressDisplay() as progress:
        match experiment:
            case "gerrits":
                result, show = gerrits.resume(folder, workers, progress), print_gerrits
            case "bakkes":
                result, show = bakkes.resume(folder, workers, progress), print_bakkes
            case "parker":
                result, show = parker.resume(folder, budget, workers, progress), print_parker
            case "vision":
                result, show = vision_run.resume(folder, budget, workers, progress), print_vision
            case "adapt":
                result, show = adapt_run.resume(folder, budget, workers, progress), print_adaptation
            case _:
                result, show = ctf_run.resume(folder, budget, workers, progress), print_result
    conclude(folder, result, as_json, show)
