"""A leader that learned during play."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fraglab.matches.inference import Estimate, share_over_runs
from fraglab.report.preferences import FLAG_STATES, learned_in, roles_in_words
from fraglab.report.story import Bar, Chart, Curve, Measure, Story, share_curve, unfinished
from fraglab.report.verdicts import MORE, change, share_key, standing_in_words
from fraglab.report.words import (
    Block,
    TextTable,
    count_of,
    interval_in_words,
    introduced,
    listed_in_words,
    percent,
    short,
    where_in_words,
)
from fraglab.runs.folder import CHECKPOINT
from fraglab.teams.catalogue import TEAM_FILE, read_team
from fraglab.teams.learning import Learning
from fraglab.training.adapt.run import read_wins
from fraglab.training.adapt.settings import AdaptSettings
from fraglab.training.adapt.turning_points import DECISIVE_WINS, WINDOW, Wins

POINTS = Chart(
    "points", "Share of points as the game goes on", "points played", "share of points (%)", 50
)
SHARE = Measure("share of points while it plays")
LEARNERS = {"thompson": "Thompson sampling", "team": "Bakkes's TEAM"}
POINT = "A point is a capture of the flag, by either team."
MAX_RUNS_SHOWN, STRETCHES = 10, 8


def tell(folder: Path, settings: AdaptSettings, result: Mapping[str, Any] | None) -> Story:
    runs = read_wins(folder) if (folder / CHECKPOINT).exists() else []
    story = tested(folder, settings, result) if result else None
    story = story or unfinished(_subject(settings, _learning_of(folder)), _so_far(runs))
    if any(map(len, runs)):
        story.curves[POINTS] = [_curve(run) for run in runs if len(run)]
    if result and "control" in result:
        controls = (np.array(list(run["wins"]), int) for run in result["control"]["runs"])
        story.controls[POINTS] = [_curve(run) for run in controls if len(run)]
    if settings.learner != "none":
        story.learned = learned_in(folder, ["roles"], settings.size)
    return story


def tested(folder: Path, settings: AdaptSettings, result: Mapping[str, Any]) -> Story:
    learning, opponent = _learning_of(folder), listed_in_words(list(map(short, settings.opponents)))
    story = Story(_subject(settings, learning), "No point was scored.", "", details=tables(result))
    controls = result["control"]["runs"] if "control" in result else [{}] * len(result["runs"])
    story.runs = [
        {
            "run": n,
            **{key: run[key] for key in run if key != "table"},
            "table": " ".join(run["table"]),
        }
        | {f"control_{key}": control[key] for key in control if key != "wins"}
        for n, (run, control) in enumerate(zip(result["runs"], controls, strict=True), 1)
    ]
    if not (share := _estimate(result)):
        return story
    control = _estimate(result["control"]) if "control" in result else None
    won, lost = (
        sum(run[key] for run in result["runs"]) for key in ("points_for", "points_against")
    )
    story.answer = (
        f"In {count_of(len(result['runs']), 'run')}, the team took {share.value:.0%} of the points "
        f"({won:,} won, {lost:,} lost)"
    )
    sign, words = change(SHARE, control, share) if control else (0, "")
    story.answer += f", against {control.value:.0%} without learning" if control else ""
    story.answer += f": {words}." if control and learning and learning.goal != "even" else "."
    if not learning:
        story.verdict = "This is a control, in which nothing learns: the curve moves only by luck."
    elif learning.goal == "even":
        story.verdict = _levelness(share, control, sign)
    else:
        helped = {
            1: "Learning helped. ",
            0: "Learning was not shown to help. ",
            -1: "Learning hurt. ",
        }
        standing = standing_in_words(share, f"the team {opponent}")
        story.verdict = (helped[sign] * bool(control) + standing).strip() or MORE
    label = "With learning" if learning else "Fixed roles"
    story.bars = {SHARE: [Bar("Without learning", control, True), Bar(label, share)]}
    story.outcomes, story.key = {SHARE: share}, f"{POINT} {share_key(opponent)}"
    if len(result["runs"]) == 1:
        story.key += " One run's curve swings by luck, within its band. --runs 5 tells more."
    return story


def tables(result: Mapping[str, Any]) -> list[Block]:
    runs, stretches = result["runs"], [result["stretches"]]
    stretches += [result["control"]["stretches"]] if "control" in result else []
    shares = [
        (f"{parts[0]['first']} to {parts[0]['last']}", *map(percent, parts))
        for parts in zip(*stretches, strict=True)
    ]
    rows = [_row(number, run) for number, run in enumerate(runs[:MAX_RUNS_SHOWN], 1)]
    turns = f"First won {DECISIVE_WINS} of {WINDOW} at point", "Never behind after point"
    return [
        TextTable(("Points", "Share (95% interval)", "Without learning")[: len(shares[0])], shares),
        TextTable(("Run", "Score", *turns, f"Its roles at the end, with {FLAG_STATES[0]}"), rows),
        f"The middle columns are Bakkes's turning points: when the team first took {DECISIVE_WINS} "
        f"of {WINDOW} points in a row, and when the score was last level. Luck alone brings both.",
        *["result.json has the other runs."] * (len(runs) > MAX_RUNS_SHOWN),
    ]


def _learning_of(folder: Path) -> Learning | None:
    """The settings may leave the learner and the goal to the team."""
    return read_team(folder / TEAM_FILE).learning if (folder / TEAM_FILE).exists() else None


def _subject(settings: AdaptSettings, learning: Learning | None) -> str:
    doing = "A leader that learns who attacks and who defends while it plays"
    if settings.learner == "none":
        doing = "A team with fixed roles"
    elif learning:
        aim = "a level score" if learning.goal == "even" else "to win"
        doing += (
            f", by {LEARNERS[learning.learner]}, aiming {'for ' * (learning.goal == 'even')}{aim}"
        )
    opponents = ", then ".join(map(introduced, settings.opponents))
    where = where_in_words(settings.maps, settings.world)
    return f"{doing}: capture the flag, {settings.size} a side, against {opponents}, {where}."


def _levelness(share: Estimate, control: Estimate | None, sign: int) -> str:
    if share.low <= 0.5 <= share.high:
        return "The aim was a level score, and it is about level."
    is_nearer = control and sign and abs(share.value - 0.5) < abs(control.value - 0.5)
    return f"The aim was a level score. It {'came nearer, but ' * bool(is_nearer)}is not level."


def _estimate(result: Mapping[str, Any]) -> Estimate | None:
    scores = [(run["points_for"], run["points_against"]) for run in result["runs"]]
    shares = tuple(won / (won + lost) for won, lost in scores if won + lost)
    low, high = result["share_ci95"]
    return Estimate(result["share"], low, high, shares) if shares else None


def _curve(wins: Wins) -> Curve:
    return share_curve(np.arange(1, len(wins) + 1), wins, 1, max(len(wins) // STRETCHES, 1))


def _so_far(runs: Sequence[Wins]) -> str:
    if (so_far := share_over_runs(runs))["share"] is None:
        return "No point has been scored."
    interval = interval_in_words(so_far["share_ci95"])
    return f"So far, the team took {so_far['share']:.0%} of the points {interval}."


def _row(number: int, run: Mapping[str, Any]) -> tuple[object, ...]:
    turns = (run["absolute_turning_point"], run["relative_turning_point"])
    return (
        number,
        f"{run['points_for']}:{run['points_against']}",
        *("never" if turn is None else str(turn) for turn in turns),
        roles_in_words(run["table"][0]),
    )
