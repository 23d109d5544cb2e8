"""A PlayerTraining in a run folder: starting, logging, resuming, and the final test."""

import time
from collections import deque
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fraglab.agents.stored.policy_file import write_policy
from fraglab.errors import UserError
from fraglab.extras import from_extra
from fraglab.files.documents import write_json
from fraglab.game.modes import MODES
from fraglab.game.statistics import Tally
from fraglab.matches.progress import Progress
from fraglab.matches.runner import MatchRunner
from fraglab.matches.workers import Workers
from fraglab.runs.experiment import Experiment
from fraglab.runs.folder import RunFolder
from fraglab.runs.logs import Log
from fraglab.teams.catalogue import BUILT_IN_TEAMS, TEAM_FILE, find_team
from fraglab.teams.players import team_of
from fraglab.teams.team import TeamSpec
from fraglab.training.player.probing import rounds_to_probe, with_outlook
from fraglab.training.player.rounds import YARDSTICK, Rounds
from fraglab.training.player.settings import TrainSettings
from fraglab.training.player.wiring import Weights, actor_of

if TYPE_CHECKING:
    from fraglab.training.player.training import PlayerTraining

PLAYER_FILE, FIRST_FILE = "player.safetensors", "first.safetensors"  # as the warm-up left it
SAVE_SECONDS = 20.0
ROUNDS_SHOWN = 30  # that the progress bar sums up
DUEL_FACTOR = 4


class RoundRow(NamedTuple):
    round: int
    mode: str
    stage: str
    decisions: int  # so far
    seconds: float
    won: int  # points against `stock` at skill 5, under the run's limits
    lost: int


ROUNDS_LOG = Log(
    "rounds.csv", RoundRow._fields, "round", ["mode"], dict.fromkeys(("mode", "stage"), str.lower)
)


def read_rounds(path: Path) -> list[RoundRow]:
    return ROUNDS_LOG.read(path, RoundRow)


def _check(settings: TrainSettings) -> None:
    from_extra("train", "torch", "Training a player")
    if settings.start:
        _actor_in(find_team(settings.start))
    _runner(settings, 1).prepare()


def _actor_in(team: TeamSpec) -> Weights:
    if len(set(team.policies)) != 1 or not (policy := team.policies[0]):
        raise UserError(f"{team.name} is not one player, so training cannot go on from it.")
    return actor_of(policy.act, team.name)


def _runner(settings: TrainSettings, workers: Workers) -> MatchRunner:
    sources = [source for own in settings.sources().values() for source in own]
    return MatchRunner(settings, sources, workers)


def _carry_on(
    folder: RunFolder, settings: TrainSettings, workers: Workers, progress: Progress
) -> dict[str, Any]:
    from_extra("train", "torch", "Training a player")
    from fraglab.training.player.learner import sharing_the_cores
    from fraglab.training.player.training import PlayerTraining

    start = folder.kept_team("start.json", settings.start) if settings.start else None
    training = PlayerTraining(settings, _actor_in(start) if start else None)
    if folder.has_checkpoint():
        with folder.checkpoint() as (facts, arrays):
            folder.go_on_from(facts, settings)
            training.restore(arrays)
            training.seconds = float(facts["seconds"])
    ROUNDS_LOG.rewind(folder.path, [training.round], training.round * len(settings.modes))
    folder.save_settings(settings)
    folder.begin_play(settings)
    with sharing_the_cores() as free_cores, _runner(settings, workers or free_cores) as runner:
        rounds = Rounds(settings, settings.sources(), runner)
        if not training.is_over:
            folder.forget_result()
            _train(folder, training, rounds, progress)
        player = with_outlook(training.player(), rounds, rounds_to_probe(training.round), progress)
        write_policy(folder.path / PLAYER_FILE, player)
        return _finish(folder, training, rounds, progress)


def _train(
    folder: RunFolder, training: "PlayerTraining", rounds: Rounds, progress: Progress
) -> None:
    settings, unsaved = training.settings, []
    latest: deque[RoundRow] = deque(maxlen=ROUNDS_SHOWN * len(settings.modes))
    began, saved_at = time.monotonic() - training.seconds, training.seconds
    with closing(training.go_on(rounds)) as played_rounds:
        for played in played_rounds:
            training.seconds = time.monotonic() - began
            when = training.stage_of(training.round), training.decisions, round(training.seconds, 1)
            for mode, points in played.points.items():
                unsaved.append(RoundRow(training.round, mode, *when, *points.tolist()))
                latest.append(unsaved[-1])
            _show_progress(training, latest, progress)
            if training.round == settings.warm_up:
                write_policy(folder.path / FIRST_FILE, training.player())
            if training.is_over or training.seconds >= saved_at + SAVE_SECONDS:
                ROUNDS_LOG.append(folder.path, unsaved)
                _save(folder, training)
                unsaved, saved_at = [], training.seconds
            if training.is_over:
                return


def _save(folder: RunFolder, training: "PlayerTraining") -> None:
    write_policy(folder.path / PLAYER_FILE, training.player())
    write_json(
        folder.path / TEAM_FILE, {"format_version": 2, "name": "trained", "player": PLAYER_FILE}
    )
    folder.save_checkpoint(training.settings, {"seconds": training.seconds}, training.state())


def _show_progress(training: "PlayerTraining", rows: deque[RoundRow], progress: Progress) -> None:
    settings, shares = training.settings, []
    for mode in settings.modes:
        won, lost = np.sum([(row.won, row.lost) for row in rows if row.mode == mode], axis=0)
        shares += [f"{mode} {won / (won + lost):.0%}"] if won + lost else []
    note = f"{training.stage_of(training.round)}; " + ", ".join(shares)
    if settings.rounds:
        progress("Training", training.round, settings.rounds, note)
    elif settings.hours:
        total = round(settings.hours * 3600)
        progress("Training", min(round(training.seconds), total), total, note)


def _finish(
    folder: RunFolder, training: "PlayerTraining", rounds: Rounds, progress: Progress
) -> dict[str, Any]:
    """Each stage's player meets the yardstick, on the same seeds."""
    settings, teams = training.settings, {"teacher": BUILT_IN_TEAMS["teacher"]}
    if training.round > settings.warm_up and (folder.path / FIRST_FILE).exists():
        teams["start" if settings.start else "imitation"] = find_team(str(folder.path / FIRST_FILE))
    teams["player"] = team_of(training.player())
    tests: dict[str, dict[str, Any]] = {mode: {} for mode in settings.modes}
    for done, (mode, stage) in enumerate(product(settings.modes, teams)):
        progress("Testing", done, len(tests) * len(teams))
        tally = Tally((stage, YARDSTICK.team), MODES[mode].usual_size)
        matches = settings.test_matches * (DUEL_FACTOR if mode == "duel" else 1)
        for result in rounds.test(teams[stage], mode, matches):
            tally.add(result)
        tests[mode][stage] = tally.summary()
    done_so_far = {"rounds": training.round, "decisions": training.decisions}
    facts = {"seconds": training.seconds, "device": training.learner.device, "tests": tests}
    return folder.save_result(done_so_far | facts)


TRAIN = Experiment(
    "train", TrainSettings, _check, _carry_on, ("hours", "rounds"), logs=(ROUNDS_LOG,)
)
