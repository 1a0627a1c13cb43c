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
from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.folds import cross_validation
from pyweka_lpdisc.weka.commands import STOCK_J48, behind_costs
from pyweka_lpdisc.weka.model import WekaModel

NO_LIMIT = 0
LIMITS = [4, 8, 16, 32, NO_LIMIT]
MISS_COST = 10
LEAST_PROBABILITY = 1e-3

_INNER_FOLDS = 5
_CONTREE_SECONDS = 5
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
    choices: Ints | None = None
    """The predicted classes, if they need not be the likeliest."""


def _widened(probabilities: Floats, train: Dataset) -> Floats:
    """Return the probabilities with a column for the classes that the training rows lack."""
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
    """Yield J48's answers under its best options.

    Under a limit, they are the best among those whose tree on all training rows meets it.
    """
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


def _inner_folds(train: Dataset) -> PredefinedSplit:
    folds = np.empty(train.n_rows)
    for split in cross_validation(train, _INNER_FOLDS, 1, 1):
        folds[split.test] = split.fold
    return PredefinedSplit(folds)


def _as_numbers(train: Dataset, test: Dataset) -> tuple[Floats, Floats]:
    X, later = (pd.get_dummies(rows.X, dtype=float).to_numpy() for rows in (train, test))
    return X, later


def _without_gaps(train: Dataset, test: Dataset) -> tuple[Floats, Floats]:
    X, later = (pd.get_dummies(rows.X, dtype=float) for rows in (train, test))
    X = X.loc[:, X.nunique() > 1]
    return X.fillna(X.median()).to_numpy(), later[X.columns].fillna(X.median()).to_numpy()


def _cart_answer(
    method: str, limit: int, search: GridSearchCV, later: Floats, train: Dataset
) -> Answer:
    tree = search.best_estimator_
    shares = _widened(tree.predict_proba(later), train)
    return Answer(method, limit, shares, tree.get_n_leaves(), tree.tree_.node_count)


def tuned_cart(train: Dataset, test: Dataset) -> Iterator[Answer]:
    X, later = _as_numbers(train, test)
    for limit in LIMITS:
        unpruned = DecisionTreeClassifier(max_leaf_nodes=limit or None, random_state=0)
        search = GridSearchCV(unpruned, {"ccp_alpha": _ALPHAS[::-1]}, cv=_inner_folds(train))
        yield _cart_answer("CART for accuracy", limit, search.fit(X, train.classes), later, train)


def _log_likelihood(tree: DecisionTreeClassifier, X: Floats, y: Ints) -> float:
    of_truth = (tree.predict_proba(X) * (tree.classes_ == y[:, None])).sum(axis=1)
    return float(np.log(of_truth.clip(LEAST_PROBABILITY)).mean())


def cart_for_log_loss(train: Dataset, test: Dataset) -> Iterator[Answer]:
    X, later = _as_numbers(train, test)
    unpruned = DecisionTreeClassifier(criterion="log_loss", random_state=0)
    grid = {"ccp_alpha": _ALPHAS[::-1], "min_samples_leaf": [50, 20, 5, 1]}
    search = GridSearchCV(unpruned, grid, scoring=_log_likelihood, cv=_inner_folds(train))
    yield _cart_answer("CART for log loss", NO_LIMIT, search.fit(X, train.classes), later, train)


def contree(train: Dataset, test: Dataset) -> Iterator[Answer]:
    """Yield the answers of ConTree, at depth 2 for 4 leaves and otherwise at depth 3."""
    X, later = _without_gaps(train, test)
    y = np.unique(train.classes, return_inverse=True)[1]
    for depth, limits in ((2, [4]), (3, LIMITS[1:-1])):
        tree = import_module("pycontree").ConTree(max_depth=depth, time_limit=_CONTREE_SECONDS)
        tree.fit(X, y)
        n_leaves = tree.get_num_leaf_nodes()
        figures = _widened(tree.predict_proba(later), train), n_leaves, 2 * n_leaves - 1
        yield Answer(f"ConTree, depth {depth}", NO_LIMIT, *figures)
        yield from (Answer("ConTree", limit, *figures) for limit in limits)


def under_costs(train: Dataset, test: Dataset) -> Iterator[Answer]:
    """Yield the answers of each way to tell a tree that missing the class 1 is dear."""
    matrix = np.array([[0, 1], [MISS_COST, 0]], dtype=np.float64)
    reweighting = behind_costs(matrix, [STOCK_J48])
    commands = {
        "stock J48 behind CostSensitiveClassifier": reweighting,
        "the same with -M": [reweighting[0], "-M", *reweighting[1:]],
    }
    for method, command in commands.items():
        yield _in_weka(method, NO_LIMIT, WekaModel.train(command, train), test)
    weights = np.where(train.classes == 1, MISS_COST, 1)
    trees = {
        "distilled, with weights": DistilledJ48().fit(train.X, train.classes, weights),
        "distilled, with costs": DistilledJ48(costs={1: MISS_COST}).fit(train.X, train.classes),
    }
    for method, tree in trees.items():
        shares = tree.predict_proba(test.X)
        yield Answer(
            method, NO_LIMIT, shares, tree.n_leaves_, tree.tree_size_, tree.predict(test.X)
        )


def under_trends(train: Dataset, test: Dataset) -> Iterator[Answer]:
    """Yield the answers of the trees with trends.

    Every number has the trend of its rank correlation with the class 1 in the training rows.
    """
    numbers = train.X.select_dtypes("number")
    correlations = numbers.rank().corrwith(pd.Series(train.classes))
    signs = (correlations / correlations.abs()).dropna()
    trend = {str(name): "increasing" if sign > 0 else "decreasing" for name, sign in signs.items()}
    for method, own in (("distilled", None), ("distilled, with trends", trend)):
        tree = DistilledJ48(trend=own, pos_label=1).fit(train.X, train.classes)
        yield Answer(method, NO_LIMIT, tree.predict_proba(test.X), tree.n_leaves_, tree.tree_size_)

    # Under constraints scikit-learn takes no missing value.
    X, later = (
        pd.get_dummies(rows.X, dtype=float).fillna(numbers.median()) for rows in (train, test)
    )
    constraints = signs.reindex(X.columns, fill_value=0).astype(int).tolist()
    unpruned = DecisionTreeClassifier(
        criterion="log_loss", monotonic_cst=constraints, random_state=0
    )
    grid = {"ccp_alpha": _ALPHAS[::-1], "min_samples_leaf": [50, 20, 5, 1]}
    search = GridSearchCV(unpruned, grid, scoring="roc_auc", cv=_inner_folds(train))
    search.fit(X.to_numpy(), train.classes)
    yield _cart_answer("CART with monotonic_cst", NO_LIMIT, search, later.to_numpy(), train)
