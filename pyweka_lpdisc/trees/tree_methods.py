"""The methods of every estimator whose model may be a J48 tree."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats, Ints, Table
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.table.sklearn_input import (
    features_of,
    later_outcomes,
    later_rows,
    require_no_outcomes,
)
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.java_source import java_source
from pyweka_lpdisc.trees.node_candidates import candidate_table, header_with_all_labels
from pyweka_lpdisc.trees.pmml import pmml_lines
from pyweka_lpdisc.trees.review_page import write_report
from pyweka_lpdisc.trees.rules import importances, rule_table
from pyweka_lpdisc.trees.scorer import Columns
from pyweka_lpdisc.trees.sql import select_predictions
from pyweka_lpdisc.trees.tallies import Tally


class TreeMethods:
    def _fitted(self) -> FittedModel:
        raise NotImplementedError

    def _saved(self) -> FittedModel:
        """Return the model with the parameters as they are now."""
        raise NotImplementedError

    def _columns(self, X: Table) -> Columns:
        raise NotImplementedError

    def rules(
        self,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """Return a row for each leaf of the tree, in the order in which it is printed.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes), optional
            Rows to count in the place of the training rows, each in the leaf that `apply` gives.
        y, sample_weight : array-like of shape (n_rows,), optional
            As in `fit`. Without `y`, only `count` is filled in.

        Returns
        -------
        DataFrame
            The `rule`, with the conditions on one attribute merged. The `predicted` class. The
            rows of the leaf, as `count`, and those of its other classes, as `errors`.
            And `p(CLASS)` for each of `classes_`. `attrs["counts"]` is "weights" if those two are
            sums of relative weights, and otherwise "rows".

            With X, `observed` is the share of the event or, of more than two classes, of the
            predicted one. `low` and `high` are its 95% interval by Wilson. The `verdict` is "held"
            if that covers the leaf's probability, and otherwise "higher", "lower" or "no rows".
        """
        later = self._tally_if_given(X, y, sample_weight)
        return later.rules() if later else rule_table(self._fitted().tree_for_reader)

    def apply(self, X: Table) -> Ints:
        """Return the number of each row's leaf, which is that of its row in `rules()`.

        A row with a missing value may reach several leaves. It gets the one that takes most of it.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as for `predict`.

        Returns
        -------
        array of shape (n_rows,)
        """
        return self._fitted().scorer.leaves(self._columns(X))

    def evaluate(
        self, X: Table, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> "pd.Series[float]":
        """Return the tree's figures on these rows, and `psi`, the stability of its leaves' shares.

        They are a scorecard's `auc`, `gini`, `ks`, `brier` and `log_loss`, then `accuracy`, and
        with costs the mean `cost`. Of more than two classes, the first three set each class against
        the rest, and weigh it by its size. Without `y` they are missing.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as for `predict`.
        y, sample_weight : array-like of shape (n_rows,), optional
            As in `fit`.

        Returns
        -------
        Series of float
        """
        return self._tally(X, y, sample_weight).figures()

    def report(
        self,
        path: FilePath,
        X: Table | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> None:
        """Write one HTML page for a reviewer, on the training rows and on any later ones."""
        write_report(path, self._fitted(), self._tally_if_given(X, y, sample_weight))

    def _tally(self, X: Table, y: ArrayLike | None, sample_weight: ArrayLike | None) -> Tally:
        model = self._fitted()
        header = model.tree_on_inputs.header
        columns = self._columns(X)
        outcomes = later_outcomes(header, y, sample_weight, columns.n_rows)
        return Tally.of(model, columns, outcomes, self._saved().relative_weights)

    def _tally_if_given(
        self, X: Table | None, y: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> Tally | None:
        if X is not None:
            return self._tally(X, y, sample_weight)
        require_no_outcomes(y, sample_weight)
        return None

    def explain(self, X: Table) -> "pd.Series[str]":
        """Return for each row the rule of the leaf that `apply` gives.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as for `predict`.

        Returns
        -------
        Series of shape (n_rows,)
            Texts from the column `rule` of `rules()`, under the index of X.
        """
        index = X.index if isinstance(X, pd.DataFrame) else None
        return self._fitted().explanations.of(self.apply(X), index)

    def candidates(
        self, X: Table, y: ArrayLike, node: int = 0, sample_weight: ArrayLike | None = None
    ) -> pd.DataFrame:
        """Return each attribute's best split at a node, with its score under every criterion.

        It needs Java. A node may have had other rows when its split was chosen: before pruning
        raised it, under reduced-error pruning, or in a distilled tree, which chooses on imagined
        rows. Its own attribute then need not score best.

        Parameters
        ----------
        X, y, sample_weight
            The training rows, as for `fit`.
        node : int, default=0
            The root is 0, and each printed line leads to the next node.

        Returns
        -------
        DataFrame
            By attribute: the `split` that is best by the tree's own criterion, whether the tree
            has `chosen` that attribute, whether it is `eligible` under that criterion's rules, and
            a column for each criterion. The highest score is best, but for `conditional_entropy`.
            An attribute without a split has no scores.
        """
        model = self._saved()
        header = header_with_all_labels(model, features_of(X, model.header, "the tree", named=True))
        rows = later_rows(self, header, X, y, sample_weight)
        return candidate_table(model, rows, node)

    @property
    def feature_importances_(self) -> Floats:
        """For each column of X, its share of the entropy that the tree's splits remove."""
        model = self._fitted()
        try:
            return importances(model.tree_on_inputs)
        except InputError as error:  # scikit-learn asks with hasattr.
            raise AttributeError(str(error)) from None

    def to_sql(
        self, table: str, dialect: str = "sqlite", *, keep: Sequence[str] = (), leaf: bool = False
    ) -> str:
        """Return a SELECT of the `predicted` class, and of `p(CLASS)` for each of `classes_`.

        A query cannot raise an error, so a row that `predict` would refuse gets NULL.

        Parameters
        ----------
        table : str
            The table, or schema.table.
        dialect : str, default="sqlite"
            One of SQLGlot's, such as "duckdb", "postgres", "mysql" or "spark".
        keep : list of str, optional
            Columns to carry through unchanged. They come first.
        leaf : bool, default=False
            Add a last column `leaf`, with the number that `apply` gives.

        Returns
        -------
        str
        """
        kept = [keep] if isinstance(keep, str) else keep
        return select_predictions(self._saved().tree_for_export, table, dialect, kept, leaf)

    def to_pmml(self, path: FilePath) -> None:
        """Write the tree as a PMML 4.4 TreeModel, with the outputs `predicted` and `p(CLASS)`."""
        write_text(path, pmml_lines(self._saved().tree_for_export))

    def to_source(self, class_name: str = "WekaClassifier") -> str:
        """Return the tree as the source of a Java class, which takes raw rows and needs no library.

        Parameters
        ----------
        class_name : str, default="WekaClassifier"
            The name of the class, and so of its file.

        Returns
        -------
        str
        """
        return java_source(self._saved().tree_for_export, class_name)
