"""All the slow work that a rotation needs, done before the server opens."""

import logging
from collections.abc import Sequence
from pathlib import Path

from fraglab.agents.group import AgentGroups
from fraglab.files import writing_to
from fraglab.game.modes import MODE_OF_GAME_TYPE, MODES
from fraglab.hosting.lineup import LEARNED
from fraglab.hosting.maps import ServerMaps
from fraglab.hosting.rotation import Rotation
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.replays.floor import survey_floor
from fraglab.state.game_state import GameState
from fraglab.state.level import Level
from fraglab.teams.players import has_bots
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine.bot_manager import needs_level
from fraglab.worlds.engine.content import UnplayableInEngineError
from fraglab.worlds.engine.events import EventList, count_events
from fraglab.worlds.engine.watching import warm_up_watching
from fraglab.worlds.engine.world import RealGame

log = logging.getLogger(__name__)


def prepare_rotation(
    game: RealGame,
    maps: ServerMaps,
    rotation: Rotation,
    teams: Sequence[TeamSpec],
    replays: Path | None,
) -> None:
    if replays:
        with writing_to(replays):
            replays.mkdir(parents=True, exist_ok=True)
    level: Level | None = None
    playing, planned = list(teams), dict.fromkeys(stop[:2] for stop in rotation.stops)
    for name, game_type in planned | dict.fromkeys(stop[:2] for stop in rotation.pool):
        if not (mode := MODE_OF_GAME_TYPE.get(game_type)):
            log.warning("On %s, only the game's own bots know game type %d.", name, game_type)
        source, is_planned = maps.find(name, mode or "ffa"), (name, game_type) in planned
        if not source or (is_planned and not _can_host(game, source)) or not mode:
            continue
        maps.hosts(name, mode)  # which it then remembers
        stands_in = not maps.has_aas(name) and any(has_bots(team.policies) for team in teams)
        if stands_in:
            log.warning("%s has no .aas file, so 'learned' plays for the game's bots.", name)
            playing.append(LEARNED)
        if stands_in or replays or any(needs_level(t.for_mode(mode), MODES[mode]) for t in teams):
            level = maps.prepare(source, keeps=is_planned) or level
    count_events(GameState(), EventList())
    if level:
        _compile(level, playing, bool(replays))


def _can_host(game: RealGame, source: MapSource) -> bool:
    """A map that would stop the engine is refused. Without flags, say, the game plays on."""
    try:
        game.prepare(source, has_bots=False)
    except UnplayableInEngineError:
        raise
    except UnplayableMapError as error:
        game.warm_up(source)
        log.warning("In the rotation, %s", error)
        return False
    return True


def _compile(level: Level, teams: Sequence[TeamSpec], records: bool) -> None:
    AgentGroups(level, GameState(), [policy for team in teams for policy in team.policies], (0,))
    if records:
        survey_floor(level.routes.grid, level.terrain.solids)
        warm_up_watching()
