"""The decorator that every compiled function wears."""

import logging
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar, cast, get_type_hints

from numba.core import config
from numba.core.registry import CPUDispatcher

from fraglab.compiled.lowering import numba_type
from fraglab.compiled.sources import source_digest
from fraglab.files import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger(__name__)

_OPTIONS = {
    "nopython": True,
    "nogil": True,  # so that workers can be threads
    "_nrt": False,  # no reference counts, and any allocation is a compile error
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: F) -> F:
    """Compile `function` on first use, for the one signature that its annotations give."""
    return cast(F, _Kernel(function, _OPTIONS))


def inline_kernel(function: F) -> F:
    """A kernel that is always inlined into its callers."""
    return cast(F, _Kernel(function, {**_OPTIONS, "forceinline": True}))


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=dict(options))
        # Numba's own cache would miss a change to a callee or a constant in another file.
        version = source_digest(function.__module__) + ("-checked" if config.BOUNDSCHECK else "")
        usual, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder() / "kernels" / version)
        try:
            self.enable_caching()
        finally:
            config.CACHE_DIR = usual

    @cached_property
    def _declared(self) -> Any:
        hints = get_type_hints(self.py_func, include_extras=True)
        return numba_type(hints.pop("return"))(*map(numba_type, hints.values()))

    def compile(self, signature: Any) -> Any:
        return super().compile(self._declared)

    def add_overload(self, compiled: Any) -> None:
        super().add_overload(compiled)
        if self._cache_misses:
            _announce_compiling()


@cache
def _announce_compiling() -> None:
    log.info("Compiling the arena. This happens once, and takes about a minute.")
