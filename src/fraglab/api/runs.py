"""Experiments that have a run folder. Each ends by writing its report."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal

from fraglab.api.arguments import listed, optional_path, path_of
from fraglab.api.given import given_again, without_code
from fraglab.api.options import (
    WORK,
    PathLike,
    Result,
    RunLike,
    refuse_unknown,
    settings_among,
    settings_of,
    takes,
    working,
)
from fraglab.api.team import Team
from fraglab.errors import UserError
from fraglab.run_kinds import EXPERIMENTS, kind_of_run
from fraglab.runs.settings import Budget, CodeAgain
from fraglab.training.adapt.settings import AdaptSettings
from fraglab.training.evolve.settings import (
    SETTINGS_OF_MODE,
    CtfSettings,
    DuelSettings,
    FfaSettings,
    TdmSettings,
)
from fraglab.training.player.settings import TrainSettings
from fraglab.training.vision.settings import VisionSettings

PAPERS = {
    kind: each.settings.options() for kind, each in EXPERIMENTS.items() if each.is_reproduction
}
OF_ANY_PAPER = {
    option.name: replace(option, default=None, help="As in that paper's command.")
    for options in PAPERS.values()
    for option in options
}

log = logging.getLogger(__name__)


@takes(CtfSettings.options(), WORK)
def evolve_ctf(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Any
) -> Result:
    """Evolve a capture-the-flag team in the folder `out`, and test it."""
    return _start("ctf", out, options, config)


@takes(DuelSettings.options(), WORK)
def evolve_duel(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Any
) -> Result:
    """Evolve a duellist in the folder `out`, and test the result."""
    return _start("duel", out, options, config)


@takes(TdmSettings.options(), WORK)
def evolve_tdm(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Any
) -> Result:
    """Evolve a team for team deathmatch in the folder `out`, and test the result."""
    return _start("tdm", out, options, config)


@takes(FfaSettings.options(), WORK)
def evolve_ffa(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Any
) -> Result:
    """Evolve players for free-for-all in the folder `out`, and test the result."""
    return _start("ffa", out, options, config)


@takes(VisionSettings.options(), WORK)
def evolve_vision(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Any
) -> Result:
    """Evolve an agent that aims from pixels in the folder `out`, and test it."""
    return _start("vision", out, options, config)


@takes(AdaptSettings.options(), WORK)
def adapt(out: PathLike | None = None, *, config: PathLike | None = None, **options: Any) -> Result:
    """Let a leader learn its team's roles during play, and log that in the folder `out`."""
    return _start("adapt", out, options, config)


@takes(TrainSettings.options(), WORK)
def train(out: PathLike | None = None, *, config: PathLike | None = None, **options: Any) -> Result:
    """Train a whole player in the folder `out`, and test it. It needs the extra `train`."""
    return _start("player", out, options, config)


@takes(OF_ANY_PAPER.values(), WORK)
def reproduce(
    paper: Literal["gerrits", "bakkes", "parker"],
    out: PathLike | None = None,
    *,
    quick: bool = False,
    **options: Any,
) -> Result:
    """Run a paper's whole protocol in the folder `out`. `quick` gives a look in minutes."""
    if (kind := str(paper).lower()) not in PAPERS:
        raise UserError(f"There is no paper '{paper}', only {', '.join(PAPERS)}.")
    refuse_unknown(options, [option.name for option in (*PAPERS[kind], *WORK)])
    return _start(kind, out, options, quick=quick)


@takes(Budget.options(), CodeAgain.options(), WORK)
def resume(folder: RunLike, **options: Any) -> Result:
    """Continue any run, perhaps to a larger budget. It needs again any Python code that it had."""
    code = {name: options.pop(name) for name in CodeAgain.model_fields if name in options}
    path, budget = path_of(folder, "folder"), settings_among(options)
    given = given_again(code)
    experiment = EXPERIMENTS[kind_of_run(path)]
    with working(options) as (workers, progress):
        result = experiment.resume(path, budget, workers, progress, given)
    return _concluded(path, result)


def _new_folder_name(kind: str) -> Path:
    """Several short runs may begin in one second."""
    first = Path("runs", time.strftime(f"{kind}-%Y%m%d-%H%M%S"))
    names = chain([first], (Path(f"{first}-{number}") for number in count(2)))
    return next(name for name in names if not name.exists())


def _start(
    kind: str,
    out: PathLike | None,
    options: Mapping[str, Any],
    config: PathLike | None = None,
    quick: bool = False,
) -> Result:
    path = optional_path(out, "out") or _new_folder_name(kind)
    takes_code = kind in (*SETTINGS_OF_MODE, "adapt")
    options, given = without_code(options, path) if takes_code else (options, [])
    experiment, fields = EXPERIMENTS[kind], settings_among(options)
    _refuse_unsaved_teams(fields)
    usual = experiment.quick if quick and experiment.quick else {}
    settings = settings_of(experiment.settings, {**usual, **fields}, config).with_given(given)
    with working(options) as (workers, progress):
        result = experiment.start(settings, path, workers, progress)
    return _concluded(path, result)


def _refuse_unsaved_teams(fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        if any(isinstance(each, Team) or callable(each) for each in listed(value)):
            raise UserError(
                f"This run goes on from files, so '{name}' cannot be a fraglab.Team or a function. "
                "Save the team, and give its path."
            )


def _concluded(folder: Path, result: Result) -> Result:
    from fraglab.report.reports import REPORT_FILE, write_report  # Matplotlib is slow to import

    page: str | None = str(folder / REPORT_FILE)
    try:
        write_report(folder / REPORT_FILE, [folder])
        log.info("Wrote %s", page)
    except UserError as error:  # the result matters more than its page
        log.warning("There is no report. %s", error)
        page = None
    return {"folder": str(folder), "report": page, **result}
