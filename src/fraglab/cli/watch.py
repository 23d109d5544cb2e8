from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import show_page


def watch(
    file: Annotated[Path, typer.Argument(help="A replay, from 'fraglab match --replay'.")],
    out: Annotated[Path | None, option("The page.", default="FILE.html")] = None,
    opens: options.Opens = True,
    video: Annotated[Path | None, option("Write this .mp4 or .gif in place of a page.")] = None,
    eyes: Annotated[
        str | None, option("Film through this bot's eyes, such as red1.", default="from above")
    ] = None,
    start: Annotated[int | None, option("The video's first second.", default=0, min=0)] = None,
    seconds: Annotated[
        int | None, option("The video's length.", default="all; for a GIF, 20", min=1)
    ] = None,
    map: Annotated[str | None, option("For --eyes: the map, if its name does not find it.")] = None,
    game_dirs: options.GameDirs = None,
) -> None:
    """Open a replay in the browser, or make a video of it."""
    from fraglab.api import showing

    fields = options.given(game_dirs, eyes=eyes, start=start, seconds=seconds, map=map)
    written = showing.watch(file, out=out, video=video, **fields)
    if video:
        print(f"Filmed {written}")
    else:
        show_page(written, opens)
