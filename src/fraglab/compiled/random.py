"""A random generator small enough to live inside a match's state (SplitMix64)."""

import numpy as np

from fraglab.compiled import Struct, inline_kernel


class Random(Struct):
    state: int


@inline_kernel
def uniform(random: Random) -> float:
    """A number from 0 up to, but not including, 1."""
    bits = np.uint64(random.state) + np.uint64(0x9E3779B97F4A7C15)
    random.state = int(np.int64(bits))
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) / 2.0**53


@inline_kernel
def between(random: Random, low: float, high: float) -> float:
    return low + (high - low) * uniform(random)


@inline_kernel
def around_zero(random: Random, most: float) -> float:
    return between(random, -most, most)


@inline_kernel
def chance(random: Random, probability: float) -> bool:
    return uniform(random) < probability


@inline_kernel
def one_of(random: Random, count: int) -> int:
    return int(uniform(random) * count)
