"""Numba's compiler, told to optimise once, at the end.

Left alone it optimises and emits machine code for every small rule function, each with all that it calls.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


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


class _Pipeline(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "rule")


def options(inline: bool) -> dict[str, Any]:
    # Never cache=True: Numba's disk cache would run an old rule after an edit.
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return {"boundscheck": True, "pipeline_class": _Pipeline, "forceinline": inline, **wrappers}


def jit(function: Any, inline: bool = True) -> Any:
    return numba.njit(**options(inline))(function)
