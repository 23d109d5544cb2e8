import signal
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import notice, print_json
from fraglab.cli.signals import on_signals
from fraglab.report.words import clock

T = TypeVar("T")


def serve(
    red: Annotated[str, typer.Argument(help=options.TEAM_HELP)] = "stock",
    blue: Annotated[str, typer.Argument(help="Likewise.")] = "stock",
    maps: options.Rotation = None,
    listen: Annotated[
        str | None, option("The address to listen on; 0.0.0.0 is all.", default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, option("The UDP port; 0 is any.", default=27960)] = None,
    password: Annotated[
        str | None, option("What people need to join.", envvar="FRAGLAB_PASSWORD")
    ] = None,
    rcon_password: Annotated[
        str | None, option("Turns on the remote console.", envvar="FRAGLAB_RCON_PASSWORD")
    ] = None,
    public: Annotated[bool, option("Announce it to the public server lists.", "--public")] = False,
    name: Annotated[str | None, option("The server's name.", default="fraglab")] = None,
    server_config: Annotated[
        Path | None, option("Your own server.cfg. Options override it.")
    ] = None,
    home: Annotated[
        Path | None, option("The folder that keeps its bans and logs.", default="one for each port")
    ] = None,
    minutes: Annotated[int | None, option("Time limit; 0 is none.", default=20)] = None,
    captures: Annotated[int | None, option("Capture limit; 0 is none.", default=8)] = None,
    games: options.Games = None,
    memory: options.Memory = None,
    size: options.Size = None,
    skill: options.Skill = None,
    opponent_skill: options.OpponentSkill = None,
    world: options.HostWorld = None,
    extra_weapons: options.ExtraWeapons = None,
    game_dirs: options.GameDirs = None,
    seed: options.HostSeed = None,
    workers: options.OneWorker = None,
    as_json: options.Json = False,
) -> None:
    """Host a real server, where people play with and against two teams."""
    from fraglab.api import playing

    fields = options.given(
        game_dirs, maps=maps, listen=listen, port=port, password=password, public=public,
        rcon_password=rcon_password, name=name, server_config=server_config, minutes=minutes,
        captures=captures, size=size, skill=skill, opponent_skill=opponent_skill, world=world,
        extra_weapons=extra_weapons, seed=seed, memory=memory, home=home,
    )  # fmt: skip
    records: list[dict[str, Any]] = []
    with until_stopped(playing.serve(red, blue, **fields), games) as finished:
        for game in finished:
            score = ", ".join("{name} ({side}) {captures}".format(**side) for side in game["teams"])
            line = f"{game['map']}: {score}, in {clock(game['seconds'])}"
            if as_json:
                notice(line)
                records.append(game)
            else:
                print(line, flush=True)
    if as_json:
        print_json({"games": records})


@contextmanager
def until_stopped(games: Generator[T, None, None], most: int | None) -> Iterator[Iterator[T]]:
    """Ctrl-C, or a service manager's stop, is the ordinary end. It takes the server down too."""
    on_signals(signal.default_int_handler, "SIGINT", "SIGTERM", "SIGHUP")
    with suppress(KeyboardInterrupt), closing(games):
        yield islice(games, most)
