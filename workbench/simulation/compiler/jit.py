"""Turns LLVM's text into a function that Python can call, through llvmlite's public interface.

Machine code is cached under a hash of everything that it is made from, so none can be stale.
"""

import ctypes
import hashlib
import sys
import threading
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding

from workbench.simulation.compiler import disk_cache

FORMAT = 3  # raise it with any change to `_compile` or `_load`
OPTIMISATION = 3

_engines: dict[str, Any] = {}  # each owns its machine code, which is freed with it
_lock = threading.Lock()


def machine_code(text: str, name: str, parameters: int) -> Any:
    """Give the function `name`, which takes and returns 64-bit integers, and releases the GIL while it runs."""
    with _lock:
        made_by = FORMAT, OPTIMISATION, llvmlite.__version__, binding.llvm_version_info, _host()
        key = hashlib.sha256(repr((made_by, name, text)).encode()).hexdigest()
        if key not in _engines:
            if not (code := disk_cache.read(key)):
                disk_cache.write(key, code := _compile(text))
            _engines[key] = _load(code)
        address = _engines[key].get_function_address(name)
    if not address:
        raise LookupError(f"the machine code has no {name}")
    return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (parameters + 1))(address)


@cache
def _host() -> tuple[str, str, str]:
    """Start LLVM, and give this machine's target triple, processor and processor features."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    if sys.platform == "win32":  # which may also have loaded an older C library, whose `pow` is not Python's
        binding.load_library_permanently("ucrtbase.dll")
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    return binding.get_process_triple(), binding.get_host_cpu_name(), features


def _target_machine() -> Any:
    triple, processor, features = _host()
    target = binding.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"  # as MCJIT needs
    return target.create_target_machine(processor, features, OPTIMISATION, relocation, "jitdefault", jit=True)


def _compile(text: str) -> bytes:
    """Optimise the text, and give it as an object file."""
    machine, module = _target_machine(), binding.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = binding.create_pipeline_tuning_options(OPTIMISATION)
    options.loop_unrolling = False  # since a game's loops go round a few times
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _load(code: bytes) -> Any:
    """Link an object file into an execution engine of its own, so that its names clash with no other's."""
    machine, empty = _target_machine(), binding.parse_assembly("")
    empty.triple = machine.triple
    engine = binding.create_mcjit_compiler(empty, machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
