"""Optimise a kernel and its helpers once, as a whole program.

Numba would optimise each helper and make machine code of it, then again inside its caller, and so
on up to the kernel. That doubles the time to compile, for code that never runs.
"""

from types import SimpleNamespace
from typing import Any, ClassVar

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_MOST_INLINED_BLOCKS = 12  # About one loop, before it is optimised.


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    """Its code waits, as written, for a kernel to link it."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _KernelLibrary(_Library):
    def finalize(self) -> None:
        module = self._final_module
        own = {variable.name for variable in module.global_variables}
        entries = {function.name for function in module.functions if not function.is_declaration}
        self._link()
        # Python needs only the entry point, so the rest may be inlined or dropped.
        for function in module.functions:
            if not function.is_declaration and not function.name.startswith("_ZN7cpython"):
                function.linkage = Linkage.internal
                if function.name not in entries and _is_large(function):
                    function.add_function_attribute("noinline")
        for variable in module.global_variables:
            if variable.linkage == Linkage.common and variable.name not in own:
                variable.linkage = Linkage.internal
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
        self._finalize_final_module()

    def _link(self) -> None:
        """Numba's own functions come last, since linking leaves out those not yet called."""
        callers: list[_Library] = [self]
        numbas = {}
        for caller in callers:
            for called in caller._linking_libraries:
                if not isinstance(called, _HelperLibrary):
                    numbas[called] = called._get_module_for_linking()
                elif called not in callers:
                    callers.append(called)
        for module in *(helper._final_module for helper in callers[1:]), *numbas.values():
            self._final_module.link_in(module, preserve=True)


def _is_large(function: Any) -> bool:
    """Inlining such a helper saves nothing when it runs, and is slow to optimise."""
    may_stay = b"alwaysinline" not in b" ".join(function.attributes)
    return may_stay and len([*function.blocks]) > _MOST_INLINED_BLOCKS


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class HelperCompiler(Compiler):  # type: ignore[misc]
    # Numba would compile a helper again for each caller's options.
    _compiled: ClassVar[dict[Any, Any]] = {}

    def compile_extra(self, function: Any) -> Any:
        key = function, self.state.args
        if key not in self._compiled:
            self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__name__)
            self._compiled[key] = super().compile_extra(function)
        return self._compiled[key]._replace(metadata={})  # Each use records its timers there.
