"""J48 with a choice of split criterion, as a scikit-learn classifier."""

from typing import Any

from pyweka_lpdisc.bins.transformer import Discretizer
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import TREE_OPTIONS
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.trained_classifier import trained_model
from pyweka_lpdisc.trees.weka_classifier import ClassifierInWeka
from pyweka_lpdisc.trees.weka_trainer import j48_command
from pyweka_lpdisc.user_functions import CountsFunction, CutsFunction, from_word


class J48Classifier(ClassifierInWeka):
    """Weka's J48 with a choice of split criterion, on raw or optimally discretized data.

    Parameters
    ----------
    criterion : str or function, default="gain_ratio"
        "gain_ratio" (J48's own), "conditional_entropy", "cami", "cair", "effcami", "gini" or
        "hellinger". A function gets class weights of the shape (candidates, branches, classes),
        and returns a score for each candidate. The highest wins, with no MDL term and no
        average-gain rule. Rows with a missing value are shared among the branches by their size.
    discretizer : LPDiscretizer, ClassicDiscretizer or function, optional
        It is fitted with the tree. A function is taken as the method of a `ClassicDiscretizer`.
        With None, the tree gets raw values.
    mode : str, default="dynamic"
        With a discretizer, "static" gives each interval a branch; "dynamic" keeps the intervals
        in order, so that the tree may split between any two. Either way `predict` takes raw
        rows.
    max_branches : int, default=4
        Under "effcami", the most branches of a split on a numeric attribute.
    unseen : str, optional
        A nominal label that training did not have is missing, unless this is "error".
    relative_weights : bool, optional
        As in `LPDiscretizer`, for the tree and for its discretizer.

    The rest are J48's: `unpruned` (-U), `confidence_factor` (-C), `min_num_obj` (-M),
    `reduced_error_pruning` (-R), `num_folds` (-N), `seed` (-Q), `binary_splits` (-B),
    `use_laplace` (-A) and, switched off by their flags, `subtree_raising` (-S), `collapse_tree`
    (-O), `use_mdl_correction` (-J) and `actual_split_points` (-doNotMakeSplitPointActualValue).

    `min_num_obj` is not the least size of a leaf. {min_num_obj}

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
        The labels that training had, sorted.
    tree_size_, n_leaves_ : int
        The number of nodes, and of leaves.
    feature_importances_ : array of shape (n_attributes,)
        Each column's share of the entropy that the splits remove. All are 0 if there is no split.
    discretizer_ : LPDiscretizer, ClassicDiscretizer or None
        The fitted discretizer, or None.

    Examples
    --------
    >>> tree = J48Classifier("cami").fit([[1], [2], [8], [9]], ["a", "a", "b", "b"])
    >>> tree.predict([[0], [10]]).tolist()
    ['a', 'b']
    """

    __doc__ = (__doc__ or "").replace("{min_num_obj}", TREE_OPTIONS["min_num_obj"].help)

    def __init__(
        self,
        criterion: str | CountsFunction = "gain_ratio",
        *,
        discretizer: Discretizer | CutsFunction | None = None,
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
        unseen: str | None = None,
        relative_weights: bool | None = None,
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
        """Return the tree in Graphviz's DOT language."""
        return trained_model(self).dot()

    @staticmethod
    def _parameters_of(saved: FittedModel) -> dict[str, Any]:
        if saved.is_distilled:
            raise InputError("this model is a distilled tree; use DistilledJ48.load")
        if "criterion" not in saved.parameters:
            raise InputError("this model is not a J48Classifier's; use WekaClassifier.load")
        return saved.parameters | {"criterion": from_word(saved.parameters["criterion"])}

    def _command(self) -> list[str]:
        return j48_command(vars(self))


# The four trees that Bryson and Giles compare.
PAPER_TREES = {
    "static_gain_ratio": J48Classifier("gain_ratio", mode="static"),
    "dynamic_gain_ratio": J48Classifier("gain_ratio"),
    "cami": J48Classifier("cami"),
    "effcami": J48Classifier("effcami"),
}
