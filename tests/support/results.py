"""Made-up matches."""

import numpy as np

from fraglab.game.events import Event, EventKind
from fraglab.game.result import MatchResult
from fraglab.game.weapons import Weapon


def hour(captures=(0, 0), rails=0, rockets=0):
    rows = [
        (0, EventKind.CAPTURE, team, -1, 0, 0) for team in (0, 1) for _ in range(captures[team])
    ]
    causes = [Weapon.RAIL] * rails + [Weapon.ROCKET] * rockets
    rows += [(0, EventKind.DEATH, 0, 1, cause, 0) for cause in causes]
    return MatchResult((1, 1), 3_600_000, np.array(rows, Event.dtype))
