"""Results in words and tables, for the terminal and for pages."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from fraglab.game.modes import MODES

SIGNIFICANT = 0.05
METHODS = {
    "cma": "CMA-ES",
    "ga": "a genetic algorithm",
    "pso": "a particle swarm",
    "none": "no method",
}
KNOWN_TEAMS = {
    "stock": "stock (the game's own bots)",
    "quake3": "quake3 (bots with the game's own leader)",
}
MOST_MAPS_NAMED = 3


class TextTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


Block = str | TextTable


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed_in_words(words: Sequence[str]) -> str:
    return ", ".join([*words[:-2], " and ".join(words[-2:])])


def short(name: str) -> str:
    """A run keeps whole paths."""
    return PurePath(name).name


def introduced(team: str) -> str:
    return KNOWN_TEAMS.get(team, short(team))


def where_in_words(maps: Sequence[str], world: str = "arena") -> str:
    named = listed_in_words(list(map(short, maps)))
    on = (
        f"{len(maps)} maps"
        if len(maps) > MOST_MAPS_NAMED
        else f"the map{'s' * (len(maps) > 1)} {named}"
    )
    return f"on {on}, in {'the built-in arena' if world == 'arena' else f'the real game ({world})'}"


def interval_in_words(ends: Sequence[float], style: str = ".0%") -> str:
    return f"(95% interval {ends[0]:{style}} to {ends[1]:{style}})"


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def map_label(report: Mapping[str, Any]) -> str:
    return str(report["name"]) + " (drawn)" * bool(report["drawn"])


def percent(measure: Mapping[str, Any], places: int = 0) -> str:
    """A share, with its interval."""
    if measure["share"] is None:
        return "-"
    low, high = (f"{100 * end:.{places}f}" for end in measure["share_ci95"])
    return f"{measure['share']:.{places}%} ({low}-{high})"


def mean_in_words(measure: Mapping[str, Any], places: int = 1) -> str:
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(measure["mean"], *measure["ci95"], n=places)


def difference_in_words(test: Mapping[str, Any], scale: float = 100) -> str:
    """By default between two shares, in points."""
    low, high = (scale * end for end in test["ci95"])
    verdict = "a real difference" if test["p_holm"] < SIGNIFICANT else "no difference shown"
    size = f"{scale * test['mean']:+.1f} ({low:+.1f} to {high:+.1f})"
    return f"{size}, p = {test['p_holm']:.2g}: {verdict}"


def points_word(summary: Mapping[str, Any]) -> str:
    """Also the key of each team's points. A stored result with no mode is of capture the flag."""
    return MODES[summary.get("mode", "ctf")].points


def scoreboard(summary: Mapping[str, Any]) -> TextTable:
    """A row for each team or, where several of a team play for themselves, each player."""
    teams, rules = summary["teams"], MODES[summary["mode"]].rules
    if rules.has_flags:
        rows = [[t[key] for key in ("name", "captures", "flag_grabs", "frags")] for t in teams]
        return TextTable(("Team", "Captures", "Flag grabs", "Frags"), rows)
    headings = "Team", "Frags", "Deaths", "Suicides", "Score"
    if rules.has_teams or len(teams[0]["players"]) == 1:
        return TextTable(headings, [[t["name"], *_fighting(t["players"])] for t in teams])
    players = [(team["name"], player) for team in teams for player in team["players"]]
    rows = [[number, name, *_fighting([p])] for number, (name, p) in enumerate(players, 1)]
    return TextTable(("Player", *headings), sorted(rows, key=lambda row: -row[-1]))


def _fighting(players: Sequence[Mapping[str, Any]]) -> tuple[int, int, int, int]:
    frags, deaths, suicides = (sum(p[k] for p in players) for k in ("frags", "deaths", "suicides"))
    return frags, deaths, suicides, frags - suicides


def share_in_words(summary: Mapping[str, Any]) -> str:
    (first, second), points = summary["teams"], points_word(summary)
    minutes = summary["game_seconds"] / 60
    played = f"{minutes:.3g} game minutes" if minutes < 120 else f"{minutes / 60:,.1f} game hours"
    if summary["share"] is None:
        scored = {"captures": "captured", "frags": "fragged"}[points]
        return f"Neither {first['name']} nor {second['name']} {scored} in {played}."
    return (
        f"{first['name']} took {summary['share']:.0%} of the {points} against {second['name']}: "
        f"{first[points]} to {second[points]} in {played} "
        f"{interval_in_words(summary['share_ci95'])}."
    )
