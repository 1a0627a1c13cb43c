"""The options that make a classifier."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from typer import Option

from pyweka_lpdisc.cli.cutting import Cutting
from pyweka_lpdisc.cli.options import Mode
from pyweka_lpdisc.errors import InputError

if TYPE_CHECKING:
    from pyweka_lpdisc import J48Classifier, LPDiscretizer, WekaClassifier


@dataclass
class Feeding:
    """What the classifier gets to see."""

    mode: Mode | None = Option(
        None, help="static: nominal intervals, the default with --learner. dynamic: their numbers."
    )
    raw: bool = Option(False, "--raw", help="Do not discretize.")

    def discretizer(self, cutting: Cutting, jobs: int | None) -> "LPDiscretizer | None":
        from pyweka_lpdisc import LPDiscretizer

        if self.raw and (self.mode or cutting.given()):
            raise InputError("--raw does not discretize, so it takes no option about intervals")
        cutting.settings()  # fail on a wrong option before reading the data
        return None if self.raw else LPDiscretizer(**cutting.given(), n_jobs=jobs)

    def learner(self, command: str, cutting: Cutting, jobs: int | None = None) -> "WekaClassifier":
        from pyweka_lpdisc import WekaClassifier

        return WekaClassifier(
            command,
            discretizer=self.discretizer(cutting, jobs),
            mode=self.mode or "static",
            relative_weights=cutting.relative_weights,
        )


@dataclass
class Growing(Feeding):
    max_branches: int = Option(4, metavar="N", help="Under effcami, the most branches of a split.")
    unpruned: bool = Option(False, "-U", "--unpruned", help="Do not prune.")
    confidence_factor: float = Option(
        0.25, "-C", "--confidence-factor", help="Lower values prune more."
    )
    min_num_obj: int = Option(2, "-M", "--min-num-obj", help="Fewest rows per leaf.")
    reduced_error_pruning: bool = Option(
        False, "-R", "--reduced-error-pruning", help="Prune on held-out rows."
    )
    num_folds: int = Option(
        3, "-N", "--num-folds", help="With -R, one fold of this many is held out."
    )
    pruning_seed: int = Option(1, "-Q", "--pruning-seed", help="The seed of -R.")
    binary_splits: bool = Option(False, "-B", "--binary-splits", help="Always split in two.")
    use_laplace: bool = Option(
        False, "-A", "--use-laplace", help="Smooth the probabilities at the leaves."
    )
    no_subtree_raising: bool = Option(
        False, "-S", "--no-subtree-raising", help="Prune without raising subtrees."
    )
    no_collapse_tree: bool = Option(
        False, "-O", "--no-collapse-tree", help="Keep splits that remove no training error."
    )
    no_use_mdl_correction: bool = Option(
        False, "-J", "--no-mdl-correction", help="Do not charge for numeric thresholds."
    )
    no_actual_split_points: bool = Option(
        False, "--no-actual-split-points", help="Leave thresholds midway between values."
    )

    def classifier(self, cutting: Cutting, jobs: int | None = None) -> "J48Classifier":
        from pyweka_lpdisc import J48Classifier

        return J48Classifier(
            discretizer=self.discretizer(cutting, jobs),
            mode=self.mode or "dynamic",
            relative_weights=cutting.relative_weights,
            max_branches=self.max_branches,
            unpruned=self.unpruned,
            confidence_factor=self.confidence_factor,
            min_num_obj=self.min_num_obj,
            reduced_error_pruning=self.reduced_error_pruning,
            num_folds=self.num_folds,
            seed=self.pruning_seed,
            binary_splits=self.binary_splits,
            use_laplace=self.use_laplace,
            subtree_raising=not self.no_subtree_raising,
            collapse_tree=not self.no_collapse_tree,
            use_mdl_correction=not self.no_use_mdl_correction,
            actual_split_points=not self.no_actual_split_points,
        )


def sets_tree_options(tree: "J48Classifier") -> bool:
    plain = type(tree)(
        discretizer=tree.discretizer, mode=tree.mode, relative_weights=tree.relative_weights
    )
    return bool(tree.get_params(deep=False) != plain.get_params(deep=False))
