"""Playing teams against each other."""

import logging
import os
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Unpack

from fraglab.api.options import (
    EvaluationOptions,
    MatchOptions,
    PathLike,
    Result,
    ServerOptions,
    TournamentOptions,
    settings_of,
    working,
)
from fraglab.api.team import Team, TeamLike, inner_team
from fraglab.errors import UserError
from fraglab.experiments.series import play_series
from fraglab.experiments.settings import EvaluationSettings, MatchSettings, TournamentSettings
from fraglab.experiments.venue import RETRIES, Purpose, Venue

log = logging.getLogger(__name__)

# Imports inside functions keep SciPy and Matplotlib out of a plain match's start-up.


def match(
    team: TeamLike,
    opponent: TeamLike = "stock",
    *,
    replay: PathLike | None = None,
    tracks: PathLike | None = None,
    **options: Unpack[MatchOptions],
) -> Result:
    """Play a series, sides alternating. `replay` and `tracks` are files for its first match."""
    settings, teams = settings_of(MatchSettings, options), (inner_team(team), inner_team(opponent))
    if tracks and settings.world != "arena":
        raise UserError("--tracks works only with --world arena.")
    with working(options) as (workers, progress):
        venue = Venue(settings, [settings.map], workers)
        if tracks:
            from fraglab.report.tracks import draw_tracks

            draw_tracks(Path(tracks), venue.fixture(teams, Purpose.MATCH, 0))
            log.info("Drew %s", tracks)
        with venue:
            file = Path(replay) if replay else None
            return play_series(venue, teams, settings.matches, progress, file)


def tournament(teams: Sequence[TeamLike], **options: Unpack[TournamentOptions]) -> Result:
    """Play every team against every other, and rate them."""
    from fraglab.experiments.tournament import play_tournament

    settings = settings_of(TournamentSettings, options)
    # Many runs' teams have the same name, so each is called what the user called it.
    entrants = {t.name if isinstance(t, Team) else os.fspath(t): inner_team(t) for t in teams}
    if len(entrants) < max(len(teams), 2):
        raise UserError("A tournament needs two or more teams, each named once.")
    with (
        working(options) as (workers, progress),
        Venue(settings, settings.maps, workers, RETRIES) as venue,
    ):
        return play_tournament(venue, entrants, settings.matches, progress)


def evaluate(
    team: TeamLike, opponent: TeamLike = "stock", **options: Unpack[EvaluationOptions]
) -> Result:
    """Test a team in the real game, map by map, beside the arena's prediction."""
    from fraglab.experiments import evaluation

    settings = settings_of(EvaluationSettings, options)
    teams = inner_team(team), inner_team(opponent)
    with working(options) as (workers, progress):
        return evaluation.evaluate(teams, settings, workers, progress)


def serve(
    red: TeamLike = "stock", blue: TeamLike = "stock", **options: Unpack[ServerOptions]
) -> Generator[Result, None, None]:
    """Host a real server for as long as you iterate, and give each game as it ends."""
    from fraglab.experiments.host_settings import HostSettings
    from fraglab.experiments.hosting import Host

    settings, teams = settings_of(HostSettings, options), (inner_team(red), inner_team(blue))
    with closing(Host(settings).serve(*teams)) as games:
        for game in games:
            sides = [
                {"name": entry.team.name, "side": entry.side.name.lower(), "captures": count}
                for entry, count in zip(game.matchup, game.captures, strict=True)
            ]
            yield {"map": game.map, "teams": sides, "seconds": game.seconds}
