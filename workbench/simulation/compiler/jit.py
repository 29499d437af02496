"""LLVM's text as a function that Python can call. This is the only file that uses Numba's internals (`numba.core`).

Numba's code generator is set up for this machine's processor and C library, and optimises the text and loads it. Its
front end is not used, because it gives an answer where Python raises, overflows or changes a type.

Machine code is filed under a hash of all that it is made from, so none can be stale.
"""

import ctypes
import hashlib
from typing import Any

import llvmlite
import numba
from llvmlite import binding
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from workbench.simulation.compiler import disk_cache

SETTINGS = ("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "LLVM_REFPRUNE_PASS", "LLVM_REFPRUNE_FLAGS", "USING_SVML")
FORMAT = 1  # raise it with any change to `_compile` or `_load`
_libraries: dict[str, Any] = {}  # which own the code


def machine_code(text: str, name: str, parameters: int) -> Any:
    """A function from so many 64-bit whole numbers to one, which lets other threads run meanwhile."""
    with global_compiler_lock:
        codegen = cpu_target.target_context.codegen()
        key = hashlib.sha256(repr((_made_by(codegen), name, text)).encode()).hexdigest()
        symbol = f"{name}_{key}"  # one process has one set of names
        if key not in _libraries:
            if kept := disk_cache.read(key):
                _libraries[key] = _load(codegen, symbol, kept)
            else:
                _libraries[key], kept = _compile(codegen, text, name, symbol)
                disk_cache.write(key, kept)
        address = _libraries[key].get_pointer_to_function(symbol)
    if not address:
        raise LookupError(f"the machine code has no {name}")
    return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (parameters + 1))(address)


def _made_by(codegen: Any) -> object:
    versions = FORMAT, numba.__version__, llvmlite.__version__, binding.llvm_version_info
    return versions, codegen.magic_tuple(), [getattr(config, name) for name in SETTINGS]  # the system, CPU and features


def _compile(codegen: Any, text: str, name: str, symbol: str) -> tuple[Any, bytes]:
    module = binding.parse_assembly(text)
    module.triple, module.data_layout = binding.get_process_triple(), str(codegen.target_data)
    module.get_function(name).name = symbol
    module.verify()
    library = codegen.create_library(symbol)
    library.enable_object_caching()
    library.add_llvm_module(module)
    library.finalize()
    return library, library._get_compiled_object()


def _load(codegen: Any, symbol: str, code: bytes) -> Any:
    # Numba wants the module too, but only to learn what names it defines.
    names = binding.parse_assembly(f"define void @{symbol}() {{ ret void }}").as_bitcode()
    return codegen.unserialize_library((symbol, "object", (code, names)))
