"""An Adaptation in a run folder: starting, logging and resuming."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fraglab.errors import UserError
from fraglab.files.documents import validate
from fraglab.files.tables import Number
from fraglab.matches.inference import share_over_runs
from fraglab.matches.progress import Progress
from fraglab.matches.runner import RETRIES, MatchRunner
from fraglab.matches.workers import Workers
from fraglab.optimizers.learner import part_of
from fraglab.runs.experiment import Experiment, check_maps
from fraglab.runs.folder import CHECKPOINT, RunFolder, team_file, warn_of_changed_maps
from fraglab.runs.logs import Log
from fraglab.teams.catalogue import TEAM_FILE, find_team, write_team
from fraglab.teams.learning import Learning
from fraglab.teams.observation import FlagState
from fraglab.teams.players import has_bots, has_functions
from fraglab.teams.role_tables import TABLE_LETTERS, word_of
from fraglab.teams.team import TeamSpec
from fraglab.training.adapt.adaptation import (
    Adaptation,
    AdaptationRun,
    Point,
    Totals,
    learning_team,
)
from fraglab.training.adapt.settings import AdaptSettings
from fraglab.training.adapt.turning_points import Wins

STATES = tuple(state.name.lower() for state in FlagState)
START_FILE = "start.json"
POINT_COLUMNS = ("run", "point", "stage", "game_seconds", "won", *STATES)
STRETCHES, SHORTEST_STRETCH = 8, 50  # of points, in the result

log = logging.getLogger(__name__)


class GenomeRow(NamedTuple):
    point: int
    state: str
    slot: int
    genome: int
    fitness: float
    roles: str


def _state(word: str) -> str:
    if (state := word.lower().replace(" ", "_")) not in STATES:
        raise ValueError(f"should be one of {', '.join(STATES)}")
    return state


def _roles(word: str) -> str:
    if not word or word.upper().strip(TABLE_LETTERS):
        raise ValueError(f"should be made of the letters {TABLE_LETTERS}")
    return word.upper()


POINTS_LOG = Log("points.csv", POINT_COLUMNS, "point")
POPULATION_LOG = Log(
    "population.csv",
    GenomeRow._fields,
    "point",
    ("state", "slot"),
    {"state": _state, "roles": _roles},
)


def read_wins(path: Path) -> list[Wins]:
    """For each run of a folder."""
    with RunFolder(path).checkpoint() as (facts, arrays):
        return [arrays[f"{run}.wins"] for run in range(len(facts["totals"]))]


def read_population(path: Path) -> list[GenomeRow]:
    rows = POPULATION_LOG.read(path, GenomeRow)
    with RunFolder(path).checkpoint() as (facts, _):
        POPULATION_LOG.warn_of_gaps(path, len(rows), facts["traced"])
    return rows


def opponent_file(number: int) -> str:
    return f"opponent-{number + 1}.json"


def _teams(settings: AdaptSettings) -> list[tuple[str, str, TeamSpec | None]]:
    """Its own and then its opponents, as `kept_team` takes them."""
    files = START_FILE, *map(opponent_file, range(len(settings.opponents)))
    given = *settings.given("team"), *settings.given("opponents")
    return list(zip(files, (settings.team, *settings.opponents), given, strict=True))


def _check(settings: AdaptSettings) -> None:
    team, *opponents = [given or find_team(name) for _, name, given in _teams(settings)]
    if has_functions(team):
        raise UserError(f"The team that learns is saved, so {team.name} cannot have functions.")
    settings.refuse_idle_limits([team], opponents)
    if settings.learner != "none" and not has_bots(team.policies[: settings.size]):
        raise UserError(f"Policies take no orders, so {team.name} has no roles to learn.")
    learning_team(team, settings, warn=True)
    if (settings.change_every or 0) >= settings.points:
        log.warning("The run ends before its first change, at %d points.", settings.change_every)
    check_maps(settings)


def _carry_on(
    folder: RunFolder, settings: AdaptSettings, workers: Workers, progress: Progress
) -> dict[str, Any]:
    runner = MatchRunner(settings, settings.maps, workers, RETRIES)
    start, *opponents = (folder.kept_team(*each) for each in _teams(settings))
    team = learning_team(start, settings)
    adaptation = Adaptation(settings, team, opponents)
    maps = runner.map_digests()
    traced = _restore(folder, adaptation, maps) if folder.has_checkpoint() else 0
    with runner:
        played = [len(run.wins) for run in adaptation.runs]
        POINTS_LOG.rewind(folder.path, played, adaptation.points)
        if team.learning and team.learning.learner == "team":
            POPULATION_LOG.rewind(folder.path, played, traced)
        folder.save_settings(settings)
        _show_progress(adaptation, progress)
        while adaptation.unfinished:
            folder.begin_play(settings)
            folder.forget_result()
            points = []
            for scored in adaptation.advance(runner):
                points += scored
                _show_progress(adaptation, progress)
            traced += _log(folder, points)
            write_team(folder.path / TEAM_FILE, _best(adaptation).team)
            _save(folder, adaptation, traced, maps)
        control = {}
        if team.learning and not settings.no_control:
            control["control"] = _play_control(adaptation, start, runner, progress)
    return _finish(folder, adaptation, control)


def _play_control(
    adaptation: Adaptation, start: TeamSpec, runner: MatchRunner, progress: Progress
) -> dict[str, Any]:
    """The same games, with the roles that the learner began with."""
    settings = adaptation.settings
    fixed = settings.model_copy(update={"learner": "none"})
    team = learning_team(learning_team(start, settings), fixed)
    control = Adaptation(fixed, team, adaptation.opponents)
    while control.unfinished:
        for _ in control.advance(runner):
            _show_progress(control, progress, "Playing without learning")
    runs = [
        {"points_for": int(run.wins.sum()), "points_against": int((~run.wins).sum())}
        | {"wins": "".join(run.wins.astype(int).astype(str))}
        for run in control.runs
    ]
    return _shares(control) | {"runs": runs}


def _shares(adaptation: Adaptation) -> dict[str, Any]:
    points, wins = adaptation.settings.points, [run.wins for run in adaptation.runs]
    length = SHORTEST_STRETCH * -(-points // (STRETCHES * SHORTEST_STRETCH))
    stretches = [
        {"first": first + 1, "last": min(first + length, points)}
        | share_over_runs([own[first : first + length] for own in wins])
        for first in range(0, points, length)
    ]
    return share_over_runs(wins) | {"stretches": stretches}


def _finish(folder: RunFolder, adaptation: Adaptation, control: dict[str, Any]) -> dict[str, Any]:
    settings, runs = adaptation.settings, adaptation.runs
    write_team(folder.path / TEAM_FILE, _best(adaptation).team)
    for run in runs if len(runs) > 1 else ():
        write_team(team_file(folder.path, run.number), run.team)
    if any(len(run.wins) < settings.points for run in runs):
        log.warning("Points were so rare that a run gave up short of %d.", settings.points)
    result = {
        **_shares(adaptation),
        **control,
        "best_run": _best(adaptation).number + 1,
        "runs": [run.summary(settings.size) for run in runs],
    }
    return folder.save_result(result)


def _best(adaptation: Adaptation) -> AdaptationRun:
    return max(adaptation.runs, key=lambda run: run.merit)


def _show_progress(adaptation: Adaptation, progress: Progress, doing: str = "Adapting") -> None:
    settings, won = adaptation.settings, sum(run.wins.sum() for run in adaptation.runs)
    score = f"points {won}:{adaptation.points - won}"
    progress(doing, adaptation.points, settings.points * settings.runs, score)


def _log(folder: RunFolder, points: Sequence[Point]) -> int:
    """Gives the number of rows that it added about the first run's genomes."""
    rows = [
        (p.run + 1, p.number, p.stage + 1, p.game_ms / 1000, int(p.is_won), *p.beliefs.table)
        for p in points
    ]
    POINTS_LOG.append(folder.path, rows)
    genomes = [
        (point.number, STATES[state], slot + 1, birth, Number(f"{fitness:.3f}"), word_of(division))
        for point in points
        if point.run == 0
        for state, slot, birth, fitness, division in point.beliefs.genomes
    ]
    if genomes:
        POPULATION_LOG.append(folder.path, genomes)
    return len(genomes)


def _save(folder: RunFolder, adaptation: Adaptation, traced: int, maps: list[str]) -> None:
    arrays = {}
    for run in adaptation.runs:
        arrays[f"{run.number}.wins"] = run.wins
        memory = run.team.learning.memory if run.team.learning else {}
        arrays |= {f"{run.number}.memory.{name}": np.array(memory[name]) for name in memory}
    facts = {
        "totals": [asdict(run.totals) for run in adaptation.runs],
        "traced": traced,
        "maps": maps,
    }
    folder.save_checkpoint(adaptation.settings, facts, arrays)


def _restore(folder: RunFolder, adaptation: Adaptation, maps: list[str]) -> int:
    with folder.checkpoint() as (facts, arrays):
        folder.go_on_from(facts, adaptation.settings)
        warn_of_changed_maps(facts["maps"], maps)
        for run, totals in zip(adaptation.runs, facts["totals"], strict=True):
            run.wins, run.totals = arrays[f"{run.number}.wins"].astype(bool), Totals(**totals)
            folder.refuse_smaller_budget(len(run.wins), adaptation.settings.points, "points")
            if run.team.learning:
                saved = part_of(arrays, f"{run.number}.memory.")
                run.team = run.team.remembering({name: saved[name].tolist() for name in saved})
                validate(Learning, dict(run.team.learning or {}), str(folder.path / CHECKPOINT))
        return int(facts["traced"])


ADAPT = Experiment(
    "adapt", AdaptSettings, _check, _carry_on, ("points",), logs=(POINTS_LOG, POPULATION_LOG)
)
