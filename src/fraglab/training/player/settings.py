"""The settings of training a player."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from fraglab.agents.limits import LimitsName
from fraglab.errors import UserError
from fraglab.files.options import option
from fraglab.game.modes import MODES, ModeName
from fraglab.maps.catalogue import MapSource, find_map, list_maps
from fraglab.matches.settings import (
    MAP_HELP,
    Names,
    PlaySettings,
    default_map,
    portable_team,
    reference_maps,
    split_commas,
)
from fraglab.runs.settings import RunSettings

USUAL_HOURS = 0.5

Modes = Annotated[
    list[ModeName],
    BeforeValidator(split_commas),
    AfterValidator(lambda modes: list(dict.fromkeys(modes))),
    Field(min_length=1),
]


class TrainSettings(RunSettings):
    withheld = frozenset(PlaySettings.model_fields) - {"limits", "minutes", "seed", "game_dirs"}

    experiment: Literal["player"] = "player"
    modes: Modes = option(["duel", "tdm", "ctf"], "ctf, tdm, duel or ffa.", each="--mode")
    maps: Names = option(
        [], MAP_HELP, shown="each mode's reference maps, or else a built-in one", each="--map"
    )
    limits: LimitsName = option(
        "expert", "A person's limits, in most matches: none, expert, average or beginner."
    )
    hours: float | None = option(
        None, "How long, by the clock.", shown=f"{USUAL_HOURS}, without --rounds", gt=0, le=100_000
    )
    rounds: int | None = option(None, "End after this many rounds, if that is sooner.", ge=1)
    start: str | None = option(
        None, "Go on from this player: learned, a run or its file.", shown="imitate the teacher"
    )
    decisions: int = option(96_000, "For each round, in whole matches.", ge=1000, le=2_000_000)
    warm_up: int = option(12, "Rounds of imitation or, with --start, for the critic alone.", ge=1)
    minutes: float = option(2.5, "Game time of each match.", ge=0.1, le=30)
    test_matches: int = option(
        12, "For each mode in the final test; four times that in duel.", ge=2
    )

    def made_portable(self) -> Self:
        hours = self.hours or (None if self.rounds else USUAL_HOURS)
        filled = {"maps": self.maps or self._usual_maps(), "hours": hours}
        start = {"start": portable_team(self.start)} if self.start else {}
        return RunSettings.made_portable(self.model_copy(update=filled | start))

    def implied(self) -> dict[str, Any]:
        return {}

    def sources(self) -> dict[ModeName, list[MapSource]]:
        """A mode without flags takes the maps that have none, unless all have."""
        names = self.maps or self._usual_maps()
        hosted = {name: find_map(name, self.game_folders).hosted_modes() for name in names}
        sources = {}
        for mode in self.modes:
            able = [name for name in names if mode in hosted[name]]
            own = [name for name in able if ("ctf" in hosted[name]) == (mode == "ctf")]
            if not able:
                raise UserError(f"None of the maps can host '{mode}'. Name one, or drop the mode.")
            sources[mode] = [find_map(name, self.game_folders, mode) for name in own or able]
        used = {source.name for own in sources.values() for source in own}
        if idle := [n for n in names if find_map(n, self.game_folders).name not in used]:
            raise UserError(f"No mode would play on {idle[0]}. Drop it, or add a --mode for it.")
        return sources

    def _usual_maps(self) -> list[str]:
        found, names = list_maps(self.game_folders)[0], []
        for mode in map(MODES.__getitem__, self.modes):
            installed = [name for name in reference_maps(mode) if name in found]
            names += installed or [default_map(mode, is_real=False)]
        return list(dict.fromkeys(names))
