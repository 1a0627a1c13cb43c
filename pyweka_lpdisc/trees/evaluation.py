"""Weka's own evaluation of a model, on a test file or by cross-validation."""

from collections.abc import Callable

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.folds import Split
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.trees.costs import cost_matrix
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.weka.commands import evaluation_text


def held_out_text(trained: FittedModel, train: Dataset, test: Dataset) -> str:
    """Return Weka's evaluation of the model on the test rows.

    The training rows give the priors, against which Weka states its relative errors.
    """
    test.require_known_classes()
    if not test.has_target.any():
        raise InputError("no row has a class, so there is nothing to score")
    trained.feed_check().add(test).note()
    both = concatenate([train.with_columns([]), test.with_columns([])])
    rows = np.arange(both.n_rows)
    tests = [(rows[: train.n_rows], rows[train.n_rows :], *_answers(trained, test))]
    return evaluation_text(both, tests, "=== Error on test data ===", _costs(trained))


def cross_validation_text(
    fit: Callable[[Dataset], FittedModel], data: Dataset, splits: list[Split]
) -> str:
    """Return Weka's evaluation by cross-validation.

    Each fold fits its own cuts, so no row that is tested has had a say in them.
    """
    tests = []
    with progress_bar("Cross-validating", len(splits)) as advance:
        for split in splits:
            trained = fit(data.take(split.train))
            tests.append((split.train, split.test, *_answers(trained, data.take(split.test))))
            advance(1)
    return evaluation_text(data, tests, "=== Stratified cross-validation ===", _costs(trained))


def _answers(trained: FittedModel, rows: Dataset) -> tuple[Floats, Ints | None]:
    """Return the distributions and, under costs, the predicted classes."""
    rows = under_header(rows, trained.header)
    if trained.in_weka:
        return trained.in_weka.distributions(rows), None
    distributions = trained.distributions(rows)
    return distributions, None if _costs(trained) is None else trained.predicted(distributions)


def _costs(trained: FittedModel) -> Floats | None:
    stated = trained.parameters.get("costs")
    return None if stated is None else cost_matrix(stated, trained.header.class_attribute.labels)
