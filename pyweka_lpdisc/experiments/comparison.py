"""Methods beside stock J48, all on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.j48 import J48Classifier
from pyweka_lpdisc.estimators.validation import as_dataset
from pyweka_lpdisc.experiments import scores
from pyweka_lpdisc.experiments.methods import variants, with_stock
from pyweka_lpdisc.experiments.trials import Split, cross_validation, run_all, run_trial


@dataclass(frozen=True)
class Comparison:
    summary: pd.DataFrame


def compare(
    X: Any,
    y: Any,
    methods: Mapping[str, Any] | None = None,
    *,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    sample_weight: Any = None,
) -> Comparison:
    """Cross-validate each method, and Weka's own J48 on the raw data, on Weka's folds."""
    data, _ = as_dataset(X, y, sample_weight)
    splits = cross_validation(data, folds, repeats, seed)
    whole = Split(np.arange(len(data.frame)), np.arange(0))
    if methods is None:
        methods = variants(J48Classifier(discretizer=LPDiscretizer()))
    rows = {}
    for name, method in with_stock(methods).items():
        jobs = [partial(run_trial, method, data, split) for split in (whole, *splits)]
        final, *outcomes = run_all(name, jobs, 1)
        matrix = scores.confusion_matrix(data, ((o.split.test, o.distributions) for o in outcomes))
        rows[name] = {
            "accuracy": scores.accuracy(matrix),
            "kappa": scores.kappa(matrix),
            "leaves": final.leaves,
            "tree_size": final.tree_size,
            "seconds": np.mean([outcome.seconds for outcome in outcomes]),
        }
    return Comparison(pd.DataFrame.from_dict(rows, orient="index").rename_axis("method"))
