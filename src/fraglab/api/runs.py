"""Experiments that have a run folder. Each ends by writing its report."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Unpack

from fraglab.api.options import (
    AdaptOptions,
    CtfOptions,
    PathLike,
    ReproductionOptions,
    Result,
    ResumeOptions,
    VisionOptions,
    refuse_unknown,
    settings_in,
    settings_of,
    working,
)
from fraglab.errors import UserError
from fraglab.experiments import bakkes, gerrits, parker
from fraglab.experiments.kinds import EXPERIMENTS, kind_of_run

QUICK: dict[str, Mapping[str, Any]] = {
    "gerrits": gerrits.QUICK,
    "bakkes": bakkes.QUICK,
    "parker": parker.QUICK,
}

log = logging.getLogger(__name__)


def evolve_ctf(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Unpack[CtfOptions]
) -> Result:
    """Evolve a capture-the-flag team in the folder `out`, and test it."""
    return _start("ctf", out, options, config)


def evolve_vision(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Unpack[VisionOptions]
) -> Result:
    """Evolve an agent that aims from pixels in the folder `out`, and test it."""
    return _start("vision", out, options, config)


def adapt(
    out: PathLike | None = None, *, config: PathLike | None = None, **options: Unpack[AdaptOptions]
) -> Result:
    """Let a leader learn its team's roles during play, and log that in the folder `out`."""
    return _start("adapt", out, options, config)


def reproduce(
    paper: Literal["gerrits", "bakkes", "parker"],
    out: PathLike | None = None,
    *,
    quick: bool = False,
    **options: Unpack[ReproductionOptions],
) -> Result:
    """Run a paper's whole protocol in the folder `out`. `quick` gives a look in minutes."""
    if paper not in QUICK:
        raise UserError(f"There is no paper '{paper}', only {', '.join(QUICK)}.")
    return _start(paper, out, {**QUICK[paper], **options} if quick else options)


def resume(folder: PathLike, **options: Unpack[ResumeOptions]) -> Result:
    """Continue any run, perhaps to a larger budget."""
    refuse_unknown(options, ResumeOptions)
    path = Path(folder)
    experiment = EXPERIMENTS[kind_of_run(path)]
    with working(options) as (workers, progress):
        result = experiment.resume(path, settings_in(options), workers, progress)
    return _concluded(path, result)


def _start(
    kind: str, out: PathLike | None, options: Mapping[str, Any], config: PathLike | None = None
) -> Result:
    experiment = EXPERIMENTS[kind]
    settings = settings_of(experiment.settings, options, config)
    path = Path(out) if out else Path("runs", time.strftime(f"{kind}-%Y%m%d-%H%M%S"))
    with working(options) as (workers, progress):
        result = experiment.start(settings, path, workers, progress)
    return _concluded(path, result)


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
