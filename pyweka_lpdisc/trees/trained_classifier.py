"""What each of our classifiers does once it is trained."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Floats, Table, Values
from pyweka_lpdisc.bins.origins import origin_of
from pyweka_lpdisc.bins.transformer import saved_form
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.discretizer import restored
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import OPTIONS, UNSEEN
from pyweka_lpdisc.table.sklearn_input import as_frame, has_own_names, new_rows, record_features
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.trees.column_finder import ColumnFinder
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.model_files import load_model, save_model
from pyweka_lpdisc.trees.pruning import pruned
from pyweka_lpdisc.trees.scorer import Columns
from pyweka_lpdisc.trees.showing import ShownAsTree
from pyweka_lpdisc.weka.rows import BinnedColumns


class TrainedClassifier(ShownAsTree, ClassifierMixin, BaseEstimator):
    unseen: str | None
    relative_weights: bool | None

    @staticmethod
    def _parameters_of(saved: FittedModel) -> dict[str, Any]:
        raise NotImplementedError

    def _parameters(self) -> dict[str, Any]:
        """Return the parameters that a saved model keeps."""
        raise NotImplementedError

    def _command(self) -> list[str]:
        """Return the class and the options with which Weka trains it."""
        raise NotImplementedError

    def predict(self, X: Table) -> Values:
        """Return the most probable class or, for a tree with costs, that of least expected cost.

        As in Weka, a tie goes to the class that is declared first, in the file or the categorical.
        `classes_` is sorted, so on a tie the argmax of `predict_proba` may name another.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as a table or as a list of dicts. A tree needs only the columns that it tests.

        Returns
        -------
        array of shape (n_rows,)
        """
        trained = trained_model(self)
        if trained.tree:
            return np.asarray(trained.labels.take(trained.scorer.decisions(self._columns(X))))
        return np.asarray(trained.labels[trained.predicted(self._scored_in_weka(X))])

    def predict_proba(self, X: Table) -> Floats:
        """Return class probabilities, a column for each of `classes_`.

        Parameters
        ----------
        X : table of shape (n_rows, n_attributes)
            Raw rows, as a table or as a list of dicts. A tree needs only the columns that it tests.

        Returns
        -------
        array of shape (n_rows, n_classes)
        """
        trained = trained_model(self)
        if trained.tree:
            return trained.scorer.probabilities(self._columns(X))
        return self._scored_in_weka(X)[:, trained.shown]

    def to_text(self) -> str:
        """Return the model as Weka prints it. If rules show numbers for bins, their key follows."""
        return trained_model(self).text()

    def pruned(self, nodes: int | Iterable[int]) -> Self:
        """Return a copy of the tree in which these nodes are leaves. It keeps any trend.

        Parameters
        ----------
        nodes : list of int
            The root is 0, and each printed line leads to the next node. `plot_tree` shows the
            numbers with `node_ids=True`, and so does a report.

        Returns
        -------
        A fitted tree of the same kind, whose nodes and leaves are numbered anew
        """
        copy = type(self)(**self.get_params(deep=False))
        return copy._adopt(pruned(trained_model(self), nodes), hasattr(self, "feature_names_in_"))

    def save(self, path: FilePath) -> None:
        """Write the model with its cuts, for `load`, `lpdisc predict` and the other commands.

        With the suffix .json, a tree is plain data, which needs no Java. Any other suffix gives a
        Weka model, which plain Weka scores too.
        """
        save_model(path, self._saved())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model from a file of `save`.

        JSON holds no code, but a Weka model must be trusted.
        """
        saved = load_model(path)
        parameters = cls._parameters_of(saved)
        if unknown := parameters.keys() - set(cls._get_param_names()):
            raise InputError(f"{path} is damaged: {cls.__name__} has no {listing(unknown)}")
        return cls(**parameters)._adopt(saved, has_own_names(saved.header))

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter before any work is done."""
        if self.unseen is not None:
            require_choice("unseen", self.unseen, UNSEEN)
        OPTIONS["relative_weights"].checked("relative_weights", self.relative_weights)

    def _saved(self) -> FittedModel:
        """Return the model with the parameters as they are now.

        `unseen` may change after the fit.
        """
        return replace(trained_model(self), parameters=self._parameters())

    def _fitted(self) -> FittedModel:
        return trained_model(self)

    def _columns(self, X: Table) -> Columns:
        return self._finder.columns(self, X)

    def _scored_in_weka(self, X: Table) -> Floats:
        rows, _ = new_rows(self, X, self._trained.header)
        self._trained.feed_check().add(rows).note()
        return self._trained.distributions(rows)

    def _adopt(self, trained: FittedModel, named: bool) -> Self:
        self._trained = trained
        self._finder = ColumnFinder(trained)
        self.classes_ = trained.labels[trained.shown]
        record_features(self, trained.header, named)
        if trained.tree:
            self.n_leaves_, self.tree_size_ = len(trained.tree.leaves), len(trained.tree.nodes)
        elif measures := trained.weka_model.tree_measures():
            self.n_leaves_, self.tree_size_ = measures
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Return the state to pickle.

        A pickle is a saved file too, so it names no more labels than one of `save` does.
        """
        state = dict(super().__getstate__())
        if "_trained" in state:
            trained = state["_trained"] = self._trained.without_unused_labels()
            state["_finder"] = ColumnFinder(trained)
            if trained.cuts and trained.cuts is not self._trained.cuts:
                trained_model(self)  # This refuses cuts that were changed, which would be lost.
                state["discretizer_"] = restored(trained.cuts, hasattr(self, "feature_names_in_"))
        return state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def binned_columns(X: Table) -> BinnedColumns | None:
    origin = origin_of(X)
    if origin is None or origin.encode == "onehot":  # Such columns are named after their bins.
        return None
    raw = [attribute.name for attribute in origin.fitted.header.features]
    current = as_frame(X).columns.tolist()
    if len(raw) != len(current):
        return None
    return BinnedColumns(origin.fitted, origin.encode, dict(zip(raw, current, strict=True)))


def trained_model(classifier: TrainedClassifier) -> FittedModel:
    if "_trained" not in vars(classifier):  # The full check takes longer than scoring a row.
        check_is_fitted(classifier)
    trained = classifier._trained
    cutter = getattr(classifier, "discretizer_", None)
    if trained.cuts and cutter and saved_form(cutter).fitted is not trained.cuts.fitted:
        raise InputError(
            "discretizer_ was changed after Weka had learned from its cuts; give your cuts to "
            "the discretizer as forced_cuts, and fit again"
        )
    return trained
