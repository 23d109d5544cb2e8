"""Recorded matches."""

from fraglab.experiments.recording import record
from fraglab.experiments.settings import PlaySettings
from fraglab.experiments.venue import Purpose, Venue
from fraglab.teams.catalogue import find_team


def recorded(path, teams=("champion", "stock"), map="field", **settings):
    """Gives the result of the recorded match, and a way to play it again unwatched."""
    teams = tuple(find_team(team) if isinstance(team, str) else team for team in teams)
    venue = Venue(PlaySettings(**settings), [map], 1)
    venue.prepare()
    fixture = venue.fixture(teams, Purpose.MATCH, 0)
    return record(venue, fixture, path), lambda: venue.world.play(fixture)
