"""The scikit-learn transformers: ours, and the classic ones."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.saved import SavedCuts
from pyweka_lpdisc.bins.transformer import Discretizer
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import (
    CLASSIC_METHODS,
    OPTIONS,
    ColumnAmounts,
    FixedBins,
    Numbers,
    Settings,
    Sizes,
    SpecialValues,
    Trends,
    require_choice_or_function,
    with_parameters,
)
from pyweka_lpdisc.user_functions import CountsFunction, CutsFunction

_CLASSIC_PARAMETERS = ("method", "pos_label", "missing_bin", "relative_weights")


class LPDiscretizer(Discretizer):
    """Cuts each numeric column into the intervals that are provably best for the class.

    Parameters
    ----------
    {options}
    encode : str, default="ordinal"
        What `transform` gives: "ordinal" bin numbers from 0, "interval" labels, "woe" weights
        of evidence (two classes), "onehot" columns of 0 and 1, or "mean", of the target.
    unseen : str, default="error"
        For a label that training did not have: "error", "missing", or "neutral", which is a
        weight of evidence of 0 or the overall mean, and under other encodings missing.
    n_jobs : int, optional
        Attributes to solve at once, on threads, or -1 for all cores.

    In a dict by column, "*" stands for the others. X may be a Dask collection.

    Attributes
    ----------
    cuts_ : dict from str to tuple of float
        Each column's ascending cuts. A value equal to a cut goes below it. You may
        change them by hand; that column then has no score and no class counts.
    bins_ : dict from str to list
        Each column's cuts or its groups of labels, as `fixed_bins` takes them.
    scores_ : dict from str to float
        Each column's CAMI in bits, the inconsistency rate, the total cost under your own
        objective, or the share of a numeric target's variance or deviance that it explains.
    pos_label_ : str or None
        Of two classes, the one that was taken as the event, as text.

    Examples
    --------
    >>> LPDiscretizer(n_intervals=2).fit([[1], [2], [8], [9]], ["a", "a", "b", "b"]).cuts_
    {'x0': (5.0,)}
    """

    __doc__ = with_parameters(__doc__, OPTIONS)

    def __init__(
        self,
        objective: str | CountsFunction = "cami",
        n_intervals: Sizes = "auto",
        *,
        max_intervals: int = 10,
        solver: str = "network",
        min_interval_size: ColumnAmounts = None,
        forced_cuts: Numbers = None,
        resolution: ColumnAmounts = None,
        encode: str = "ordinal",
        unseen: str = "error",
        n_jobs: int | None = None,
        relative_weights: bool | None = None,
        trend: Trends = None,
        pos_label: Hashable = None,
        missing_bin: bool | str | Mapping[str, bool | str] = False,
        special_values: SpecialValues = None,
        group_labels: bool | Sequence[str] = False,
        min_label_size: ColumnAmounts = None,
        fixed_bins: FixedBins = None,
        cut_dates: bool = False,
    ) -> None:
        self.objective = objective
        self.n_intervals = n_intervals
        self.max_intervals = max_intervals
        self.solver = solver
        self.min_interval_size = min_interval_size
        self.forced_cuts = forced_cuts
        self.resolution = resolution
        self.encode = encode
        self.unseen = unseen
        self.n_jobs = n_jobs
        self.relative_weights = relative_weights
        self.trend = trend
        self.pos_label = pos_label
        self.missing_bin = missing_bin
        self.special_values = special_values
        self.group_labels = group_labels
        self.min_label_size = min_label_size
        self.fixed_bins = fixed_bins
        self.cut_dates = cut_dates

    def _settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in (*OPTIONS, "n_jobs")})

    @staticmethod
    def _parameters_of(fitted: Discretization) -> dict[str, Any]:
        return {name: getattr(fitted.settings, name) for name in (*OPTIONS, "n_jobs")}


class ClassicDiscretizer(Discretizer):
    """Cuts each numeric column by a classic method. It has the members of `LPDiscretizer`.

    Parameters
    ----------
    method : str or function, default="caim"
        "caim", "ameva", "chimerge" or "fusinter"; or "equal_width", "equal_frequency" or
        "pkid", which give the cuts of Weka's filters. A function gets one attribute's known values
        and their class numbers, and returns the cuts.
    encode, unseen, pos_label, missing_bin, relative_weights
        As in `LPDiscretizer`.

    Examples
    --------
    >>> ClassicDiscretizer("caim").fit([[1], [2], [8], [9]], ["a", "a", "b", "b"]).cuts_
    {'x0': (5.0,)}
    """

    def __init__(
        self,
        method: str | CutsFunction = "caim",
        *,
        encode: str = "ordinal",
        unseen: str = "error",
        pos_label: Hashable = None,
        missing_bin: bool = False,
        relative_weights: bool | None = None,
    ) -> None:
        self.method = method
        self.encode = encode
        self.unseen = unseen
        self.pos_label = pos_label
        self.missing_bin = missing_bin
        self.relative_weights = relative_weights

    def _settings(self) -> Settings:
        require_choice_or_function("method", self.method, CLASSIC_METHODS)
        return Settings(**{name: getattr(self, name) for name in _CLASSIC_PARAMETERS})

    @staticmethod
    def _parameters_of(fitted: Discretization) -> dict[str, Any]:
        if not fitted.method:
            raise InputError("no classic method made these cuts; use LPDiscretizer.load")
        return {name: getattr(fitted.settings, name) for name in _CLASSIC_PARAMETERS}


def restored(saved: SavedCuts, named: bool) -> Discretizer:
    kind = ClassicDiscretizer if saved.fitted.method else LPDiscretizer
    return kind._restored(saved, named)
