"""Bins as our Weka filters hold them, and the recipe with which those can fit them again."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self
from urllib.parse import quote, unquote

import numpy as np

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.fitting import fit_rows
from pyweka_lpdisc.bins.saved import saved_settings
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.options import OPTIONS, UNSUPERVISED_METHODS, Settings, Sizes
from pyweka_lpdisc.table.dataset import Dataset, with_null_labels
from pyweka_lpdisc.table.frames import array_names
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.identifiers import Advice, find_identifiers
from pyweka_lpdisc.table.labels import MISSING
from pyweka_lpdisc.text import number_text


@dataclass(frozen=True)
class Recipe:
    """How to fit a filter's cuts again. Saved models hold the names of these fields."""

    method: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    durations: list[str] = field(default_factory=list)
    ordered_labels: dict[str, list[str]] = field(default_factory=dict)
    """These two say what Weka's header cannot."""
    search: dict[str, Any] = field(default_factory=dict)
    """If a `SizeSearch` picked the sizes, its parameters and those of its tree."""
    sees_class: bool = True

    @classmethod
    def of_settings(cls, settings: Settings) -> Self:
        """Return the recipe of bins that have not been fitted yet."""
        options = as_json_types({name: getattr(settings, name) for name in OPTIONS})
        return cls(
            as_json_types(settings.method),
            {name: value for name, value in options.items() if value != OPTIONS[name].default},
            sees_class=settings.method not in UNSUPERVISED_METHODS,
        )

    @classmethod
    def of(cls, fitted: Discretization, search: Mapping[str, Any] | None = None) -> Self:
        unfitted = cls.of_settings(fitted.settings)
        options = dict(unfitted.options)
        sizes = options.get("n_intervals")
        if isinstance(sizes, list):  # Columns may come in another order.
            options["n_intervals"] = dict(zip(fitted.header.numeric_names, sizes, strict=True))
        if search:
            options.pop("n_intervals", None)
        edited = {
            name: binning.stated for name, binning in fitted.bins.items() if binning.is_edited
        }
        if edited:
            options["fixed_bins"] = options.get("fixed_bins", {}) | edited
        features = fitted.header.features
        return cls(
            unfitted.method,
            options,
            [attribute.name for attribute in features if attribute.unit == "duration"],
            {
                attribute.name: list(attribute.labels)
                for attribute in features
                if attribute.is_ordered
            },
            as_json_types(search or {}),
            fitted.has_seen_class(),
        )

    def without_labels(self, names: Collection[str]) -> Self:
        """Return the same, but these attributes take the order of labels from Weka's header."""
        orders = self.ordered_labels.items()
        kept = {name: [] if name in names else labels for name, labels in orders}
        return replace(self, ordered_labels=kept)

    def as_word(self) -> str:
        """Return the recipe as one word.

        It ends up in the name of a relation, where `table/header.py` reads its start.
        """
        parts = {name: part for name, part in asdict(self).items() if part}
        kind = "supervised" if parts.pop("sees_class", False) else "unsupervised"
        return f"{kind}:{quote(json.dumps(parts, separators=(',', ':')), safe=':,')}"

    @classmethod
    def from_word(cls, word: str) -> Self:
        try:
            kind, _, text = word.partition(":")
            return cls(**json.loads(unquote(text)), sees_class=kind == "supervised")
        except (ValueError, TypeError):
            raise InputError("the recipe is damaged; save the model again in Python") from None

    def fit(self, data: Dataset, search_sizes: Callable[[Dataset], Sizes]) -> Discretization:
        """Return new bins for Weka's rows, in which every date has been given as a number."""
        settings = saved_settings(self.options, self.method)
        declared = data.header.by_name
        if not settings.cut_dates:
            data = data.with_columns(
                [attribute.name for attribute in data.header.features if attribute.unit != "date"]
            )
        data = self._with_kinds(data)
        if self.search:
            settings = replace(settings, n_intervals=search_sizes(data))
        if self.method:
            fitted = _fit_classic(data, settings)
        else:  # The first fit has settled what is an identifier.
            settings = replace(settings, cut_dates=False)
            fitted = fit_for_filter(data, settings, frozenset(data.header.confirmed))
        reordered = {
            name: _in_order_of(declared[name], binning)
            for name, binning in fitted.bins.items()
            if binning.attribute.is_ordered
        }
        header = fitted.header.replacing(
            replace(attribute, labels=declared[attribute.name].labels)
            for attribute in fitted.header.features
            if attribute.is_ordered
        )
        return replace(fitted, header=header, bins=fitted.bins | reordered)

    def _with_kinds(self, data: Dataset) -> Dataset:
        """Return the rows with the durations, and the orders of labels, that Weka does not know."""
        changed = []
        columns = dict(data.columns)
        for attribute in data.header.features:
            if attribute.name in self.durations and not attribute.labels:
                changed.append(replace(attribute, unit="duration"))
            elif attribute.name in self.ordered_labels and attribute.labels:
                known = [
                    label
                    for label in self.ordered_labels[attribute.name]
                    if label in attribute.labels
                ]
                labels = tuple(dict.fromkeys([*known, *attribute.labels]))
                numbers = np.array([*map(labels.index, attribute.labels), MISSING])
                columns[attribute.name] = numbers[columns[attribute.name]]
                changed.append(replace(attribute, labels=labels, is_ordered=True))
        return replace(data, header=data.header.replacing(changed), columns=columns)


def named_as(data: Dataset, columns: Sequence[str]) -> Dataset:
    """Return the rows under the names of the first fit, which are x0, x1 and so on for an array."""
    header = replace(data.header, confirmed=frozenset(columns))
    names = [attribute.name for attribute in header.features]
    if list(columns) != array_names(len(names)) or set(names) == set(columns):
        return replace(data, header=header)
    new = dict(zip([*names, header.class_name], [*columns, "class"], strict=True))
    attributes = tuple(
        replace(attribute, name=new[attribute.name]) for attribute in header.attributes
    )
    header = replace(header, attributes=attributes, class_name="class")
    return replace(
        data, header=header, columns={new[name]: column for name, column in data.columns.items()}
    )


def _fit_classic(data: Dataset, settings: Settings) -> Discretization:
    fitted = fit_rows(data.under(with_null_labels(data.header, lambda: [data])), settings)
    edited = settings.fixed_bins or {}
    return fitted.with_cuts({name: edited.get(name, cuts) for name, cuts in fitted.cuts.items()})


def _in_order_of(declared: Attribute, binning: Binning) -> Binning:
    group_of = dict(zip(binning.attribute.labels, binning.groups, strict=True))
    labels = tuple(dict.fromkeys([*declared.labels, *group_of]))
    return replace(
        binning,
        attribute=replace(binning.attribute, labels=labels),
        groups=tuple(group_of[label] for label in labels),
    )


def fit_for_filter(data: Dataset, settings: Settings, named: frozenset[str]) -> Discretization:
    """Fit the bins for Weka's filter.

    An identifier gets one bin for all its values, so that no learner can use it.
    """
    header = with_null_labels(data.header, lambda: [data])
    data = data.under(header)
    advice = Advice("name it in LPDiscretize's attributeIndices")
    identifiers = find_identifiers(header, lambda: [data], named, advice)
    # With fixed bins, an identifier has no say in the joint rule.
    fixed = dict(settings.fixed_bins or {})
    for name in identifiers:
        labels = header.by_name[name].labels
        fixed[name] = [list(labels)] if labels else []
    fitted = fit_rows(data, replace(settings, fixed_bins=fixed))
    single = {name: _single_bin(fitted.bins[name]) for name in identifiers}
    return replace(fitted, bins=fitted.bins | single)


def _single_bin(binning: Binning) -> Binning:
    """Return one bin for all values, without the special and missing bins of the options."""
    return Binning(binning.attribute, groups=(0,) * len(binning.groups))


def bin_lists(fitted: Discretization, numbers: Iterable[int] | None = None) -> tuple[str, str]:
    """Return the cuts and the other bins, as Weka's filter takes them.

    `numbers` are Weka's for the header's attributes, if they are not 1, 2, and so on.
    """
    names = fitted.header.names
    number = dict(zip(names, numbers or range(1, len(names) + 1), strict=True))
    cuts = (
        f"{number[name]}:{','.join(map(number_text, points))}"
        for name, points in fitted.cuts.items()
    )
    more = (
        f"{number[name]}:{_lists(binning)}"
        for name, binning in fitted.bins.items()
        if binning.groups
        or binning.special
        or binning.missing_number >= 0
        or binning.attribute.unit
    )
    return ";".join(cuts), ";".join(more)


def with_null_bins(fitted: Discretization) -> Discretization:
    """Return the bins with those that a later null needs.

    Labels that only pass through get a bin each, if a null must find its way to one of them.
    """
    passing = (
        attribute
        for attribute in fitted.header.features
        if attribute.null_label and attribute.name not in fitted.bins
    )
    singly = {
        attribute.name: Binning(attribute, groups=tuple(range(len(attribute.labels))))
        for attribute in passing
    }
    return replace(fitted, bins=fitted.bins | singly)


def _lists(binning: Binning) -> str:
    labels = (quote(label, safe="") for label in binning.labels)
    pairs = [] if binning.groups else binning.special.pairs
    # Last come the bin of each special value, and that of missing values.
    bins = [*(binning.n_ordinary + at for _, at in pairs), binning.null_number]
    lists = (
        (number_text(value) for value, _ in pairs),
        map(str, binning.groups),
        labels,
        map(str, bins),
    )
    return ":".join(map(",".join, lists))
