"""Showing an observer one state after another."""

import numpy as np

from fraglab.agents.control import decide
from fraglab.agents.group import AgentGroups
from fraglab.agents.policy import PolicySpec


class Watch:
    def __init__(self, level, state, observer, number, limits="none", actions="controls-v0"):
        self.level, self.state = level, state.copy()
        policies = [*[None] * number, PolicySpec("watch", None, observer, limits, actions=actions)]
        self.agents = AgentGroups(level, self.state, policies, (0,))

    def frame(self, state):
        self.state.memory[:] = state.memory
        decide(self.level, self.state, self.agents.batches[0])
        seen, observer = self.agents.groups[0].observations(), self.agents.groups[0].policy.observer
        parts = [(part, seen[part.name][0]) for part in observer.parts] or [(observer, seen[0])]
        for part, own in parts:
            assert own.shape == part.shape and own.dtype == part.dtype
            assert part.low <= own.min() and own.max() <= part.high
        return np.concatenate([own.ravel() for _, own in parts]) if observer.parts else seen[0]
