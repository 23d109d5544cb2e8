"""Convex solids, as a map gives them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

AXIAL_NORMALS = np.array(
    [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]], dtype=np.float64
)


@dataclass(frozen=True)
class Brushes:
    """A brush is the space behind its sides. Its first six sides face along AXIAL_NORMALS."""

    planes: Floats  # (sides, 4): normal, distance
    surfaces: Ints  # (sides,)
    side_counts: Ints  # (brushes,)
    contents: Ints  # (brushes,)

    def __len__(self) -> int:
        return len(self.side_counts)

    @property
    def first_sides(self) -> Ints:
        return np.cumsum(self.side_counts) - self.side_counts

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        distances = self.planes[self.first_sides[:, None] + np.arange(6), 3]
        return -distances[:, 0::2], distances[:, 1::2]

    @property
    def extent(self) -> tuple[Floats, Floats]:
        """The corners of one box round them all."""
        lows, highs = self.bounds
        return lows.min(axis=0), highs.max(axis=0)

    def where(self, kept: NDArray[np.bool_]) -> Brushes:
        sides = np.repeat(kept, self.side_counts)
        return Brushes(
            self.planes[sides], self.surfaces[sides], self.side_counts[kept], self.contents[kept]
        )

    def made_of(self, contents: int) -> Brushes:
        return self.where(self.contents & contents != 0)

    def moved(self, offset: ArrayLike) -> Brushes:
        return self._pushed_out(self.planes[:, :3] @ np.asarray(offset, np.float64))

    def grown(self, box_min: ArrayLike, box_max: ArrayLike) -> Brushes:
        """The places where a box's origin may not be, so that a box can be swept as a point."""
        normals = self.planes[:, :3]
        nearest_corners = np.where(normals > 0, box_min, box_max)
        return self._pushed_out(-(normals * nearest_corners).sum(axis=1))

    def _pushed_out(self, distances: Floats) -> Brushes:
        planes = np.column_stack([self.planes[:, :3], self.planes[:, 3] + distances])
        return Brushes(planes, self.surfaces, self.side_counts, self.contents)


def join(parts: Sequence[Brushes]) -> Brushes:
    none = np.zeros(0, np.int64)
    return Brushes(
        np.concatenate([np.zeros((0, 4)), *(part.planes for part in parts)]),
        np.concatenate([none, *(part.surfaces for part in parts)]),
        np.concatenate([none, *(part.side_counts for part in parts)]),
        np.concatenate([none, *(part.contents for part in parts)]),
    )


def wrap(corners: Floats, normals: Floats, contents: int, surface: int = 0) -> Brushes:
    """Brushes that fit tightly round `corners` (brushes, points, 3).

    Each has the axial sides and one for each of its `normals` (brushes, sides, 3) that is
    neither zero nor a repeat.
    """
    normals = np.concatenate([np.broadcast_to(AXIAL_NORMALS, (len(corners), 6, 3)), normals], 1)
    sizes = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = normals / np.maximum(sizes, 1e-9)
    repeats = np.tril(normals @ normals.transpose(0, 2, 1) > 1 - 1e-9, k=-1).any(axis=2)
    kept = (sizes[..., 0] > 1e-6) & ~repeats
    distances = (normals @ corners.transpose(0, 2, 1)).max(axis=2, keepdims=True)
    planes = np.concatenate([normals, distances], axis=2)[kept]
    return Brushes(
        planes, np.full(len(planes), surface), kept.sum(axis=1), np.full(len(corners), contents)
    )


def box(low: ArrayLike, high: ArrayLike, contents: int, surface: int = 0) -> Brushes:
    return wrap(np.array([[low, high]], np.float64), np.zeros((1, 0, 3)), contents, surface)
