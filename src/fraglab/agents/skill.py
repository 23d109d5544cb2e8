"""A network's limits on the game's own scale of skill, at any point between its rungs."""

from functools import cache
from typing import Final, Literal

import numpy as np

from fraglab.agents.limits import LIMITS, Limits, LimitsName, person

EVEN: Final = "even"  # a skill that follows the score
AnySkill = float | Literal["even"]

SKILL_OF_LIMITS: dict[LimitsName, int] = {"beginner": 2, "average": 4, "expert": 5}
# A shakier hand would only keep it from firing. This one thinks that it is on target, and misses.
NEWCOMER = person(delay_ms=450, turn_noise=0.35, tremor=1, max_turn=3, wander=45, slowness=0.4)
LADDER = {0: NEWCOMER} | {skill: LIMITS[name] for name, skill in SKILL_OF_LIMITS.items()}
LOWEST_SKILL, HIGHEST_SKILL = min(LADDER), max(LADDER)


def limits_at(skill: float) -> Limits:
    return _blend(round(skill, 2))


@cache
def _blend(skill: float) -> Limits:
    blend = Limits()
    for field in Limits.layouts:
        rungs = [getattr(rung, field) for rung in LADDER.values()]
        value = float(np.interp(skill, list(LADDER), rungs))
        setattr(blend, field, round(value) if isinstance(rungs[0], int) else value)
    return blend
