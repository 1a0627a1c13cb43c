"""What every reader is asked and what it answers, and which column gets which role."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pyweka_lpdisc.checks import require_choice, require_count
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import UNSEEN, ColumnId, ColumnIds, MissingMarks, ReadOptions
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.frames import require_columns
from pyweka_lpdisc.table.header import Attribute, Header, Mark
from pyweka_lpdisc.table.labels import folded
from pyweka_lpdisc.table.weights import WEIGHT_COLUMN
from pyweka_lpdisc.text import listing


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
    keeps_codes: bool = False
    """As in `Request`."""

    @property
    def class_of_labels(self) -> str | None:
        return None if self.numeric_target else self.class_name


def find_roles(
    options: ReadOptions,
    names: Sequence[str],
    trained_class: str | None = None,
    declared_class: str | None = None,
) -> Roles:
    """Return what becomes of each column. Rows for a fitted model keep its class."""
    if options.weights is None:
        weights = None
    else:
        weights = find_place(options.weights, names)
    kept = tuple(dict.fromkeys(_find_all(options.keep, names)))
    left_out = {weights, *kept, *_find_all(options.ignore, names)}
    nominal = frozenset(_find_all(options.nominal, names))
    marks = tuple(_marks(options.missing, names))
    named = nominal.union(_find_all(options.use, names), (name for name, _ in marks if name))
    if WEIGHT_COLUMN in names and WEIGHT_COLUMN not in left_out | named:
        weights = weights or WEIGHT_COLUMN
        left_out.add(WEIGHT_COLUMN)
    attributes = [name for name in names if name not in left_out]
    if not attributes:
        raise InputError("no column is left")

    if trained_class is not None:
        class_name = trained_class
    elif options.class_column is None:
        class_name = declared_class if declared_class in attributes else attributes[-1]
    else:
        class_name = find_place(options.class_column, names)
        if class_name in left_out:
            raise InputError(
                f"the class {class_name!r} cannot be ignored or be the weights, or be kept"
            )
    return Roles(class_name, weights, nominal, attributes, kept, marks, named)


def _marks(missing: MissingMarks, names: Sequence[str]) -> Iterator[Mark]:
    if isinstance(missing, Mapping):
        for column, marks in missing.items():
            name = None if column == "*" else find_place(column, names)
            yield from ((name, str(mark).strip()) for mark in _several(marks))
        return
    for text in (str(mark).strip() for mark in _several(missing)):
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


def _several(value: object) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [value]


def _find_all(columns: ColumnIds, names: Sequence[str]) -> list[str]:
    matches = []
    for column in _several(columns):
        is_list = isinstance(column, str) and column not in names
        matches += [
            find_place(entry, names) for entry in (column.split(",") if is_list else [column])
        ]
    return matches


def find_place(column: ColumnId, names: Sequence[str], what: str = "column") -> str:
    """Return a column's name, given that, a position in text from 1, or a Python index."""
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


@dataclass(frozen=True)
class Request:
    path: FilePath
    options: ReadOptions
    chunk_rows: int | None = None
    """With this, each pass reads the file again, so that its rows are never all in memory."""
    trained: Header | None = None
    """With this, columns are matched to it by name and labels by text. The class may be absent."""
    unseen: str = "error"
    idle: tuple[str, ...] = ()
    """Columns that training had, but that its result does not use."""
    to_learn_from: bool = True
    keeps_codes: bool = False
    """Whether a column with a code such as 02100 is labels, so that it is written as it came."""
    numeric_target: bool = False
    """Whether the class column is to be read like any other, even if it has few values."""
    named: frozenset[str] = frozenset()
    """Columns that the options of the fit name, which are used even if they are identifiers."""
    notify: Callable[[str], None] = field(default_factory=lambda: cache(notify))
    """Says a thing once, however many passes there are."""

    def __post_init__(self) -> None:
        require_choice("unseen", self.unseen, UNSEEN)
        if self.chunk_rows is not None:
            require_count("the rows in a chunk", self.chunk_rows, 1)

    def notify_of_file(self, message: str) -> None:
        self.notify(f"{self.path}, {message}")

    def roles(
        self, names: list[str], unnamed: Iterable[str] = (), declared_class: str | None = None
    ) -> tuple[list[str], Roles]:
        """Return the file's names as training spelled them, and what becomes of each."""
        trained = self.trained
        with about(self.path, is_file=True):
            if trained:
                names = self._respelled(trained.names, names)
            roles = find_roles(
                self.options, names, trained.class_name if trained else None, declared_class
            )
            if trained:
                options = self.options
                if options.class_column is not None or options.nominal or options.use:
                    self.notify(
                        "class_column=, nominal= and use= do not apply: training settled it"
                    )
                require_unused(roles.kept, [attribute.name for attribute in trained.features])
                require_columns(roles.attributes, trained)
                idle = {*map(folded, (*self.idle, *trained.left_out))}
                unnamed = [*unnamed, *(name for name in names if folded(name) in idle)]
                extra = sorted(set(roles.attributes).difference(trained.names, unnamed))
                if extra:
                    notify(
                        f"{self.path}: columns that training did not have are left out: "
                        f"{listing(extra)}"
                    )
            elif len(roles.attributes) + len(roles.kept) < 2 and self.to_learn_from:
                raise InputError(
                    f"it needs an attribute beside the class, but has only "
                    f"{listing(roles.attributes)}",
                    "if the separator was missed, name it",
                    option="delimiter",
                )
        return names, replace(
            roles, numeric_target=self.numeric_target, keeps_codes=self.keeps_codes
        )

    def _respelled(self, trained: list[str], actual: list[str]) -> list[str]:
        """Return the names, in training's spelling where they differ only in letter case."""
        absent: dict[str, list[str]] = {}
        for name in set(trained).difference(actual):
            absent.setdefault(folded(name), []).append(name)
        new = sorted(set(actual).difference(trained))
        spellings = {
            name: absent[folded(name)][0] for name in new if len(absent.get(folded(name), ())) == 1
        }
        if len(set(spellings.values())) < len(spellings):
            raise InputError(
                f"the columns {listing(spellings)} differ only in letter case; rename one"
            )
        if spellings:
            self.notify(
                f"{self.path}: {listing(spellings)} is matched ignoring letter case and "
                "Unicode form"
            )
        return [spellings.get(name, name) for name in actual]

    def header(self, relation: str, attributes: Iterable[Attribute], roles: Roles) -> Header:
        """Return training's header if there is one, or else the file's, with its missing marks."""
        if self.trained:
            return replace(self.trained, missing=(*self.trained.missing, *roles.marks))
        return Header(relation, tuple(attributes), roles.class_name, roles.marks)


@dataclass(frozen=True)
class Source:
    header: Header
    chunks: Callable[[], Iterator[Dataset]]
    """Starts a new pass over the rows."""
    kept: tuple[Attribute, ...] = ()
    """Columns that are only carried through. The chunks have them, and the header does not."""
    roles: Roles | None = None
    unused: tuple[str, ...] = ()
    """The columns that the file itself says are no inputs."""
    index: tuple[str, ...] = ()
    """The columns that the file itself calls its index."""
    declares_classes: bool = False
    """Whether the file shows that a class such as NA is meant as one."""
    may_have_totals: bool = True
    """False if the reader has had to look for them itself."""

    def whole(self) -> Dataset:
        return concatenate(list(self.chunks()))

    def with_kept(self, output: Header) -> Header:
        require_unused([attribute.name for attribute in self.kept], output.names)
        return replace(output, attributes=(*self.kept, *output.attributes))


def require_unused(kept: Iterable[str], used: Iterable[str]) -> None:
    both = sorted(set(kept).intersection(used))
    if both:
        raise InputError(
            f"{listing(both)} cannot be kept, because training or the output uses that name; "
            "keep a copy under another name"
        )
