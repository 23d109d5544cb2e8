"""Vector and angle arithmetic. Angles are in degrees; positive pitch looks down."""

import math

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel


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


@kernel
def facing(yaw: float, pitch: float) -> Vec:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return Vec(math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), -math.sin(pitch))


@inline_kernel
def yaw_of(v: Vec) -> float:
    return math.degrees(math.atan2(v.y, v.x))


@inline_kernel
def pitch_of(v: Vec) -> float:
    return -math.degrees(math.atan2(v.z, length(flat(v))))


@inline_kernel
def wrapped(angle: float) -> float:
    """The same angle, between -180 and 180."""
    return angle - 360.0 * math.floor(angle / 360.0 + 0.5)
