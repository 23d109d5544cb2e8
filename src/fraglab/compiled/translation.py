"""From a kernel's Python to machine code, with less work than Numba would do.

Left to itself, Numba optimises and assembles each function together with all that it calls, so a
call tree ten deep is compiled ten times over. Here a kernel that another kernel calls is a part,
which is only translated. The parts are linked and optimised once, in the root that Python calls.
"""

import dis
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

OPTIONS = {
    "_nrt": False,  # no reference counts, and any allocation is a compile error
    "error_model": "numpy",
    "fastmath": {"contract", "arcp"},  # fused multiply-adds, and products in place of quotients
    "no_cfunc_wrapper": True,
}

# LLVM would fold any function with one caller into it, and optimise the whole again at each level.
LONGEST_INLINED = 60  # Python instructions
BUNDLE = 24  # parts

# Numba's other passes serve closures, arrays, `with` and reference counts.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


def translate(function: Callable[..., Any], signature: Any, inline: bool) -> Any:
    options = {**OPTIONS, "nopython": True, "no_cpython_wrapper": True}
    flags = cpu_target.options.parse_as_flags(compiler.Flags(), options)
    flags.no_compile, flags.forceinline = True, inline
    part = compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        function,
        signature.args,
        signature.return_type,
        flags,
        locals={},
        library=_Part(cpu_target.target_context.codegen(), function.__name__),
        pipeline_class=_Translator,
    )
    if not inline and len(list(dis.get_instructions(function))) > LONGEST_INLINED:
        part.library.get_function(part.fndesc.llvm_func_name).add_function_attribute("noinline")
    return part


class _Translator(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


class RootCompiler(_Translator):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Root(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        with _without_collecting(), _remembering_calls(self.state.typingctx):
            return super().compile_extra(function)


class _Unoptimised(JITCodeLibrary):
    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Part(_Unoptimised):
    def finalize(self) -> None:
        self._finalized = True

    def with_callees(self) -> list[Any]:
        """Each comes after a caller, since LLVM links only what has been asked for."""
        return list(dict.fromkeys([self, *self._linking_libraries]))


class _Root(_Unoptimised):
    def finalize(self) -> None:
        """Each link costs as much as all that is linked already, so the parts come in bundles."""
        libraries = list(dict.fromkeys(self._linking_libraries))
        parts = [each for each in libraries if isinstance(each, _Part)]
        bundles = [self._bundle(parts[at : at + BUNDLE]) for at in range(0, len(parts), BUNDLE)]
        self._linking_libraries = bundles + [each for each in libraries if each not in parts]
        super().finalize()

    def _bundle(self, parts: list[_Part]) -> _Part:
        bundle = _Part(self._codegen, "bundle")
        for part in parts:
            bundle._final_module.link_in(part._final_module, preserve=True)
        bundle.finalize()
        return bundle

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"  # frees LLVM to change how it is called
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


@contextmanager
def _remembering_calls(typing: Any) -> Iterator[None]:
    """Numba would try every form of an operator afresh, each time that it meets one."""
    resolve = typing.resolve_function_type
    remembered = cache(lambda function, args: resolve(function, args, {}))
    typing.resolve_function_type = lambda function, args, keywords: (
        resolve(function, args, keywords) if keywords else remembered(function, tuple(args))
    )
    try:
        yield
    finally:
        typing.resolve_function_type = resolve


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Nearly all that the compiler makes lasts, so a search for garbage would be time lost."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
