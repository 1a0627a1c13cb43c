"""A digest of data, settings or code, which stays the same from one run of Python to the next."""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np

from pyweka_lpdisc.data.dataset import Dataset

_CHANGES = {"append", "extend", "add", "update", "setdefault", "insert"}


def data_checksum(data: Dataset) -> str:
    digest = hashlib.sha256(repr((data.header.attributes, data.header.class_name)).encode())
    for column in (*(data.columns[name] for name in data.header.names), data.row_weights):
        values = np.where(column == column, column, np.nan) if column.dtype.kind == "f" else column
        digest.update(
            repr(values.tolist()).encode() if values.dtype == object else values.tobytes()
        )
    return digest.hexdigest()


def fingerprint(value: Any) -> str:
    """A user's function counts with its body, and with the values and functions that it reads."""
    return hashlib.sha256(repr(_plain(value, ())).encode()).hexdigest()


def _plain(value: Any, above: tuple[int, ...]) -> Any:
    if value is None or isinstance(value, str | bytes | int | float):
        return value
    if id(value) in above:
        return "itself"
    plain = partial(_plain, above=(*above, id(value)))
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, Mapping | set | frozenset):
        items = value.items() if isinstance(value, Mapping) else value
        return sorted(repr(plain(each)) for each in items)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, plain(value.co_consts)
    if isinstance(value, ModuleType | FunctionType | type):
        return _installed(value) or plain(_own_code(value))
    if isinstance(value, partial):
        return plain((value.func, value.args, value.keywords))
    if isinstance(value, MethodType):
        return plain((value.__func__, value.__self__))
    if hasattr(value, "get_params"):
        return plain((type(value), value.get_params(deep=False)))
    if is_dataclass(value) or (hasattr(value, "__dict__") and not _installed(type(value))):
        return plain((type(value), vars(value)))
    if wrapped := getattr(value, "__wrapped__", None):
        return plain(wrapped)
    with suppress(Exception):  # what cannot be pickled, such as an open file, is no setting
        return joblib.hash(value)
    return type(value).__name__


def _installed(code: Any) -> tuple[str, ...] | None:
    """The name and version of a library's module, class or function. None for a user's own."""
    name = code.__name__ if isinstance(code, ModuleType) else str(code.__module__)
    top = name.partition(".")[0]
    place = str(getattr(package := sys.modules.get(top), "__file__", ""))
    is_library = top in sys.stdlib_module_names or top == "pyweka_lpdisc" or "-packages" in place
    if not is_library or top == "__main__":
        return None
    return name, getattr(code, "__qualname__", ""), str(getattr(package, "__version__", ""))


def _own_code(code: Any) -> Any:
    if not isinstance(code, FunctionType):
        members = {
            n: getattr(v, "__func__", v)
            for n, v in vars(code).items()
            if n[0] != "_" or callable(v)
        }
        return members, getattr(code, "__bases__", ())
    scope = code.__globals__ | dict(inspect.getclosurevars(code).nonlocals)
    read = {name: scope[name] for name in _names_read(code.__code__) if name in scope}
    return code.__code__, code.__defaults__, code.__kwdefaults__, read


def _names_read(code: CodeType) -> set[str]:
    """Without those that it changes itself, such as a log of its calls: they are no input."""
    steps = list(_instructions(code))
    loads = {
        at: s.argval for at, s in enumerate(steps) if s.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
    }
    changed = {s.argval for s in steps if s.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    for at, name in loads.items():
        following = steps[at + 1 : at + 3]
        last = following[-1]  # of name[key] = ... or name[key] += ...
        is_assigned = last.opname == "STORE_SUBSCR" or (last.opname, last.arg) == ("COPY", 2)
        if is_assigned or str(following[0].argval) in _CHANGES:
            changed.add(name)
    return set(loads.values()) - changed


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
