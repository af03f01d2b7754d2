"""From LLVM's assembly language to machine code in this process."""

from __future__ import annotations

import functools
import threading
from typing import Any

import attrs
import llvmlite
import llvmlite.binding as llvm

from cgt.native.compiler.program import ENTRY
from cgt.native.runtime import cache

_LLVM = threading.Lock()


@attrs.frozen
class MachineCode:
    address: int
    _engine: Any
    """Owns the memory that ``address`` points into."""


@functools.lru_cache(maxsize=32)
def load(text: str) -> MachineCode:
    """Compile a module, or fetch what it compiled to before.

    The text is the key, and every rule, helper and constant has left its mark there, so nothing
    stale can be fetched.
    """
    key = cache.key(llvmlite.__version__, *_host(), text)
    with _LLVM:
        return _load(key, text)


def _load(key: str, text: str) -> MachineCode:
    code = cache.read(key)
    if code is None:
        code = _compile(text)
        cache.write(key, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return MachineCode(engine.get_function_address(ENTRY), engine)


@functools.cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # Not every system can tell.
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine() -> Any:
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu=cpu, features=features, opt=2, jit=True)


def _compile(text: str) -> bytes:
    machine = _target_machine()
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # The loops are short, so widening them costs compile time and gains nothing.
    tuning.loop_vectorization = tuning.loop_interleaving = tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))
