"""A three-dimensional vector that is a plain value, in Python and in kernels alike."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Vec:
    x: float
    y: float
    z: float

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, scale: float) -> Vec:
        return Vec(self.x * scale, self.y * scale, self.z * scale)

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))


ZERO = Vec(0.0, 0.0, 0.0)
UP = Vec(0.0, 0.0, 1.0)
