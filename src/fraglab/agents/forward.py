"""A network's forward pass, for a batch, inside compiled code.

Each member of the batch has one row of values: the inputs, and then each layer's units. A layer
reads a span of that row, so shortcuts and recurrence are only wider spans.
"""

from typing import Annotated

from fraglab.agents.activations import activated
from fraglab.compiled import (
    F32,
    Array,
    Eight,
    Lanes,
    Struct,
    inline_kernel,
    kernel,
    overlay,
    scratch,
)
from fraglab.compiled.lanes import WIDTH, in_all_lanes

# A tile's sums, its weights and one input fit the processor's sixteen vector registers.
TILE_ROWS, TILE_STRIPS = 6, 2
LONE_ROW_STRIPS = 4  # with fewer, each addition would wait for the last


class PackedLayer(Struct):
    """Its units lie in strips of WIDTH."""

    first_source: int  # in a row
    source_count: int
    first_unit: int
    strip_count: int
    first_weight: int  # (strips, sources), and then a bias for each strip
    activation: int


class PackedNetwork(Struct):
    """Constant, so any number of players and threads share one."""

    layers: Array[PackedLayer]
    weights: Array[Lanes]
    row_width: int
    first_output: int


class Activations(Struct):
    values: Array[F32]  # (rows, row_width). Recurrent layers keep their state here
    sums: Array[Lanes]  # scratch: (rows, the widest layer's strips)


class Tile(Struct):
    sums: Annotated[Array[Lanes], TILE_ROWS * TILE_STRIPS]


@kernel
def forward(network: PackedNetwork, batch: Activations, rows: int) -> None:
    """Work out the first `rows` rows from their inputs. No row's result hangs on the others."""
    tiled = rows - rows % TILE_ROWS
    for layer in network.layers:
        _sum_rows(network, layer, batch, (0, tiled), (TILE_ROWS, TILE_STRIPS))
        _sum_rows(network, layer, batch, (tiled, rows), (1, LONE_ROW_STRIPS))
        _activate(network, layer, batch, rows)


@inline_kernel
def _sum_rows(
    network: PackedNetwork,
    layer: PackedLayer,
    batch: Activations,
    span: tuple[int, int],
    tile: tuple[int, int],
) -> None:
    (first, end), (high, wide) = span, tile
    tiled = layer.strip_count - layer.strip_count % wide
    for strip in range(0, tiled, wide):
        for row in range(first, end, high):
            _sum_tile(network, layer, batch, (row, high), (strip, wide))
    if wide > 2 and tiled + 2 <= layer.strip_count:
        for row in range(first, end, high):
            _sum_tile(network, layer, batch, (row, high), (tiled, 2))
        tiled += 2
    for strip in range(tiled, layer.strip_count):
        for row in range(first, end, high):
            _sum_tile(network, layer, batch, (row, high), (strip, 1))


@inline_kernel
def _sum_tile(
    network: PackedNetwork,
    layer: PackedLayer,
    batch: Activations,
    rows: tuple[int, int],
    strips: tuple[int, int],
) -> None:
    """Each pair is a first and a count. The counts are constants, so their loops unroll."""
    (first_row, high), (first_strip, wide) = rows, strips
    sums = scratch(Tile).sums
    for place in range(high * wide):
        sums[place] = in_all_lanes(0.0)
    for source in range(layer.source_count):
        first_weight = layer.first_weight + first_strip * layer.source_count + source
        for row in range(high):
            at = (first_row + row) * network.row_width + layer.first_source + source
            for strip in range(wide):
                weights = network.weights[first_weight + strip * layer.source_count]
                sums[row * wide + strip] += weights * batch.values[at]
    for row in range(high):
        for strip in range(wide):
            at = (first_row + row) * layer.strip_count + first_strip + strip
            batch.sums[at] = sums[row * wide + strip]


@inline_kernel
def _activate(network: PackedNetwork, layer: PackedLayer, batch: Activations, rows: int) -> None:
    first_bias = layer.first_weight + layer.source_count * layer.strip_count
    for row in range(rows):
        for strip in range(layer.strip_count):
            sums = batch.sums[row * layer.strip_count + strip] + network.weights[first_bias + strip]
            at = row * network.row_width + layer.first_unit + strip * WIDTH
            overlay(Eight, batch.values, at).lanes = activated(layer.activation, sums)
