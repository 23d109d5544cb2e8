"""Gerrits's user study (section 4.5): a person's games, and the opponents compared."""

import unicodedata
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from statistics import fmean
from typing import Any

from fraglab.hosting.game_log import CONDITIONS, GameLog, GameRow, point_columns
from fraglab.hosting.host import Host
from fraglab.matches.inference import welch_test
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.teams.team import TeamSpec


def play_logged(
    log: GameLog, host: Host, teammates: TeamSpec, opponents: Sequence[TeamSpec], player: str | None
) -> Generator[list[dict[str, Any]], None, None]:
    """For each game as it ends, the rows that were added: one for each person."""
    host.check_client()
    log.check_writable(host.settings.mode)
    with closing(host.play(teammates, opponents)) as games:
        for game in games:
            yield [log.add(game, host.settings, person, player) for person in game.people]


def compare(games: Sequence[GameRow]) -> list[dict[str, Any]]:
    """A row for each opponent. Only games played under the same conditions are compared."""
    groups: dict[tuple[str, ...], dict[str, list[GameRow]]] = defaultdict(lambda: defaultdict(list))
    spellings = {name: name for name in BUILT_IN_TEAMS}

    def spelt(name: str) -> str:
        """As it was first. Only in a path can letter case tell two things apart."""
        name, key = (unicodedata.normalize(form, name) for form in ("NFC", "NFKC"))
        return spellings.setdefault(key if "/" in key else key.casefold(), name)

    for game in games:
        groups[tuple(map(spelt, game.conditions))][spelt(game.opponent)].append(game)
    rows = []
    for conditions, by_opponent in groups.items():
        baseline, *others = sorted(by_opponent, key=lambda name: (name != "stock", name))
        for name in (baseline, *others):
            rows.append(
                {
                    "conditions": dict(zip(CONDITIONS, conditions, strict=True)),
                    **_summary(name, baseline, by_opponent),
                }
            )
    return rows


def _summary(name: str, baseline: str, games: Mapping[str, list[GameRow]]) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "opponent": name,
        "baseline": baseline,
        "games": len(games[name]),
        "wins": sum(game.points_for > game.points_against for game in games[name]),
    }
    keys = (*point_columns(games[name][0].mode), "seconds")
    for column, measure in zip(keys, ("points_for", "points_against", "seconds"), strict=True):
        these, those = ([getattr(g, measure) for g in games[key]] for key in (name, baseline))
        test = None if name == baseline else welch_test(these, those)
        summary[column] = {
            "mean": fmean(these),
            "difference": None if name == baseline else fmean(these) - fmean(those),
            "difference_ci95": test and test["ci95"],
        }
    return summary
