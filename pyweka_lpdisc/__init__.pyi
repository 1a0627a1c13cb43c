# The public interface. `__init__.py` reads this file, and imports each name on its first use.

from .bins.lp_program import write_lp as write_lp
from .bins.one_column import Partition as Partition
from .bins.one_column import optimal_partitions as optimal_partitions
from .bins.pictures import plot_bins as plot_bins
from .bins.pictures import plot_cuts as plot_cuts
from .comparison.experiments import compare as compare
from .comparison.experiments import study as study
from .comparison.exploration import explore as explore
from .comparison.exploration import plot_scores as plot_scores
from .comparison.paper import reproduce as reproduce
from .comparison.report import plot_ranks as plot_ranks
from .comparison.report import plot_tradeoff as plot_tradeoff
from .comparison.results import Comparison as Comparison
from .comparison.size_search import SizeSearch as SizeSearch
from .comparison.study_results import Study as Study
from .conversion import apply_cuts as apply_cuts
from .conversion import convert as convert
from .conversion import csv_to_arff as csv_to_arff
from .discretizer import ClassicDiscretizer as ClassicDiscretizer
from .discretizer import LPDiscretizer as LPDiscretizer
from .display.tables import format_table as format_table
from .errors import DataWarning as DataWarning
from .errors import InputError as InputError
from .errors import WekaError as WekaError
from .explorer import open_explorer as open_explorer
from .files.samples import sample_file as sample_file
from .prediction import predict_file as predict_file
from .reading import read_dataset as read_dataset
from .scorecard.estimator import Scorecard as Scorecard
from .scorecard.estimator import ScorecardRegressor as ScorecardRegressor
from .table.dataset import Dataset as Dataset
from .trees.distilled import DistilledJ48 as DistilledJ48
from .trees.j48 import J48Classifier as J48Classifier
from .trees.showing import plot_tree as plot_tree
from .trees.weka_classifier import WekaClassifier as WekaClassifier
from .trees.wrapper_objects import from_weka as from_weka
from .trees.wrapper_objects import to_weka as to_weka
from .weka.desktop import write_weka_package as write_weka_package
from .weka.jars import classpath as classpath

__version__: str
__all__: list[str]
