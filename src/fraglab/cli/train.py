from typing import Any

from fraglab.cli.endings import conclude
from fraglab.cli.options import WORK, Config, Json, Out, with_flags
from fraglab.training.player.settings import TrainSettings


@with_flags(TrainSettings.options(), WORK)
def train(*, out: Out = None, config: Config = None, as_json: Json = False, **options: Any) -> None:
    """It imitates a script, and is then reinforced against bots and its earlier selves."""
    from fraglab.api import runs

    conclude(runs.train(out, config=config, progress=True, **options), as_json)
