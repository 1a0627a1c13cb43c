"""The default teacher: three forests and a logistic regression, mixed by their held-out error."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.progress import Advance, ignore_progress
from pyweka_lpdisc.trees.distilling.levels import Matrix
from pyweka_lpdisc.trees.distilling.mixing import Mix, cross_predicted
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread

_TREES_IN_A_FOREST = 40
# A tree stores every class at every node, so these two bound the memory.
_MOST_DRAWS = 30_000
_MOST_DRAWS_TIMES_CLASSES = 400_000

# On a wide table, each tree of the deep forest gets only so many columns.
_FEWEST_SCREENED = 24
_ROWS_PER_SCREENED = 16

_REGRESSION_ROW_WEIGHT = 0.3


class Committee(ClassifierMixin, BaseEstimator):
    """It learns from the numbers of a `TableEncoder`.

    Attributes
    ----------
    shares_ : dict
        The weight of each member in the mix. The rest goes to the shares of the classes.
    skill_ : float
        The share of the classes' variance that the mix explains on held-out rows.
    """

    def __init__(self, seed: int = 1) -> None:
        self.seed = seed

    def fit(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        classes, numbers = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        return self.fit_numbered(X, numbers, weights, classes, ignore_progress)

    def fit_numbered(
        self, X: Matrix, y: Ints, weights: Floats, classes: Values, advance: Advance
    ) -> Self:
        """`y` are places among the `classes`. It reports a progress of 1."""
        random = np.random.default_rng(self.seed)
        members: dict[str, _Forest | _Regression] = {
            **_forests(len(X), X.shape[1], len(classes)),
            "logistic regression": _Regression(),
        }
        held_out = [
            member.fit(X, y, weights, random, lambda share: advance(share / len(members)))
            for member in members.values()
        ]
        self._members = list(members.values())
        self._mix = Mix.of(held_out, y, weights)
        self.classes_ = classes
        self.shares_ = dict(zip(members, self._mix.shares.tolist(), strict=True))
        self.skill_ = self._mix.skill
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        return self._mix.probabilities(lambda number: self._members[number].answers(X), len(X))

    def predict(self, X: Matrix) -> Values:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def _forests(n_rows: int, width: int, n_classes: int) -> dict[str, "_Forest"]:
    def tried(share: float, columns: int = width) -> int:
        """The columns that a split tries. On a wide table a fixed share would take too long."""
        return math.ceil(min(share * columns, 12 + math.sqrt(columns)))

    # Among very many columns, random draws would seldom find the few that matter.
    screened = max(_FEWEST_SCREENED, n_rows // _ROWS_PER_SCREENED)
    if width <= 4 * screened:
        screened = width
    # Entropy takes a logarithm for each class at each threshold.
    criterion = "entropy" if n_classes <= 10 else "gini"
    deep = DecisionTreeClassifier(criterion=criterion, max_features=tried(0.7, screened))
    smooth = DecisionTreeClassifier(min_samples_leaf=8, max_features=tried(0.4))
    return {
        "extra trees": _Forest(ExtraTreeClassifier(max_features=tried(0.5)), width),
        "deep forest": _Forest(deep, screened),
        "smooth forest": _Forest(smooth, width),
    }


class _Forest:
    """scikit-learn's own spends most of a small fit on checks, and cannot report its progress."""

    def __init__(self, kind: DecisionTreeClassifier, n_columns: int) -> None:
        self._kind = kind
        self._n_columns = n_columns
        self._trees: list[tuple[DecisionTreeClassifier, Ints | slice]] = []

    def fit(
        self, X: Matrix, y: Ints, weights: Floats, random: np.random.Generator, advance: Advance
    ) -> Floats:
        """Returns each row's probabilities by the trees that did not draw it."""
        n_rows = len(y)
        n_classes = int(y.max()) + 1
        n_draws = min(n_rows, _MOST_DRAWS, _MOST_DRAWS_TIMES_CLASSES // n_classes)
        # A row that every tree draws is left with the shares of the classes.
        sums = np.tile(np.bincount(y, weights) / weights.sum() * 1e-9, (n_rows, 1))
        for _ in range(_TREES_IN_A_FOREST):
            drawn = weights * np.bincount(random.integers(0, n_rows, n_draws), minlength=n_rows)
            columns = self._columns_for(X, y, drawn)
            seen = np.ascontiguousarray(X[:, columns])
            tree = clone(self._kind)
            tree.random_state = int(random.integers(2**31))
            with config_context(skip_parameter_validation=True):
                tree.fit(seen, y, drawn, check_input=False)
            self._trees.append((tree, columns))
            sums[drawn == 0] += tree.predict_proba(seen[drawn == 0], check_input=False)
            advance(1 / _TREES_IN_A_FOREST)
        return np.asarray(sums / sums.sum(axis=1, keepdims=True))

    def _columns_for(self, X: Matrix, y: Ints, drawn: Floats) -> Ints | slice:
        """Those whose means differ most by class. Only drawn rows count, so the rest can test."""
        if self._n_columns == X.shape[1]:
            return slice(None)
        by_class = np.eye(y.max() + 1, dtype=np.float32)[y] * drawn[:, None].astype(np.float32)
        sizes = by_class.sum(axis=0).clip(1e-30)[:, None]
        with one_blas_thread():
            sums = by_class.T @ X
        overall = sums.sum(axis=0) / sizes.sum()
        between = (sizes * (sums / sizes - overall) ** 2).sum(axis=0)
        return np.argsort(-between / X.var(axis=0).clip(1e-9), kind="stable")[: self._n_columns]

    def answers(self, X: Matrix) -> Floats:
        sums = sum(
            tree.predict_proba(np.ascontiguousarray(X[:, columns]), check_input=False)
            for tree, columns in self._trees
        )
        return np.asarray(sums / len(self._trees))


class _Regression:
    @one_blas_thread()
    def fit(
        self, X: Matrix, y: Ints, weights: Floats, random: np.random.Generator, advance: Advance
    ) -> Floats:
        """Returns each row's probabilities by cross-validation."""

        def fitted(rows: Ints) -> LogisticRegression:
            model = LogisticRegression(tol=1e-3, max_iter=1000)
            # Lighter rows make the penalty stronger. Its own parameter differs between versions.
            lighter = _REGRESSION_ROW_WEIGHT * weights[rows]
            return model.fit(X[rows].astype(np.float64), y[rows], sample_weight=lighter)

        def fit_and_answer(train: Ints, test: Ints) -> Floats:
            model = fitted(train)
            answers = np.zeros((len(test), y.max() + 1))
            answers[:, model.classes_] = model.predict_proba(X[test])
            return answers

        # With one class the mix gives it no share, so it is never asked.
        self._model = fitted(np.arange(len(y))) if y.any() else LogisticRegression()
        advance(1)
        return cross_predicted(fit_and_answer, y, random)

    @one_blas_thread()
    def answers(self, X: Matrix) -> Floats:
        return np.asarray(self._model.predict_proba(X))
