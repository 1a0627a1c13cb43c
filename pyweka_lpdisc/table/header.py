"""What a table's columns are, in ARFF's terms."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.labels import MISSING, NULL_TEXTS, OTHER, UNSEEN_LABEL, WHITE_SPACE
from pyweka_lpdisc.text import listing

DateOrder = Literal["", "day", "month"]
"""Which comes first in a date of three numbers that ends in its year, if that is known."""

Respelling = tuple[tuple[str, str], ...] | None
"""Replacements that make plain numbers of a column's texts. None if they need more than that."""

Kind = Literal["numeric", "nominal", "string", "date"]
Mark = tuple[str | None, str]
"""A column's name, or None for all, and a text that stands for a missing value in it."""

FIRST_UNNAMED = "column1"
"""What the first column of a file is called if the file gives it no name."""

# Weka keeps the name of a relation, and each of its filters adds its own name to it.
_MARK = "-lpdisc.SupervisedCuts"
_ANY_MARK = re.compile(
    r"-lpdisc\.SupervisedCuts"
    r"|\.supervised\.attribute\.(Discretize|LPDiscretize|FittedCuts-recipesupervised)"
)


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    """A nominal attribute that has none takes every value as missing."""
    date_format: str = ""
    is_ordered: bool = False
    """Whether the order of the labels means something."""
    unit: Literal["", "date", "duration"] = ""
    """Of a numeric attribute that holds milliseconds, from 1970 in UTC for a date."""
    date_order: DateOrder = ""
    null_label: str | None = None
    """A label such as NA that a later null gets, since pandas makes a null of that text."""
    has_other: bool = False
    """Whether rare labels are pooled as `OTHER`, which any label that is not listed then gets."""
    stored_type: Any = field(default=None, compare=False)
    """Of a column that is only carried through, its type in the Parquet file."""
    zone: str | None = field(default=None, compare=False)
    """Of times from a Parquet file, the zone in which to write them again."""
    is_blank: bool = field(default=False, compare=False, repr=False)
    """Whether training had no value. It may be a column of text, so later text is missing."""
    float_size: int = field(default=8, compare=False, repr=False)
    """The bytes of the floats that training had. Only the fit needs it, so it is not saved."""
    respelling: Respelling = field(default=(), compare=False, repr=False)
    """For a query, if training had its numbers or times as text."""

    def __post_init__(self) -> None:
        if self.labels:
            require_distinct(self.labels, f"label of {self.name!r}")

    @property
    def possible_null_label(self) -> str | None:
        """The one label, such as NA, that pandas would read as a null.

        It becomes the `null_label` if training has that label, and no missing value.
        """
        nulls = [label for label in NULL_TEXTS if label in self.labels]
        return nulls[0] if len(nulls) == 1 else None

    @property
    def stand_ins(self) -> dict[int, int]:
        """The number of the label that takes the place of `MISSING`, and of `UNSEEN_LABEL`."""
        numbers = {}
        if self.null_label is not None:
            numbers[MISSING] = self.labels.index(self.null_label)
        if self.has_other:
            numbers[UNSEEN_LABEL] = self.labels.index(OTHER)
        return numbers


@dataclass(frozen=True)
class Header:
    relation: str
    attributes: tuple[Attribute, ...]
    class_name: str
    missing: tuple[Mark, ...] = ()
    """What the user declared missing in the training file. It holds for later files too."""
    left_out: tuple[str, ...] = field(default=(), compare=False)
    """Columns that training had and that are no data, such as identifiers."""
    given_names: tuple[str, ...] = field(default=(), compare=False)
    """If an estimator left some out itself, all the columns that it was given, and the class."""
    confirmed: frozenset[str] = field(default=frozenset(), compare=False)
    """Attributes that are learned from, even if they look like identifiers."""
    na_is_missing: bool = True
    """Whether a later NA that training lacked is missing. In what was saved early, it is unseen."""
    given_classes: tuple[Hashable, ...] = field(default=(), compare=False)
    """In a comparison, each class in the type that the user gave it, if that is not text."""

    def __post_init__(self) -> None:
        require_distinct(self.names, "column name")
        if self.class_name not in self.names:
            raise InputError(f"the class {self.class_name!r} is not among the columns")

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def by_name(self) -> dict[str, Attribute]:
        return dict(zip(self.names, self.attributes, strict=True))

    @cached_property
    def class_index(self) -> int:
        return self.names.index(self.class_name)

    @property
    def class_attribute(self) -> Attribute:
        return self.attributes[self.class_index]

    @property
    def has_numeric_target(self) -> bool:
        return self.class_attribute.kind == "numeric"

    @cached_property
    def features(self) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.name != self.class_name]

    @cached_property
    def input_names(self) -> list[str]:
        """The columns of an estimator's X."""
        return [name for name in self.given_names or self.names if name != self.class_name]

    @cached_property
    def numeric_names(self) -> list[str]:
        """The attributes that get cuts."""
        return [attribute.name for attribute in self.features if attribute.kind == "numeric"]

    @cached_property
    def has_plain_numbers(self) -> bool:
        """Whether every attribute is a number that is taken as it comes."""
        has_units = any(attribute.unit for attribute in self.features)
        return len(self.numeric_names) == len(self.features) and not (has_units or self.missing)

    def marks(self, name: str) -> tuple[str, ...]:
        return marks_of(self.missing, name)

    def label_marks(self, attribute: Attribute) -> tuple[str, ...]:
        """Return a nominal attribute's marks, with the texts for a null that are not its labels."""
        if not self.na_is_missing:
            return self.marks(attribute.name)
        known = {label.strip(WHITE_SPACE).lower() for label in attribute.labels}
        nulls = (text for text in NULL_TEXTS if text.lower() not in known)
        return (*self.marks(attribute.name), *nulls)

    def without(self, names: Sequence[str]) -> "Header":
        """Return the same header with these columns left out, as no data."""
        kept = tuple(attribute for attribute in self.attributes if attribute.name not in names)
        return replace(self, attributes=kept, left_out=(*self.left_out, *names))

    def without_labels(self, names: Iterable[str]) -> "Header":
        """Return the same header, in which these nominal attributes list no label."""
        return self.replacing(
            Attribute(name, "nominal", is_ordered=self.by_name[name].is_ordered) for name in names
        )

    def replacing(self, attributes: Iterable[Attribute]) -> "Header":
        """Return the same header with these attributes in the place of their namesakes."""
        new = {attribute.name: attribute for attribute in attributes}
        return replace(self, attributes=tuple(new.get(old.name, old) for old in self.attributes))


def marks_of(marks: Iterable[Mark], name: str | None) -> tuple[str, ...]:
    return tuple(text for column, text in marks if column in (None, name))


def marked_numbers(marks: Iterable[str]) -> list[float]:
    """Return the marks of a missing value that are numbers. -99 then covers -99.0 too."""
    numbers = []
    for mark in marks:
        with suppress(ValueError):
            numbers.append(float(mark.replace(",", ".")))
    return numbers


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def distinct_names(wanted: list[str]) -> list[str]:
    """Return the names, with an underscore after any that is taken."""
    if len(set(wanted)) == len(wanted):
        return wanted
    names: dict[str, None] = {}
    taken = set(wanted)
    for name in wanted:
        names[new := unused_name(name, taken) if name in names else name] = None
        taken.add(new)
    return list(names)


def require_distinct(names: Sequence[str], what: str) -> None:
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise InputError(f"duplicate {what}: {listing(repeated)}; rename one of them")


def require_features(option: str, names: Iterable[str], header: Header) -> None:
    features = [attribute.name for attribute in header.features]
    if unknown := [name for name in names if name not in features]:
        raise InputError(
            f"{option} names {listing(unknown)}, but the attributes are {listing(features)}"
            f"{about_left_out(unknown, header)}"
        )


def about_left_out(names: list[str], header: Header) -> str:
    if set(names).isdisjoint(header.left_out):
        return ""
    return ". An identifier is left out as the file is read, unless use= names it"


def marked_as_discretized(header: Header) -> Header:
    if is_marked(header):
        return header
    return replace(header, relation=header.relation + _MARK)


def is_marked(header: Header) -> bool:
    return bool(_ANY_MARK.search(header.relation))


def require_unmarked(header: Header) -> None:
    if is_marked(header):
        raw = re.split(r"-lpdisc\.|-weka\.filters\.", header.relation)[0]
        raise InputError(
            f"these rows ({raw!r}) were discretized with cuts that have seen their classes, so a "
            "cross-validation would come out too high; give the raw file, so that each fold finds "
            "its own cuts"
        )
