"""A policy, as Python programs hold it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.agents.actions import DEFAULT_ACTIONS, ActionsName
from fraglab.agents.answers import name_of
from fraglab.agents.limits import LimitsName
from fraglab.agents.observers.catalogue import VECTOR, Observer, find_observer
from fraglab.agents.observers.custom import ViewFunction
from fraglab.agents.policy import FrameSkip, PolicyFunction, PolicySpec
from fraglab.agents.stored.policy_file import read_policy, write_policy
from fraglab.api.arguments import path_of, plain
from fraglab.api.options import PathLike, settings_of
from fraglab.errors import UserError
from fraglab.files.documents import Document
from fraglab.files.functions import is_function_name, load_function
from fraglab.teams.players import built_in_player


class PolicyChanges(Document):
    name: str | None = None
    actions: ActionsName | None = None
    limits: LimitsName | None = None
    frame_skip: FrameSkip | None = None


class Policy:
    """What moves a player: a function, a Network, an .onnx or .safetensors file, or "learned".

    A function takes a batch of observations and gives a batch of actions. What is left out here
    is what the file says, or else `vector-v0`, `controls-v0`, no limits, and a decision every
    frame.
    """

    def __init__(
        self,
        source: "PolicyLike",
        *,
        name: str | None = None,
        observer: str | ViewFunction | None = None,
        actions: ActionsName | None = None,
        limits: LimitsName | None = None,
        frame_skip: int | None = None,
    ) -> None:
        given = {"name": name, "actions": actions, "limits": limits, "frame_skip": frame_skip}
        changes = settings_of(PolicyChanges, given).model_dump(exclude_none=True)
        found = None if observer is None else find_observer(observer)
        policy = inner_policy(source, found, changes.get("actions"))
        self._policy = replace(policy, **changes) if changes else policy

    @property
    def name(self) -> str:
        return self._policy.name

    @property
    def observer(self) -> str:
        return self._policy.observer.name

    @property
    def actions(self) -> ActionsName:
        return self._policy.actions

    @property
    def limits(self) -> LimitsName:
        return self._policy.limits

    @property
    def frame_skip(self) -> int:
        return self._policy.frame_skip

    def __call__(self, observations: ArrayLike | Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        """From (batch, observation) to (batch, action). Limits apply only in a match."""
        observer = self._policy.observer
        if not observer.parts:
            return self._policy.actions_for(self._checked(observer, observations, "numbers"))
        names = [part.name for part in observer.parts]
        if not isinstance(observations, Mapping) or observations.keys() != set(names):
            raise UserError(f"{self.name} takes a dict of {', '.join(names)}.")
        return self._policy.actions_for(
            {p.name: self._checked(p, observations[p.name], f"'{p.name}'") for p in observer.parts}
        )

    def _checked(self, observer: Observer, observations: object, what: str) -> NDArray[Any]:
        sizes = ", ".join(map(str, observer.shape))
        wanted = f"{self.name} takes {what} in the shape (batch, {sizes})"
        try:
            batch = np.asarray(observations, observer.dtype)
        except (TypeError, ValueError) as error:
            raise UserError(f"{wanted}: {error}") from error
        if batch.shape[1:] != observer.shape or not len(batch):
            raise UserError(f"{wanted}, not {batch.shape}.")
        return batch

    def save(self, path: PathLike) -> None:
        """Write it with its observer, actions, limits and frame_skip. Functions cannot be saved.

        A Network goes to .safetensors. An ONNX graph goes to .onnx or, if it is only a row of dense
        layers, to .safetensors, which plays faster.
        """
        write_policy(path_of(path, "path"), self._policy)

    def __repr__(self) -> str:
        return f"<fraglab.Policy {self.name!r}>"


PolicyLike = Policy | PolicyFunction | PathLike


def inner_policy(
    source: PolicyLike, observer: Observer | None = None, actions: ActionsName | None = None
) -> PolicySpec:
    if isinstance(source, Policy):
        return _changed(source._policy, observer, actions)
    if callable(source):
        return PolicySpec(
            name_of(source), source, observer or VECTOR, actions=actions or DEFAULT_ACTIONS
        )
    if not isinstance(text := plain(source, "policy"), str):
        raise UserError(f"{source!r:.60} is no policy. Give a function, a Network or a path.")
    if player := built_in_player(text):
        return _changed(player, observer, actions)
    if is_function_name(text):
        return inner_policy(load_function(text), observer, actions)
    return read_policy(path_of(text, "policy"), observer, actions)


def _changed(own: PolicySpec, observer: Observer | None, actions: ActionsName | None) -> PolicySpec:
    if not (observer or actions):
        return own
    return replace(own, observer=observer or own.observer, actions=actions or own.actions)
