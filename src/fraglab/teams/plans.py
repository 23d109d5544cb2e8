"""What a decision's network is like, and how genes become one (Gerrits, eq. 2.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from fraglab.agents.network import Layer, Network
from fraglab.compiled import F32, Array, Struct
from fraglab.teams.brain import VOICES, Brain, BuiltInInputs
from fraglab.teams.combat import CombatOutputs
from fraglab.teams.formulas.program import Program
from fraglab.teams.inputs import is_default, program_of
from fraglab.teams.item_choice import BATCH_SIZE
from fraglab.teams.observers import (
    GerritsItemInputs,
    GerritsWeaponInputs,
    RichItemInputs,
    RichWeaponInputs,
)
from fraglab.teams.situation import SCOPE_OF_FIELD, Scope

CACHED_NETWORKS = 256


@dataclass(frozen=True)
class NetworkShape:
    """Its hidden units are sigmoids."""

    inputs: int
    hidden: tuple[int, ...]
    outputs: int
    has_shortcuts: bool = False  # each output also weighs the inputs, after the hidden units

    @cached_property
    def gene_count(self) -> int:
        return sum(units * (sources + 1) for units, sources in self._matrices)

    def genes_of_output(self, number: int) -> slice:
        each = self._matrices[-1][1] + 1
        first = self.gene_count - (self.outputs - number) * each
        return slice(first, first + each)

    def network(self, genes: Sequence[float]) -> Network:
        """`genes` lists each unit of each layer in turn: its weights, then its threshold."""
        layers, left = [], np.asarray(genes)
        for number, (units, sources) in enumerate(self._matrices):
            own, left = np.split(left, [units * (sources + 1)])
            rows, is_hidden = own.reshape(units, -1), number < len(self.hidden)
            activation = "sigmoid" if is_hidden else "linear"
            shortcuts = self._has_shortcuts and not is_hidden
            layers.append(Layer(rows[:, :-1], -rows[:, -1], activation, shortcuts=shortcuts))
        return Network(layers)

    @property
    def _has_shortcuts(self) -> bool:
        return self.has_shortcuts and bool(self.hidden)

    @property
    def _matrices(self) -> list[tuple[int, int]]:
        """Each layer's units, and what each of those weighs."""
        sources = [self.inputs, *self.hidden]
        sources[-1] += self._has_shortcuts * self.inputs
        return list(zip([*self.hidden, self.outputs], sources, strict=True))


def _count(numbers: type[Struct]) -> int:
    return numbers.dtype.itemsize // 4


LISTENER = NetworkShape(VOICES, (12,), 1)
COMBAT_NETWORK = NetworkShape(0, (), _count(CombatOutputs), has_shortcuts=True)
NETWORKS = {  # by decision, then by observation
    "weapons": {
        "gerrits": NetworkShape(_count(GerritsWeaponInputs), (25,), 9),
        "rich": NetworkShape(_count(RichWeaponInputs), (4,), 10, has_shortcuts=True),
    },
    "items": {
        "gerrits": NetworkShape(_count(GerritsItemInputs), (30,), 1),
        "rich": NetworkShape(_count(RichItemInputs), (4,), 4, has_shortcuts=True),
    },
}


@dataclass(frozen=True)
class BrainPlan:
    shape: NetworkShape
    built_in_inputs: BuiltInInputs
    built_in_count: int
    own_inputs: Program | None
    has_rich_outputs: bool
    talks: bool
    rows: int  # that it works out at once

    @classmethod
    @lru_cache(CACHED_NETWORKS)
    def of(
        cls,
        decision: str,
        observation: str,
        talks: bool,
        formulas: tuple[str, ...],
        layers: tuple[int, ...] | None,
    ) -> Self:
        """It raises ValueError for formulas that are amiss."""
        is_choice = decision in NETWORKS
        usual = NETWORKS[decision][observation] if is_choice else COMBAT_NETWORK
        talks, program = talks and is_choice, program_of(decision, formulas)
        built_in = usual.inputs * any(map(is_default, formulas))
        hidden = [units + 2 * talks for units in usual.hidden] if layers is None else layers
        inputs = built_in + (len(program.results) if program else 0)
        return cls(
            NetworkShape(inputs + talks, tuple(hidden), usual.outputs + talks, usual.has_shortcuts),
            built_in_inputs=BuiltInInputs[observation.upper() if built_in else "NONE"],
            built_in_count=built_in,
            own_inputs=program,
            has_rich_outputs=is_choice and observation == "rich",
            talks=talks,
            rows=BATCH_SIZE if decision == "items" else 1,
        )

    @cached_property
    def gene_count(self) -> int:
        return self.shape.gene_count + self.talks * LISTENER.gene_count

    @cached_property
    def scope(self) -> Scope:
        least = Scope.TEAM if self.built_in_inputs == BuiltInInputs.RICH else Scope.OWN
        paths = self.own_inputs.paths if self.own_inputs else ()
        return max([least, *(SCOPE_OF_FIELD[path[1]] for path in paths if path[0] == "bot")])

    def brain(self, genes: Sequence[float], seat: int, is_muted: bool) -> Brain:
        network = _shared_network(self.shape, tuple(genes[: self.shape.gene_count]))
        brain = Brain(
            seat=seat,
            has_rich_outputs=self.has_rich_outputs,
            built_in_inputs=self.built_in_inputs,
            own_inputs=self.own_inputs.address if self.own_inputs else 0,
            first_own_input=self.built_in_count,
            input_count=self.shape.inputs,
            output_count=self.shape.outputs,
            network=network.packed,
            rows=network.new_activations(self.rows),
            last_inputs=Array.of(F32, np.full(self.shape.inputs, np.nan, np.float32)),
        )
        if self.talks:
            listener = _shared_network(LISTENER, tuple(genes[self.shape.gene_count :]))
            brain.listener, brain.listener_rows = listener.packed, listener.new_activations(1)
            brain.listens, brain.speaks = True, not is_muted
        return brain


@lru_cache(CACHED_NETWORKS)
def _shared_network(shape: NetworkShape, genes: tuple[float, ...]) -> Network:
    return shape.network(genes)
