from typing import Annotated, Any

import typer

from fraglab.cli import options
from fraglab.cli.output import print_json, print_table
from fraglab.errors import UserError

ROLE_KEY = {
    "G": "guards",
    "D": "defends",
    "H": "hunts",
    "M": "holds midfield",
    "R": "roams",
    "E": "escorts",
    "A": "attacks",
    "-": "has no order",
}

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
    _print_preferences(facts)
    used = "".join(facts["roles"].values())
    key = ", ".join(f"{letter} {duty}" for letter, duty in ROLE_KEY.items() if letter in used)
    print(f"\nRoles, from nearest home to farthest: {key}.")
    print_table(("Flags", "Roles"), [(s.replace("_", " "), w) for s, w in facts["roles"].items()])
    if isinstance(found.leader, str):
        print("That is its first strategy. After a stalemate it may post more attackers.")
    if found.learning:
        print("That is the best table that its leader knows. It goes on learning as it plays.")
    if found.leader == "stock":
        print("The leader is `stock`, so few of these orders are understood.")


def _print_preferences(facts: dict[str, Any]) -> None:
    print(f"{facts['name']}, for a healthy bot without orders, with both flags home.\n")
    rows = [(row["distance"], ", ".join(row["order"])) for row in facts["weapons"]]
    print_table(("Enemy at", "Weapons, best first"), rows)
    print()
    rows = [(row["item"], f"{row['detour_share']:.0%}") for row in facts["items"]]
    print_table(("Items, best first", "Detours taken"), rows)
