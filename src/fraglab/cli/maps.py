from pathlib import Path

import typer

from fraglab.cli import options
from fraglab.cli.output import notice, print_json, print_table
from fraglab.errors import UserError

app = typer.Typer()


@app.callback(invoke_without_command=True)
def maps(
    world: options.World = None, game_dirs: options.GameDirs = None, as_json: options.Json = False
) -> None:
    """List the maps, and which of them can host capture the flag."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments.settings import GameSettings
    from fraglab.experiments.venue import open_world
    from fraglab.files.documents import validate
    from fraglab.maps.catalogue import list_maps

    judge = open_world(validate(GameSettings, options.given(game_dirs, world=world), "Options"))
    sources, unreadable = list_maps(game_dirs or [])
    for problem in unreadable:
        notice(problem)
    rows = []
    with ProgressDisplay() as progress:
        for source in sources.values():
            try:
                reason = judge.why_unplayable(source)
            except UserError as error:
                reason = str(error)
            rows.append(
                {
                    "name": source.name,
                    "source": source.label,
                    "playable": reason is None,
                    "reason": reason,
                }
            )
            progress("Checking maps", len(rows), len(sources))
    if as_json:
        print_json(rows)
        return
    rows.sort(key=lambda row: not row["playable"])
    print_table(
        ("Map", "Source", "Playable"),
        [
            (
                row["name"],
                Path(str(row["source"])).name,
                f"no: {row['reason']}" if row["reason"] else "yes",
            )
            for row in rows
        ],
    )
