"""On a server, a Python policy runs on a thread of its own, so that it can stall only itself."""

import weakref
from concurrent.futures import Future, wait
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.agents.group import AgentGroup, AgentGroups
from fraglab.agents.network import Network
from fraglab.agents.policy import PolicyFunction
from fraglab.agents.teacher import Teacher
from fraglab.game.rules import FRAME_MS
from fraglab.worlds.engine.answers import DecisionState
from fraglab.worlds.engine.protocol import CONTROLS_LAST_MS

WAIT_SECONDS = 0.03  # for all together, of the 50 ms that the server waits for us

Jobs = SimpleQueue[tuple[NDArray[Any], Future[ArrayLike]] | None]


class PolicyThreads:
    """One for each function, from game to game, so that no call of it overlaps another."""

    def __init__(self) -> None:
        self._jobs: dict[int, Jobs] = {}  # by the function's id

    def give_deadlines(self, agents: AgentGroups, decisions: DecisionState) -> None:
        for number, group in enumerate(agents.groups):
            if (act := group.policy.act) is not None and not isinstance(act, Network | Teacher):
                seconds = WAIT_SECONDS / len(agents.groups)
                timed = TimedPolicy(self._jobs_of(act), group, decisions, number, seconds)
                group.policy = replace(group.policy, act=timed)

    def _jobs_of(self, act: PolicyFunction) -> Jobs:
        if id(act) not in self._jobs:
            jobs = self._jobs[id(act)] = Jobs()
            # An executor's thread would keep the program from ending while a function hangs.
            Thread(target=_work, args=(act, jobs), daemon=True).start()
            weakref.finalize(self, jobs.put, None)
        return self._jobs[id(act)]


class TimedPolicy:
    """Gives the function's latest answer, and notes how long that may be played."""

    def __init__(
        self,
        jobs: Jobs,
        group: AgentGroup,
        decisions: DecisionState,
        number: int,
        wait_seconds: float,
    ) -> None:
        self._state, self._stale_from_ms = decisions.mirror.state, decisions.frames.stale_from_ms
        self._number, self._stale_from_ms[number] = number, 1  # until its first answer
        self._lasts_ms = (group.batch.limits.decision_frames - 1) * FRAME_MS + CONTROLS_LAST_MS
        self._wait_seconds = wait_seconds
        self._actions: ArrayLike = np.zeros_like(group.actions)
        self._coming: Future[ArrayLike] | None = None
        self._asked_ms, self._jobs = 0, jobs

    def __call__(self, observations: NDArray[Any]) -> ArrayLike:
        self._collect()
        if not self._coming:
            self._coming, self._asked_ms = Future(), self._state.time_ms
            self._jobs.put((observations, self._coming))
            wait([self._coming], self._wait_seconds)
            self._collect()
        return self._actions

    def _collect(self) -> None:
        if self._coming and self._coming.done():
            self._actions, self._coming = self._coming.result(), None
            self._stale_from_ms[self._number] = self._asked_ms + self._lasts_ms


def _work(act: PolicyFunction, jobs: Jobs) -> None:
    for observations, answer in iter(jobs.get, None):
        try:
            answer.set_result(act(observations))
        except BaseException as error:
            answer.set_exception(error)
