from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli.output import print_json
from fraglab.files import user_path
from fraglab.hosting.control_socket import ask, only_running_home, usual_homes


def control(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="A command. 'help' lists them.", show_default="status"),
    ] = None,
    port: Annotated[int | None, typer.Option(help="The server's port.", min=1)] = None,
    home: Annotated[Path | None, typer.Option(help="The server's home, if it has its own.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON document.")] = False,
) -> None:
    """With only one server running, it needs neither --port nor --home."""
    own = user_path(home) if home else usual_homes() / str(port) if port else only_running_home()
    answer = ask(own, words or [])
    if as_json:
        print_json(answer)
    else:
        print(answer["text"])
