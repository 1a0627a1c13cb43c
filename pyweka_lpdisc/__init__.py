"""Provably optimal bins for classification, for any Weka learner or a scorecard.

The names in `__all__` are the public interface. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pyweka_lpdisc.bridge import forks as _forks  # noqa: F401
from pyweka_lpdisc.errors import DataWarning, InputError, WekaError

if TYPE_CHECKING:
    from pyweka_lpdisc.data.dataset import Dataset
    from pyweka_lpdisc.estimators.crossing import from_weka, to_weka
    from pyweka_lpdisc.estimators.discretizer import ClassicDiscretizer, LPDiscretizer
    from pyweka_lpdisc.estimators.j48 import J48Classifier
    from pyweka_lpdisc.estimators.scorecard import Scorecard, ScorecardRegressor
    from pyweka_lpdisc.estimators.weka_classifier import WekaClassifier
    from pyweka_lpdisc.experiments.comparison import compare
    from pyweka_lpdisc.experiments.exploration import explore
    from pyweka_lpdisc.experiments.results import Comparison
    from pyweka_lpdisc.experiments.size_search import SizeSearch
    from pyweka_lpdisc.experiments.studies import Study, study
    from pyweka_lpdisc.formats.reading import read_dataset
    from pyweka_lpdisc.jobs.discretizing import apply_cuts, csv_to_arff
    from pyweka_lpdisc.partition.column import Partition, optimal_partitions
    from pyweka_lpdisc.report.bin_picture import plot_bins
    from pyweka_lpdisc.report.charts import plot_cuts, plot_scores, plot_tradeoff
    from pyweka_lpdisc.report.rank_picture import plot_ranks
    from pyweka_lpdisc.report.tables import format_table
    from pyweka_lpdisc.report.tree_picture import plot_tree

__version__ = "0.4.0"

__all__ = [
    "ClassicDiscretizer",
    "Comparison",
    "DataWarning",
    "Dataset",
    "InputError",
    "J48Classifier",
    "LPDiscretizer",
    "Partition",
    "Scorecard",
    "ScorecardRegressor",
    "SizeSearch",
    "Study",
    "WekaClassifier",
    "WekaError",
    "apply_cuts",
    "compare",
    "csv_to_arff",
    "explore",
    "format_table",
    "from_weka",
    "optimal_partitions",
    "plot_bins",
    "plot_cuts",
    "plot_ranks",
    "plot_scores",
    "plot_tradeoff",
    "plot_tree",
    "read_dataset",
    "study",
    "to_weka",
]

# Imported on first use: scikit-learn alone takes a second, and most commands never need it.
_MODULES = {
    "estimators.crossing": ["from_weka", "to_weka"],
    "estimators.discretizer": ["ClassicDiscretizer", "LPDiscretizer"],
    "estimators.j48": ["J48Classifier"],
    "estimators.scorecard": ["Scorecard", "ScorecardRegressor"],
    "estimators.weka_classifier": ["WekaClassifier"],
    "experiments.comparison": ["compare"],
    "experiments.exploration": ["explore"],
    "experiments.results": ["Comparison"],
    "experiments.size_search": ["SizeSearch"],
    "experiments.studies": ["Study", "study"],
    "formats.reading": ["read_dataset"],
    "jobs.discretizing": ["apply_cuts", "csv_to_arff"],
    "partition.column": ["Partition", "optimal_partitions"],
    "report.bin_picture": ["plot_bins"],
    "report.charts": ["plot_cuts", "plot_scores", "plot_tradeoff"],
    "report.rank_picture": ["plot_ranks"],
    "report.tables": ["format_table"],
    "report.tree_picture": ["plot_tree"],
    "data.dataset": ["Dataset"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
