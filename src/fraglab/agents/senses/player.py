"""What all players with senses have in common."""

from fraglab.agents.limits import LimitsName
from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import SENSES
from fraglab.agents.policy import PolicySpec
from fraglab.agents.teacher import Teacher


def player_policy(name: str, act: Network | Teacher, limits: LimitsName) -> PolicySpec:
    return PolicySpec(name, act, SENSES, limits, actions="controls-v2")
