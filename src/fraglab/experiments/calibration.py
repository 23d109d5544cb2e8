"""Plays the same matches in the arena and in the real game."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fraglab.errors import UserError
from fraglab.experiments import agreement
from fraglab.experiments.physics_check import check_collision, check_movement
from fraglab.experiments.progress import Progress
from fraglab.experiments.remembered import RememberedGame
from fraglab.experiments.settings import CalibrationSettings
from fraglab.experiments.venue import REPLAYS, Purpose, Venue
from fraglab.game.result import MatchResult
from fraglab.maps.catalogue import find_map, list_maps
from fraglab.teams.catalogue import find_team
from fraglab.teams.team import Team
from fraglab.worlds.arena.world import Arena
from fraglab.worlds.engine.world import RealGame

REFERENCE_MAPS = ("ps37ctf2", "oasago2", "am_lavactf", "ps9ctf", "ctf_gate1")
# The arena's bots were fitted to the real game on these too, so they are never drawn.
OTHER_FITTED_MAPS = (
    *("am_thornish", "ctf_inyard", "czest3ctf", "delta", "hydronex", "oa_bases3plus3", "oa_bases5"),
    *("oa_ctf4ish", "oa_spirit3", "oa_thor", "oacmpctf1", "oacmpctf3", "oacmpdm6"),
)
ARENA_REPEATS = 5  # the arena goes on for this many times as long, which costs little


class Calibration:
    def __init__(self, settings: CalibrationSettings, workers: int | None, progress: Progress):
        self._settings, self._workers, self._progress = settings, workers, progress
        self._probes = [find_team(name) for name in settings.probes]
        self._game = RealGame(settings.world, settings.game_folders)
        self.maps = list(settings.maps or REFERENCE_MAPS)
        for name in self.maps:
            self._game.prepare(find_map(name, settings.game_folders))
        self.drawn = self._draw(0 if settings.maps and settings.draw is None else settings.draw)
        self.maps += self.drawn

    def run(self) -> Iterator[dict[str, Any]]:
        """A report on each map."""
        settings, stock = self._settings, find_team("stock")
        for name in self.maps:
            arena, source = Arena(), find_map(name, settings.game_folders)
            level = arena.level(source)
            results = self._play_both(arena, name, stock, settings.hours)
            probes = {
                probe.name: agreement.compare_probe(
                    *self._play_both(arena, name, probe, settings.probe_hours)
                )
                for probe in self._probes
            }
            self._progress(f"{name}: physics", 0, 1)
            yield {
                "name": source.name,
                "drawn": name in self.drawn,
                "real_hours": len(results[1]) * settings.minutes / 60,
                "rates": agreement.compare_rates(*results),
                "weapons": agreement.compare_weapons(*results),
                "probes": probes,
                "collision": check_collision(self._game, source, level, settings.seed),
                "movement": check_movement(self._game, source, level, settings.seed),
            }
            self._progress(f"{name}: physics", 1, 1)

    def _draw(self, count: int | None) -> list[str]:
        """The first maps that both worlds can play, in an order shuffled by the seed."""
        count = len(REFERENCE_MAPS) if count is None else count
        sources = list_maps(self._settings.game_folders)[0]
        names = sorted(sources.keys() - {*self.maps, *REFERENCE_MAPS, *OTHER_FITTED_MAPS})
        drawn: list[str] = []
        for name in np.random.default_rng(self._settings.seed).permutation(names).tolist():
            worlds = (Arena(), self._game)
            if len(drawn) < count and not any(w.why_unplayable(sources[name]) for w in worlds):
                drawn.append(name)
        if len(drawn) < count:
            raise UserError(f"Only {len(drawn)} more maps play in both worlds. Lower --draw.")
        return drawn

    def _play_both(
        self, arena: Arena, name: str, team: Team, hours: float
    ) -> tuple[list[MatchResult], list[MatchResult]]:
        settings, teams = self._settings, (team, find_team("stock"))
        count = 2 * math.ceil(hours * 60 / settings.minutes / 2)  # as many on each side
        ours: list[MatchResult] = []
        theirs: list[MatchResult] = []
        game = RememberedGame(settings.world, settings.game_folders)
        for world, results, total in (
            (arena, ours, count * ARENA_REPEATS),
            (game, theirs, count),
        ):
            with Venue(settings, [name], self._workers, REPLAYS, world) as venue:
                fixtures = (venue.fixture(teams, Purpose.CALIBRATION, n) for n in range(total))
                for result in venue.play(fixtures):
                    results.append(result)
                    self._progress(f"{name}: {team.name}", len(theirs), count)
        return ours, theirs
