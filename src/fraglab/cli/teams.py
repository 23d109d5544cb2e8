from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.output import print_blocks, print_json, print_table
from fraglab.errors import UserError

app = typer.Typer()


@app.callback(invoke_without_command=True)
def teams(context: typer.Context, as_json: options.Json = False) -> None:
    """List the built-in teams."""
    if context.invoked_subcommand:
        if as_json:
            raise UserError(f"Put --json after '{context.invoked_subcommand}'.")
        return
    from fraglab.teams.catalogue import BUILT_IN_TEAMS

    if as_json:
        shown = {"name", "description", "weapons", "items", "leader"}
        print_json([team.model_dump(include=shown) for team in BUILT_IN_TEAMS.values()])
    else:
        print_table(
            ("Team", "Description"), [(t.name, t.description) for t in BUILT_IN_TEAMS.values()]
        )


@app.command()
def show(
    team: Annotated[str, typer.Argument(help=options.TEAM_HELP)],
    size: options.Size = None,
    as_json: options.Json = False,
) -> None:
    """Say what a team prefers: weapons by distance, items, and roles by flag state."""
    from fraglab.experiments.settings import GameSettings
    from fraglab.files.documents import validate
    from fraglab.report.preferences import preferences
    from fraglab.teams.catalogue import find_team
    from fraglab.teams.portrait import portrait

    settings, found = (
        validate(GameSettings, options.given(None, size=size), "Options"),
        find_team(team),
    )
    facts = portrait(found, settings.size)
    if as_json:
        print_json(facts)
        return
    print_blocks(preferences(found, facts))
