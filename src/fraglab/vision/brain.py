"""A retina and an Elman network without biases (Parker and Bryant, figure 4)."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import F32, Array, Lanes, Pool, Struct, inline_kernel, kernel
from fraglab.compiled.lanes import WIDTH, in_all_lanes
from fraglab.compiled.random import Random, around_zero
from fraglab.teams.network import sigmoid
from fraglab.vision.retina import MOST_BLOCKS, ROWS, Band, Block, Blocks, as_rows, block_means

HIDDEN, OUTPUTS = 10, 4
STEEPNESS = 6.0
MID_GREY = 0.5
MOST_INPUTS = ROWS * MOST_BLOCKS


class Action(NamedTuple):
    """Each from -1 to 1."""

    turn: float  # to the left
    forward: float
    strafe: float  # to the left
    fire: float  # if positive


class Manner(IntEnum):
    SEEING = 0
    BLIND = 1  # every input is mid-grey
    RANDOM = 2  # every output is drawn afresh


class Units(Struct):
    """A number for each hidden unit, padded with zeros."""

    first: Lanes
    rest: Lanes


class Brain(Struct):
    manner: int
    random: Random
    blocks: Annotated[Pool[Block], MOST_BLOCKS]
    inputs: Annotated[Array[F32], MOST_INPUTS]  # the upper row, then the lower
    hidden: Units
    input_weights: Annotated[Array[Units], MOST_INPUTS]
    context_weights: Annotated[Array[Units], HIDDEN]
    output_weights: Annotated[Array[Lanes], HIDDEN]


class Weights(NamedTuple):
    """Each has a row for each source."""

    inputs: NDArray[np.float64]
    context: NDArray[np.float64]
    outputs: NDArray[np.float64]


def weight_count(blocks: int) -> int:
    return (ROWS * blocks + HIDDEN + OUTPUTS) * HIDDEN


def layers_of(weights: NDArray[np.float64]) -> Weights:
    """Views of a genome's parts."""
    into_hidden = weights[: -HIDDEN * OUTPUTS].reshape(-1, HIDDEN)
    outputs = weights[-HIDDEN * OUTPUTS :].reshape(HIDDEN, OUTPUTS)
    return Weights(into_hidden[:-HIDDEN], into_hidden[-HIDDEN:], outputs)


def new_brain(blocks: Blocks, weights: NDArray[np.float64], manner: Manner) -> Brain:
    brain = Brain(manner=manner, blocks=as_rows(blocks))
    names = ("input_weights", "context_weights", "output_weights")
    for name, layer in zip(names, layers_of(weights), strict=True):
        rows = brain.memory[name]["rows"][0]
        rows.view(np.float32).reshape(len(rows), -1)[: len(layer), : layer.shape[1]] = layer
    return brain


def seen_by(brain: Brain) -> NDArray[np.float32]:
    """The retina's latest values, by row and by block."""
    return brain.inputs.numpy[: ROWS * len(brain.blocks)].reshape(ROWS, -1).copy()


@kernel
def react(brain: Brain, band: Band) -> Action:
    if brain.manner == Manner.RANDOM:
        return _any_action(brain.random)
    _sense(brain, band)
    first = rest = outputs = in_all_lanes(0.0)
    for source in range(ROWS * len(brain.blocks)):
        value, weights = brain.inputs[source], brain.input_weights[source]
        first, rest = first + weights.first * value, rest + weights.rest * value
    for source in range(HIDDEN):
        value, weights = _unit(brain.hidden, source), brain.context_weights[source]
        first, rest = first + weights.first * value, rest + weights.rest * value
    brain.hidden.first, brain.hidden.rest = _squash(first), _squash(rest)
    for source in range(HIDDEN):
        outputs += brain.output_weights[source] * _unit(brain.hidden, source)
    outputs = _squash(outputs)
    return Action(outputs[0], outputs[1], outputs[2], outputs[3])


@inline_kernel
def _sense(brain: Brain, band: Band) -> None:
    count = len(brain.blocks)
    for number in range(count):
        upper = lower = MID_GREY
        if brain.manner == Manner.SEEING:
            upper, lower = block_means(band, brain.blocks[number])
        brain.inputs[number], brain.inputs[count + number] = upper, lower


@inline_kernel
def _unit(units: Units, number: int) -> float:
    return float(units.first[number] if number < WIDTH else units.rest[number - WIDTH])


@inline_kernel
def _squash(sums: Lanes) -> Lanes:
    return sigmoid(sums * STEEPNESS) * 2.0 - 1.0


@kernel
def _any_action(random: Random) -> Action:
    turn, forward = around_zero(random, 1.0), around_zero(random, 1.0)
    return Action(turn, forward, around_zero(random, 1.0), around_zero(random, 1.0))
