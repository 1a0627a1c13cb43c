"""Choosing the combination of sizes, which the paper leaves open."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Floats, Table, Values
from pyweka_lpdisc.bins.chunks import with_counts
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import require_choice, require_count
from pyweka_lpdisc.comparison import scores
from pyweka_lpdisc.comparison.trials import Fold, Outcome, run_all
from pyweka_lpdisc.discretizer import LPDiscretizer
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.saved_json import as_json_types
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.solver.optima import Optima
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.folds import Split, all_rows, cross_validation
from pyweka_lpdisc.table.sklearn_input import as_dataset, has_names, named_by, record_features
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.j48 import J48Classifier
from pyweka_lpdisc.trees.scorer import Columns
from pyweka_lpdisc.trees.showing import ShownAsTree
from pyweka_lpdisc.trees.trained_classifier import trained_model
from pyweka_lpdisc.trees.weka_trainer import require_learnable
from pyweka_lpdisc.user_functions import from_word
from pyweka_lpdisc.weka.recipe import Recipe

# Each is tried on every attribute before the next. "auto+2" is two intervals more than auto picks.
_CHANGES = ("auto+2", "1", "max", "2", "auto+1")
_SELECTIONS = ("best", "one_se")

Rules = Mapping[str, str]
"""A rule for each attribute."""
Evaluate = Callable[[str, Rules], dict[str, Any]]


class SizeSearch(ShownAsTree, ClassifierMixin, BaseEstimator):
    """Picks each attribute's number of intervals by cross-validation, then fits the tree.

    It starts from "auto" and changes one attribute at a time, keeping a change if accuracy rises.
    The changes are two intervals more, one interval, the most allowed, two, and one more.

    Parameters
    ----------
    estimator : J48Classifier, optional
        A `J48Classifier`. Its discretizer's `n_intervals` is what the search replaces.
    budget : int, default=24
        The most combinations to try, each at one tree per fold. To try every change takes one
        more than five times the number of numeric attributes.
    folds, seed : int, default=5 and 1
        Of the inner cross-validation.
    select : str, default="best"
        "best" for the highest accuracy, or "one_se" for the smallest tree within one standard
        error of it.
    n_jobs : int, optional
        Folds to run at once.
    relative_weights : bool, optional
        As in `LPDiscretizer`, passed on to the tree.

    Attributes
    ----------
    best_sizes_ : dict from str to int
        Each attribute's number of intervals.
    best_estimator_ : J48Classifier
        The tree with those sizes, fitted on all rows.
    results_ : DataFrame
        A row per combination. The chosen one's accuracy is optimistic, having been picked; give
        the search to `compare` for a fair figure.
    """

    def __init__(
        self,
        estimator: J48Classifier | None = None,
        *,
        budget: int = 24,
        folds: int = 5,
        seed: int = 1,
        select: str = "best",
        n_jobs: int | None = None,
        relative_weights: bool | None = None,
    ) -> None:
        self.estimator = estimator
        self.budget = budget
        self.folds = folds
        self.seed = seed
        self.select = select
        self.n_jobs = n_jobs
        self.relative_weights = relative_weights

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Search for the sizes, and train the tree with them on all rows.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            A DataFrame of pandas or Polars, an Arrow table, or an array of numbers.
        y : array-like of shape (n_rows,)
            The classes.
        sample_weight : array-like of shape (n_rows,), optional
            The weight of each row.

        Returns
        -------
        self
        """
        require_count("budget", self.budget, 1)
        require_choice("select", self.select, _SELECTIONS)
        tree, settings = self._checked_tree()
        data, _ = as_dataset(X, y, sample_weight, named=named_by(tree))
        require_learnable(data.header)
        splits = cross_validation(data, self.folds, 1, self.seed)
        solving = [partial(_Fold, data, split, settings) for split in (all_rows(data), *splits)]
        whole, *folds = run_all("Finding cuts", solving, self.n_jobs)

        def evaluate(name: str, rules: Rules) -> dict[str, Any]:
            jobs = [partial(fold.try_sizes, tree, rules) for fold in folds]
            tests = run_all("Trying sizes", jobs, self.n_jobs)
            accuracies = pd.Series([scores.accuracy(test.predictions.confusion) for test in tests])
            return {
                "change": name,
                "accuracy": scores.accuracy(
                    np.sum([test.predictions.confusion for test in tests], axis=0)
                ),
                "standard_error": accuracies.sem(),
                "mean_tree_size": np.mean([test.tree_size for test in tests]),
                "sizes": tuple(whole.sizes(rules).values()),
            }

        results = pd.DataFrame(self._search(evaluate, list(whole.optima))).set_index("change")
        chosen = self._choose(results)
        self.results_ = results.assign(chosen=results.index == chosen)
        self.best_sizes_ = dict(zip(whole.optima, results["sizes"][chosen], strict=True))
        tree.set_params(discretizer__n_intervals=self.best_sizes_)
        self.best_estimator_ = tree.fit(X, y, sample_weight)
        # The sizes have seen these rows too, so Weka must search again when it trains the tree.
        trained_model(tree).search = {
            "tree": as_json_types(tree._parameters()),
            **{name: getattr(self, name) for name in ("budget", "folds", "seed", "select")},
        }
        self.classes_ = tree.classes_
        self.tree_size_ = tree.tree_size_
        self.n_leaves_ = tree.n_leaves_
        record_features(self, data.header, has_names(X))
        return self

    def predict(self, X: Table) -> Values:
        """Return the most probable class, by the chosen tree.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as `J48Classifier.predict` takes them.

        Returns
        -------
        array of shape (n_rows,)
        """
        return self._best().predict(X)

    def predict_proba(self, X: Table) -> Floats:
        """Return class probabilities, a column for each of `classes_`.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as `J48Classifier.predict` takes them.

        Returns
        -------
        array of shape (n_rows, n_classes)
        """
        return self._best().predict_proba(X)

    def to_text(self) -> str:
        """Return the chosen tree as Weka prints it."""
        return self._best().to_text()

    def to_dot(self) -> str:
        """Return the chosen tree in Graphviz's DOT language."""
        return self._best().to_dot()

    def pruned(self, nodes: int | Iterable[int]) -> J48Classifier:
        """Return a copy of the chosen tree in which these nodes are leaves."""
        return self._best().pruned(nodes)

    def save(self, path: FilePath) -> None:
        """Save the chosen tree, which `J48Classifier.load` reads."""
        self._best().save(path)

    def _saved(self) -> FittedModel:
        return self._best()._saved()

    def _fitted(self) -> FittedModel:
        return self._best()._fitted()

    def _columns(self, X: Table) -> Columns:
        return self._best()._columns(X)

    def _best(self) -> J48Classifier:
        check_is_fitted(self)
        return self.best_estimator_

    def _checked_tree(self) -> tuple[J48Classifier, Settings]:
        if not isinstance(self.estimator, J48Classifier | None):
            raise InputError(f"estimator must be a J48Classifier, not {self.estimator!r}")
        tree: J48Classifier = J48Classifier() if self.estimator is None else clone(self.estimator)
        if tree.discretizer is None:
            tree.discretizer = LPDiscretizer()
        if self.relative_weights is not None:
            tree.relative_weights = self.relative_weights
        tree._check_parameters()
        settings = tree._bin_settings(tree._cutter or LPDiscretizer())
        if settings.method:
            raise InputError("a classic method picks its own sizes; give the tree an LPDiscretizer")
        if settings.cut_dates or settings.fixed_bins:
            raise InputError("the search takes neither cut_dates nor fixed_bins")
        return tree, replace(settings, n_intervals="auto")

    def _search(self, evaluate: Evaluate, names: list[str]) -> list[dict[str, Any]]:
        rules = dict.fromkeys(names, "auto")
        results = [evaluate("auto", rules)]
        for rule, name in islice(product(_CHANGES, names), self.budget - 1):
            best = max(result["accuracy"] for result in results)
            results.append(evaluate(f"{name}: {rule}", rules | {name: rule}))
            if results[-1]["accuracy"] > best:
                rules[name] = rule
        return results

    def _choose(self, results: pd.DataFrame) -> str:
        ranked = results.sort_values(["accuracy", "mean_tree_size"], ascending=[False, True])
        best = ranked.iloc[0]
        if self.select == "best" or math.isnan(best["standard_error"]):
            return str(ranked.index[0])
        close = ranked[ranked["accuracy"] >= best["accuracy"] - best["standard_error"]]
        return str(close["mean_tree_size"].idxmin())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def search_again(recipe: Recipe, data: Dataset) -> dict[str, int]:
    """Return the sizes that the search of a saved tree picks for other rows."""
    parameters = dict(recipe.search)
    of_tree, of_cuts = (
        {name: from_word(value) for name, value in options.items()}
        for options in (parameters.pop("tree"), recipe.options)
    )
    tree = J48Classifier(**of_tree, discretizer=LPDiscretizer(**of_cuts))
    search = SizeSearch(tree, **parameters, n_jobs=-1)
    return search.fit(data.X, data.y, data.weights).best_sizes_


class _Fold(Fold):
    """A training set with every size of every attribute solved once, and its test set."""

    def __init__(self, data: Dataset, split: Split, settings: Settings) -> None:
        super().__init__(data, split)
        self._solved = solve_table(with_counts(self.train, settings), settings)
        self.optima = self._solved.optima

    def sizes(self, rules: Rules) -> dict[str, int]:
        return {name: _size(self.optima[name], rule) for name, rule in rules.items()}

    def try_sizes(self, learner: J48Classifier, rules: Rules) -> Outcome:
        fitted = self._solved.bins(self.sizes(rules))
        return self.run_behind(learner, fitted)


def _size(optima: Optima, rule: str) -> int:
    if rule == "max":
        return optima.sizes[-1]
    base, _, more = rule.partition("+")
    size = optima.size_by(int(base) if base.isdecimal() else base)
    return optima.size_by(size + int(more or 0))
