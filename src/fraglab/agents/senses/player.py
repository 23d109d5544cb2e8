"""What all players with senses have in common."""

from fraglab.agents.limits import DECISION_MS, LimitsName
from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import SENSES
from fraglab.agents.policy import PolicySpec
from fraglab.agents.teacher import Teacher
from fraglab.game.rules import FRAME_MS


def player_policy(name: str, act: Network | Teacher, limits: LimitsName) -> PolicySpec:
    """It decides at a person's pace, even with no limits."""
    return PolicySpec(name, act, SENSES, limits, DECISION_MS // FRAME_MS, "controls-v2")
