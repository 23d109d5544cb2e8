"""A player that was trained."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fraglab.game.modes import MODES
from fraglab.game.weapons import Weapon
from fraglab.matches.inference import share_estimate
from fraglab.report.story import Bar, Chart, Measure, Story, share_columns, share_curve, unfinished
from fraglab.report.verdicts import change, share_key, standing_in_words
from fraglab.report.words import (
    Block,
    TextTable,
    count_of,
    introduced,
    listed_in_words,
    percent,
    short,
    where_in_words,
)
from fraglab.training.player.run import ROUNDS_LOG, read_rounds
from fraglab.training.player.settings import TrainSettings

STAGES = {
    "teacher": "The scripted teacher",
    "imitation": "After imitation",
    "start": "At the start",
    "player": "The trained player",
}
WEAPONS_SHOWN = (Weapon.RAIL, Weapon.LIGHTNING)


def tell(folder: Path, settings: TrainSettings, result: Mapping[str, Any] | None) -> Story:
    rows = read_rounds(folder)
    played = result["rounds"] if result else rows[-1].round if rows else 0
    ROUNDS_LOG.warn_of_gaps(folder, len(rows), played * len(settings.modes))
    so_far = f"It has played {count_of(played, 'round')}."
    story = tested(settings, result) if result else unfinished(_subject(settings), so_far)
    for mode in settings.modes:
        own = [row for row in rows if row.mode == mode and row.stage != "watching"]
        if own:
            at, won, lost = np.array([(row.decisions / 1e6, row.won, row.lost) for row in own]).T
            title = f"{MODES[mode].title.capitalize()} against stock at skill 5, in training"
            share = f"share of {MODES[mode].points} (%)"
            chart = Chart(f"share-{mode}", title, "decisions (millions)", share, even=50)
            story.curves[chart] = [share_curve(at, won, won + lost)]
    return story


def tested(settings: TrainSettings, result: Mapping[str, Any]) -> Story:
    story = Story(_subject(settings), "", "", details=tables(result))
    signs, standings, gains = {}, defaultdict[str, list[str]](list), []
    for mode, tests in result["tests"].items():
        measure = Measure(f"share of {MODES[mode].points} in {MODES[mode].title}, at skill 5")
        stages = {stage: share_estimate([test]) for stage, test in tests.items()}
        story.bars[measure] = [Bar(STAGES[s], own, s != "player") for s, own in stages.items()]
        story.runs.append({"run": 1, "mode": mode} | _columns(tests))
        if not (end := stages["player"]):
            continue
        story.outcomes[measure] = end
        standings[standing_in_words(end, "stock")].append(MODES[mode].title)
        if start := stages.get("imitation") or stages.get("start"):
            signs[MODES[mode].title], words = change(measure, start, end)
            gains.append(f"{words.replace(f' {measure.unit}', '')} in {MODES[mode].title}")
    known = [f"{said[:-1]} in {listed_in_words(own)}." for said, own in standings.items() if said]
    story.verdict = " ".join([*known, _progress(signs)])
    story.answer = f"It trained for {result['seconds'] / 60:,.1f} minutes."
    if gains:
        story.answer += f" Trial and error changed its share by {listed_in_words(gains)}."
    story.key = (
        "A frag is a kill. The bars are a test afterwards. The curves are of training, imitation "
        f"included. Changes are in percentage points. {share_key('stock')}"
    )
    return story


def _subject(settings: TrainSettings) -> str:
    begins = (
        f"goes on from {short(settings.start)}" if settings.start else "first imitates a script"
    )
    return (
        f"Training a network that moves, aims and shoots, {_reflexes(settings.limits)}. "
        f"It {begins}, and then learns by trial and error (PPO). It is tested against "
        f"{introduced('stock')} at their best skill, {where_in_words(settings.maps)}."
    )


def _reflexes(limits: str) -> str:
    return "with no limits" if limits == "none" else f"with a person's reaction time ({limits})"


def _progress(signs: Mapping[str, int]) -> str:
    if not signs:
        return "It stopped before trial and error began."
    modes = {sign: [mode for mode in signs if signs[mode] == sign] for sign in (1, -1)}
    words = {1: "better", -1: "worse"}
    parts = [f"{words[sign]} in {listed_in_words(own)}" for sign, own in modes.items() if own]
    made = f"Trial and error made it {', and '.join(parts)}."
    return made if parts else "No gain from trial and error was shown."


def _columns(tests: Mapping[str, Any]) -> dict[str, Any]:
    prefixed = (
        share_columns(f"{s}_" * (s != "player"), test) for s, test in reversed(list(tests.items()))
    )
    return {key: value for columns in prefixed for key, value in columns.items()}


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
    return [TextTable(("In the arena", "Stage", "Share (95% interval)", "Score", *hits), rows)]


def _hit_rate(players: list[Mapping[str, Any]], weapon: Weapon) -> str:
    hits, shots = (sum(p[key][weapon.name.lower()] for p in players) for key in ("hits", "shots"))
    return f"{hits / shots:.0%}" if shots else "-"
