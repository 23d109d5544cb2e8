"""What a match offers in each of its interfaces, beyond what every environment does."""

import logging
from collections.abc import Mapping
from typing import Any

from fraglab.api.options import PathLike
from fraglab.api.team import TeamLike
from fraglab.envs.driver import Box, Driver, Rows
from fraglab.envs.match.games import OF_AN_EPISODE, MatchGames
from fraglab.errors import UserError, did_you_mean

log = logging.getLogger(__name__)


class MatchDriver(Driver):
    _games: MatchGames

    @property
    def state_space(self) -> Box:
        """The space of one match's `state`."""
        return self._games.state_space

    @property
    def port(self) -> int | None:
        """The UDP port on which people can join, if one was asked for."""
        return self._games.backend.port

    def state(self) -> Rows:
        """The whole match, with what no player could know."""
        state: Rows = self._states()[0]
        return state

    def set_teams(self, red: TeamLike | None = None, blue: TeamLike | None = None) -> None:
        """Change the teams from the next episode on. A side that is left out keeps its team."""
        self._games.lineups.set_teams(red, blue)

    def record_replay(self, path: PathLike, match: int = 0) -> None:
        """Record the next episode to `path`. In a batch, `match` says which match's."""
        self._games.replays.want(path, match)

    def _states(self) -> Rows:
        self._require_episode()
        return self._games.states()

    def _take_options(self, options: Mapping[str, Any] | None) -> None:
        if options is None:
            return
        if not isinstance(options, Mapping):
            raise UserError(f"The options of reset() should be a dict, not {options!r:.60}.")
        for name in options.keys() - OF_AN_EPISODE:  # wrappers and PettingZoo's tests pass theirs
            hint = did_you_mean(str(name), OF_AN_EPISODE)
            hint = hint or f" It takes {', '.join(OF_AN_EPISODE)}."
            log.warning("reset() ignores %r.%s", name, hint)
        if options.keys() & {"red", "blue"}:
            self.set_teams(options.get("red"), options.get("blue"))
        self._games.replays.want_each(options.get("replay"))
