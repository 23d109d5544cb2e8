"""A player that was trained."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fraglab.game.modes import MODES
from fraglab.game.weapons import Weapon
from fraglab.report.story import Chart, Story, stretch_means
from fraglab.report.words import Block, TextTable, count_of, percent
from fraglab.training.player.run import ROUNDS_LOG, read_rounds
from fraglab.training.player.settings import TrainSettings

STAGES = {
    "teacher": "The scripted teacher",
    "imitation": "After imitation",
    "start": "At the start",
    "player": "The trained player",
}
WEAPONS_SHOWN = (Weapon.RAIL, Weapon.LIGHTNING)
FEWEST_ROUNDS = 5  # behind each point of a curve


def tell(folder: Path, settings: TrainSettings, result: Mapping[str, Any] | None) -> Story:
    rows = read_rounds(folder)
    played = result["rounds"] if result else rows[-1].round if rows else 0
    ROUNDS_LOG.warn_of_gaps(folder, len(rows), played * len(settings.modes))
    so_far = f"It has played {count_of(played, 'round')}."
    subject = f"Training a player, under the limits '{settings.limits}'"
    story = Story(subject, answer(result) if result else so_far, bool(result))
    story.details = tables(result) if result else []
    for mode in settings.modes:
        own = [row for row in rows if row.mode == mode and row.stage != "watching"]
        if own:
            at, won, lost = np.array([(row.decisions / 1e6, row.won, row.lost) for row in own]).T
            title = f"{MODES[mode].title.capitalize()} against stock at skill 5, while it explores"
            share = f"share of {MODES[mode].points} (%)"
            chart = Chart(f"share-{mode}", title, "decisions (millions)", share, even=50)
            story.curves[chart] = [stretch_means(at, 100 * won, won + lost, FEWEST_ROUNDS)]
    return story


def answer(result: Mapping[str, Any]) -> str:
    shares = [
        f"{percent(stages['player'])} of {MODES[mode].points} in {mode}"
        for mode, stages in result["tests"].items()
    ]
    return (
        f"After {result['decisions']:,} decisions in {result['seconds'] / 3600:.2f} hours, against "
        f"stock at skill 5 on fresh seeds, the player takes {', '.join(shares)}."
    )


def tables(result: Mapping[str, Any]) -> list[Block]:
    rows = [
        (
            mode,
            STAGES[stage],
            percent(test),
            "{}:{}".format(*(team["points"] for team in test["teams"])),
            *(_hit_rate(test["teams"][0]["players"], weapon) for weapon in WEAPONS_SHOWN),
        )
        for mode, stages in result["tests"].items()
        for stage, test in stages.items()
    ]
    hits = (f"{weapon.name.title()} hits" for weapon in WEAPONS_SHOWN)
    return [TextTable(("In the arena", "Stage", "Share", "Points", *hits), rows)]


def _hit_rate(players: list[Mapping[str, Any]], weapon: Weapon) -> str:
    hits, shots = (sum(p[key][weapon.name.lower()] for p in players) for key in ("hits", "shots"))
    return f"{hits / shots:.0%}" if shots else "-"
