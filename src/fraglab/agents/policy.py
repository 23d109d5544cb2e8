"""What moves a player by raw controls: from a batch of observations to a batch of actions."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from fraglab.agents.actions import ACTION_SIZES, DEFAULT_ACTIONS, ActionsName
from fraglab.agents.answers import numbers_from
from fraglab.agents.limits import LimitsName
from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import SENSES, VECTOR, Observations, Observer
from fraglab.agents.outlook import Outlook
from fraglab.agents.skill import AnySkill
from fraglab.agents.teacher import Teacher
from fraglab.errors import UserError
from fraglab.game.rules import Side

PolicyFunction = Callable[[Any], ArrayLike]  # of Observations, in the form that it expects
FrameSkip = Annotated[int, Field(ge=1, le=1000)]
TEACHERS_OWN = SENSES, "controls-v2"


@dataclass(frozen=True, eq=False)
class PolicySpec:
    name: str  # for errors: a function's, or a file's path
    act: Network | PolicyFunction | None  # None leaves the actions to whoever steps the match
    observer: Observer = VECTOR
    limits: LimitsName = "none"
    frame_skip: int = 1  # frames from one decision to the next, unless its limits ask for more
    actions: ActionsName = DEFAULT_ACTIONS
    side: Side | None = None  # for which it plays, once it is in a match
    recorded: int = 0  # how many of its first decisions are kept, to learn from
    skill: AnySkill | None = None  # in place of its limits, if it `has_skill`
    outlook: Outlook | None = None  # of a Network, for replays

    def __post_init__(self) -> None:
        if isinstance(self.act, Network):
            inputs, outputs = (self.act.inputs,), (self.act.outputs,)
            check_sizes(self.name, self.observer, self.actions, inputs, outputs)
            _ = self.act.packed  # now, since threads that raced to pack it would free each other's
        elif isinstance(self.act, Teacher) and (self.observer, self.actions) != TEACHERS_OWN:
            raise UserError(f"{self.name} plays only with senses-v0 and controls-v2.")

    @property
    def identity(self) -> Hashable:
        """Players whose policies have the same one are run as one batch.

        A function or a graph can read all its rows, so it must not get the enemy's with its own.
        """
        side = None if isinstance(self.act, Network | Teacher | None) else self.side
        return (
            id(self.act),
            self.observer.name,
            id(self.observer.look),
            self.limits,
            self.frame_skip,
            self.actions,
            self.recorded,
            self.skill,
            side,
        )

    @property
    def action_size(self) -> int:
        return ACTION_SIZES[self.actions]

    @property
    def calls_python(self) -> bool:
        is_compiled = isinstance(self.act, Network | Teacher) and not self.observer.look
        return self.act is not None and not is_compiled

    @property
    def has_skill(self) -> bool:
        """Only in the compiled step can each player have limits of its own at no cost."""
        return self.act is not None and not self.calls_python

    def actions_for(self, observations: Observations) -> NDArray[np.float32]:
        assert self.act is not None
        rows = observations["screen"] if isinstance(observations, dict) else observations
        shape = len(rows), self.action_size
        return numbers_from(f"The policy {self.name}", self.act, (observations,), shape)


def check_sizes(
    name: str,
    observer: Observer,
    actions: ActionsName,
    inputs: tuple[int, ...],
    outputs: tuple[int, ...],
) -> None:
    refuse_parts(name, observer)
    size = ACTION_SIZES[actions]
    if (inputs, outputs) != (observer.shape, (size,)):
        hint = "" if inputs == observer.shape else " Policy(…, observer=…) names another observer."
        for other, its_size in ACTION_SIZES.items():
            if other != actions and outputs == (its_size,):
                hint += f" Policy(…, actions='{other}') gives {its_size}."
        raise UserError(
            f"{name} takes {_size(inputs)} inputs and gives {_size(outputs)} outputs. A policy "
            f"that sees {observer.name} takes {_size(observer.shape)} and gives {size}."
            f"{hint}"
        )


def refuse_parts(name: str, observer: Observer) -> None:
    """For a network or a graph."""
    if observer.parts:
        names = ", ".join(part.name for part in observer.parts)
        raise UserError(
            f"{name} has one input, and {observer.name} gives a dict of {names}. "
            "Only a function can take that."
        )


def _size(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))
