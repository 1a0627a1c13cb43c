"""The bins of a whole table, and how they turn raw rows into binned ones."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import label_rows, target_of
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import ENCODINGS, UNSUPERVISED_METHODS, Settings
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.solver.cuts import Cuts, checked_cuts
from pyweka_lpdisc.solver.kernels.columns import FEW_CUTS, TableCuts
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.objectives import objective_of
from pyweka_lpdisc.solver.sums import RowTerms
from pyweka_lpdisc.solver.targets import Rates, Target
from pyweka_lpdisc.table.dataset import Columns, Dataset
from pyweka_lpdisc.table.frames import Notify
from pyweka_lpdisc.table.header import Attribute, Header, distinct_names
from pyweka_lpdisc.table.labels import OTHER
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.training import leaving_out
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.user_functions import as_word

_FEW_ROWS = 30


@dataclass(frozen=True)
class Discretization:
    header: Header
    """Of the raw training data."""
    settings: Settings
    bins: dict[str, Binning]
    target: Target
    label_rows: Mapping[str, Floats] = field(default_factory=dict)
    """For nominal attributes without bins, the weight of each label and of missing values."""
    listed: "Discretization | None" = None
    """If rare labels are not listed here, the same bins with them. It is never saved."""
    weight_unit: float | None = None
    """If the counts are of rescaled weights, the given weight that each stands for."""

    @property
    def method(self) -> str:
        """The name of the classic method or of the function that found the cuts, if one did."""
        return str(as_word(self.settings.method))

    @property
    def classes(self) -> tuple[int, ...]:
        """The numbers of the classes that training had. Of two, the last is the event."""
        return self.target.present

    @classmethod
    def of(
        cls,
        data: Dataset,
        bins: Iterable[Binning],
        settings: Settings,
        target: Target | None = None,
    ) -> "Discretization":
        """Return a table's bins from any cuts and groups, counted and scored on these rows."""
        target = target or target_of(data.header, settings, data.classes)
        rows = RowTerms.of(target, data.classes, data.weights)
        counted = {}
        for binning in bins:
            column = data.columns[binning.attribute.name]
            sums = binning.sums(column, rows)[:-1]
            missing = target.weight(rows.by_cell(binning.is_missing(column)[rows.used] * 1, 2))[1]
            score = objective_of(settings.objective, target).score(sums[: binning.n_ordinary])
            counted[binning.attribute.name] = replace(
                binning, counts=sums, score=score, missing_rows=float(missing)
            )
        target = target.with_totals(rows.totals, settings.pos_label, rows.unweighted)
        by_label = label_rows(data, target, counted, rows)
        return cls(data.header, settings.without_functions(), counted, target, by_label)

    @cached_property
    def cuts(self) -> Mapping[str, Cuts]:
        return {name: self.bins[name].cuts for name in self.header.numeric_names}

    def with_cuts(self, cuts: Mapping[str, object]) -> "Discretization":
        """Return the same bins with cuts that a user may have changed."""
        old = self.cuts
        bins = {}
        if not isinstance(cuts, Mapping) or cuts.keys() != old.keys():
            raise InputError(f"cuts_ must be a dict with an entry for each of {listing(old)}")
        for name, edited in cuts.items():
            if edited is not old[name] and (new := checked_cuts(name, edited)) != old[name]:
                if self.bins[name].missing_in is not None:
                    raise InputError(f"{name!r} has a nearest bin, so give its cuts as fixed_bins")
                bins[name] = replace(
                    self.bins[name],
                    cuts=new,
                    counts=None,
                    score=np.nan,
                    gap=None,
                    is_redundant=False,
                    evidence=None,
                )
        return replace(self, bins=self.bins | bins) if bins else self

    def without(self, names: Collection[str]) -> "Discretization":
        """Return the same bins, with these attributes left out as a row identifier is."""
        present = [name for name in names if name in self.header.by_name]
        if not present:
            return self
        return replace(
            self,
            header=leaving_out(self.header, present),
            bins={name: binning for name, binning in self.bins.items() if name not in names},
            label_rows={name: rows for name, rows in self.label_rows.items() if name not in names},
            listed=None,
        )

    def has_seen_class(self, encode: str = "interval") -> bool:
        """Return whether the training classes had a say in the bins, or in what stands for them."""
        if self.bins and encode in ("woe", "mean"):
            return True
        if any(binning.missing_in is not None for binning in self.bins.values()):
            return True
        if self.method in UNSUPERVISED_METHODS:
            return False
        fixed = set(map(str, self.settings.fixed_bins or {}))
        return any(
            name not in fixed and not binning.is_edited for name, binning in self.bins.items()
        )

    def counts(self, name: str) -> Floats:
        if name not in self.bins:
            raise InputError(f"{name!r} has no bins; these have: {listing(self.bins)}")
        counts = self.bins[name].counts
        if counts is None:
            raise InputError(
                f"{name!r} has no counts, because its cuts were set by hand or come from a file "
                "of version 1; fit again, with fixed_bins= to keep them"
            )
        return counts

    def count_unit(self, weight_unit: float | None) -> float | None:
        """Return the unit of a count of rows, under such weights. Exposure does not count them."""
        is_exposure = isinstance(self.target, Rates) and not self.target.weights_count_rows
        return None if is_exposure else weight_unit

    @property
    def shows_weights(self) -> bool:
        return self.count_unit(self.weight_unit) is not None

    def judging_weights(self, relative: bool | None) -> "Discretization":
        """Return the same bins, for later rows whose weights the user has said more about."""
        if relative is None:
            return self
        return replace(self, settings=replace(self.settings, relative_weights=relative))

    def evidence(self, name: str) -> Floats:
        """Return each bin's weight of evidence, and its part of the information value."""
        counts = self.counts(name)
        if len(self.classes) != 2:
            raise InputError(f"weight of evidence needs two classes, not {len(self.classes)}")
        stored = self.bins[name].evidence
        if stored is None:
            return weights_of_evidence(counts[:, self.classes])
        return stored

    @property
    def event(self) -> str | None:
        labels = self.header.class_attribute.labels
        if len(self.classes) == 2:
            return labels[self.classes[-1]]
        return None

    def values(self, name: str, encode: str) -> Floats:
        """Return each bin's WoE or mean, and last that of a label with no evidence."""
        if encode == "woe":
            return np.append(self.evidence(name)[0], 0)
        counts = self.counts(name)
        if not self.target.has_rate:
            raise InputError(
                f"a mean needs two classes or a numeric target, not {len(self.classes)} classes"
            )
        overall = self.target.means(counts.sum(axis=0))
        return np.append(np.where(counts.any(axis=1), self.target.means(counts), overall), overall)

    def bin_values(self, name: str, encode: str) -> Floats:
        """Return the number that stands for each bin, under an encoding that gives one."""
        if encode == "ordinal":
            return np.arange(len(self.bins[name].labels), dtype=np.float64)
        return self.values(name, encode)[:-1]

    def key(self, encode: str) -> list[str]:
        """Return a line for each attribute that becomes a number, with the bin of each number."""
        if encode not in ("ordinal", "woe", "mean"):
            return []
        lines = []
        for name, binning in self.bins.items():
            numbers = self.bin_values(name, encode)
            pairs = zip(numbers, binning.labels, strict=True)
            meanings = [f"{number:g} is {label!r}" for number, label in pairs]
            lines.append(f"{name!r}: {', '.join(meanings)}")
        return lines

    def outputs(self, encode: str) -> dict[str, list[Attribute]]:
        """Return the columns that each attribute becomes, and the class."""
        require_choice("encode", encode, ENCODINGS)
        outputs = {attribute.name: [attribute] for attribute in self.header.attributes}
        if encode == "onehot":
            wanted = [
                f"{name}_{label}" for name, binning in self.bins.items() for label in binning.labels
            ]
            kept = [name for name in outputs if name not in self.bins]
            names = iter(distinct_names(kept + wanted)[len(kept) :])
        for name, binning in self.bins.items():
            if encode == "onehot":
                outputs[name] = [Attribute(next(names)) for _ in binning.labels]
            elif encode == "interval":
                outputs[name] = [Attribute(name, "nominal", binning.labels)]
            elif binning.attribute.kind != "numeric" or binning.attribute.unit:
                outputs[name] = [Attribute(name)]
        return outputs

    def output_header(self, encode: str) -> Header:
        return self._header_of(self.outputs(encode))

    def _header_of(self, outputs: Mapping[str, list[Attribute]]) -> Header:
        attributes = tuple(attribute for part in outputs.values() for attribute in part)
        return replace(self.header, attributes=attributes)

    def apply(
        self, data: Dataset, encode: str, unseen: str = "missing", say: Notify = notify
    ) -> Dataset:
        """Bin rows that are already under the training header."""
        columns: Columns = dict(under_header(data, self.header).columns)
        outputs = self.outputs(encode)
        for name, binning in self.bins.items():
            numbers = binning.numbers(columns.pop(name))
            if encode == "onehot":
                for number, output in enumerate(outputs[name]):
                    columns[output.name] = (numbers == number).astype(np.float64)
            elif encode == "interval":
                columns[name] = numbers
            elif encode in ("woe", "mean"):
                *values, neutral = self.values(name, encode)
                columns[name] = np.array([*values, np.nan])[numbers]
                if name in data.unseen and unseen == "neutral":
                    columns[name][data.unseen[name]] = neutral
                elif name in data.unseen and binning.missing_bin:
                    self._note_borrowed_value(name, values[-1], say)
            else:
                columns[name] = np.where(numbers < 0, np.nan, numbers)
        return Dataset(self._header_of(outputs), columns, data.weights)

    @cached_property
    def table_cuts(self) -> TableCuts | None:
        """All cuts in one piece, or None unless they alone put every column of X in its bins."""
        if not self.header.has_plain_numbers or self.header.input_names != list(self.bins):
            return None
        bins = self.bins.values()
        if any(binning.special.names or len(binning.cuts) > FEW_CUTS for binning in bins):
            return None
        missing = np.array([binning.missing_number for binning in bins])
        return TableCuts(
            np.array([cut for binning in bins for cut in binning.cuts], dtype=np.float64),
            np.cumsum([0] + [len(binning.cuts) for binning in bins], dtype=np.int64),
            np.where(missing < 0, np.nan, missing),
        )

    def _note_borrowed_value(self, name: str, value: float, say: Notify) -> None:
        rows = self.target.weight(self.counts(name)[-1])
        if 0 < rows < _FEW_ROWS:
            say(
                f"unseen labels of {name!r} get the value of its Missing bin, {value:.2f}, which "
                f"rests on only {rows:g} rows; unseen='neutral' gives them no evidence either way"
            )

    def remarks(self) -> list[str]:
        """Return sentences that explain what a user might take for a fault."""
        names = [name for name, binning in self.bins.items() if binning.is_redundant]
        if names:
            return [f"joint leaves {listing(names)} uncut, because other attributes say the same."]
        return []


def with_rare_labels_pooled(fitted: Discretization) -> Discretization:
    """Return the same bins with `OTHER` for the rare labels, which any new label then gets too.

    Weka needs every label in its header, so the bins that go there are not changed like this.
    """
    changed = {name: _pooled(binning) for name, binning in fitted.bins.items() if binning.pooled}
    if not changed:
        return fitted
    header = fitted.header.replacing(binning.attribute for binning in changed.values())
    return replace(fitted, header=header, bins=fitted.bins | changed, listed=fitted)


def _pooled(binning: Binning) -> Binning:
    old = binning.attribute
    pooled = set(binning.pooled)
    kept = [at for at, label in enumerate(old.labels) if at not in pooled and label != OTHER]
    labels = (*(old.labels[at] for at in kept), OTHER)
    groups = (*(binning.groups[at] for at in kept), binning.groups[binning.pooled[0]])
    number = {old_number: float(at) for at, old_number in enumerate(kept)}
    special = tuple(tuple(number[int(at)] for at in members) for members in binning.special.members)
    null_label = old.null_label
    if null_label and null_label not in labels:
        null_label = OTHER
    return replace(
        binning,
        attribute=replace(old, labels=labels, null_label=null_label, has_other=True),
        groups=groups,
        special=SpecialBins(binning.special.names, special),
        pooled=(),
    )
