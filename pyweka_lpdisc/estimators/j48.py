"""J48 with a choice of split criterion, as a scikit-learn classifier."""

from numbers import Real
from typing import Any

from pyweka_lpdisc.bridge.commands import CRITERION_J48
from pyweka_lpdisc.choices import CRITERIA
from pyweka_lpdisc.errors import InputError, require_choice, require_count
from pyweka_lpdisc.estimators.base import ClassifierInWeka, trained_model
from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
from pyweka_lpdisc.estimators.saved_model import SavedModel
from pyweka_lpdisc.limits import MAX_INTERVALS, MAX_JAVA_INT


class J48Classifier(ClassifierInWeka):
    """Weka's J48 with a choice of split criterion, on raw or optimally discretized data.

    Parameters
    ----------
    criterion : "gain_ratio" (J48's own), "conditional_entropy", "cami", "cair" or "effcami"
    discretizer : an `LPDiscretizer`, fitted with the tree, or None for raw values
    mode : with a discretizer, "static" gives each interval a branch; "dynamic" keeps the intervals
        in order, so that the tree may split between any two. Either way `predict` takes raw rows.
    max_branches : under "effcami", the most branches of a split on a numeric attribute
    unseen : "error" or "missing", for a nominal label that training did not have
    relative_weights : as in `LPDiscretizer`, for the tree and for its discretizer

    The rest are J48's: `unpruned` (-U), `confidence_factor` (-C), `min_num_obj` (-M),
    `reduced_error_pruning` (-R), `num_folds` (-N), `seed` (-Q), `binary_splits` (-B),
    `use_laplace` (-A) and, switched off by their flags, `subtree_raising` (-S), `collapse_tree`
    (-O), `use_mdl_correction` (-J) and `actual_split_points` (-doNotMakeSplitPointActualValue).

    Attributes
    ----------
    classes_ : the labels that training had, sorted
    tree_size_, n_leaves_ : the number of nodes, and of leaves
    discretizer_ : the fitted discretizer, or None

    Examples
    --------
    >>> tree = J48Classifier("cami").fit([[1], [2], [8], [9]], ["a", "a", "b", "b"])
    >>> tree.predict([[0], [10]]).tolist()
    ['a', 'b']
    """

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
        relative_weights: bool = False,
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
        self.relative_weights = relative_weights

    def to_dot(self) -> str:
        """The tree in Graphviz's DOT language."""
        return trained_model(self).model.dot()

    @staticmethod
    def _parameters_of(saved: SavedModel) -> dict[str, Any]:
        if "criterion" not in saved.parameters:
            raise InputError("this model is not a J48Classifier's; use WekaClassifier.load")
        return saved.parameters

    def _command(self) -> list[str]:
        require_choice("criterion", self.criterion, CRITERIA)
        confidence: object = self.confidence_factor
        # Above 0.5 J48 prints a warning at every node and estimates no error at all.
        if not isinstance(confidence, Real) or confidence <= 0 or not confidence <= 0.5:
            raise InputError("confidence_factor must be above 0 and at most 0.5")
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
