"""Which bots a server wants: its teams, how many, and how good. The latest wish holds."""

import logging
from collections.abc import Mapping
from dataclasses import replace

from fraglab.agents.skill import EVEN, AnySkill
from fraglab.game.limits import MAX_PER_REAL_SIDE
from fraglab.game.modes import MODES, ModeName
from fraglab.game.rules import Side
from fraglab.hosting.faces import BotFace, parse_skill
from fraglab.hosting.settings import HostSettings
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.teams.players import has_bots
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine.calls import TeamPlace
from fraglab.worlds.engine.roster import plain
from fraglab.worlds.world import TeamEntry

Teams = tuple[TeamSpec, TeamSpec]  # red, blue
Matchup = tuple[TeamEntry, TeamEntry]

LEARNED, STOCK = BUILT_IN_TEAMS["learned"], BUILT_IN_TEAMS["stock"]
MIN_PLAYERS, SKILL = GAMES_WISHES = "bot_minplayers", "g_spSkill"

log = logging.getLogger(__name__)


class ServerLineup:
    def __init__(
        self, settings: HostSettings, teams: Teams | None, faces: Mapping[TeamPlace, BotFace]
    ) -> None:
        self._settings, self.faces, self._are_named = settings, faces, teams is not None
        self.teams = teams or (LEARNED, LEARNED)
        self.places = {plain(face.marked): place for place, face in faces.items()}
        self.revision = 0  # it counts the changes of team or skill
        self._skills: dict[TeamPlace, AnySkill] = {}  # as wished since the start
        self._listed = {place: f.skill for place, f in faces.items() if f.skill is not None}
        self._players: int | None = None  # in all
        self._min_players: int | None = None  # which with teams is for each side
        # Whoever names teams wants bots, though most configs say 0.
        self._heeded = {MIN_PLAYERS: "0" * self._are_named, SKILL: ""}

    def heed(self, settings: Mapping[str, str]) -> None:
        """The game's own, whenever a config, a rotation or the remote console changes them."""
        for name, text in settings.items():
            if text != self._heeded[name]:
                self._heeded[name] = text
                try:
                    self._take_up(name, text)
                except (ValueError, OverflowError):
                    log.warning("%s is %r, which is out of its range. The bots stay.", name, text)

    def _take_up(self, name: str, text: str) -> None:
        if text and name == SKILL:
            self.set_skill(list(self.faces), parse_skill(text))
        elif text:
            self._min_players, self._players = max(int(float(text)), 0), None
            if not self._min_players:
                log.warning("%s is 0, so no bots fill the game. 'add' brings some.", name)

    def set_team(self, side: Side, team: TeamSpec) -> None:
        self.teams = (team, self.teams[1]) if side == Side.RED else (self.teams[0], team)
        self.revision += 1

    def set_skill(self, places: list[TeamPlace], skill: AnySkill) -> None:
        """A bot with a skill of its own keeps that, unless it is named alone."""
        (self._listed if len(places) == 1 else self._skills).update(dict.fromkeys(places, skill))
        self.revision += 1

    def set_players(self, players: int) -> None:
        self._players = max(players, 0)

    def sizes(self, mode: ModeName, room: int) -> tuple[int, int]:
        """Of the sides, people included. At most `room` may play."""
        has_teams, most = MODES[mode].rules.has_teams, min(room, 2 * MAX_PER_REAL_SIDE)
        if self._players is not None:
            players = min(self._players, most)
        elif self._min_players is not None and not has_teams:
            players = min(self._min_players, most)
        else:
            usual = (
                self._settings.size if "size" in self._settings.given else MODES[mode].usual_size
            )
            size = usual if self._min_players is None else self._min_players
            players = min(2 * size, most - most % 2 * has_teams)
        players = max(min(players, 2) if mode == "duel" else players, 0)
        return (players + 1) // 2, players // 2

    def matchup(
        self, mode: ModeName, sizes: tuple[int, int], has_aas: bool, has_routes: bool, is_ours: bool
    ) -> Matchup:
        """Bots need an .aas file, policies our routes, and all but `stock` one of our modes."""

        def able(team: TeamSpec) -> TeamSpec:
            if not is_ours or (any(team.policies) and not has_routes):
                return STOCK
            return LEARNED if has_bots(team.policies) and not has_aas else team

        entries = self._settings.model_copy(update={"mode": mode}).entries(self.teams, Side.RED)
        red, blue = (self._entry(e, able(e.team), n) for e, n in zip(entries, sizes, strict=True))
        return red, blue

    def _entry(self, entry: TeamEntry, team: TeamSpec, size: int) -> TeamEntry:
        usual: AnySkill | None = None
        if EVEN in entry.skills:
            usual = EVEN
        elif team is not entry.team or not (self._are_named or entry.limits):
            usual = entry.skill
        places = [TeamPlace(entry.side, seat) for seat in range(size)]
        skills = tuple(self._listed.get(place, self._skills.get(place, usual)) for place in places)
        return replace(entry, team=team, size=size, skills=skills)
