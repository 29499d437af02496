"""Numba's compiler, told to optimise once, at the end.

Left alone it optimises and emits machine code for every small rule function, each with all that it calls.
"""

from typing import Any

import numba
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.errors import TypingError
from numba.core.typed_passes import NopythonTypeInference

from workbench.simulation.compiler.shapes import fits


class _Unoptimised(JITCodeLibrary):
    """A function that is only ever linked into another."""

    @property
    def codegen(self) -> Any:
        return _NoMachineCode(self._codegen)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.blocks and "4nextE" in function.name:  # a generator's body, which forceinline misses
                function.attributes.add("alwaysinline")
            if function.blocks:
                function.attributes.add("noimplicitfloat")  # loops here run a few times: vectorising only bloats them
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _NoMachineCode:
    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: object) -> None:
        pass


@register_pass(mutates_CFG=False, analysis_only=True)
class _NoQuietCasts(AnalysisPass):
    """Numba would store 2.5 in a whole-number field as 2, and 2 in a flag as True."""

    _name = "workbench_no_quiet_casts"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for store in block.find_insts(ir.SetAttr):
                if not fits(state.typemap[store.value.name], state.calltypes[store].args[1]):
                    raise TypingError(f"{store.attr} is given another type", store.loc)
        return False


class _Pipeline(Compiler):
    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        passes.add_pass_after(_NoQuietCasts, NopythonTypeInference)
        passes.finalize()
        return [passes]

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "rule")


def options(inline: bool) -> dict[str, Any]:
    # Never cache=True: Numba's disk cache would run an old rule after an edit.
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return {"boundscheck": True, "pipeline_class": _Pipeline, "forceinline": inline, **wrappers}


def jit(function: Any, inline: bool = True) -> Any:
    return numba.njit(**options(inline))(function)
