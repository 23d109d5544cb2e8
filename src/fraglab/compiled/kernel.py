"""The decorator that every compiled function wears.

Left to itself, Numba optimises and assembles each function together with all that it calls, so a
call tree ten deep is compiled ten times over. Here a kernel that another kernel calls is only
translated. The whole tree is optimised once, when Python calls its root, and that is cached.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

from filelock import FileLock, Timeout
from numba import njit
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from fraglab.compiled.lowering import numba_type
from fraglab.compiled.store import KernelStore
from fraglab.files.cache import writing_in_cache

F = TypeVar("F", bound=Callable[..., Any])

LOADING_SECONDS = 3  # whoever holds a kernel for longer is compiling it

log = logging.getLogger(__name__)

_OPTIONS = {
    "_nrt": False,  # no reference counts, and any allocation is a compile error
    "error_model": "numpy",
    "fastmath": {"contract", "arcp"},  # fused multiply-adds, and products in place of quotients
    "no_cfunc_wrapper": True,
}


def kernel(function: F) -> F:
    """Compile `function` on first use, for the one signature that its annotations give."""
    return cast(F, _Kernel(function, inline=False))


def inline_kernel(function: F) -> F:
    """A kernel that is always inlined into its callers."""
    return cast(F, _Kernel(function, inline=True))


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
        # Without the GIL, workers can be threads.
        compiled = njit(nogil=True, pipeline_class=_RootCompiler, **_OPTIONS)(self._function)
        compiled._cache = store = KernelStore(self._function)
        with _taking_turns(store.path):
            return compiled.compile(self._signature)

    @cached_property
    def _part(self) -> Any:
        options = {**_OPTIONS, "nopython": True, "no_cpython_wrapper": True}
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), options)
        flags.no_compile, flags.forceinline = True, self._inline
        return compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            self._function,
            self._signature.args,
            self._signature.return_type,
            flags,
            locals={},
            library=_Part(cpu_target.target_context.codegen(), self._function.__name__),
        )

    def _emit_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs([self._part.library])
        return context.call_internal(builder, self._part.fndesc, signature, args)


class _Part(JITCodeLibrary):
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Root(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"  # frees LLVM to change how it is called
        super()._optimize_final_module()


class _RootCompiler(compiler.Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        _announce_compiling()
        self.state.library = _Root(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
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
