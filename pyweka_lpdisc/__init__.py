"""Provably optimal discretization for classification, and J48 variants in real Weka.

The names in `__all__` are the public interface. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pyweka_lpdisc.errors import DataWarning, InputError, WekaError

if TYPE_CHECKING:
    from pyweka_lpdisc.estimators.discretizer import LPDiscretizer
    from pyweka_lpdisc.estimators.j48 import J48Classifier
    from pyweka_lpdisc.experiments.comparison import compare
    from pyweka_lpdisc.experiments.exploration import explore
    from pyweka_lpdisc.experiments.size_search import SizeSearch
    from pyweka_lpdisc.formats.jobs import apply_cuts, csv_to_arff
    from pyweka_lpdisc.formats.reading import read_dataset
    from pyweka_lpdisc.partition.optimal import optimal_partitions
    from pyweka_lpdisc.report.charts import plot_cuts, plot_scores, plot_tradeoff
    from pyweka_lpdisc.report.tables import format_table
    from pyweka_lpdisc.report.tree_picture import plot_tree

__version__ = "0.1.0"

__all__ = [
    "DataWarning",
    "InputError",
    "J48Classifier",
    "LPDiscretizer",
    "SizeSearch",
    "WekaError",
    "apply_cuts",
    "compare",
    "csv_to_arff",
    "explore",
    "format_table",
    "optimal_partitions",
    "plot_cuts",
    "plot_scores",
    "plot_tradeoff",
    "plot_tree",
    "read_dataset",
]

# Imported on first use: scikit-learn alone takes a second, and most commands never need it.
_MODULES = {
    "J48Classifier": "estimators.j48",
    "LPDiscretizer": "estimators.discretizer",
    "SizeSearch": "experiments.size_search",
    "apply_cuts": "formats.jobs",
    "compare": "experiments.comparison",
    "csv_to_arff": "formats.jobs",
    "explore": "experiments.exploration",
    "format_table": "report.tables",
    "optimal_partitions": "partition.optimal",
    "plot_cuts": "report.charts",
    "plot_scores": "report.charts",
    "plot_tradeoff": "report.charts",
    "plot_tree": "report.tree_picture",
    "read_dataset": "formats.reading",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
