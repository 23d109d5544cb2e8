"""A retina and an Elman network without biases (Parker and Bryant, figure 4)."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.compiled import F32, Array, Lanes, Pool, Struct, inline_kernel, kernel
from fraglab.compiled.lanes import WIDTH, in_all_lanes
from fraglab.compiled.random import Random, around_zero
from fraglab.teams.network import sigmoid
from fraglab.vision.retina import (
    COLOURS,
    MOST_BLOCKS,
    ROWS,
    Block,
    Blocks,
    View,
    as_rows,
    block_means,
    refocused,
)

HIDDEN, OUTPUTS = 10, 4
FOCUS = OUTPUTS  # the number of one more output, which moves the retina
STEEPNESS = 6.0
MID_GREY = 0.5
MOST_INPUTS = COLOURS * ROWS * MOST_BLOCKS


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
    sees_colour: bool
    moves_retina: bool
    focus: float  # where it will look next
    centred_blocks: Annotated[Pool[Block], MOST_BLOCKS]
    blocks: Annotated[Pool[Block], MOST_BLOCKS]  # where it last looked
    inputs: Annotated[Array[F32], MOST_INPUTS]  # for each colour, the upper row, then the lower
    hidden: Units
    input_weights: Annotated[Array[Units], MOST_INPUTS]
    context_weights: Annotated[Array[Units], HIDDEN]
    output_weights: Annotated[Array[Lanes], HIDDEN]


class Weights(NamedTuple):
    """Each has a row for each source."""

    inputs: NDArray[np.float64]
    context: NDArray[np.float64]
    outputs: NDArray[np.float64]


def weight_count(blocks: int, colour: bool = False) -> int:
    return ((COLOURS if colour else 1) * ROWS * blocks + HIDDEN + OUTPUTS) * HIDDEN


def layers_of(weights: NDArray[np.float64]) -> Weights:
    """Views of a genome's parts."""
    into_hidden = weights[: -HIDDEN * OUTPUTS].reshape(-1, HIDDEN)
    outputs = weights[-HIDDEN * OUTPUTS :].reshape(HIDDEN, OUTPUTS)
    return Weights(into_hidden[:-HIDDEN], into_hidden[-HIDDEN:], outputs)


def new_brain(
    blocks: Blocks,
    weights: NDArray[np.float64],
    manner: Manner,
    colour: bool = False,
    focus_weights: ArrayLike | None = None,
) -> Brain:
    """With `focus_weights`, one for each hidden unit, the retina moves."""
    layers = layers_of(weights)
    brain = Brain(manner=manner, sees_colour=colour, blocks=as_rows(blocks))
    if focus_weights is not None:
        brain.moves_retina, brain.centred_blocks = True, brain.blocks
        layers = layers._replace(
            outputs=np.column_stack([layers.outputs, np.asarray(focus_weights)])
        )
    names = ("input_weights", "context_weights", "output_weights")
    for name, layer in zip(names, layers, strict=True):
        rows = brain.memory[name]["rows"][0]
        rows.view(np.float32).reshape(len(rows), -1)[: len(layer), : layer.shape[1]] = layer
    return brain


def seen_by(brain: Brain) -> NDArray[np.float32]:
    """The retina's latest values, by colour, by row and by block."""
    return brain.inputs.numpy[: input_count(brain)].reshape(-1, ROWS, len(brain.blocks)).copy()


def blocks_of(brain: Brain) -> Blocks:
    """Where those were seen."""
    return brain.blocks.numpy.view(float).reshape(-1, 2).copy()


@inline_kernel
def input_count(brain: Brain) -> int:
    return (COLOURS if brain.sees_colour else 1) * ROWS * len(brain.blocks)


@kernel
def react(brain: Brain, view: View) -> Action:
    if brain.manner == Manner.RANDOM:
        return _any_action(brain.random)
    if brain.moves_retina:
        _move_retina(brain)
    _sense(brain, view)
    first = rest = outputs = in_all_lanes(0.0)
    for source in range(input_count(brain)):
        value, weights = brain.inputs[source], brain.input_weights[source]
        first, rest = first + weights.first * value, rest + weights.rest * value
    for source in range(HIDDEN):
        value, weights = _unit(brain.hidden, source), brain.context_weights[source]
        first, rest = first + weights.first * value, rest + weights.rest * value
    brain.hidden.first, brain.hidden.rest = _squash(first), _squash(rest)
    for source in range(HIDDEN):
        outputs += brain.output_weights[source] * _unit(brain.hidden, source)
    outputs = _squash(outputs)
    brain.focus = outputs[FOCUS]
    return Action(outputs[0], outputs[1], outputs[2], outputs[3])


@inline_kernel
def _move_retina(brain: Brain) -> None:
    for number in range(len(brain.blocks)):
        block, centred = brain.blocks[number], brain.centred_blocks[number]
        block.left = refocused(centred.left, brain.focus)
        block.right = refocused(centred.right, brain.focus)


@inline_kernel
def _sense(brain: Brain, view: View) -> None:
    count = len(brain.blocks)
    for colour in range(COLOURS if brain.sees_colour else 1):
        first = colour * ROWS * count
        for number in range(count):
            upper = lower = MID_GREY
            if brain.manner == Manner.SEEING:
                upper, lower = block_means(view.bands[colour], brain.blocks[number])
            brain.inputs[first + number], brain.inputs[first + count + number] = upper, lower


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
