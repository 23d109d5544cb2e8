from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.errors import UserError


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
    from fraglab.experiments.run_folder import chosen_settings
    from fraglab.experiments.vision_settings import VisionSettings
    from fraglab.report.agent_film import film_agent
    from fraglab.vision.agent import AGENT_FILE, read_agent

    found = read_agent(agent)
    fields = options.given(None, room=room or found.room, seed=seed)
    settings = chosen_settings(VisionSettings, None, fields)
    if settings.world != "arena" and enemy_speed != 1:
        raise UserError(f"--enemy-speed is for the arena's rooms, not {settings.room}.")
    out = out or (agent / AGENT_FILE if agent.is_dir() else agent).with_suffix(".gif")
    kills = film_agent(out, found, settings.room, settings.seed, enemy_speed, not grey)
    print(f"Filmed {out}. Kills: {kills}.")
