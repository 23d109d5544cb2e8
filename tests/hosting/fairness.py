"""The even game against the game's own bots, which stand in for people: `make fairness`."""

import sys

import numpy as np

from fraglab.game.events import EventKind
from fraglab.game.statistics import wilson_interval
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.matches.settings import MatchSettings
from fraglab.teams.catalogue import find_team

# The player never trained on these, and the even game was not tuned on them.
MAPS = {
    "duel": [
        *("oa_shine", "dm4ish", "am_underworks2", "pul1duel-oa"),
        *("oa_dm2", "oa_koth1", "slimefac", "ce1m7"),
    ],
    "ctf": ["oa_bases3", "oa_ctf2", "pul1ctf", "ctf_compromise"],
}
MINUTES, SETTLED_MS = {"duel": 30, "ctf": 25}, 5 * 60_000


def main(mode, matches):
    teams = find_team("learned"), find_team("stock")
    for skill in range(1, 6):
        options = {"world": "openarena", "goal": "even", "minutes": MINUTES[mode], "seed": 2029}
        settings, points = MatchSettings(mode=mode, skill=skill, **options), np.zeros(2, int)
        with MatchRunner(settings, MAPS[mode], None) as runner:
            # Each map in turn, and each time round from the other side.
            turns = (2 * n + (n + n // len(MAPS[mode])) % 2 for n in range(matches))
            for result in runner.play(runner.spec(teams, Purpose.TEST, n) for n in turns):
                won = result.of_kind(EventKind.CAPTURE) if mode == "ctf" else result.frags
                late = won["actor"][won["time_ms"] > SETTLED_MS]
                points += np.bincount(late >= settings.size, minlength=2)
        low, high = wilson_interval(points[0], points.sum())
        share = f"{points[0] / points.sum():.0%} ({low:.0%} to {high:.0%})"
        print(f"{mode}, skill {skill}: {share}, {points[0]}:{points[1]}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
