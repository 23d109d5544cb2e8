"""How a game on a server ended."""

from dataclasses import dataclass

from fraglab.game.modes import ModeName
from fraglab.game.rules import Side
from fraglab.hosting.lineup import Matchup


@dataclass(frozen=True)
class ScoreLine:
    name: str
    side: Side  # without teams, the one whose place it took
    score: int
    is_bot: bool = False


@dataclass(frozen=True)
class FinishedGame:
    map: str
    mode: ModeName
    matchup: Matchup
    points: tuple[int, int]  # red, blue: the game's own scores, summed if there are no teams
    seconds: int
    scoreboard: list[ScoreLine]  # best first
    point_limit: int
    time_limit: int  # in minutes

    @property
    def people(self) -> list[ScoreLine]:
        return [line for line in self.scoreboard if not line.is_bot]
