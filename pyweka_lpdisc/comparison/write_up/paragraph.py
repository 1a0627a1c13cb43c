"""A study's paragraph of methods, written from the cells that ran."""

import re
from collections.abc import Collection, Mapping
from importlib.metadata import version

from sklearn.base import BaseEstimator

from pyweka_lpdisc import __version__
from pyweka_lpdisc.comparison.fold_bins import FoldDiscretizer
from pyweka_lpdisc.comparison.methods import NUMBERED_MDL_FILTER, as_given
from pyweka_lpdisc.comparison.trials import Cell, runs_in_weka
from pyweka_lpdisc.comparison.write_up.references import SOURCES, Bibliography, from_wekas_fields
from pyweka_lpdisc.comparison.write_up.wording import (
    T_TEST,
    Protocol,
    counted,
    in_a_list,
    measure_in_a_sentence,
    titles,
)
from pyweka_lpdisc.display.tables import escape_pdflatex
from pyweka_lpdisc.options import OPTIONS, Settings
from pyweka_lpdisc.trees.distilled import DistilledJ48
from pyweka_lpdisc.user_functions import name_of
from pyweka_lpdisc.weka.citations import sources_of
from pyweka_lpdisc.weka.commands import joined_command, split_command
from pyweka_lpdisc.weka.jars import weka_version

_CLASSIC = {
    "equal_width": "10 intervals of equal width",
    "equal_frequency": "10 intervals of equal frequency",
    "pkid": "proportional $k$-interval discretization",
    "caim": "greedy splitting by class-attribute interdependence",
    "ameva": r"greedy splitting by a $\chi^2$ coefficient",
    "chimerge": r"merging by the $\chi^2$ test at the 5\% level",
    "fusinter": r"merging by quadratic entropy, with $\alpha = 0.975$ and $\lambda = 1$",
}
_OBJECTIVES = {
    "cami": "highest class-attribute mutual information",
    "inconsistency": "lowest inconsistency rate",
    "squared_error": "lowest squared error",
    "poisson": "lowest Poisson deviance",
}
_MODES = {"static": "as labels", "dynamic": "as ordered numbers"}


class MethodsParagraph:
    """The paragraph that states a study's methods.

    `text` is LaTeX, and `bibliography` has what it cites.
    """

    def __init__(
        self,
        cells: Mapping[tuple[str, str], Cell],
        protocol: Protocol,
        n_sets: int,
        n_failures: int,
        first_learner: str,
    ) -> None:
        self._first_learner = first_learner
        self.bibliography = Bibliography()
        self._protocol = protocol
        self._n_sets = n_sets
        self._learners = {learner: cell for (learner, _), cell in cells.items()}
        self._discretizers = {name: cell.discretizer for (_, name), cell in cells.items()}
        # The sentences on the methods add to this.
        self._software = {"pyweka_lpdisc": __version__}
        sentences = [self._design()]
        if cells:
            sentences += [self._discretizers_sentence(), self._learners_sentence(), *self._tests()]
        if n_failures:
            failures = counted(n_failures, "combination")
            sentences.append(f"There is no result for {failures} of data set and methods.")
        sentences.append(self._software_sentence())
        self.text = "\n".join([r"\begin{sloppypar}", *sentences, r"\end{sloppypar}"])

    def _cite(self, *names: str) -> str:
        return self.bibliography.cite(SOURCES[name] for name in names if name in SOURCES)

    def _design(self) -> str:
        protocol = self._protocol
        return (
            f"We evaluated {counted(len(self._discretizers), 'discretizer')} with "
            f"{counted(len(self._learners), 'learner')} on {counted(self._n_sets, 'data set')}, "
            f"by {protocol.evaluation}, {protocol.folding.origin}.\n"
            "All methods had the same folds, and each was fitted on the training rows alone."
        )

    def _discretizers_sentence(self) -> str:
        headings = titles(self._discretizers)
        items = [
            rf"\emph{{{escape_pdflatex(headings[name])}}}, {self._discretizer(discretizer)}"
            for name, discretizer in self._discretizers.items()
        ]
        return _were("discretizer", items)

    def _discretizer(self, discretizer: FoldDiscretizer) -> str:
        if discretizer is None:
            return "which leaves the numbers as they are"
        if isinstance(discretizer, str):
            self._software["Weka"] = weka_version()
            if discretizer == NUMBERED_MDL_FILTER:
                return f"Weka's supervised filter{self._cite('weka_mdl')}"
            return self._in_weka("weka.filters.Filter", split_command(discretizer))
        if not isinstance(discretizer, Settings):
            return self._estimator(discretizer)
        method = discretizer.method
        if callable(method):
            return f"the function {_code(as_given(method))}"
        if method:
            return _CLASSIC[method] + self._cite(method) + _changed_options(discretizer)
        objective = discretizer.objective
        if isinstance(objective, str):
            aim = _OBJECTIVES[objective]
        else:
            aim = f"lowest total cost under the function {_code(name_of(objective))}"
        return (
            f"the cuts of {aim}{self._cite('lp')}, "
            f"{self._size_rule(discretizer)}{_changed_options(discretizer)}"
        )

    def _size_rule(self, settings: Settings) -> str:
        rule = settings.n_intervals
        most = f"with up to {settings.max_intervals} intervals"
        if rule == "auto" and settings.has_numeric_target:
            return f"{most} as a description length chooses"
        if rule == "auto":
            return f"{most} as the MODL score{self._cite('modl')} chooses"
        if rule == "joint":
            return f"{most} chosen for all attributes together by an inner cross-validation"
        if rule == "effcami":
            return f"{most} as the EffCAMI ratio chooses"
        if isinstance(rule, int):
            return f"with {counted(rule, 'interval')}"
        return f"with {_code(f'n_intervals={rule!r}')}"

    def _learners_sentence(self) -> str:
        items = []
        has_intervals = any(discretizer is not None for discretizer in self._discretizers.values())
        for name, cell in self._learners.items():
            item = rf"\emph{{{escape_pdflatex(str(name))}}}, {self._learner(cell.learner)}"
            if has_intervals:
                item += f", given the intervals {_MODES[str(cell.mode)]}"
            items.append(item)
        return _were("learner", items)

    def _learner(self, learner: BaseEstimator) -> str:
        if isinstance(learner, DistilledJ48):
            self._software["Weka"] = weka_version()
            what = f"a tree grown on rows that an ensemble labelled{self._cite('born_again')}"
            return f"{what}, {_code(as_given(learner))}"
        if runs_in_weka(learner):
            command = learner._command()
            its_rule = self._cite("hellinger") if "hellinger" in command else ""
            return self._in_weka("weka.classifiers.Classifier", command) + its_rule
        return self._estimator(learner)

    def _in_weka(self, kind: str, command: list[str]) -> str:
        self._software["Weka"] = weka_version()
        citation = self.bibliography.cite(map(from_wekas_fields, sources_of(kind, command)))
        return _code(joined_command(command)) + citation

    def _estimator(self, estimator: BaseEstimator) -> str:
        if type(estimator).__module__.startswith("sklearn."):
            self._software["scikit-learn"] = version("scikit-learn")
        return _code(as_given(estimator))

    def _tests(self) -> list[str]:
        protocol = self._protocol
        measure = measure_in_a_sentence(protocol.metric)
        sentences = [f"We report the {measure} as the mean of the folds.", *self._costs()]
        if len(self._discretizers) > 1 and protocol.baseline in self._discretizers:
            sentences += self._tests_of("discretizer", self._discretizers, protocol.baseline)
        if len(self._learners) > 1 and self._first_learner in self._learners:
            sentences += self._tests_of("learner", self._learners, self._first_learner)
        if protocol.folding.assumption and max(len(self._discretizers), len(self._learners)) > 1:
            sentences.append(protocol.folding.assumption)
        return sentences

    def _tests_of(self, kind: str, names: Collection[str], first: str) -> list[str]:
        baseline = rf"\emph{{{escape_pdflatex(titles(names)[first])}}}"
        sentences = [
            f"On each data set, we tested each {kind} against {baseline} by {T_TEST}"
            f"{self._cite('t_test')}, with no correction for multiple comparisons."
        ]
        if self._n_sets > 1:
            tests = "Wilcoxon's signed-rank test"
            if len(names) > 2:
                tests = (
                    "Friedman's test, also in Iman and Davenport's form, and compared each "
                    f"{kind} with {baseline} by its mean rank and by {tests}, with Holm's "
                    "correction"
                )
            sentences.append(f"Over the data sets, we used {tests}{self._cite('ranks')}.")
        return sentences

    def _costs(self) -> list[str]:
        by_set = self._protocol.costs
        if not by_set:
            return []
        first = next(iter(by_set.values()))
        stated = first if all(costs == first for costs in by_set.values()) else dict(by_set)
        return [
            f"The costs of errors, by true class, were {_code(str(stated))}, and any other error "
            f"cost 1. Weka's learners were trained behind {_code('CostSensitiveClassifier')}, and "
            "the others predicted the class of least expected cost, unless a learner had costs or "
            "a threshold of its own."
        ]

    def _software_sentence(self) -> str:
        items = [
            f"{escape_pdflatex(name)} {number}{self._cite(name.lower())}"
            for name, number in self._software.items()
        ]
        return f"The software was {in_a_list(items)}."


def _were(noun: str, items: list[str]) -> str:
    start = f"The {noun} was" if len(items) == 1 else f"The {noun}s were"
    return f"{start} {in_a_list(items, ';')}."


def _changed_options(settings: Settings) -> str:
    """Return the options that are not at their defaults, and not given in words."""
    changed = [
        _code(f"{name}={getattr(settings, name)!r}")
        for name, declared in OPTIONS.items()
        if name not in ("objective", "n_intervals", "max_intervals")
        and repr(getattr(settings, name)) != repr(declared.default)
    ]
    return f", and with {in_a_list(changed)}" if changed else ""


def _code(text: str) -> str:
    """Return the text as code in LaTeX.

    A line may break after a dot or a bracket, since a class name can be longer than a line.
    """
    breakable = re.sub(r"([.(=])(?=[A-Za-z])", r"\1\\allowbreak ", escape_pdflatex(text))
    return rf"\texttt{{{breakable}}}"
