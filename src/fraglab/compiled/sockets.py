"""The C library's `recv` and `send`, for kernels: (socket, address, size, flags) gives a size."""

from collections.abc import Callable

from numba import types

_SIGNATURE = types.ssize_t(types.intc, types.uintp, types.size_t, types.intc)

receive: Callable[[int, int, int, int], int] = types.ExternalFunction("recv", _SIGNATURE)
send: Callable[[int, int, int, int], int] = types.ExternalFunction("send", _SIGNATURE)
