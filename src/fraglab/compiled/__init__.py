"""What compiled code is written with: the @kernel decorator, structs, vectors and randomness."""

from fraglab.compiled.kernel import inline_kernel, kernel
from fraglab.compiled.lanes import Lanes
from fraglab.compiled.struct import (
    F32,
    I32,
    U8,
    U16,
    Array,
    Eight,
    Pool,
    Struct,
    clear,
    overlay,
    scratch,
)
from fraglab.compiled.vec import UP, ZERO, Vec

__all__ = [
    "F32",
    "I32",
    "U8",
    "U16",
    "UP",
    "ZERO",
    "Array",
    "Eight",
    "Lanes",
    "Pool",
    "Struct",
    "Vec",
    "clear",
    "inline_kernel",
    "kernel",
    "overlay",
    "scratch",
]
