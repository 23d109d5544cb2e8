import os
import signal
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import Annotated, Any, TypeVar

import typer

from fraglab.cli.options import Games, Json, OneWorker, with_flags
from fraglab.cli.output import notice, print_json
from fraglab.cli.signals import on_signals
from fraglab.game.modes import MODES
from fraglab.hosting.settings import HostSettings
from fraglab.matches.settings import TEAM_HELP
from fraglab.report.words import clock

BACKGROUND_SECONDS = 1

T = TypeVar("T")


@with_flags(HostSettings.options())
def serve(
    red: Annotated[str | None, typer.Argument(help=TEAM_HELP, show_default="learned")] = None,
    blue: Annotated[
        str | None,
        typer.Argument(help="Likewise.", show_default="stock, or learned if no team is named"),
    ] = None,
    *,
    games: Games = None,
    workers: OneWorker = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    from fraglab.api import playing

    records: list[dict[str, Any]] = []
    served = playing.serve_at_a_console(red, blue, options, _typed_lines())
    with until_stopped(served, games) as finished:
        for game in finished:
            line = f"{game['map']}: {_score_in_words(game)}, in {clock(game['seconds'])}"
            if as_json:
                notice(line)
                records.append(game)
            else:
                print(line, flush=True)
    if as_json:
        print_json({"games": records})


def _typed_lines() -> Iterator[str]:
    """A job in the background would be stopped for reading its terminal, unless it is let fail."""
    on_signals(signal.SIG_IGN, "SIGTTIN")

    def lines() -> Iterator[str]:
        # Not sys.stdin, whose lock a waiting thread would hold as Python ends.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as typed:
            while True:
                try:
                    yield from map(os.fsdecode, typed)
                    return
                except OSError:
                    time.sleep(BACKGROUND_SECONDS)

    return lines()


def _score_in_words(game: Mapping[str, Any]) -> str:
    if MODES[game["mode"]].rules.has_teams:
        return ", ".join("{name} ({side}) {points}".format(**team) for team in game["teams"])
    return ", ".join("{name} {score}".format(**line) for line in game["scoreboard"])


@contextmanager
def until_stopped(games: Generator[T, None, None], most: int | None) -> Iterator[Iterator[T]]:
    """Ctrl-C, or a service manager's stop, is the ordinary end. It takes the server down too."""
    on_signals(signal.default_int_handler, "SIGINT", "SIGTERM", "SIGHUP")
    with suppress(KeyboardInterrupt), closing(games):
        yield islice(games, most)
