"""Playing teams against each other."""

import logging
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fraglab.api.arguments import listed, optional_path
from fraglab.api.options import (
    WORK,
    PathLike,
    Result,
    settings_among,
    settings_of,
    takes,
    working,
)
from fraglab.api.team import TeamLike, called_as_given, inner_team
from fraglab.diagnostics.comparison.settings import EvaluationSettings
from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.hosting.results import FinishedGame
from fraglab.hosting.settings import HostSettings
from fraglab.matches.runner import RETRIES, MatchRunner, Purpose
from fraglab.matches.series import play_series
from fraglab.matches.settings import GameSettings, MatchSettings, TournamentSettings
from fraglab.teams.players import has_bots
from fraglab.teams.team import TeamSpec

log = logging.getLogger(__name__)

# Imports inside functions keep SciPy and Matplotlib out of a plain match's start-up.


@takes(MatchSettings.options(), WORK)
def match(
    team: TeamLike,
    opponent: TeamLike = "stock",
    *,
    replay: PathLike | None = None,
    tracks: PathLike | None = None,
    **options: Any,
) -> Result:
    """Play a series, sides alternating. `replay` and `tracks` are files for its first match."""
    settings = settings_of(MatchSettings, settings_among(options))
    teams = _two_teams(settings, team, opponent)
    replay, tracks = optional_path(replay, "replay"), optional_path(tracks, "tracks")
    if tracks and settings.world != "arena":
        raise UserError("--tracks works only with --world arena.")
    with working(options) as (workers, progress):
        runner = MatchRunner(settings, [settings.map], workers, has_bots=_have_bots(teams))
        if tracks:
            from fraglab.report.tracks import draw_tracks

            draw_tracks(tracks, runner.spec(teams, Purpose.MATCH, 0))
            log.info("Drew %s", tracks)
        with runner:
            return play_series(runner, teams, settings.matches, progress, replay)


@takes(TournamentSettings.options(), WORK)
def tournament(teams: Sequence[TeamLike], **options: Any) -> Result:
    """Play every team against every other, and rate them."""
    from fraglab.matches.tournament import play_tournament

    settings = settings_of(TournamentSettings, settings_among(options))
    entrants = _entrants(teams)
    settings.refuse_idle_limits(list(entrants.values()), [])
    with (
        working(options) as (workers, progress),
        MatchRunner(
            settings, settings.maps, workers, RETRIES, has_bots=_have_bots(entrants.values())
        ) as runner,
    ):
        return play_tournament(runner, entrants, settings.matches, progress)


@takes(EvaluationSettings.options(), WORK)
def evaluate(team: TeamLike, opponent: TeamLike = "stock", **options: Any) -> Result:
    """Test a team in the real game, map by map, beside the arena's prediction."""
    from fraglab.diagnostics.comparison import evaluation

    settings = settings_of(EvaluationSettings, settings_among(options))
    teams = _two_teams(settings, team, opponent)
    with working(options) as (workers, progress):
        return evaluation.evaluate(teams, settings, workers, progress)


@takes(HostSettings.options())
def serve(
    red: TeamLike | None = None, blue: TeamLike | None = None, **options: Any
) -> Generator[Result, None, None]:
    """Host a real server for as long as you iterate, and give each game as it ends.

    Without teams, `learned` plays both sides. Beside one team, the other is `stock`.
    """
    return serve_at_a_console(red, blue, options, typed=())


def serve_at_a_console(
    red: TeamLike | None, blue: TeamLike | None, options: dict[str, Any], typed: Iterable[str]
) -> Generator[Result, None, None]:
    from fraglab.hosting.host import Host

    settings = settings_of(HostSettings, settings_among(options))
    teams = None
    if red is not None or blue is not None:
        teams = _two_teams(settings, *("stock" if team is None else team for team in (red, blue)))
    return _results_of(Host(settings).serve(teams, typed))


def _entrants(teams: Sequence[TeamLike]) -> dict[str, TeamSpec]:
    rule = "A tournament needs two or more teams, each named once."
    entrants: dict[str, TeamSpec] = {}
    for given in listed(teams):
        if (team := called_as_given(given)).name in entrants:
            hint = "" if isinstance(given, str | Path) else " Policy and Team take a name=."
            raise UserError(f"{rule} Two are called {team.name!r}.{hint}")
        entrants[team.name] = team
    if len(entrants) < 2:
        raise UserError(rule)
    return entrants


def _have_bots(teams: Iterable[TeamSpec]) -> bool:
    return any(has_bots(team.policies) for team in teams)


def _two_teams(settings: GameSettings, one: TeamLike, other: TeamLike) -> tuple[TeamSpec, TeamSpec]:
    first, second = inner_team(one), inner_team(other)
    settings.refuse_idle_limits([first], [second])
    return first, second


def _results_of(games: Generator[FinishedGame, None, None]) -> Generator[Result, None, None]:
    with closing(games):
        for game in games:
            teams = [
                {
                    "name": entry.team.name,
                    "side": entry.side.name.lower(),
                    "points": points,
                    MODES[game.mode].points: points,
                }
                for entry, points in zip(game.matchup, game.points, strict=True)
            ]
            yield {
                "mode": game.mode,
                "map": game.map,
                "teams": teams,
                "scoreboard": [asdict(x) | {"side": x.side.name.lower()} for x in game.scoreboard],
                "seconds": game.seconds,
            }
