"""The decorator that every compiled function wears."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

from filelock import FileLock, Timeout
from numba import njit
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from fraglab.compiled.lowering import numba_type
from fraglab.compiled.store import KernelStore
from fraglab.compiled.translation import OPTIONS, RootCompiler, translate
from fraglab.files.cache import writing_in_cache

F = TypeVar("F", bound=Callable[..., Any])

LOADING_SECONDS = 3  # whoever holds a kernel for longer is compiling it

log = logging.getLogger(__name__)


def kernel(function: F) -> F:
    """Compile `function` on first use, for the one signature that its annotations give.

    Unless it is short, other kernels call it and do not inline it, which keeps compiling quick.
    """
    return cast(F, _Kernel(function, inline=False))


def inline_kernel(function: F) -> F:
    """A kernel that is always inlined into its callers."""
    return cast(F, _Kernel(function, inline=True))


def address_of(function: Callable[..., Any]) -> int:
    """Of a kernel's machine code, which takes Numba's own calling convention."""
    compiled = cast(_Kernel, function).compiled
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


class _Kernel:
    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self._function, self._inline = function, inline
        template = {"key": self, "generic": lambda _, args, keywords: self._signature}
        infer_global(self, types.Function(type(function.__name__, (AbstractTemplate,), template)))
        lower_builtin(self, types.VarArg(types.Any))(lambda *site: self._emit_call(*site))

    def __call__(self, *args: Any) -> Any:
        return self._root(*args)

    @cached_property
    def _signature(self) -> Any:
        hints = get_type_hints(self._function, include_extras=True)
        return numba_type(hints.pop("return"))(*map(numba_type, hints.values()))

    @cached_property
    def _root(self) -> Any:
        return self.compiled.entry_point

    @cached_property
    def compiled(self) -> Any:
        # Without the GIL, workers can be threads.
        dispatcher = njit(nogil=True, pipeline_class=_AnnouncedCompiler, **OPTIONS)(self._function)
        dispatcher._cache = store = KernelStore(self._function)
        with _taking_turns(store.path):
            dispatcher.compile(self._signature)
        return dispatcher.overloads[self._signature.args]

    @cached_property
    def _part(self) -> Any:
        return translate(self._function, self._signature, self._inline)

    def _emit_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs(self._part.library.with_callees())
        return context.call_internal(builder, self._part.fndesc, signature, args)


class _AnnouncedCompiler(RootCompiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        _announce_compiling()
        return super().compile_extra(function)


@contextmanager
def _taking_turns(path: Path) -> Iterator[None]:
    """Of several processes that start together, one compiles, and the others wait for it."""
    with global_compiler_lock, writing_in_cache(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock"))
        try:
            lock.acquire(timeout=LOADING_SECONDS)
        except Timeout:
            _announce_compiling()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


@cache
def _announce_compiling() -> None:
    log.info("Compiling. This happens once, and takes up to a minute.")
