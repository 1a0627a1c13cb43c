"""Run kernels as machine code, which is compiled once and then loaded without Numba.

The build compiles every kernel. Code that is absent, stale or damaged is compiled again, into the
user's cache. If that fails, or under NUMBA_DISABLE_JIT=1, a kernel runs as the Python that it is.
"""

import ctypes
import hashlib
import os
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from pyweka_lpdisc.bundled import KERNELS, user_cache

F = TypeVar("F", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []
_loading = threading.Lock()
_loaded: dict[tuple[Any, ...], Any] = {}
_can_compile = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"
_POINTER = ctypes.c_void_p


def is_available() -> bool:
    return _can_compile


def inlined(function: F) -> F:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


def kernel(function: F) -> F:
    """Mark a function that Python calls. It takes numbers, arrays, None and tuples of these."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        words: list[Any] = []
        key = (function, _flatten(arguments, words))
        if _can_compile and key not in _loaded:
            with _loading:
                _loaded[key] = _loaded.get(key) or _load(function, key[1], arguments, words)
        if not _can_compile:
            with np.errstate(all="ignore"):
                return function(*arguments)
        run, returns, _ = _loaded[key]
        result = ctypes.create_string_buffer(32)
        run(result, ctypes.byref(_POINTER()), *words)
        found = struct.unpack_from(returns, result)
        return found[0] if len(found) == 1 else found

    return cast(F, call)


def _flatten(value: Any, words: list[Any]) -> str:
    """Append the value as compiled code takes it, and return a name for its type."""
    if isinstance(value, np.ndarray):
        words += (None, None, value.size, value.itemsize, value.ctypes.data)
        words += value.shape + value.strides
        return f"{value.dtype.char}{value.ndim}{'' if value.flags.c_contiguous else 'A'}"
    if isinstance(value, tuple):
        return f"({','.join([_flatten(each, words) for each in value])})"
    words.append(
        value if value is None else float(value) if isinstance(value, float) else int(value)
    )
    return type(words[-1]).__name__


def _load(function: Any, types: str, arguments: tuple[Any, ...], words: list[Any]) -> Any:
    global _can_compile
    try:
        import llvmlite.binding as llvm

        identity = f"{_fingerprint()} {llvm.get_process_triple()} {_processor()} {types}"
        name = f"{function.__name__}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        content = _read(KERNELS / name) or _read(cache_folder() / name)
        symbol, returns, code = (content or _compile(function, arguments, name)).split(b"\n", 2)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        kinds = (ctypes.c_double if isinstance(word, float) else _POINTER for word in words)
        signature = ctypes.CFUNCTYPE(ctypes.c_int, _POINTER, _POINTER, *kinds)
        return signature(engine.get_function_address(symbol.decode())), returns, engine
    except Exception as error:  # another version of Numba may fail in any way
        _can_compile = False
        _say(f"the solver could not be compiled ({error!r:.200}), so it is slower")
        return None


def _compile(function: Any, arguments: tuple[Any, ...], name: str) -> bytes:
    from pyweka_lpdisc.partition.kernels.compiler import machine_code

    _say("compiling the solver for this machine (first use)")
    content = machine_code(function, arguments)
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        (cache_folder() / name).write_bytes(hashlib.sha256(content).digest() + content)
    return content


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None
    return None


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache(), f"kernels-{_fingerprint()}")


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(_processor(), opt=3, jit=True)


@cache
def _processor() -> str:
    """A family and not a model, so that what one machine has built serves the next."""
    import llvmlite.binding as llvm

    has = llvm.get_host_cpu_features().get
    if not all(map(has, ("avx2", "bmi2", "fma", "lzcnt", "movbe", "f16c"))):
        return ""
    return "x86-64-v4" if all(has(f"avx512{each}") for each in ("bw", "dq", "vl")) else "x86-64-v3"


@cache
def _fingerprint() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:16]


@cache
def _say(message: str) -> None:
    if sys.stderr:
        print(f"lpdisc: {message}", file=sys.stderr)
