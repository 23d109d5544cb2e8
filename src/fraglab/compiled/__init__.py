"""What compiled code is written with: the @kernel decorator, structs, vectors and randomness."""

from fraglab.compiled.kernel import inline_kernel, kernel
from fraglab.compiled.struct import F32, I32, U8, U16, Array, Pool, Struct
from fraglab.compiled.vec import UP, ZERO, Vec

__all__ = [
    "F32",
    "I32",
    "U8",
    "U16",
    "UP",
    "ZERO",
    "Array",
    "Pool",
    "Struct",
    "Vec",
    "inline_kernel",
    "kernel",
]
