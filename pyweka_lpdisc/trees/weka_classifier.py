"""Any Weka classifier as a scikit-learn classifier, and the base that J48 shares with it."""

from copy import copy
from dataclasses import replace
from typing import Any, Self, cast

from numpy.typing import ArrayLike
from sklearn.base import clone

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.bins.transformer import Discretizer
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.discretizer import ClassicDiscretizer, restored
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import MODES, Settings
from pyweka_lpdisc.table.sklearn_input import as_dataset, has_names, named_by
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.trained_classifier import TrainedClassifier, binned_columns
from pyweka_lpdisc.trees.weka_trainer import WekaTrainer
from pyweka_lpdisc.user_functions import CutsFunction, is_function, unsaved
from pyweka_lpdisc.weka.commands import split_command


class ClassifierInWeka(TrainedClassifier):
    """One that a Weka command trains, behind any cuts."""

    discretizer: Discretizer | CutsFunction | None
    mode: str | None
    _default_mode = "dynamic"
    _drops_weightless_rows = False

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit any cuts, and train in Weka. The JVM starts by itself the first time.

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
        binned = binned_columns(X) if self.discretizer is None else None
        trained = self._trainer().fit(data, labels, binned)
        return self._adopt(trained, has_names(X))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model from a file of `save`.

        JSON holds no code, but a Weka model must be trusted.
        """
        classifier = super().load(path)
        classifier.discretizer = classifier.discretizer_ and clone(classifier.discretizer_)
        return classifier

    def __getstate__(self) -> dict[str, Any]:
        """Return the state to pickle.

        Once fitted, it keeps only the names of the user's functions, as a saved file does.
        """
        state = super().__getstate__()
        if "_trained" in state:
            state |= {name: _without_functions(state[name]) for name in self._get_param_names()}
        return state

    @property
    def _cutter(self) -> Discretizer | None:
        given = self.discretizer
        return ClassicDiscretizer(given) if is_function(given) else cast(Discretizer | None, given)

    @property
    def _mode(self) -> str:
        return self._default_mode if self.mode is None else self.mode

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require_choice("mode", self._mode, MODES)
        cutter = self._cutter
        if not isinstance(cutter, Discretizer | None):
            raise InputError(
                "discretizer must be an LPDiscretizer, a ClassicDiscretizer or a function that "
                f"returns cuts, not {cutter!r}"
            )
        if cutter and cutter.encode in ("woe", "onehot", "mean"):
            raise InputError(
                f"Weka gets bins as the mode says, and not as encode={cutter.encode!r}; for that, "
                "put the discretizer before the classifier in a Pipeline"
            )
        if cutter:
            cutter._settings()
        self._command()

    def _bin_settings(self, cutter: Discretizer) -> Settings:
        """Return the discretizer's settings.

        Weights are relative for the cuts if either the discretizer or the classifier says so.
        """
        settings = cutter._settings()
        if self.relative_weights or cutter.relative_weights is None:
            return replace(settings, relative_weights=self.relative_weights)
        return settings

    def _parameters(self) -> dict[str, Any]:
        parameters: dict[str, Any] = self.get_params(deep=False)
        del parameters["discretizer"]
        return parameters

    def _trainer(self) -> WekaTrainer:
        trainer = WekaTrainer(
            self._command(),
            self._parameters(),
            self._mode,
            settings=None,
            drops_weightless_rows=self._drops_weightless_rows,
        )
        cutter = self._cutter
        if cutter is None:
            return trainer
        settings = self._bin_settings(cutter)
        return replace(trainer, settings=settings, encode=cutter.encode, unseen=cutter.unseen)

    def _adopt(self, trained: FittedModel, named: bool) -> Self:
        self.discretizer_ = restored(trained.cuts, named) if trained.cuts else None
        return super()._adopt(trained, named)


def _without_functions(parameter: object) -> object:
    if not isinstance(parameter, Discretizer):
        return unsaved(parameter)
    options = parameter.get_params()
    return copy(parameter).set_params(**{name: unsaved(options[name]) for name in options})


class WekaClassifier(ClassifierInWeka):
    """Any Weka classifier, with the cuts inside it, so that it takes raw rows.

    `load` also opens a model that Weka itself saved with its header.

    Parameters
    ----------
    command : str
        Its class name and options, such as "weka.classifiers.lazy.IBk -K 5".
    discretizer : LPDiscretizer, ClassicDiscretizer or function, optional
        As in `J48Classifier`.
    mode : str, optional
        With a discretizer, "static" gives Weka nominal intervals, and "dynamic" their numbers.
        By default it is static, but as the learner of a comparison, trees and rules are
        dynamic.
    unseen : str, optional
        A nominal label that training did not have is missing, unless this is "error".
    relative_weights : bool, optional
        As in `LPDiscretizer`, for the classifier and for its discretizer.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
        The labels that training had, sorted.
    discretizer_ : LPDiscretizer, ClassicDiscretizer or None
        The fitted discretizer, or None.

    Examples
    --------
    >>> from pyweka_lpdisc import LPDiscretizer
    >>> cutter = LPDiscretizer(n_intervals=2)
    >>> bayes = WekaClassifier("weka.classifiers.bayes.NaiveBayes", discretizer=cutter)
    >>> bayes.fit([[1], [2], [8], [9]], ["a", "a", "b", "b"]).predict_proba([[0]]).tolist()
    [[0.75, 0.25]]
    """

    _default_mode = "static"
    _drops_weightless_rows = True

    def __init__(
        self,
        command: str,
        *,
        discretizer: Discretizer | CutsFunction | None = None,
        mode: str | None = None,
        unseen: str | None = None,
        relative_weights: bool | None = None,
    ) -> None:
        self.command = command
        self.discretizer = discretizer
        self.mode = mode
        self.unseen = unseen
        self.relative_weights = relative_weights

    def _command(self) -> list[str]:
        if not isinstance(self.command, str):
            raise InputError(f"command must be a Weka class name and options, not {self.command!r}")
        return split_command(self.command)

    @staticmethod
    def _parameters_of(saved: FittedModel) -> dict[str, Any]:
        shared = WekaClassifier._get_param_names()
        stored = {name: saved.parameters[name] for name in shared if name in saved.parameters}
        return {"command": saved.command} | stored


class WekaCommand(WekaClassifier):
    """A command line that a comparison runs just as Weka would, on rows of weight zero too."""

    _drops_weightless_rows = False
