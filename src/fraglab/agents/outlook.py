"""How well a network thinks that it stands: a linear probe (Alain and Bengio 2016) of its mind.

A probe reads the network's inputs and then its hidden units, layer by layer. It moves nothing.
"""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fraglab.agents.forward import forward
from fraglab.agents.network import Network
from fraglab.files.documents import Document


class Probe(Document):
    """It estimates the discounted return."""

    weights: list[float]
    bias: float
    explained: float = Field(le=1)  # R², on matches that it was not fitted to


class Outlook(Document):
    """The rewards differ with flags and without, so each has a probe if it was trained for."""

    flags: Probe | None = None
    frags: Probe | None = None

    def probe(self, has_flags: bool) -> Probe | None:
        return self.flags if has_flags else self.frags


def probed_places(network: Network) -> NDArray[np.int64]:
    """Of each of a probe's weights, in the network's row of values."""
    firsts = network.packed.layers.numpy["first_unit"]
    units = (first + np.arange(x.units) for first, x in zip(firsts, network.layers, strict=True))
    return np.concatenate([np.arange(network.inputs), *units][:-1])


def probed_values(network: Network, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """From (batch, inputs) to what a probe reads."""
    batch = network.new_activations(len(inputs))
    values = batch.values.numpy.reshape(len(inputs), network.packed.row_width)
    values[:, : network.inputs] = inputs
    forward(network.packed, batch, len(inputs))
    return values[:, probed_places(network)]
