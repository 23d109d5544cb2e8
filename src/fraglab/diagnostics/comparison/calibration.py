"""Plays the same matches in the arena and in the real game."""

import math
from collections.abc import Iterator
from typing import Any

from fraglab.diagnostics.comparison import agreement
from fraglab.diagnostics.comparison.both_worlds import BothWorlds
from fraglab.diagnostics.comparison.physics_check import (
    check_collision,
    check_movement,
    check_policy,
)
from fraglab.diagnostics.comparison.settings import USUAL, CalibrationSettings
from fraglab.game.result import MatchResult
from fraglab.matches.progress import Progress
from fraglab.matches.runner import Purpose
from fraglab.matches.settings import HOUR_MS
from fraglab.matches.workers import Workers
from fraglab.state.level_cache import load_level
from fraglab.teams.catalogue import find_team
from fraglab.teams.team import TeamSpec

ARENA_REPEATS = 5  # the arena goes on for this many times as long, which costs little


class Calibration:
    def __init__(self, settings: CalibrationSettings, workers: Workers, progress: Progress):
        self._settings, self._progress = settings, progress
        probes = USUAL[settings.mode].probes if settings.probes is None else settings.probes
        self._probes = [find_team(name) for name in probes]
        self._worlds = BothWorlds(settings, workers)

    def run(self) -> Iterator[dict[str, Any]]:
        """A report on each map."""
        settings, usual = self._settings, USUAL[self._settings.mode]
        hours, probe_hours = (
            settings.hours or usual.hours,
            settings.probe_hours or usual.probe_hours,
        )
        for name in self._worlds.maps:
            arena, real = self._play_both(name, find_team("stock"), hours)
            rates = agreement.compare_rates(arena, real)
            yield {
                "name": settings.map_source(name).name,
                "drawn": name in self._worlds.drawn,
                "real_hours": sum(result.duration_ms for result in real) / HOUR_MS,
                "rates": rates,
                "near": agreement.are_near(rates),
                "weapons": agreement.compare_weapons(arena, real),
                "suicides": agreement.compare_suicides(arena, real),
                "probes": {
                    probe.name: agreement.compare_probe(*self._play_both(name, probe, probe_hours))
                    for probe in self._probes
                },
                **({} if settings.skip_physics else self._check_physics(name)),
            }

    def _check_physics(self, name: str) -> dict[str, Any]:
        game, source, seed = self._worlds.game, self._settings.map_source(name), self._settings.seed
        level = load_level(source)
        self._progress(f"{name}: physics", 0, 1)
        checks = {
            "collision": check_collision(game, source, level, seed),
            "movement": check_movement(game, source, level, seed),
            "policy_movement": check_policy(game, source, level, seed),
        }
        self._progress(f"{name}: physics", 1, 1)
        return checks

    def _play_both(
        self, name: str, team: TeamSpec, hours: float
    ) -> tuple[list[MatchResult], list[MatchResult]]:
        teams = team, find_team("stock")
        count = 2 * math.ceil(hours * 60 / self._settings.minutes / 2)  # as many on each side
        ours: list[MatchResult] = []
        theirs: list[MatchResult] = []
        for runner, results, total in (
            (self._worlds.arena_runner(name), ours, count * ARENA_REPEATS),
            (self._worlds.real_runner(name), theirs, count),
        ):
            with runner:
                specs = (runner.spec(teams, Purpose.CALIBRATION, n) for n in range(total))
                for result in runner.play(specs):
                    results.append(result)
                    self._progress(f"{name}: {team.name}", len(theirs), count)
        return ours, theirs
