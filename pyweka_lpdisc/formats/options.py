"""What a user can tell us about a file, and which column gets which role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyweka_lpdisc.errors import InputError, listing, require_choice

Column = str | int
Columns = Column | Iterable[Column]

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Roles:
    class_name: str
    weights: str | None
    nominal: frozenset[str]
    attributes: list[str]
    """The columns that stay, in the file's order."""


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_dataset`."""

    class_column: Column | None = None
    header: bool = True
    delimiter: str | None = None
    decimal: str | None = None
    missing: str | float | Iterable[str | float] = ()
    nominal: Columns = ()
    ignore: Columns = ()
    weights: Column | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.decimal is not None:
            require_choice("the decimal mark", self.decimal, ".,")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"the delimiter must be one ASCII character or 'tab', not {mark!r}")

    @property
    def separator(self) -> str | None:
        return _DELIMITER_NAMES.get(self.delimiter or "", self.delimiter)

    @cached_property
    def missing_markers(self) -> tuple[str, ...]:
        return tuple(str(marker).strip() for marker in _several(self.missing))

    def roles(self, names: Sequence[str], trained_class: str | None = None) -> Roles:
        """Rows for a fitted model keep its class, which the file may lack."""
        weights = None if self.weights is None else _find(self.weights, names)
        left_out = {weights, *_find_all(self.ignore, names)}
        attributes = [name for name in names if name not in left_out]
        if trained_class is None and len(attributes) < 2:
            raise InputError(
                f"a class and an attribute are needed, but it has only [{listing(attributes)}]; "
                "if the separator was missed, name it with delimiter="
            )
        class_name = trained_class
        if class_name is None:
            given = self.class_column
            class_name = attributes[-1] if given is None else _find(given, names)
            if class_name in left_out:
                raise InputError(f"the class {class_name!r} cannot be ignored or be the weights")
        return Roles(class_name, weights, frozenset(_find_all(self.nominal, names)), attributes)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _find_all(columns: Columns, names: Sequence[str]) -> list[str]:
    found = []
    for column in _several(columns):
        is_list = isinstance(column, str) and column not in names
        found += [_find(each, names) for each in (column.split(",") if is_list else [column])]
    return found


def _find(column: Column, names: Sequence[str]) -> str:
    """By name; by a position in text, from 1 as in Weka; or by a Python index."""
    if isinstance(column, str):
        for name in (column, column.strip()):
            if name in names:
                return name
        position = {"first": "1", "last": str(len(names))}.get(column, column.strip())
        if position.isdecimal() and len(position) < 18 and 1 <= int(position) <= len(names):
            return names[int(position) - 1]
    elif hasattr(column, "__index__") and -len(names) <= column < len(names):
        return names[column]
    raise InputError(f"there is no column {column!r}; the {len(names)} are {listing(names)}")
