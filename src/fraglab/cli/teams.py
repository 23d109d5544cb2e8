from dataclasses import replace
from typing import Annotated, Any

import typer

from fraglab.cli.options import Json, with_flags
from fraglab.cli.output import print_blocks, print_json, print_table
from fraglab.errors import UserError
from fraglab.matches.settings import TEAM_HELP, GameSettings

SIZE, MODE = GameSettings.options("size", "mode")

app = typer.Typer()


@app.callback(invoke_without_command=True)
def teams(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand:
        if as_json:
            raise UserError(f"Put --json after '{context.invoked_subcommand}'.")
        return
    from fraglab.api.listing import list_teams

    if as_json:
        print_json(list_teams())
    else:
        print_table(("Team", "Description"), [(t["name"], t["description"]) for t in list_teams()])


@app.command()
@with_flags([SIZE, replace(MODE, shown="the first that it was made for, or ctf")])
def show(
    team: Annotated[str, typer.Argument(help=TEAM_HELP)],
    *,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Say who moves a team's members, and what its bots prefer: weapons, items and roles."""
    from fraglab.api.team import Team, inner_team
    from fraglab.report.preferences import preferences

    found = Team(team)
    facts = found.show(**options)
    if as_json:
        print_json(facts)
        return
    if any(facts["policies"]):
        _print_members(facts["policies"])
    if facts["weapons"]:
        print_blocks(preferences(inner_team(found), facts))


def _print_members(policies: list[dict[str, Any] | None]) -> None:
    bot = ("the game's bot", "", "", "", "", "")
    print_table(
        ("Member", "Moved by", "Kind", "Observer", "Limits", "Frame skip", "Actions"),
        [(n, *(policy.values() if policy else bot)) for n, policy in enumerate(policies, 1)],
    )
    print()
