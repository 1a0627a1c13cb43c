"""The trees that a user might try, each at several limits on its leaves, for one fold."""

from collections.abc import Iterator
from importlib import import_module
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.tree import DecisionTreeClassifier

from pyweka_lpdisc import Dataset, DistilledJ48
from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.folds import cross_validation
from pyweka_lpdisc.weka.commands import STOCK_J48
from pyweka_lpdisc.weka.model import WekaModel

NO_LIMIT = 0
LIMITS = [4, 8, 16, 32, NO_LIMIT]

_INNER_FOLDS = 5
_CONFIDENCES = [0.01, 0.1, 0.25, 0.4]
_LEAF_ROWS = [2, 4, 8, 16, 32, 64, 128, 256, 512, 2048]
_ALPHAS = [0, *np.geomspace(3e-4, 0.05, 10).tolist()]


class Answer(NamedTuple):
    method: str
    limit: int
    probabilities: Floats
    """By test row and class of the header."""
    leaves: float = np.nan
    nodes: float = np.nan


def _widened(probabilities: Floats, train: Dataset) -> Floats:
    """With a column for the classes that the training rows lack."""
    wide = np.zeros((len(probabilities), len(train.header.class_attribute.labels)))
    wide[:, np.unique(train.classes)] = probabilities
    return wide


def _in_weka(method: str, limit: int, model: WekaModel, test: Dataset) -> Answer:
    return Answer(method, limit, model.distributions(test), *model.tree_measures() or ())


def stock(train: Dataset, test: Dataset) -> Iterator[Answer]:
    yield _in_weka("stock J48", NO_LIMIT, WekaModel.train([STOCK_J48], train), test)


def distilled(train: Dataset, test: Dataset, limits: list[int]) -> Iterator[Answer]:
    for limit in limits:
        tree = DistilledJ48(max_leaves=limit or None).fit(train.X, train.classes)
        shares = _widened(tree.predict_proba(test.X), train)
        yield Answer("distilled", limit, shares, tree.n_leaves_, tree.tree_size_)
    assert tree.teacher_ is not None
    yield Answer("teacher", NO_LIMIT, _widened(tree.teacher_.predict_proba(test.X), train))


def tuned_j48(train: Dataset, test: Dataset) -> Iterator[Answer]:
    """Under a limit, the best options among those whose tree on all training rows meets it."""
    splits = cross_validation(train, _INNER_FOLDS, 1, 1)
    inner = [(train.take(split.train), train.take(split.test)) for split in splits]
    tried = []
    for confidence, leaf_rows in product(_CONFIDENCES, _LEAF_ROWS):
        command = [STOCK_J48, "-C", str(confidence), "-M", str(leaf_rows)]
        hits = sum(
            int(
                (
                    WekaModel.train(command, rows).distributions(later).argmax(1) == later.classes
                ).sum()
            )
            for rows, later in inner
        )
        tried.append((hits, _in_weka("tuned J48", NO_LIMIT, WekaModel.train(command, train), test)))
    for limit in LIMITS:
        allowed = [pair for pair in tried if pair[1].leaves <= (limit or np.inf)]
        _, best = max(allowed, key=lambda pair: (pair[0], -pair[1].leaves))
        yield best._replace(limit=limit)


def tuned_cart(train: Dataset, test: Dataset) -> Iterator[Answer]:
    X, later = (pd.get_dummies(rows.X, dtype=float).to_numpy() for rows in (train, test))
    folds = np.empty(train.n_rows)
    for split in cross_validation(train, _INNER_FOLDS, 1, 1):
        folds[split.test] = split.fold
    for limit in LIMITS:
        unpruned = DecisionTreeClassifier(max_leaf_nodes=limit or None, random_state=0)
        search = GridSearchCV(unpruned, {"ccp_alpha": _ALPHAS[::-1]}, cv=PredefinedSplit(folds))
        tree = search.fit(X, train.classes).best_estimator_
        shares = _widened(tree.predict_proba(later), train)
        yield Answer("tuned CART", limit, shares, tree.get_n_leaves(), tree.tree_.node_count)


def optimal_tree(train: Dataset, test: Dataset) -> Iterator[Answer]:
    """STreeD at depth 3, which allows 8 leaves. It tunes its own size, and takes no gaps."""
    X, later = (pd.get_dummies(rows.X, dtype=float) for rows in (train, test))
    X = X.loc[:, X.nunique() > 1]
    filled_later = later[X.columns].fillna(X.median()).to_numpy()
    filled = X.fillna(X.median()).to_numpy()
    present, y = np.unique(train.classes, return_inverse=True)
    for limits in ([4], LIMITS[1:]):
        tree = import_module("pystreed").STreeDClassifier(
            max_depth=3, max_num_nodes=min(limits[0], 8) - 1, hyper_tune=True, n_thresholds=10
        )
        tree.fit(filled, y)
        shares = _widened(np.eye(len(present))[tree.predict(filled_later)], train)
        for limit in limits:
            yield Answer("STreeD", limit, shares, tree.get_n_leaves(), 2 * tree.get_n_leaves() - 1)
