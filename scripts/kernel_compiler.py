"""Compile a kernel with Numba, to an object file.

This is the only place that knows how Numba passes arguments. The range of Numba is pinned for
that, and `kernel_checks.py` checks every function that is made here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
from llvmlite import binding
from numba import types
from numba.extending import register_jitable

import scripts.kernel_lanes  # noqa: F401
from pyweka_lpdisc.machine import (
    BASELINE,
    HELPERS,
    ArrayType,
    Kernel,
    KernelError,
    Variant,
)

# Kernels are handed their arrays, so they need no reference counting and no part of Numba to run.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@dataclass
class _Entry:
    """The C function that reads the words of a call and passes them on as Numba wants them."""

    variant: Variant
    code: str = ""
    """The types, spelled as `machine._pack` spells those of values."""
    instructions: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    n_words: int = 0

    def add(self, declared: Any) -> Any:
        """Take one more value of this declared type, and return Numba's type for it."""
        if get_origin(declared) is Annotated:
            return self._add_array(get_args(declared)[1])
        if get_origin(declared) is tuple:
            return types.BaseTuple.from_types(self.add_all(get_args(declared)))
        if hasattr(declared, "_fields"):
            hints = get_type_hints(declared, include_extras=True)
            fields = [self.variant.get(name, hint) for name, hint in hints.items()]
            return types.BaseTuple.from_types(self.add_all(fields), declared)
        if declared is None:
            self.code += "N"
            self.arguments.append("ptr null")
            return types.none
        if declared is float:
            self.code += "F"
            self.arguments.append(f"double {self._next_word('double')}")
            return types.float64
        if declared is int:
            self.code += "I"
            self.arguments.append(f"i64 {self._next_word('i64')}")
            return types.int64
        raise KernelError(f"a kernel cannot be declared with {declared}")

    def add_all(self, declared: Sequence[object]) -> list[Any]:
        self.code += "T"
        numba_types = [self.add(part) for part in declared]
        self.code += "E"
        return numba_types

    def _add_array(self, array: ArrayType) -> Any:
        self.code += array.code
        address = self._next_word("ptr")
        shape = [self._next_word("i64") for _ in range(array.ndim)]
        strides = [str(array.dtype.itemsize)]
        size = shape[0]
        for length in reversed(shape[1:]):
            strides.insert(0, self._value(f"mul i64 {length}, {strides[0]}"))
            size = self._value(f"mul i64 {length}, {size}")
        no_owners = ["ptr null", "ptr null"]
        self.arguments += [*no_owners, f"i64 {size}", f"i64 {array.dtype.itemsize}"]
        self.arguments += [f"ptr {address}", *(f"i64 {value}" for value in shape + strides)]
        return types.Array(numba.from_dtype(array.dtype), array.ndim, "C")

    def _next_word(self, kind: str) -> str:
        place = self._value(f"getelementptr i64, ptr %words, i64 {self.n_words}")
        self.n_words += 1
        return self._value(f"load {kind}, ptr {place}, align 1")

    def _value(self, instruction: str) -> str:
        name = f"%v{len(self.instructions)}"
        self.instructions.append(f"{name} = {instruction}")
        return name

    def text(self, symbol: str, callee: str) -> str:
        arguments = ", ".join(["ptr %results", "ptr %exception", *self.arguments])
        lines = [
            f"define i32 @{symbol}(ptr %words, ptr %results) {{",
            "%exception = alloca ptr",
            *self.instructions,
            f'%status = call i32 @"{callee}"({arguments})',
            "ret i32 %status",
            "}",
        ]
        return "\n".join(lines)


def compiled_variants(kernel: Kernel[..., object]) -> Iterator[tuple[str, str]]:
    """Yield each variant's symbol, and its code in LLVM's language."""
    numba.config.DISABLE_JIT = False
    while HELPERS:
        register_jitable(forceinline=True, **_OPTIONS)(HELPERS.pop())
    hints = get_type_hints(kernel.python, include_extras=True)
    del hints["return"]
    for variant in kernel.variants:
        entry = _Entry(variant)
        signature = tuple(entry.add_all(list(hints.values())))
        dispatcher = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(kernel.python)
        dispatcher.compile(signature)
        compiled = dispatcher.overloads[signature]
        symbol = f"{kernel.name}_{entry.code}"
        callee = compiled.fndesc.llvm_func_name
        module = binding.parse_assembly(
            compiled.library.get_llvm_str() + entry.text(symbol, callee)
        )
        _require_callable(module, callee, entry)
        for part in (*module.functions, *module.global_variables):
            if not part.is_declaration and part.name != symbol:
                part.linkage = "internal"
        yield symbol, str(module)


def _require_callable(module: Any, callee: str, entry: _Entry) -> None:
    taken = [str(argument.type) for argument in module.get_function(callee).arguments]
    passed = ["ptr", "ptr", *(argument.split()[0] for argument in entry.arguments)]
    if taken != passed:
        raise KernelError(f"Numba {numba.__version__} passes arguments in another way")


def object_file(code: str, triple: str, level: str) -> bytes:
    """Return the machine code for a platform, at one level of its instructions."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    processor = "" if level == BASELINE else level
    target = binding.Target.from_triple(triple)
    machine = target.create_target_machine(processor, opt=3, reloc="pic", codemodel="small")
    module = binding.parse_assembly(code)
    module.triple = triple
    module.data_layout = str(machine.target_data)
    return bytes(machine.emit_object(module))
