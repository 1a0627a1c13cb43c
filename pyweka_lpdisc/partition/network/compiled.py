"""How kernels are compiled: once, with a word to the user, and kept on disk where possible.

This file and `lanes.py` use Numba's inner parts, which is why its version has an upper bound.
"""

import hashlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])

# Kernels are handed their arrays, so they need no reference counting, which is slow in hot loops.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_FINGERPRINT = hashlib.sha256(_SOURCES).hexdigest()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache that is stale, damaged or unwritable costs a compile, and nothing else."""

    announced = False

    def __init__(self, function: Callable[..., Any]) -> None:
        with suppress(RuntimeError):  # no folder is writable
            super().__init__(function)
            # Numba would notice a change only in the kernel's own file.
            self._cache_file._source_stamp = _FINGERPRINT

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            found = super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            found = None
            with suppress(Exception):
                self.flush()
        if found is None and not _ForgivingCache.announced and sys.stderr:
            _ForgivingCache.announced = True
            print("lpdisc: compiling the solver for this machine (first use)", file=sys.stderr)
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


@contextmanager
def _keeping_ctrl_c() -> Iterator[None]:
    """Ctrl-C may land in a callback from LLVM, where Python would report it and carry on."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    swallowed: list[Any] = []
    usual, sys.unraisablehook = sys.unraisablehook, swallowed.append
    try:
        yield
    finally:
        sys.unraisablehook = usual
        for each in swallowed:
            if each.exc_type is KeyboardInterrupt:
                raise KeyboardInterrupt
            usual(each)


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    compiled = njit(**_OPTIONS)(function)
    compiled._cache = _ForgivingCache(function)
    compiled.compile = _keeping_ctrl_c()(compiled.compile)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
