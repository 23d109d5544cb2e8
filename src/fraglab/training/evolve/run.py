"""A TeamEvolver in a run folder: starting, logging, resuming, and the final test."""

from typing import Any

from fraglab.errors import UserError
from fraglab.files.tables import Number
from fraglab.game.modes import MODES, ModeName
from fraglab.matches.progress import Progress
from fraglab.matches.runner import RETRIES, MatchRunner
from fraglab.matches.series import play_test
from fraglab.matches.workers import Workers
from fraglab.runs.experiment import Experiment, check_maps
from fraglab.runs.folder import RunFolder, team_file
from fraglab.runs.logs import Log
from fraglab.teams.catalogue import TEAM_FILE, find_team, write_team
from fraglab.teams.team import TeamSpec
from fraglab.training.evolve import checkpoint
from fraglab.training.evolve.evolution import RECENT_GENERATIONS, Generation, TeamEvolver
from fraglab.training.evolve.fitness import fitness_for
from fraglab.training.evolve.genome import GenomeLayout
from fraglab.training.evolve.settings import SETTINGS_OF_MODE, EvolveSettings

OPPONENT_FILE, ANCESTOR_FILE = "opponent.json", "start.json"
COUNTS = {"captures": ("captures", "flag_grabs", "frags"), "frags": ("frags",)}  # by its points
MEMBERS_LOG = Log("members.csv", ("run", "generation", "member", "fitness"), "generation")


def generations_log(mode: ModeName) -> Log:
    counts = COUNTS[MODES[mode].points]
    columns = (f"{count}_{whose}" for count in counts for whose in ("for", "against"))
    return Log("generations.csv", ("run", "generation", "game_seconds", *columns), "generation")


def pool_file(number: int) -> str:
    return f"pool-{number + 1}.json"


def _opponents(settings: EvolveSettings) -> list[tuple[str, str, TeamSpec | None]]:
    """Each one's file in the folder, its name, and the team itself if that was given."""
    files = OPPONENT_FILE, *map(pool_file, range(len(settings.pool)))
    given = *settings.given("opponent"), *settings.given("pool")
    return list(zip(files, (settings.opponent, *settings.pool), given, strict=True))


def _check(settings: EvolveSettings) -> None:
    teams = [given or find_team(name) for _, name, given in _opponents(settings)]
    settings.refuse_idle_limits([], teams)
    start = (settings.given("start")[0] or find_team(settings.start)) if settings.start else None
    GenomeLayout(settings, teams[0], start)
    fitness_for(settings)
    if settings.method == "pso":
        _refuse_unlike_generations(settings)
    check_maps(settings)


def _refuse_unlike_generations(settings: EvolveSettings) -> None:
    why = "'pso' compares scores from different generations, so"
    if settings.pool_every:
        raise UserError(f"{why} its opponents cannot change. Leave out 'pool_every'.")
    if (each := settings.round_of_matches) > 2 and settings.matches_each % each:
        raise UserError(
            f"{why} each must meet every opponent on both sides of every map. "
            f"Leave out 'matches', or make it a multiple of {each}."
        )


def _carry_on(
    folder: RunFolder, settings: EvolveSettings, workers: Workers, progress: Progress
) -> dict[str, Any]:
    opponent, *pool = (folder.kept_team(*each) for each in _opponents(settings))
    runner = MatchRunner(settings, settings.maps, workers, RETRIES)
    start = None
    if settings.start:
        start = folder.kept_team(ANCESTOR_FILE, settings.start, *settings.given("start"))
    evolution = TeamEvolver(settings, opponent, pool, start)
    maps = runner.map_digests()
    if folder.has_checkpoint():
        checkpoint.restore(folder, evolution, maps)
    with runner:
        played = [run.generation for run in evolution.runs]
        generations_log(settings.mode).rewind(folder.path, played, sum(played))
        MEMBERS_LOG.rewind(folder.path, played, sum(played) * settings.population_size)
        folder.save_settings(settings)
        folder.begin_play(settings)
        _show_progress(evolution, progress)
        while evolution.unfinished:
            folder.forget_result()
            _log(folder, settings, evolution.advance(runner))
            write_team(folder.path / TEAM_FILE, evolution.best_team(evolution.best_run()))
            checkpoint.save(folder, evolution, maps)
            _show_progress(evolution, progress)
        return _finish(folder, evolution, runner, progress)


def _finish(
    folder: RunFolder, evolution: TeamEvolver, runner: MatchRunner, progress: Progress
) -> dict[str, Any]:
    settings, best, tests, starts = evolution.settings, evolution.best_run(), [], []
    write_team(folder.path / TEAM_FILE, evolution.best_team(best))
    for run in evolution.runs:
        teams = evolution.best_team(run), evolution.opponent
        if settings.runs > 1:
            write_team(team_file(folder.path, run.number), teams[0])
        tests.append(play_test(runner, teams, run.number, settings.test_points, progress))
        teams = evolution.first_team(run), evolution.opponent
        starts.append(play_test(runner, teams, run.number, settings.test_points, progress))
    result = {
        **tests[best.number],
        "generations": evolution.generation,
        "run_generations": [run.generation for run in evolution.runs],
        "best_run": best.number + 1,
        "runs": tests,
        "starts": starts,
    }
    return folder.save_result(result)


def _show_progress(evolution: TeamEvolver, progress: Progress) -> None:
    settings, runs = evolution.settings, evolution.runs
    done, total = evolution.generation, settings.generations
    if limit := settings.point_limit:
        done = sum(min(int(run.points.max()), limit) for run in runs)
        total = limit * len(runs)
    ours, theirs = (sum(run.recent_points[:, team].sum() for run in runs) for team in (0, 1))
    count = min(evolution.generation, RECENT_GENERATIONS)
    progress(
        "Evolving",
        done,
        total,
        f"{settings.points} {ours}:{theirs} in the last {count}" * bool(count),
    )


def _log(folder: RunFolder, settings: EvolveSettings, generations: list[Generation]) -> None:
    totals, members = [], []
    for generation in generations:
        key, tally = (generation.run.number + 1, generation.run.generation), generation.tally
        counts = [number for count in COUNTS[settings.points] for number in getattr(tally, count)]
        totals.append((*key, tally.duration_ms / 1000, *counts))
        members += [
            (*key, member, Number(f"{fitness:.10g}"))
            for member, fitness in enumerate(generation.fitness[:, -1], 1)
        ]
    generations_log(settings.mode).append(folder.path, totals)
    MEMBERS_LOG.append(folder.path, members)


EVOLVE = {
    mode: Experiment(
        f"evolve {mode}",
        settings,
        _check,
        _carry_on,
        ("generations", MODES[mode].points),
        logs=(generations_log(mode), MEMBERS_LOG),
    )
    for mode, settings in SETTINGS_OF_MODE.items()
}
