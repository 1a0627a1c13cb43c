"""What every classifier that runs inside Weka shares: rows in, probabilities out."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bridge.model import Model
from pyweka_lpdisc.errors import InputError, listing, require_choice
from pyweka_lpdisc.estimators.validation import as_dataset, features_for, has_names, record_features
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import UNSEEN, align
from pyweka_lpdisc.table.header import Header


class WekaClassifier(ClassifierMixin, BaseEstimator):
    unseen = "error"

    def _train(self, data: Dataset, named: bool) -> Model:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train in Weka. The JVM starts by itself the first time."""
        require_choice("unseen", self.unseen, UNSEEN)
        data, labels = as_dataset(X, y, sample_weight)
        require_learnable(data.header)
        self._adopt(self._train(data, has_names(X)), data.header, labels, has_names(X))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class. As in Weka, a tie goes to the class that is declared first."""
        likeliest = self._distributions(X).argmax(axis=1)
        return np.asarray(self._labels[likeliest])

    def predict_proba(self, X: Any) -> Floats:
        """Class probabilities, a column for each of `classes_`."""
        return self._distributions(X)[:, self._sorted]

    def to_text(self) -> str:
        """The model as Weka prints it."""
        check_is_fitted(self)
        return self._model.text()

    def _distributions(self, X: Any) -> Floats:
        check_is_fitted(self)
        frame = align(features_for(self, X, self._header), self._header, self.unseen)
        return self._model.distributions(Dataset(self._header, frame))

    def _adopt(self, model: Model, header: Header, labels: NDArray[Any], named: bool) -> None:
        self._model = model
        self._header = header
        # Weka's ties follow the declared order of the labels, and scikit-learn wants them sorted.
        self._labels = labels
        self._sorted = np.argsort(pd.factorize(labels, sort=True)[0])
        self.classes_ = labels[self._sorted]
        record_features(self, header, named)
        if measures := model.tree_measures():
            self.n_leaves_, self.tree_size_ = measures

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def require_learnable(header: Header) -> None:
    if strings := [each.name for each in header.features if each.kind == "string"]:
        raise InputError(
            f"J48 cannot use a string attribute; leave {listing(strings)} out with --ignore "
            "(ignore= in read_dataset), or make it nominal with --nominal (nominal=)"
        )
    if len(header.class_attribute.labels) < 2:
        raise InputError(
            f"{header.class_name!r} has only one class, and a tree needs two or more; "
            "name the real class with --class (class_column=)"
        )
