from typing import Annotated, Any

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import print_json, print_table
from fraglab.report.words import share_in_words


def tournament(
    teams: Annotated[list[str], typer.Argument(help=f"Two or more. {options.TEAM_HELP}")],
    maps: options.Maps = None,
    matches: Annotated[
        int | None, option("For each pair on each map; an even number.", default=6)
    ] = None,
    minutes: options.Minutes = None,
    size: options.Size = None,
    skill: options.Skill = None,
    world: options.World = None,
    extra_weapons: options.ExtraWeapons = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Play every team against every other, and rate them."""
    from fraglab.api import playing

    fields = options.given(
        game_dirs, maps=maps, matches=matches, minutes=minutes, size=size, skill=skill,
        world=world, extra_weapons=extra_weapons, seed=seed,
    )  # fmt: skip
    result = playing.tournament(teams, **fields, **options.work(workers, scheduler))
    if as_json:
        print_json(result)
    else:
        _print_standings(result)


def _print_standings(result: dict[str, Any]) -> None:
    for pair in result["pairs"]:
        print(share_in_words(pair))
    rows = [
        (
            team["name"],
            round(team["rating"]),
            "{:.0f} to {:.0f}".format(*team["rating_ci95"]),
            team["captures_for"],
            team["captures_against"],
        )
        for team in result["teams"]
    ]
    print()
    print_table(("Team", "Rating", "95% interval", "Captures", "Conceded"), rows)
    print("\nA lead of 100 points is 64% of the captures, and one of 400 is 91%.")
