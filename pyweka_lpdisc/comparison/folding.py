"""How a comparison divides its rows: by Weka's folds, by groups, in time, or by a splitter."""

from collections.abc import Hashable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator, TimeSeriesSplit

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.checks import MAX_JAVA_INT, require_count
from pyweka_lpdisc.comparison.methods import as_given
from pyweka_lpdisc.comparison.write_up.wording import FoldWording
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.columns import as_codes, as_series
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split, cross_validation
from pyweka_lpdisc.table.header import require_features, require_unmarked
from pyweka_lpdisc.table.times import under_header, with_time_units
from pyweka_lpdisc.table.training import training_set

RowKeys: TypeAlias = str | ArrayLike | Mapping[Any, str | ArrayLike] | None
"""A column's name or a value for each row, or a dict of those by data set."""

_Pairs = Iterable[tuple[Ints, Ints]]


@dataclass(frozen=True)
class Folding:
    folds: int | BaseCrossValidator
    repeats: int
    seed: int
    groups: RowKeys
    time: RowKeys

    def __post_init__(self) -> None:
        if not self.has_splitter:
            require_count("folds", self.folds, 2)
        require_count("seed", self.seed, 0, MAX_JAVA_INT)
        if self.has_splitter and self.time is not None:
            raise InputError("time= makes its own folds, so folds= must be their number")
        if self.repeats != 1 and (self.has_splitter or self.time is not None):
            raise InputError("repeats= shuffles the rows anew, so it takes no time= or splitter")

    @property
    def has_splitter(self) -> bool:
        return hasattr(self.folds, "split") and not isinstance(self.folds, str)

    @property
    def wording(self) -> FoldWording:
        return FoldWording(
            as_given(self.folds) if self.has_splitter else int(self.folds),
            self.repeats,
            self.seed,
            by_groups=self.groups is not None,
            by_time=self.time is not None or isinstance(self.folds, TimeSeriesSplit),
        )

    @property
    def columns(self) -> frozenset[str]:
        """The columns that it names, which must not be left out as identifiers."""
        given = (
            keys.values() if isinstance(keys, Mapping) else [keys]
            for keys in (self.groups, self.time)
        )
        return frozenset(keys for of_sets in given for keys in of_sets if isinstance(keys, str))

    def plan(self, name: Hashable, data: Dataset) -> tuple[Dataset, list[Split]]:
        """Return one data set without the columns that divide it, and its folds."""
        require_unmarked(data.header)
        for_groups, for_time = (
            _of_set("groups", self.groups, name),
            _of_set("time", self.time, name),
        )
        groups = None if for_groups is None else _group_numbers(for_groups, data)
        times = None if for_time is None else _time_ranks(for_time, data)
        named = dict.fromkeys(keys for keys in (for_groups, for_time) if isinstance(keys, str))
        data = data.under(data.header.without(list(named))) if named else data
        if not data.header.features:
            raise InputError("there is no attribute but the one that divides the rows")

        if self.has_splitter:
            return data, self._checked(self._of_splitter(data, groups), groups)
        if times is not None:
            return data, self._checked(_in_time(times, self.folds, groups), groups)
        if groups is not None:
            return data, self._by_groups(data, groups)
        return data, cross_validation(data, self.folds, self.repeats, self.seed)

    def _by_groups(self, data: Dataset, groups: Ints) -> list[Split]:
        """Return Weka's folds of the groups, each of which stands as a row of its rarest class."""
        n_groups = groups.max() + 1
        if self.folds > n_groups:
            raise InputError(f"{self.folds} folds need as many groups, and there are {n_groups}")
        rarity = np.zeros(data.n_rows)
        if not data.header.has_numeric_target:
            rarity = np.append(np.bincount(data.classes[data.has_target]), np.inf)[data.classes]
        by_group = np.lexsort([rarity, groups])
        sizes = np.bincount(groups)
        firsts = by_group[sizes.cumsum() - sizes]

        def rows_of(chosen: Ints) -> Ints:
            places = np.full(n_groups, -1)
            places[chosen] = np.arange(len(chosen))
            return places[groups].argsort(kind="stable")[-sizes[chosen].sum() :]

        splits = cross_validation(data.take(firsts), self.folds, self.repeats, self.seed)
        return [
            replace(split, train=rows_of(split.train), test=rows_of(split.test)) for split in splits
        ]

    def _of_splitter(self, data: Dataset, groups: Ints | None) -> _Pairs:
        splitter: Any = deepcopy(self.folds)
        if getattr(splitter, "random_state", 0) is None:
            splitter.random_state = self.seed
        try:
            return list(splitter.split(data.X, data.classes, groups))
        except ValueError as error:
            raise InputError(f"the splitter in folds= failed: {error}") from None

    def _checked(self, pairs: _Pairs, groups: Ints | None) -> list[Split]:
        """Return a splitter's pairs as folds. A new repeat starts where a row is tested again."""
        splits: list[Split] = []
        repeat = 1
        tested: list[Ints] = []
        for train, test in (map(np.asarray, pair) for pair in pairs):
            if not (len(train) and len(test)) or np.isin(test, train).any():
                raise InputError("every fold needs training rows, and other rows to test on")
            if groups is not None and np.isin(groups[test], groups[train]).any():
                raise InputError(
                    "the splitter in folds= puts a group on both sides of a fold; give a number "
                    "of folds, or a splitter such as StratifiedGroupKFold"
                )
            if tested and np.isin(test, np.concatenate(tested)).any():
                repeat += 1
                tested = []
            tested.append(test)
            splits.append(Split(train, test, repeat, len(tested), self.seed))
        if not splits:
            raise InputError("the splitter in folds= gives no fold")
        return splits


def _of_set(option: str, keys: RowKeys, name: Hashable) -> str | ArrayLike | None:
    if not isinstance(keys, Mapping):
        return keys
    if name not in keys:
        raise InputError(f"{option} is a dict, so it needs an entry for each data set's name")
    return keys[name]


def _given_values(option: str, values: ArrayLike, data: Dataset) -> pd.Series:
    column = as_series(values, option)
    if len(column) != data.n_rows:
        raise InputError(f"{option} has {len(column):,} values for {data.n_rows:,} rows")
    return column


def _numbered(option: str, column: pd.Series, sort: bool) -> Ints:
    numbers = as_codes(column, option, sort)[0]
    if numbers.min() < 0:
        raise InputError(
            f"{option} has no value in data row {numbers.argmin() + 1:,}, so that row has no fold"
        )
    return numbers


def _group_numbers(keys: str | ArrayLike, data: Dataset) -> Ints:
    if not isinstance(keys, str):
        return _numbered("groups", _given_values("groups", keys, data), sort=False)
    require_features("groups=", [keys], data.header)
    return _numbered(f"the group {keys!r}", data.with_gaps(keys), sort=False)


def _time_ranks(keys: str | ArrayLike, data: Dataset) -> Ints:
    if isinstance(keys, str):
        require_features("time=", [keys], data.header)
        alone = data.with_columns([keys])
    else:
        table = _given_values("time", keys, data).to_frame("time")
        alone = training_set(table, np.zeros(data.n_rows, np.int64), None, named=["time"])[0]
    alone = under_header(alone, with_time_units(alone.header))
    (attribute,) = alone.header.features
    if attribute.kind != "numeric" and not attribute.is_ordered:
        raise InputError(f"the time {attribute.name!r} must be dates or numbers, and is text")
    return _numbered(f"the time {attribute.name!r}", alone.with_gaps(attribute.name), sort=True)


def _in_time(times: Ints, folds: int, groups: Ints | None) -> _Pairs:
    """Yield each later block of times after all before it, less any groups that it has."""
    n_times = times.max() + 1
    if folds >= n_times:
        raise InputError(
            f"{folds} folds in time need {folds + 1} different times, and there are {n_times}"
        )
    for earlier, later in TimeSeriesSplit(folds).split(np.arange(n_times)):
        train, test = (np.flatnonzero(np.isin(times, block)) for block in (earlier, later))
        yield train if groups is None else train[~np.isin(groups[train], groups[test])], test
