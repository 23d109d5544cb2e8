"""A CtfEvolution in a run folder: starting, logging, resuming, and the final test."""

import hashlib
import logging
import shlex
from pathlib import Path
from typing import Any

from fraglab import __version__
from fraglab.errors import UserError
from fraglab.experiments.ctf import RECENT_GENERATIONS, CtfEvolution, Generation
from fraglab.experiments.progress import Progress
from fraglab.experiments.run_folder import CHECKPOINT, RESULT, SETTINGS, RunFolder
from fraglab.experiments.series import play_test
from fraglab.experiments.settings import CtfSettings
from fraglab.experiments.venue import REPLAYS, Venue
from fraglab.files.documents import validate
from fraglab.maps.catalogue import is_map_path
from fraglab.teams.catalogue import BUILT_IN_TEAMS, TEAM_FILE, find_team, read_team, write_team

OPPONENT_FILE, GENERATIONS_LOG, MEMBERS_LOG = "opponent.json", "generations.csv", "members.csv"
COUNTS = ("captures", "flag_grabs", "frags")
GENERATION_COLUMNS = (
    *("run", "generation", "game_seconds"),
    *(f"{count}_{whose}" for count in COUNTS for whose in ("for", "against")),
)
MEMBER_COLUMNS = ("run", "generation", "member", "fitness")
# Settings that may change under a checkpoint: the budget, and where things are on this machine.
CHANGEABLE = {"generations", "test_captures", "game_dirs", "maps", "opponent", "fraglab_version"}

log = logging.getLogger(__name__)


def start(
    settings: CtfSettings, path: Path, workers: int | None, progress: Progress
) -> dict[str, Any]:
    opponent, venue = find_team(settings.opponent), Venue(settings, settings.maps, workers, REPLAYS)
    settings, folder = _made_portable(settings), RunFolder(path)
    with folder.create(settings):
        try:
            venue.prepare()
        except UserError:
            (path / SETTINGS).unlink()  # the run never began, so leave the folder free
            raise
        write_team(path / OPPONENT_FILE, opponent)
        log.info("Stop whenever you like. To go on: fraglab resume %s", shlex.quote(str(path)))
        return _carry_on(folder, settings, venue, progress)


def resume(
    path: Path, generations: int | None, workers: int | None, progress: Progress
) -> dict[str, Any]:
    folder = RunFolder(path)
    with folder.reopen() as settings:
        if generations is not None:
            settings = validate(
                CtfSettings, {**dict(settings), "generations": generations}, "Options"
            )
        if not (path / OPPONENT_FILE).exists():
            write_team(path / OPPONENT_FILE, find_team(settings.opponent))
        venue = Venue(settings, settings.maps, workers, REPLAYS)
        return _carry_on(folder, settings, venue, progress)


def _made_portable(settings: CtfSettings) -> CtfSettings:
    """With absolute paths, so that the run resumes from any directory."""

    def absolute(name: str) -> str:
        return str(Path(name).resolve())

    opponent = settings.opponent
    return settings.model_copy(
        update={
            "fraglab_version": __version__,
            "maps": [absolute(name) if is_map_path(name) else name for name in settings.maps],
            "game_dirs": [absolute(folder) for folder in settings.game_dirs],
            "opponent": opponent if opponent in BUILT_IN_TEAMS else absolute(opponent),
        }
    )


def _carry_on(
    folder: RunFolder, settings: CtfSettings, venue: Venue, progress: Progress
) -> dict[str, Any]:
    evolution = CtfEvolution(settings, read_team(folder.path / OPPONENT_FILE))
    maps = [hashlib.sha256(source.read()).hexdigest() for source in venue.maps]
    if (folder.path / CHECKPOINT).exists():
        _restore(folder, evolution, maps)
    with venue:
        folder.save_settings(settings)
        logged = evolution.generation * settings.runs
        folder.rewind_log(GENERATIONS_LOG, GENERATION_COLUMNS, logged)
        folder.rewind_log(MEMBERS_LOG, MEMBER_COLUMNS, logged * settings.size)
        while evolution.generation < settings.generations:
            progress(
                "Evolving", evolution.generation, settings.generations, _recent_score(evolution)
            )
            (folder.path / RESULT).unlink(missing_ok=True)
            _log(folder, evolution, evolution.advance(venue))
            write_team(folder.path / TEAM_FILE, evolution.best_team(evolution.best_run()))
            _save(folder, evolution, maps)
        progress("Evolving", evolution.generation, settings.generations, _recent_score(evolution))
        return _finish(folder, evolution, venue, progress)


def _finish(
    folder: RunFolder, evolution: CtfEvolution, venue: Venue, progress: Progress
) -> dict[str, Any]:
    settings, best, tests = evolution.settings, evolution.best_run(), []
    write_team(folder.path / TEAM_FILE, evolution.best_team(best))
    for run in range(settings.runs):
        team = evolution.best_team(run)
        if settings.runs > 1:
            write_team(folder.path / f"team-{run + 1}.json", team)
        tests.append(
            play_test(venue, (team, evolution.opponent), run, settings.test_captures, progress)
        )
    result = {
        **tests[best],
        "generations": evolution.generation,
        "best_run": best + 1,
        "runs": tests,
    }
    folder.save_result(result)
    return result


def _recent_score(evolution: CtfEvolution) -> str:
    ours, theirs = evolution.recent_captures.sum(axis=(0, 1))
    count = min(evolution.generation, RECENT_GENERATIONS)
    return f"captures {ours}:{theirs} in the last {count}" if count else ""


def _log(folder: RunFolder, evolution: CtfEvolution, generations: list[Generation]) -> None:
    totals, members = [], []
    for run, generation in enumerate(generations, 1):
        key, tally = (run, evolution.generation), generation.tally
        counts = [number for count in COUNTS for number in getattr(tally, count)]
        totals.append((*key, tally.duration_ms / 1000, *counts))
        members += [
            (*key, seat, int(fitness)) for seat, fitness in enumerate(generation.fitness, 1)
        ]
    folder.append_log(GENERATIONS_LOG, totals)
    folder.append_log(MEMBERS_LOG, members)


def _save(folder: RunFolder, evolution: CtfEvolution, maps: list[str]) -> None:
    settings = evolution.settings.model_dump(exclude=CHANGEABLE)
    arrays = {"recent_captures": evolution.recent_captures}
    for run, learner in enumerate(evolution.learners):
        arrays |= {f"{run}.{name}": array for name, array in learner.state().items()}
    folder.save_checkpoint(
        {"generation": evolution.generation, "settings": settings, "maps": maps}, arrays
    )


def _restore(folder: RunFolder, evolution: CtfEvolution, maps: list[str]) -> None:
    settings = evolution.settings
    with folder.checkpoint() as (facts, arrays):
        for key, value in facts["settings"].items():
            if (now := getattr(settings, key, value)) != value:
                raise UserError(
                    f"{folder.path / SETTINGS} says '{key}' is {now}, but the run was played with "
                    f"{value}. Change it back, or start a new run from the file with --config."
                )
        if facts["generation"] > settings.generations:
            raise UserError(
                f"{folder.path} has already played {facts['generation']} generations, "
                f"so it cannot stop at {settings.generations}."
            )
        if facts["maps"] != maps:
            log.warning("The maps have changed since the last generation. Going on with them.")
        evolution.generation = int(facts["generation"])
        evolution.recent_captures[:] = arrays["recent_captures"]
        for run, learner in enumerate(evolution.learners):
            prefix = f"{run}."
            learner.restore(
                {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
            )
