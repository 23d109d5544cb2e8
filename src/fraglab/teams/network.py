"""A network with one hidden layer of sigmoid units, each with a threshold (Gerrits, eq. 2.2)."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from fraglab.compiled import F32, Array, Struct, inline_kernel, kernel

WIDTH = 32  # every layer is padded to this, which lets the compiler use vector instructions
MOST_OUTPUTS = 10


class Network(Struct):
    input_count: int
    hidden_count: int
    inputs: Annotated[Array[F32], WIDTH]
    hidden: Annotated[Array[F32], WIDTH]
    hidden_bias: Annotated[Array[F32], WIDTH]
    hidden_weights: Annotated[Array[F32], WIDTH * WIDTH]  # (inputs, hidden)
    output_bias: Annotated[Array[F32], MOST_OUTPUTS]
    output_weights: Annotated[Array[F32], MOST_OUTPUTS * WIDTH]  # (outputs, hidden)


@dataclass(frozen=True)
class Shape:
    inputs: int
    hidden: int
    outputs: int

    @property
    def gene_count(self) -> int:
        return (self.inputs + 1) * self.hidden + (self.hidden + 1) * self.outputs

    def network(self, genes: ArrayLike) -> Network:
        """`genes` lists each hidden unit, then each output: its weights, then its threshold."""
        hidden, outputs = np.split(np.asarray(genes), [(self.inputs + 1) * self.hidden])
        hidden, outputs = hidden.reshape(self.hidden, -1), outputs.reshape(self.outputs, -1)
        network = Network(
            input_count=self.inputs,
            hidden_count=self.hidden,
            hidden_bias=-hidden[:, -1],
            output_bias=-outputs[:, -1],
        )
        network.hidden_weights.numpy.reshape(-1, WIDTH)[: self.inputs, : self.hidden] = hidden[
            :, :-1
        ].T
        network.output_weights.numpy.reshape(-1, WIDTH)[: self.outputs, : self.hidden] = outputs[
            :, :-1
        ]
        return network


@inline_kernel
def scaled(value: float, scale: float) -> float:
    return min(value / scale, 1.0)


@kernel
def activate(network: Network) -> None:
    """Work out the hidden layer from `network.inputs`."""
    hidden = network.hidden
    for unit in range(WIDTH):
        hidden[unit] = network.hidden_bias[unit]
    for source in range(network.input_count):
        value = network.inputs[source]
        if value != 0.0:
            for unit in range(WIDTH):
                hidden[unit] += value * network.hidden_weights[source * WIDTH + unit]
    for unit in range(network.hidden_count):
        hidden[unit] = 1.0 / (1.0 + math.exp(-hidden[unit]))


@kernel
def output(network: Network, number: int) -> float:
    """An output before its sigmoid, which would keep the order but round big values to a tie."""
    total = network.output_bias[number]
    for unit in range(network.hidden_count):
        total += network.hidden[unit] * network.output_weights[number * WIDTH + unit]
    return total
