from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option


def film(
    agent: Annotated[Path, typer.Argument(help="A vision run's folder, or an agent's file.")],
    out: Annotated[Path | None, option("A .gif or an .mp4.", default="beside the agent")] = None,
    room: Annotated[str | None, option(options.ROOM_HELP, default="where it learned")] = None,
    enemy_speed: Annotated[
        float, option("In the arena, as a part of its top speed.", default=1, min=0, max=1)
    ] = 1.0,
    grey: options.Grey = False,
    seed: options.Seed = None,
) -> None:
    """Film a trial of a vision agent: its view, beside what its retina sees."""
    from fraglab.api import showing

    fields = options.given(None, out=out, room=room, seed=seed)
    print(f"Filmed {showing.film(agent, enemy_speed=enemy_speed, grey=grey, **fields)}")
