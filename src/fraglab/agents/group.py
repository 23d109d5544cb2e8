"""The agents of a match, from Python: setting them up, and calling what is not compiled."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.control import MAX_PERCEPTS, Agent, AgentBatch
from fraglab.agents.forward import Activations, PackedNetwork
from fraglab.agents.limits import LIMITS, Limits
from fraglab.agents.network import Network
from fraglab.agents.observers.audience import Audience
from fraglab.agents.observers.catalogue import SENSES, VECTOR, Observations, Observer
from fraglab.agents.policy import PolicySpec
from fraglab.agents.senses.diary import plug_in_diary
from fraglab.agents.senses.observer import plug_in_senses, tell_limits
from fraglab.agents.skill import EVEN, limits_at
from fraglab.agents.teacher import Teacher
from fraglab.compiled import F32, Array
from fraglab.compiled.callbacks import Callback, raise_any_failure
from fraglab.errors import UserError
from fraglab.game.rules import NOBODY
from fraglab.navigation.grid import NO_NODE
from fraglab.state.game_state import GameState
from fraglab.state.level import Level

HAND_SEED = 3  # ends the seed of the limits' noise, so that it is no other stream


class AgentGroup:
    """The players that share a policy, in the order of their numbers."""

    def __init__(
        self,
        level: Level,
        state: GameState,
        policy: PolicySpec,
        players: list[int],
        batch: AgentBatch,
        seeds: NDArray[np.int64],
    ) -> None:
        """It sets up `batch`, which must be zeros. Each player has a seed."""
        self._level, self._state, self.policy, self.players = level, state, policy, players
        self.batch, self.agents = batch, np.zeros(len(players), Agent.dtype)
        self.agents["player"], self.agents["known"]["node"] = players, NO_NODE
        self.agents["random"]["state"] = seeds
        batch.agents, batch.observes_vector = (
            Array.of(Agent, self.agents),
            policy.observer == VECTOR,
        )
        batch.action_size = policy.action_size
        looks_late = bool(policy.observer.look and LIMITS[policy.limits].delay_frames)
        self._scenes = np.zeros(MAX_PERCEPTS * looks_late, GameState.dtype)
        batch.scenes = Array.of(GameState, self._scenes)
        batch.network, batch.rows = _rows_for(policy, len(players))
        self._hold(batch.rows.values.numpy.reshape(len(players), -1))
        self._minds = (
            plug_in_senses(level, state, batch, seeds) if policy.observer == SENSES else None
        )
        skill = policy.skill
        self.set_limits(
            LIMITS[policy.limits] if skill is None or skill == EVEN else limits_at(skill)
        )
        if isinstance(policy.act, Teacher):
            batch.plugins.acting = policy.act.plugin()
        self._diary = plug_in_diary(batch, policy.recorded) if policy.recorded else None

    @property
    def experience(self) -> NDArray[Any] | None:
        """If its policy is recorded: (agents, decisions) of Moment."""
        return self._diary.moments.numpy.reshape(len(self.players), -1) if self._diary else None

    @property
    def target(self) -> int:
        """Whom its first player is fighting, as far as can be told."""
        return self._minds.minds[0].target if self._minds else NOBODY

    def set_limits(self, limits: Limits) -> None:
        self.batch.limits = limits
        self.batch.limits.decision_frames = max(limits.decision_frames, self.policy.frame_skip)
        if self._minds:
            tell_limits(self._minds, self.batch.limits)

    def move_rows(self, home: NDArray[np.float32]) -> None:
        """Into the caller's memory. Each row is a compiled observation, and then an action."""
        home[:] = self._rows
        self.batch.rows.values = Array.of(F32, home.ravel())
        self._hold(home)

    @cached_property
    def _audience(self) -> Audience:
        return Audience([(self._state, self.batch)])

    def observations(self) -> Observations:
        """A copy of those of the decision that has just fallen due."""
        if look := self.policy.observer.look:
            return look(self._level, self._audience)
        return self._rows[:, : math.prod(self.policy.observer.shape)].copy()

    def call_python(self, *_: int) -> None:
        if isinstance(act := self.policy.act, Network):
            self._rows[:, : act.inputs] = np.asarray(self.observations())
        elif act is not None:
            self.actions[:] = self.policy.actions_for(self.observations())

    def snapshot(self) -> tuple[Any, ...]:
        return self.batch.frame, self.batch.noticed, *(each.copy() for each in self._arrays())

    def restore(self, snapshot: tuple[Any, ...]) -> None:
        self.batch.frame, self.batch.noticed, *saved = snapshot
        for own, earlier in zip(self._arrays(), saved, strict=True):
            own[:] = earlier

    def _arrays(self) -> list[NDArray[Any]]:
        """All that changes."""
        remembered = [self._minds.minds.numpy, self._minds.beliefs.numpy] if self._minds else []
        return [self.agents, self._rows, self._scenes, *remembered]

    def _hold(self, rows: NDArray[np.float32]) -> None:
        first = self.batch.network.first_output
        self._rows, self.actions = rows, rows[:, first : first + self.policy.action_size]


class AgentGroups:
    """All of a match's. A world runs `control.decide` and `control.act` on each of `batches`."""

    def __init__(
        self,
        level: Level,
        state: GameState,
        policies: Sequence[PolicySpec | None],
        seed: Sequence[int],
    ) -> None:
        """`policies` are by player number, with None for one that has no policy."""
        players: dict[Hashable, tuple[PolicySpec, list[int]]] = {}
        for number, policy in enumerate(policies):
            if policy:
                alone = number if policy.skill == EVEN else None  # limits are a whole batch's
                players.setdefault((policy.identity, alone), (policy, []))[1].append(number)
        self.batches = Array.of(AgentBatch, np.zeros(len(players), AgentBatch.dtype))
        hands = np.random.default_rng((*seed, HAND_SEED)).integers(1 << 63, size=len(policies))
        self.groups = [
            AgentGroup(level, state, policy, numbers, batch, hands[numbers])
            for (policy, numbers), batch in zip(players.values(), self.batches, strict=True)
        ]
        self._callbacks = []
        for group in self.groups:
            if group.policy.calls_python:
                self._callbacks.append(Callback(group.call_python))
                group.batch.callback = self._callbacks[-1].address

    @property
    def experience(self) -> list[NDArray[Any]]:
        return [own for group in self.groups if (own := group.experience) is not None]

    def raise_any_failure(self) -> None:
        """Call this after compiled code that may have run a policy or a script."""
        raise_any_failure()
        for group in self.groups:
            if group.batch.gave_nan:
                raise UserError(f"The policy {group.policy.name} gave a NaN.")

    def snapshot(self) -> list[tuple[Any, ...]]:
        return [group.snapshot() for group in self.groups]

    def restore(self, snapshot: Sequence[tuple[Any, ...]]) -> None:
        for group, own in zip(self.groups, snapshot, strict=True):
            group.restore(own)


def compiled_size(observer: Observer) -> int:
    """How many numbers the compiled step writes for it."""
    return 0 if observer.look else math.prod(observer.shape)


def _rows_for(policy: PolicySpec, count: int) -> tuple[PackedNetwork, Activations]:
    if isinstance(policy.act, Network):
        return policy.act.packed, policy.act.new_activations(count)
    observed = compiled_size(policy.observer)
    layout = PackedNetwork(first_output=observed, row_width=observed + policy.action_size)
    return layout, Activations(values=Array.of(F32, np.zeros(count * layout.row_width, np.float32)))
