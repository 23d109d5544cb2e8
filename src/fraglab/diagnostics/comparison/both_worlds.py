"""The arena beside the real game, and the maps on which to compare them."""

from dataclasses import replace

import numpy as np

from fraglab.diagnostics.comparison.remembered import RememberedGame
from fraglab.diagnostics.comparison.settings import USUAL, ComparisonSettings
from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.maps.catalogue import MapSource, list_maps
from fraglab.matches.runner import RETRIES, MatchRunner
from fraglab.matches.workers import Workers
from fraglab.matches.worlds import open_world
from fraglab.worlds.arena.world import Arena
from fraglab.worlds.engine.world import RealGame

# The arena's bots were fitted to the real game on these too, so they are never drawn.
OTHER_FITTED_MAPS = (
    *("am_thornish", "ctf_inyard", "czest3ctf", "delta", "hydronex", "oa_bases3plus3", "oa_bases5"),
    *("oa_ctf4ish", "oa_spirit3", "oa_thor", "oacmpctf1", "oacmpctf3", "oacmpdm6"),
)
# These are passed over after the shuffle, since one name fewer would change every draw.
FITTED_WITHOUT_FLAGS = ("czest1tourney", "oa_dm4", "oa_shouse")
# No built-in map is ever drawn, but one more among the shuffled names would change every draw.
UNSHUFFLED_MAPS = ("quarry",)


class BothWorlds:
    def __init__(self, settings: ComparisonSettings, workers: Workers) -> None:
        self._settings, self._workers = settings, workers
        self.game = RealGame(settings.world, settings.game_folders)
        named = self._all_maps() if settings.takes_all_maps else settings.named_maps
        for name in named:
            self.game.prepare(settings.map_source(name))
        self.drawn = self._draw(settings.drawn_count, named) if settings.drawn_count else []
        self.maps = [*named, *self.drawn]

    def arena_runner(self, name: str) -> MatchRunner:
        return MatchRunner(
            self._settings.model_copy(update={"world": "arena"}), [name], self._workers
        )

    def real_runner(self, name: str) -> MatchRunner:
        game = RememberedGame(open_world(self._settings, self._workers), self.game)
        return MatchRunner(self._settings, [name], self._workers, RETRIES, game)

    def _all_maps(self) -> list[str]:
        mode, sources = self._settings.mode, list_maps(self._settings.game_folders)[0]
        return [name for name in sorted(sources) if self._suits(replace(sources[name], mode=mode))]

    def _draw(self, count: int, named: list[str]) -> list[str]:
        """The first maps that both worlds can play, in an order shuffled by the seed."""
        mode, sources = self._settings.mode, list_maps(self._settings.game_folders)[0]
        barred = {*named, *USUAL[mode].maps, *OTHER_FITTED_MAPS, *UNSHUFFLED_MAPS}
        names = sorted(sources.keys() - barred)
        drawn: list[str] = []
        for name in np.random.default_rng(self._settings.seed).permutation(names).tolist():
            is_wanted = len(drawn) < count and name not in FITTED_WITHOUT_FLAGS
            if is_wanted and self._suits(replace(sources[name], mode=mode)):
                drawn.append(name)
        if len(drawn) < count:
            raise UserError(f"Only {len(drawn)} more maps play in both worlds. Lower --draw.")
        return drawn

    def _suits(self, source: MapSource) -> bool:
        """A deathmatch is tested on a map that was made for one."""
        if not MODES[source.mode].rules.has_flags and "ctf" in source.hosted_modes():
            return False
        return not any(world.why_unplayable(source) for world in (self.game, Arena()))
