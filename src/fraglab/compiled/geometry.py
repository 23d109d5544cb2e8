"""Vector and angle arithmetic. Angles are in degrees; positive pitch looks down."""

import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from fraglab.compiled import ZERO, Array, Vec, inline_kernel

_TERMS = 8


@inline_kernel
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@inline_kernel
def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@inline_kernel
def length(v: Vec) -> float:
    return math.sqrt(dot(v, v))


@inline_kernel
def unit(v: Vec) -> Vec:
    size = length(v)
    return v * (1.0 / size) if size > 0.0 else ZERO


@inline_kernel
def flat(v: Vec) -> Vec:
    return Vec(v.x, v.y, 0.0)


@inline_kernel
def raised(v: Vec, height: float) -> Vec:
    return Vec(v.x, v.y, v.z + height)


@inline_kernel
def leftward(v: Vec) -> Vec:
    return Vec(-v.y, v.x, 0.0)


@inline_kernel
def lowest(a: Vec, b: Vec) -> Vec:
    return Vec(a.x if a.x < b.x else b.x, a.y if a.y < b.y else b.y, a.z if a.z < b.z else b.z)


@inline_kernel
def highest(a: Vec, b: Vec) -> Vec:
    return Vec(a.x if a.x > b.x else b.x, a.y if a.y > b.y else b.y, a.z if a.z > b.z else b.z)


@inline_kernel
def capped(v: Vec, longest: float) -> Vec:
    size = length(v)
    return v * (longest / size) if size > longest else v


@inline_kernel
def clamp(value: float, low: float, high: float) -> float:
    if value < low:
        return low
    return high if value > high else value


@inline_kernel
def wrapped(angle: float) -> float:
    """The same angle, between -180 and 180."""
    return angle - 360.0 * float(np.floor(angle * (1 / 360) + 0.5))


def _fit(function: Callable[[Any], Any], largest: float) -> Array[float]:
    """The polynomial in x² that is nearest to an even function, lowest power first.

    These are several times as quick as the C library, and far finer than the game's own angles.
    """
    series = Chebyshev.interpolate(lambda x2: function(np.sqrt(x2)), _TERMS - 1, [0, largest**2])
    return Array.of(float, series.convert(kind=Polynomial).coef)


_COSINE = _fit(lambda turns: np.cos(2 * np.pi * turns), 0.5)
_SINE = _fit(lambda turns: np.sin(2 * np.pi * turns) / turns, 0.5)
_ARCTANGENT = _fit(lambda slope: np.degrees(np.arctan(slope)) / slope, 1.0)


@inline_kernel
def _evaluate(terms: Annotated[Array[float], _TERMS], x: float) -> float:
    """In pairs, which the processor works on side by side (Estrin's scheme)."""
    square, fourth = x**2, x**4
    low = terms[0] + terms[1] * square + (terms[2] + terms[3] * square) * fourth
    high = terms[4] + terms[5] * square + (terms[6] + terms[7] * square) * fourth
    return low + high * fourth**2


@inline_kernel
def heading(angle: float) -> Vec:
    """The level unit vector at an angle: its cosine and sine."""
    turns = angle * (1 / 360)
    turns -= float(np.rint(turns))
    return Vec(_evaluate(_COSINE, turns), _evaluate(_SINE, turns) * turns, 0.0)


@inline_kernel
def _angle_of(x: float, y: float) -> float:
    is_steep = abs(y) > abs(x)
    slope = abs(x if is_steep else y) / (abs(y if is_steep else x) + 1e-300)
    angle = _evaluate(_ARCTANGENT, slope)
    angle = 90.0 - angle * slope if is_steep else angle * slope
    return math.copysign(180.0 - angle if x < 0.0 else angle, y)


@inline_kernel
def facing(yaw: float, pitch: float) -> Vec:
    tilt = heading(pitch)
    return raised(heading(yaw) * tilt.x, -tilt.y)


@inline_kernel
def yaw_of(v: Vec) -> float:
    return _angle_of(v.x, v.y)


@inline_kernel
def pitch_of(v: Vec) -> float:
    return -_angle_of(length(flat(v)), v.z)
