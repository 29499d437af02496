"""LLVM's text as a function that Python can call. This is the only file that uses Numba's internals (`numba.core`).

Numba's code generator is set up for this machine's processor and C library, and optimises the text and loads it. Its
front end is not used, because it gives an answer where Python raises, overflows or changes a type.
"""

import ctypes
from typing import Any

from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target


def machine_code(text: str, name: str, parameters: int) -> Any:
    """A function from so many 64-bit whole numbers to one, which lets other threads run meanwhile."""
    with global_compiler_lock:
        codegen = cpu_target.target_context.codegen()
        module = binding.parse_assembly(text)
        module.triple, module.data_layout = binding.get_process_triple(), str(codegen.target_data)
        module.verify()
        library = codegen.create_library(name)
        library.add_llvm_module(module)
        library.finalize()
        function: Any = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (parameters + 1))(library.get_pointer_to_function(name))
    function.library = library  # which owns the code
    return function
