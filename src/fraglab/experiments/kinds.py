"""The experiments that have a run folder, by the name in their settings."""

from pathlib import Path
from typing import Any

from fraglab.errors import UserError
from fraglab.experiments.adapt import bakkes
from fraglab.experiments.adapt.run import ADAPT
from fraglab.experiments.ctf import gerrits
from fraglab.experiments.ctf.run import CTF
from fraglab.experiments.experiment import Experiment
from fraglab.experiments.run_folder import SETTINGS
from fraglab.experiments.vision import parker
from fraglab.experiments.vision.run import VISION
from fraglab.files.documents import read_toml

EXPERIMENTS: dict[str, Experiment[Any]] = {
    "ctf": CTF,
    "adapt": ADAPT,
    "vision": VISION,
    "gerrits": gerrits.GERRITS,
    "bakkes": bakkes.BAKKES,
    "parker": parker.PARKER,
}


def kind_of_run(folder: Path) -> str:
    if not (folder / SETTINGS).is_file():
        raise UserError(
            f"{folder} is not a run: it has no {SETTINGS}. 'fraglab evolve ctf' starts one."
        )
    fields = {key.lower(): value for key, value in read_toml(folder / SETTINGS).items()}
    if not fields:
        raise UserError(f"{folder / SETTINGS} is empty. Restore it from a copy.")
    if (kind := str(fields.get("experiment", "ctf")).lower()) not in EXPERIMENTS:
        raise UserError(f"{folder / SETTINGS} names an unknown experiment, '{kind}'.")
    return kind
