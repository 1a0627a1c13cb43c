"""What a user can tell us about a file, and which column gets which role."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.data.header import Mark
from pyweka_lpdisc.data.weights import WEIGHT_COLUMN
from pyweka_lpdisc.errors import InputError, listing

Column = str | int
Columns = Column | Iterable[Column]
_Marks = str | float | Iterable[str | float]
Missing = _Marks | Mapping[str, _Marks]

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Roles:
    class_name: str
    weights: str | None
    nominal: frozenset[str]
    attributes: list[str]
    """The columns that stay, in the file's order."""
    kept: tuple[str, ...]
    marks: tuple[Mark, ...]
    named: frozenset[str]
    """The columns that a reading option names, which shows that they are wanted."""
    numeric_target: bool = False

    @property
    def class_of_labels(self) -> str | None:
        return None if self.numeric_target else self.class_name


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_dataset`, and the columns to `keep` as they are in a written file."""

    class_column: Column | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: Missing = ()
    nominal: Columns = ()
    ignore: Columns = ()
    weights: Column | None = None
    encoding: str = "utf-8"
    sheet: Column | None = None
    keep: Columns = ()
    use: Columns = ()
    skip_totals: bool = True

    def __post_init__(self) -> None:
        if self.decimal is not None:
            require_choice("the decimal mark", self.decimal, ".,")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"the delimiter must be one ASCII character or 'tab', not {mark!r}")

    @property
    def separator(self) -> str | None:
        return _DELIMITER_NAMES.get(self.delimiter or "", self.delimiter)

    def roles(self, names: Sequence[str], trained_class: str | None = None) -> Roles:
        """Rows for a fitted model keep its class, which the file may lack."""
        weights = None if self.weights is None else find_place(self.weights, names)
        kept = tuple(dict.fromkeys(_find_all(self.keep, names)))
        left_out = {weights, *kept, *_find_all(self.ignore, names)}
        nominal, marks = frozenset(_find_all(self.nominal, names)), tuple(self._marks(names))
        named = nominal.union(_find_all(self.use, names), (name for name, _ in marks if name))
        if WEIGHT_COLUMN in names and WEIGHT_COLUMN not in left_out | named:
            weights = weights or WEIGHT_COLUMN
            left_out.add(WEIGHT_COLUMN)
        attributes = [name for name in names if name not in left_out]
        if not attributes:
            raise InputError("no column is left")
        class_name = trained_class
        if class_name is None:
            given = self.class_column
            class_name = attributes[-1] if given is None else find_place(given, names)
            if class_name in left_out:
                raise InputError(
                    f"the class {class_name!r} cannot be ignored or be the weights, or be kept"
                )
        return Roles(class_name, weights, nominal, attributes, kept, marks, named)

    def _marks(self, names: Sequence[str]) -> Iterator[Mark]:
        if isinstance(self.missing, Mapping):
            for column, marks in self.missing.items():
                name = None if column == "*" else find_place(column, names)
                yield from ((name, str(mark).strip()) for mark in _several(marks))
            return
        for text in (str(mark).strip() for mark in _several(self.missing)):
            name, equals, mark = (part.strip() for part in text.rpartition("="))
            if text.startswith("*="):
                yield None, text.removeprefix("*=")
            elif equals and name[:1].isalnum() and name not in names:
                raise InputError(
                    f"missing= names {name!r}, but there is no column of that name; for a mark "
                    f"with an equals sign in all columns, write {'*=' + text!r}"
                )
            else:
                yield (name, mark) if name in names else (None, text)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _find_all(columns: Columns, names: Sequence[str]) -> list[str]:
    found = []
    for column in _several(columns):
        is_list = isinstance(column, str) and column not in names
        found += [find_place(each, names) for each in (column.split(",") if is_list else [column])]
    return found


def find_place(column: Column, names: Sequence[str], what: str = "column") -> str:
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
    raise InputError(f"there is no {what} {column!r}; the {len(names)} are {listing(names)}")
