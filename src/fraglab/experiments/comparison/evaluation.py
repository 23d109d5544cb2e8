"""How a team does in the real game, map by map, beside the arena's prediction."""

from typing import Any

from fraglab.experiments.comparison.both_worlds import BothWorlds
from fraglab.experiments.inference import mean_share
from fraglab.experiments.progress import Progress, labelled
from fraglab.experiments.series import play_to_captures
from fraglab.experiments.settings import HOUR_MS, EvaluationSettings
from fraglab.experiments.venue import Purpose
from fraglab.experiments.workers import Workers
from fraglab.teams.team import Team

ARENA_REPEATS = 3  # the arena goes on to this many times the captures


def evaluate(
    teams: tuple[Team, Team], settings: EvaluationSettings, workers: Workers, progress: Progress
) -> dict[str, Any]:
    """The keys are those of --json."""
    worlds, reports = BothWorlds(settings, workers), []
    for name in worlds.maps:
        report: dict[str, Any] = {"name": name, "drawn": name in worlds.drawn}
        for world, venue, repeats in (
            ("arena", worlds.arena_venue(name), ARENA_REPEATS),
            ("real", worlds.real_venue(name), 1),
        ):
            with venue:
                report[world] = play_to_captures(
                    venue,
                    teams,
                    Purpose.EVALUATION,
                    captures=repeats * settings.captures,
                    most_ms=round(repeats * settings.hours * HOUR_MS),
                    progress=labelled(progress, f"{name}, {world}"),
                )
        reports.append(report)
    means = {world: mean_share([r[world] for r in reports]) for world in ("arena", "real")}
    return {"world": settings.world, "seed": settings.seed, "maps": reports, "mean": means}
