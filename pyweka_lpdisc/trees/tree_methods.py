"""The methods of every estimator whose model may be a J48 tree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Table
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.trees.java_source import java_source
from pyweka_lpdisc.trees.pmml import pmml_lines
from pyweka_lpdisc.trees.reading import tree_for_export, tree_for_reader, tree_on_inputs
from pyweka_lpdisc.trees.rules import deciding_leaves, importances, rule_table, rule_texts
from pyweka_lpdisc.trees.saved_model import SavedModel
from pyweka_lpdisc.trees.sql import select_predictions


class TreeMethods:
    def _saved(self) -> SavedModel:
        raise NotImplementedError

    def _new_rows(self, X: Table) -> tuple[Dataset, pd.DataFrame]:
        raise NotImplementedError

    def rules(self) -> pd.DataFrame:
        """A row for each leaf of the tree, in the order in which it is printed.

        Returns
        -------
        DataFrame
            The `rule`, with the conditions on one attribute merged. The `predicted` class. The
            training rows of the leaf, as `count`, and those of its other classes, as `errors`.
            And `p(CLASS)` for each of `classes_`. `attrs["counts"]` is "weights" if those two are
            sums of relative weights, and otherwise "rows".
        """
        return rule_table(tree_for_reader(self._saved()))

    def explain(self, X: Table) -> "pd.Series[str]":
        """For each row, the rule that decided it.

        A row with a missing value may reach several leaves. It gets the rule that takes most of it.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, with the columns of training.

        Returns
        -------
        Series of shape (n_rows,)
            Texts from the column `rule` of `rules()`, under the index of X.
        """
        saved = self._saved()
        texts = np.array(rule_texts(tree_for_reader(saved)), dtype=object)
        rows, frame = self._new_rows(X)
        leaves = deciding_leaves(tree_on_inputs(saved), rows)
        return pd.Series(texts[leaves], frame.index, dtype=str, name="rule")

    @property
    def feature_importances_(self) -> Floats:
        """For each column of X, its share of the entropy that the tree's splits remove."""
        saved = self._saved()
        try:
            return importances(tree_on_inputs(saved))
        except InputError as error:  # scikit-learn asks with hasattr.
            raise AttributeError(str(error)) from None

    def to_sql(self, table: str, dialect: str = "sqlite", *, keep: Sequence[str] = ()) -> str:
        """A SELECT of the tree's `predicted` class, and of `p(CLASS)` for each of `classes_`.

        A query cannot raise an error, so a row that `predict` would refuse gets NULL.

        Parameters
        ----------
        table : str
            The table, or schema.table.
        dialect : str, default="sqlite"
            One of SQLGlot's, such as "duckdb", "postgres", "mysql" or "spark".
        keep : list of str, optional
            Columns to carry through unchanged. They come first.

        Returns
        -------
        str
        """
        kept = [keep] if isinstance(keep, str) else keep
        return select_predictions(tree_for_export(self._saved()), table, dialect, kept)

    def to_pmml(self, path: FilePath) -> None:
        """Write the tree as a PMML 4.4 TreeModel, with the outputs `predicted` and `p(CLASS)`."""
        write_text(path, pmml_lines(tree_for_export(self._saved())))

    def to_source(self, class_name: str = "WekaClassifier") -> str:
        """The tree as the source of a Java class, which takes raw rows and needs no library.

        Parameters
        ----------
        class_name : str, default="WekaClassifier"
            The name of the class, and so of its file.

        Returns
        -------
        str
        """
        return java_source(tree_for_export(self._saved()), class_name)
