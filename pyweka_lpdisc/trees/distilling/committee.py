"""The default teacher: three forests and a logistic regression, mixed by their held-out error."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.progress import Advance, ignore_progress
from pyweka_lpdisc.trees.distilling.forest import Forest
from pyweka_lpdisc.trees.distilling.levels import Matrix
from pyweka_lpdisc.trees.distilling.mixing import Mix, cross_predicted
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread
from pyweka_lpdisc.trees.kernels.forests import Growth

_TREES_IN_A_FOREST = 40
_N_THRESHOLDS = 8

# On a wide table, each tree of the deep forest gets only so many columns.
_FEWEST_SCREENED = 24
_ROWS_PER_SCREENED = 16

_REGRESSION_ROW_WEIGHT = 0.3


class Committee(ClassifierMixin, BaseEstimator):
    """The default teacher, which learns from the numbers of a `TableEncoder`.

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
        """Fit all members, and find their mix.

        `y` are places among the `classes`. It reports a progress of 1.
        """
        random = np.random.default_rng(self.seed)
        members: dict[str, Forest | _Regression] = {
            **_forests(len(X), X.shape[1]),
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


def _forests(n_rows: int, width: int) -> dict[str, Forest]:
    def n_columns_tried(share: float, columns: int = width) -> int:
        """Return how many columns a split tries.

        On a wide table a fixed share would take too long.
        """
        return math.ceil(min(share * columns, 5 + math.sqrt(columns)))

    # Among very many columns, random draws would seldom find the few that matter.
    screened = max(_FEWEST_SCREENED, n_rows // _ROWS_PER_SCREENED)
    if width <= 4 * screened:
        screened = width
    extra = Growth(n_columns_tried(0.5), n_thresholds=1, fewest_rows=1)
    deep = Growth(n_columns_tried(0.7, screened), _N_THRESHOLDS, fewest_rows=1)
    smooth = Growth(n_columns_tried(0.4), _N_THRESHOLDS, fewest_rows=8)
    return {
        "extra trees": Forest(_TREES_IN_A_FOREST, extra, width),
        "deep forest": Forest(_TREES_IN_A_FOREST, deep, screened),
        "smooth forest": Forest(_TREES_IN_A_FOREST, smooth, width),
    }


class _Regression:
    @one_blas_thread()
    def fit(
        self, X: Matrix, y: Ints, weights: Floats, random: np.random.Generator, advance: Advance
    ) -> Floats:
        """Fit the model, and return each row's probabilities by cross-validation."""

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
