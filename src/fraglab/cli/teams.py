import typer

from fraglab.cli import options
from fraglab.cli.output import print_json, print_table

app = typer.Typer()


@app.callback(invoke_without_command=True)
def teams(as_json: options.Json = False) -> None:
    """List the built-in teams."""
    from fraglab.teams.catalogue import BUILT_IN_TEAMS

    if as_json:
        shown = {"name", "description", "weapons", "items", "leader"}
        print_json([team.model_dump(include=shown) for team in BUILT_IN_TEAMS.values()])
    else:
        print_table(
            ("Team", "Description"), [(t.name, t.description) for t in BUILT_IN_TEAMS.values()]
        )
