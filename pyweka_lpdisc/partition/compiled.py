"""How kernels are compiled: once, with a word to the user, and kept on disk where possible."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

# Kernels are handed their arrays, so they need no reference counting, which is slow in hot loops.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    try:
        return cast(F, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable, so every process compiles for itself
        return cast(F, njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith(__package__) and sys.stderr:
            self.said = True
            print("lpdisc: compiling the solver for this machine (first use)", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
