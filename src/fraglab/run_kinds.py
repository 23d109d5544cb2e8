"""The experiments that have a run folder, by the name in their settings."""

from pathlib import Path
from typing import Any

from fraglab.errors import UserError
from fraglab.files.documents import read_toml
from fraglab.papers.bakkes import protocol as bakkes
from fraglab.papers.gerrits import protocol as gerrits
from fraglab.papers.parker import protocol as parker
from fraglab.runs.experiment import Experiment
from fraglab.runs.folder import SETTINGS
from fraglab.training.adapt.run import ADAPT
from fraglab.training.evolve.run import EVOLVE
from fraglab.training.player.run import TRAIN
from fraglab.training.vision.run import VISION

EXPERIMENTS: dict[str, Experiment[Any]] = {
    **{str(mode): experiment for mode, experiment in EVOLVE.items()},
    "adapt": ADAPT,
    "vision": VISION,
    "player": TRAIN,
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
