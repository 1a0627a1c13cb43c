"""One small tree that learns from an ensemble, as a scikit-learn classifier."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.checks import (
    MAX_DISTILLED_ATTRIBUTES,
    MAX_DISTILLED_CLASSES,
    MAX_JAVA_INT,
    require_choice,
    require_count,
)
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import DISTILLING_OPTIONS, PAPER_CRITERIA, Trends
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.sklearn_input import as_dataset, as_frame, has_names, named_by
from pyweka_lpdisc.table.times import under_header, with_time_units
from pyweka_lpdisc.trees.costs import Costs, stated_costs
from pyweka_lpdisc.trees.distilled_command import distilled_command
from pyweka_lpdisc.trees.distilling.limits import Limits
from pyweka_lpdisc.trees.distilling.steps import Distiller
from pyweka_lpdisc.trees.distilling.teachers import require_teacher, without_learning
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.trained_classifier import TrainedClassifier, binned_columns, trained_model
from pyweka_lpdisc.trees.weka_trainer import absent_classes, require_learnable, with_columns_in_use
from pyweka_lpdisc.weka.commands import joined_command


class DistilledJ48(TrainedClassifier):
    """One small tree, grown on the LP's cuts of many rows that an ensemble has labelled.

    Parameters
    ----------
    criterion : str, default="cami"
        The rule by which the tree grows: "cami", "gain_ratio", "conditional_entropy", "cair" or
        "effcami".
    teacher : classifier, optional
        Any that has `predict_proba`. By default, a mix of three forests and a logistic regression.
        A copy is fitted anew on the tree's rows, even if the teacher is fitted already. To learn
        from a fitted one as it is, wrap it in scikit-learn's `FrozenEstimator`.
    max_leaves : int, optional
        The most leaves. With or without it, a leaf is kept only if it saves enough errors, or
        tells enough about the risk.
    seed : int, default=1
        Of the imagined rows, and of a teacher whose `random_state` is None.
    max_depth : int, optional
        The most splits on any path.
    min_leaf_size : int or float, optional
        The fewest training rows in a leaf, or a fraction of their weight below 1.
    trend : dict by column, or str, optional
        "increasing" or "decreasing", for numbers and ordered categoricals. The event's probability
        then moves against it for no possible row. It needs two classes.
    first_splits : dict by column, optional
        Every path asks these first, in this order. Each has its cut, or the labels of one side, or
        None to leave that to the search: {"sex": None, "age": 65}.
    pos_label : a class label, optional
        Which of two classes is the event, as in `Scorecard`.
    costs : dict or DataFrame, optional
        With {"yes": 10}, missing a "yes" costs 10 and any other error 1. A DataFrame has a row for
        each true class and a column for each predicted one. The tree then predicts the class of
        least expected cost, and its probabilities stay true.
    unseen : str, optional
        A nominal label that training did not have is missing, unless this is "error".
    relative_weights : bool, optional
        As in `LPDiscretizer`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
        The labels that training had, sorted.
    teacher_ : classifier or None
        The fitted teacher, which takes raw rows. A saved model or a pickle does not hold it.
    fidelity_ : float or None
        The share of the training rows for which the tree predicts the teacher's class. The
        result of `pruned` has none.
    tree_size_, n_leaves_ : int
        The number of nodes, and of leaves.
    feature_importances_ : array of shape (n_attributes,)
        Each column's share of the entropy that the splits remove from the training rows.

    Examples
    --------
    >>> X = [[1], [2], [3], [4], [7], [8], [9], [10]]
    >>> DistilledJ48().fit(X, list("aaaabbbb")).rules()["rule"].tolist()
    ['x0 <= 5', 'x0 > 5']
    """

    _always_cuts_dates = True

    def __init__(
        self,
        criterion: str = "cami",
        teacher: BaseEstimator | None = None,
        max_leaves: int | None = None,
        seed: int = 1,
        *,
        max_depth: int | None = None,
        min_leaf_size: float | None = None,
        trend: Trends = None,
        first_splits: Mapping[str, object] | Sequence[str] | None = None,
        pos_label: Hashable = None,
        costs: Costs | None = None,
        unseen: str | None = None,
        relative_weights: bool | None = None,
    ) -> None:
        self.criterion = criterion
        self.teacher = teacher
        self.max_leaves = max_leaves
        self.seed = seed
        self.max_depth = max_depth
        self.min_leaf_size = min_leaf_size
        self.trend = trend
        self.first_splits = first_splits
        self.pos_label = pos_label
        self.costs = costs
        self.unseen = unseen
        self.relative_weights = relative_weights

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the teacher, and search for the tree. This needs no Java.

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
        self._check_parameters()
        data, labels = as_dataset(X, y, sample_weight, named=named_by(self))
        _require_within_limits(data)
        data = under_header(data, with_time_units(data.header))

        distiller = Distiller(
            self.criterion,
            self.teacher,
            self._limits(),
            self.seed,
            self.costs,
            self.pos_label,
            self.relative_weights,
        )
        distilled = distiller.run(data, labels, as_frame(X), has_names(X))

        has_ordered_labels = any(attribute.is_ordered for attribute in data.header.features)
        trained = FittedModel(
            data.header,
            labels,
            absent_classes(data),
            joined_command(distilled_command(vars(self), has_ordered_labels)),
            self._parameters(),
            distilled.tree,
            binned=binned_columns(X),
            fidelity=distilled.fidelity,
            weight_unit=data.weight_unit(self.relative_weights, for_weka=True),
            event=distilled.tree.known_event,
        )
        self._adopt(with_columns_in_use(trained, data), has_names(X))
        self.teacher_ = distilled.teacher
        return self

    def to_dot(self) -> str:
        """Return the tree in Graphviz's DOT language."""
        return trained_model(self).dot()

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require_choice("criterion", self.criterion, PAPER_CRITERIA)
        self._limits()
        require_count("seed", self.seed, 0, MAX_JAVA_INT)
        if self.costs is not None:
            stated_costs(self.costs)
        if self.teacher is not None:
            require_teacher(self.teacher)

    def _command(self) -> list[str]:
        return distilled_command(vars(self))

    def _limits(self) -> Limits:
        checked = {
            name: declared.checked(name, getattr(self, name))
            for name, declared in DISTILLING_OPTIONS.items()
        }
        first_splits = checked.pop("first_splits") or {}
        return Limits(self.trend, **checked, first_splits=first_splits)

    def _parameters(self) -> dict[str, Any]:
        parameters: dict[str, Any] = self.get_params(deep=False)
        del parameters["teacher"]
        return parameters | {"costs": None if self.costs is None else stated_costs(self.costs)}

    def _saved(self) -> FittedModel:
        """Return the model as it is saved.

        The costs and the trend stay those that the tree was fitted for.
        """
        saved = super()._saved()
        saved.parameters |= {
            name: self._trained.parameters.get(name) for name in ("costs", "trend")
        }
        return saved

    def __getstate__(self) -> dict[str, Any]:
        """Leave out any fitted teacher, which may be a thousand times the size of its tree."""
        state = super().__getstate__()
        if "_trained" in state:
            state |= {"teacher_": None, "teacher": without_learning(self.teacher)}
        return state

    @staticmethod
    def _parameters_of(saved: FittedModel) -> dict[str, Any]:
        if not saved.is_distilled:
            raise InputError("this model is not a distilled tree; use WekaClassifier.load")
        return saved.parameters

    def _adopt(self, trained: FittedModel, named: bool) -> Self:
        self.teacher_ = None
        self.fidelity_ = trained.fidelity
        return super()._adopt(trained, named)


def _require_within_limits(data: Dataset) -> None:
    require_learnable(data.header)
    n_classes = len(np.unique(data.classes[data.has_target]))
    n_attributes = len(data.header.features)
    for number, limit, what in (
        (n_classes, MAX_DISTILLED_CLASSES, "classes"),
        (n_attributes, MAX_DISTILLED_ATTRIBUTES, "attributes"),
    ):
        if number > limit:
            raise InputError(
                f"a distilled tree takes at most {limit:,} {what}, and there are {number:,}; use "
                "fewer, or a tree that is not distilled"
            )
