"""The scikit-learn classifier."""

from collections.abc import Mapping
from numbers import Real
from typing import Self

from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from pyweka_lpdisc.bridge.model import CRITERION_J48, Model, behind_cuts
from pyweka_lpdisc.errors import InputError, require_choice, require_count
from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.saved_model import SavedModel, load_model, save_model
from pyweka_lpdisc.estimators.validation import has_own_names
from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.limits import MAX_INTERVALS, MAX_JAVA_INT
from pyweka_lpdisc.partition.cuts import Cuts
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.discretization import MODES

CRITERIA = ("gain_ratio", "conditional_entropy", "cami", "cair", "effcami")


class J48Classifier(WekaClassifier):
    """Weka's J48 with a choice of split criterion, on raw or optimally discretized data.

    Parameters
    ----------
    criterion : "gain_ratio" (J48's own), "conditional_entropy", "cami", "cair" or "effcami"
    discretizer : an `LPDiscretizer`, fitted with the tree, or None for raw values
    mode : with a discretizer, "static" gives each interval a branch; "dynamic" keeps the intervals
        in order, so that the tree may split between any two. Either way `predict` takes raw rows.
    max_branches : under "effcami", the most branches of a split on a numeric attribute
    unseen : "error" or "missing", for a nominal label that training did not have

    The rest are J48's: `unpruned` (-U), `confidence_factor` (-C), `min_num_obj` (-M),
    `reduced_error_pruning` (-R), `num_folds` (-N), `seed` (-Q), `binary_splits` (-B),
    `use_laplace` (-A) and, switched off by their flags, `subtree_raising` (-S), `collapse_tree`
    (-O), `use_mdl_correction` (-J) and `actual_split_points` (-doNotMakeSplitPointActualValue).

    Attributes
    ----------
    classes_ : the labels, sorted
    tree_size_, n_leaves_ : the number of nodes, and of leaves
    discretizer_ : the fitted discretizer, or None

    Examples
    --------
    >>> tree = J48Classifier("cami").fit([[1], [2], [8], [9]], ["a", "a", "b", "b"])
    >>> tree.predict([[0], [10]]).tolist()
    ['a', 'b']
    """

    discretizer_: LPDiscretizer | None

    def __init__(
        self,
        criterion: str = "gain_ratio",
        *,
        discretizer: LPDiscretizer | None = None,
        mode: str = "dynamic",
        max_branches: int = 4,
        unpruned: bool = False,
        confidence_factor: float = 0.25,
        min_num_obj: int = 2,
        reduced_error_pruning: bool = False,
        num_folds: int = 3,
        seed: int = 1,
        binary_splits: bool = False,
        use_laplace: bool = False,
        subtree_raising: bool = True,
        collapse_tree: bool = True,
        use_mdl_correction: bool = True,
        actual_split_points: bool = True,
        unseen: str = "error",
    ) -> None:
        self.criterion = criterion
        self.discretizer = discretizer
        self.mode = mode
        self.max_branches = max_branches
        self.unpruned = unpruned
        self.confidence_factor = confidence_factor
        self.min_num_obj = min_num_obj
        self.reduced_error_pruning = reduced_error_pruning
        self.num_folds = num_folds
        self.seed = seed
        self.binary_splits = binary_splits
        self.use_laplace = use_laplace
        self.subtree_raising = subtree_raising
        self.collapse_tree = collapse_tree
        self.use_mdl_correction = use_mdl_correction
        self.actual_split_points = actual_split_points
        self.unseen = unseen

    def to_dot(self) -> str:
        """The tree in Graphviz's DOT language."""
        check_is_fitted(self)
        return self._model.dot()

    def save(self, path: FilePath) -> None:
        """Write a Weka model with the cuts inside, for `load`, `lpdisc predict` or plain Weka."""
        check_is_fitted(self)
        parameters = self.get_params(deep=False)
        del parameters["discretizer"]
        cuts = None if self.discretizer_ is None else self.discretizer_._as_saved()
        save_model(path, SavedModel(self._model, self._header, self._labels, parameters, cuts))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """A tree from a file of `save`. Like a pickle, it must come from a trusted source."""
        saved = load_model(path)
        tree = cls(**saved.parameters)
        tree.discretizer_ = LPDiscretizer._from_saved(saved.cuts) if saved.cuts else None
        tree.discretizer = clone(tree.discretizer_) if saved.cuts else None
        tree._adopt(saved.model, saved.header, saved.labels, has_own_names(saved.header))
        return tree

    def _train(self, data: Dataset, named: bool) -> Model:
        self._command()  # a wrong option should fail before the cuts are searched for
        self.discretizer_ = None
        if self.discretizer is None:
            return Model.train(self._command(), data)
        discretizer = clone(self.discretizer)
        self.discretizer_ = discretizer._fit_dataset(data, named)
        return self._train_behind(discretizer.cuts_, data)

    def _train_behind(self, cuts: Mapping[str, Cuts], data: Dataset) -> Model:
        return Model.train(behind_cuts(data.header, cuts, self.mode, self._command()), data)

    def _command(self) -> list[str]:
        require_choice("criterion", self.criterion, CRITERIA)
        require_choice("mode", self.mode, MODES)
        if not isinstance(self.discretizer, LPDiscretizer | None):
            raise InputError(f"discretizer must be an LPDiscretizer, not {self.discretizer!r}")
        confidence: object = self.confidence_factor
        # Above 0.5 J48 prints a warning at every node and estimates no error at all.
        if not isinstance(confidence, Real) or not 0 < float(confidence) <= 0.5:
            raise InputError(f"confidence_factor must be above 0 and at most 0.5: {confidence!r}")
        values = {
            "-criterion": self.criterion,
            "-max-branches": require_count("max_branches", self.max_branches, 2, MAX_INTERVALS),
            "-C": float(confidence),
            "-M": require_count("min_num_obj", self.min_num_obj, 1, MAX_JAVA_INT),
            "-N": require_count("num_folds", self.num_folds, 2, MAX_JAVA_INT),
            "-Q": require_count("seed", self.seed, 0, MAX_JAVA_INT),
        }
        flags = {
            "-U": self.unpruned,
            "-R": self.reduced_error_pruning,
            "-B": self.binary_splits,
            "-A": self.use_laplace,
            "-S": not self.subtree_raising,
            "-O": not self.collapse_tree,
            "-J": not self.use_mdl_correction,
            "-doNotMakeSplitPointActualValue": not self.actual_split_points,
        }
        words = [str(word) for option in values.items() for word in option]
        return [CRITERION_J48, *words, *(flag for flag, is_set in flags.items() if is_set)]
