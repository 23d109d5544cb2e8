"""A learned decision: its network and, if the team talks, a second one that listens.

Gerrits, section 3.5. The first network gains a last input, which is what the listener makes of the
team's signals, and a last output, which is the bot's own signal.
"""

import math
from enum import IntEnum
from typing import Annotated

from fraglab.agents.activations import SATURATED
from fraglab.agents.forward import Activations, PackedNetwork, forward
from fraglab.compiled import F32, Array, Struct, inline_kernel, kernel, scratch
from fraglab.compiled.geometry import clamp
from fraglab.compiled.pointers import call_at
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.teams.observation import Item, Situation

VOICES = 6  # a larger team talks in groups of this many
MAX_INPUTS = 256  # of a team's own
LARGEST_INPUT = 1e6


class Channel(Struct):
    """One team's latest signals about one decision, by seat."""

    signals: Annotated[Array[F32], math.ceil(MAX_PER_SIDE / VOICES) * VOICES]


class Channels(Struct):
    weapons: Channel
    items: Channel


class BuiltInInputs(IntEnum):
    NONE = 0
    GERRITS = 1
    RICH = 2


class Brain(Struct):
    """Constant, but for its rows and last inputs, on which no answer depends."""

    seat: int
    has_rich_outputs: bool
    listens: bool
    speaks: bool
    built_in_inputs: int  # they come first
    own_inputs: int  # the address of the formulas that give the next ones, or 0
    first_own_input: int
    input_count: int
    output_count: int
    network: PackedNetwork
    rows: Activations
    last_inputs: Array[F32]  # of the first row, if it is to `run_if_changed`
    listener: PackedNetwork
    listener_rows: Activations


class InputArguments(Struct):
    """What the formulas of a team's own inputs are given."""

    bot: Situation
    item: Item


class InputValues(Struct):
    values: Annotated[Array[float], MAX_INPUTS]


@kernel
def give_own_inputs(brain: Brain, row: int, arguments: InputArguments) -> None:
    given, first = scratch(InputValues), row * brain.network.row_width + brain.first_own_input
    call_at(brain.own_inputs, arguments, given)
    for number in range(brain.input_count - brain.listens - brain.first_own_input):
        value = clamp(given.values[number], -LARGEST_INPUT, LARGEST_INPUT)
        brain.rows.values[first + number] = 0.0 if math.isnan(value) else value


@inline_kernel
def listen(brain: Brain, channel: Channel) -> float:
    return _run_listener(brain, channel) if brain.listens else 0.0


@inline_kernel
def run(brain: Brain, rows: int, heard: float) -> None:
    """Call this when the rows have all their other inputs."""
    if brain.listens:
        for row in range(rows):
            brain.rows.values[row * brain.network.row_width + brain.input_count - 1] = heard
    forward(brain.network, brain.rows, rows)


@inline_kernel
def run_if_changed(brain: Brain, heard: float) -> None:
    """For a single row. With the same inputs as the last time, its outputs still stand."""
    values, has_changed = brain.rows.values, False
    if brain.listens:
        values[brain.input_count - 1] = heard
    for number in range(brain.input_count):
        has_changed |= values[number] != brain.last_inputs[number]
        brain.last_inputs[number] = values[number]
    if has_changed:
        forward(brain.network, brain.rows, 1)


@inline_kernel
def output(brain: Brain, row: int, number: int) -> float:
    """Before its sigmoid, which would keep the order but round big values to a tie."""
    return brain.rows.values[row * brain.network.row_width + brain.network.first_output + number]


@inline_kernel
def speak(brain: Brain, row: int, channel: Channel) -> None:
    if brain.speaks:
        channel.signals[brain.seat] = _sigmoid(output(brain, row, brain.output_count - 1))


@kernel
def _run_listener(brain: Brain, channel: Channel) -> float:
    values, first = brain.listener_rows.values, brain.seat - brain.seat % VOICES
    for voice in range(VOICES):
        values[voice] = channel.signals[first + voice]
    forward(brain.listener, brain.listener_rows, 1)
    return _sigmoid(values[brain.listener.first_output])


@inline_kernel
def _sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(min(-value, SATURATED)))
