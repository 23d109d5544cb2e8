import shlex
from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import notice, print_json, print_table
from fraglab.report.words import share_in_words


def match(
    team: Annotated[str, typer.Argument(help=options.TEAM_HELP)],
    opponent: Annotated[str, typer.Argument(help="Likewise.")],
    map: Annotated[str | None, option(options.MAP_HELP, default="bastion")] = None,
    matches: Annotated[int | None, option("How many to play. Sides alternate.", default=6)] = None,
    minutes: options.Minutes = None,
    size: options.Size = None,
    skill: options.Skill = None,
    opponent_skill: options.OpponentSkill = None,
    world: options.World = None,
    extra_weapons: options.ExtraWeapons = None,
    tracks: Annotated[
        Path | None, option("Draw the first match's tracks in this .png, .svg or .pdf.")
    ] = None,
    replay: Annotated[
        Path | None, option("Record the first match in this file, for 'fraglab watch'.")
    ] = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Play two teams against each other."""
    from fraglab.api import playing

    fields = options.given(
        game_dirs, map=map, matches=matches, minutes=minutes, size=size, skill=skill,
        opponent_skill=opponent_skill, world=world, extra_weapons=extra_weapons, seed=seed,
    )  # fmt: skip
    fields |= options.work(workers, scheduler)
    summary = playing.match(team, opponent, replay=replay, tracks=tracks, **fields)
    if replay:
        notice(f"Recorded the first match. To see it: fraglab watch {shlex.quote(str(replay))}")
    if as_json:
        print_json(summary)
        return
    rows = [
        [row[key] for key in ("name", "captures", "flag_grabs", "frags")]
        for row in summary["teams"]
    ]
    print_table(("Team", "Captures", "Flag grabs", "Frags"), rows)
    print(f"\n{share_in_words(summary)}")
