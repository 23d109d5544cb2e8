"""What there is to play with."""

import logging
from typing import Literal

from fraglab.api.options import Paths, Result, settings_of, working
from fraglab.errors import UserError
from fraglab.experiments.settings import GameSettings
from fraglab.experiments.worlds import open_world
from fraglab.files.cache import cache_folder
from fraglab.maps import catalogue
from fraglab.teams.catalogue import BUILT_IN_TEAMS

log = logging.getLogger(__name__)


def list_teams() -> list[Result]:
    """The built-in teams, as `fraglab teams --json` gives them."""
    shown = {"name", "description", "weapons", "items", "leader"}
    return [team.model_dump(mode="json", include=shown) for team in BUILT_IN_TEAMS.values()]


def list_maps(
    *,
    world: Literal["arena", "quake3", "openarena"] = "arena",
    game_dirs: Paths = (),
    progress: bool = False,
) -> list[Result]:
    """The maps, as `fraglab maps --json` gives them."""
    settings = settings_of(GameSettings, {"world": world, "game_dirs": game_dirs})
    cache_folder()  # a fault there is not the maps'
    judge, (sources, unreadable) = open_world(settings), catalogue.list_maps(settings.game_folders)
    for problem in unreadable:
        log.warning("%s", problem)
    rows: list[Result] = []
    with working({"progress": progress}) as (_, shown):
        for source in sources.values():
            try:
                reason = judge.why_unplayable(source)
            except UserError as error:
                reason = str(error)
            verdict = {"playable": reason is None, "reason": reason}
            rows.append({"name": source.name, "source": source.label, **verdict})
            shown("Checking maps", len(rows), len(sources))
    return rows
