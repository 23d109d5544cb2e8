from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from fraglab.cli.options import Games, Json, OneWorker, flag, with_flags
from fraglab.cli.output import notice, print_json, print_table
from fraglab.cli.serve import until_stopped
from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.hosting.settings import StudySettings
from fraglab.matches.settings import TEAM_HELP
from fraglab.report.words import clock


@with_flags(StudySettings.options())
def play(
    opponents: Annotated[
        list[str] | None,
        typer.Argument(help="Teams to play against, in shuffled turns.", show_default="stock"),
    ] = None,
    teammates: Annotated[str, flag(TEAM_HELP, default="stock")] = "stock",
    games: Games = None,
    log: Annotated[Path, flag("The CSV of finished games.", default="games.csv")] = Path(
        "games.csv"
    ),
    player: Annotated[str | None, flag("Who plays.", default="your name in the game")] = None,
    compare: Annotated[bool, flag("Only compare the opponents in the log.", "--compare")] = False,
    *,
    workers: OneWorker = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    from fraglab.api.options import settings_of
    from fraglab.api.team import called_as_given
    from fraglab.files import user_path
    from fraglab.hosting import study
    from fraglab.hosting.game_log import GameLog, point_columns
    from fraglab.hosting.host import Host

    log = user_path(log)
    game_log = GameLog(log)
    if compare and not log.exists():
        raise UserError(f"{log} does not exist. 'fraglab play' writes it; --log names another.")
    if not compare:
        own, *others = map(called_as_given, (teammates, *(opponents or ["stock"])))
        settings = settings_of(StudySettings, options)
        settings.refuse_idle_limits([own], others)
        played = study.play_logged(game_log, Host(settings), own, others, player)
        with until_stopped(played, games) as finished:
            for row in chain.from_iterable(finished):
                score = ":".join(str(row[column]) for column in point_columns(settings.mode))
                notice(f"{score} in {clock(row['seconds'])}, added to {log}")
    rows = study.compare(game_log.games())
    if as_json:
        print_json({"opponents": rows})
    elif rows:
        _print_comparison(rows)
    else:
        print(f"{log} holds no finished game yet.")


def _print_comparison(rows: Sequence[Mapping[str, Any]]) -> None:
    for conditions, group in groupby(rows, key=lambda row: row["conditions"]):
        print(", ".join(f"{k.replace('_', ' ')} {v}" for k, v in conditions.items() if v))
        points = MODES[conditions["mode"]].points
        print_table(
            ("Opponent", "Games", "You won", f"Your {points}", f"Their {points}", "Minutes"),
            [
                (
                    *(row[key] for key in ("opponent", "games", "wins")),
                    _mean_in_words(row[f"{points}_for"]),
                    _mean_in_words(row[f"{points}_against"]),
                    _mean_in_words(row["seconds"], unit=60),
                )
                for row in group
            ],
        )
        print()
    print("Means. In brackets: the difference from the first opponent, and its 95% interval.")


def _mean_in_words(measure: Mapping[str, Any], unit: int = 1) -> str:
    mean = f"{measure['mean'] / unit:.2f}"
    if measure["difference"] is None:
        return mean
    interval = " to ".join(f"{end / unit:+.1f}" for end in measure["difference_ci95"] or ())
    return f"{mean} ({measure['difference'] / unit:+.2f}; {interval or 'too few to tell'})"
