"""What a study found, and its report: a folder of tables and pictures, and a page of them all."""

import platform
import re
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from pyweka_lpdisc import __version__
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.fold_bins import data_checksum
from pyweka_lpdisc.comparison.methods import as_given, same_trees
from pyweka_lpdisc.comparison.report import draw_study
from pyweka_lpdisc.comparison.results import Comparison, decimals_of
from pyweka_lpdisc.comparison.runner import Results, Sets
from pyweka_lpdisc.comparison.runs import Run, measures
from pyweka_lpdisc.comparison.scores import as_shown, sign_of
from pyweka_lpdisc.comparison.study_folder import StudyFolder
from pyweka_lpdisc.comparison.trials import Cell, Outcome
from pyweka_lpdisc.comparison.write_up import result_tables
from pyweka_lpdisc.comparison.write_up.paragraph import MethodsParagraph
from pyweka_lpdisc.comparison.write_up.wording import Protocol
from pyweka_lpdisc.display.figures import new_figure
from pyweka_lpdisc.display.latex import PACKAGES
from pyweka_lpdisc.display.tables import spelled
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.options import SIZE_METRICS
from pyweka_lpdisc.table.header import distinct_names
from pyweka_lpdisc.weka.jars import weka_version

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "python-weka-wrapper3")
_KEYS = ["dataset", "learner", "discretizer"]
_FIGURES = ["intervals", "inconsistency", "model_size", "discretize_seconds", "learn_seconds"]
_FIGURES += SIZE_METRICS


@dataclass(frozen=True)
class Design:
    """What the user asked for, which the report records."""

    learners: Mapping[str, object]
    discretizers: Mapping[str, object]
    cells: Mapping[tuple[str, str], Cell]
    protocol: Protocol


class Study:
    """What `study` returns. `result[learner]` is a `Comparison` of the discretizers.

    Attributes
    ----------
    results : DataFrame
        A row for each data set, learner, discretizer and fold. Beside the metrics it has the
        mean number of `intervals` per numeric attribute; the `inconsistency` of the binned
        training rows; the `model_size` in nodes or rules; the seconds to discretize and to
        learn; the `tree_size` and `leaves` of a single tree; and the `error` of a fold that failed.
    modes : dict from str to str
        For each learner, the mode in which it got its intervals.
    baseline, metric : str
        As given to `study`.
    """

    def __init__(self, sets: Sets, results: Results, design: Design) -> None:
        self.baseline = design.protocol.baseline
        self.metric = design.protocol.metric
        self._design = design
        self.modes = {learner: str(cell.mode) for (learner, _), cell in design.cells.items()}
        self._metrics = design.protocol.metric_names
        self._data = {name: data for name, (data, _) in sets.items()}
        self._runs = {
            key: Run.of(self._data[key[0]], outcomes) for key, outcomes in results.items()
        }
        self._comparisons: dict[str, Comparison] = {}
        rows = [
            {**dict(zip(_KEYS, key, strict=True)), "repeat": split.repeat, "fold": split.fold}
            | _figures(outcome)
            for key, outcomes in results.items()
            for split, outcome in zip(sets[key[0]][1], outcomes, strict=True)
        ]
        self.results = pd.DataFrame(
            rows, columns=[*_KEYS, "repeat", "fold", *self._metrics, *_FIGURES, "error"]
        )

    def __getitem__(self, learner: str) -> Comparison:
        require_choice("the learner", learner, self.results["learner"].unique())
        if learner not in self._comparisons:
            runs = {(key[0], key[2]): run for key, run in self._runs.items() if key[1] == learner}
            modes = {method: self.modes[learner] for _, method in runs}
            protocol = self._design.protocol
            self._comparisons[learner] = Comparison(runs, protocol, {}, modes, f"of {learner}")
        return self._comparisons[learner]

    def across_learners(
        self,
        discretizer: str | None = None,
        metric: str | None = None,
        baseline: str | None = None,
    ) -> Comparison:
        """Return the learners behind one discretizer, tested against each other.

        Nothing is run again.

        Parameters
        ----------
        discretizer : str, optional
            By default, the study's baseline.
        metric : str, optional
            By default, the study's. With "tree_size" or "leaves", the smaller tree wins.
        baseline : str, optional
            The learner that the others are tested against. By default, the first.

        Returns
        -------
        Comparison
            Its methods are the learners.
        """
        design = self._design
        discretizer = self.baseline if discretizer is None else discretizer
        metric = self.metric if metric is None else metric
        baseline = next(iter(design.learners)) if baseline is None else baseline
        require_choice("the discretizer", discretizer, design.discretizers)
        require_choice("metric", metric, design.protocol.testable)
        require_choice("baseline", baseline, design.learners)

        runs = {(key[0], key[1]): run for key, run in self._runs.items() if key[2] == discretizer}
        cells = {learner: design.cells[learner, discretizer] for learner in design.learners}
        modes = {} if cells[baseline].discretizer is None else self.modes
        protocol = replace(design.protocol, metric=metric, baseline=baseline)
        scope = f"behind {discretizer}"
        return Comparison(runs, protocol, same_trees(cells, baseline), modes, scope)

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Return a table of discretizers by learners, with a figure's mean over the data sets.

        It may be any figure in `results`.

        Each data set counts with the mean of its folds. Accuracy is in per cent. A cell that failed
        on some data set is missing.
        """
        if metric is None:
            metric = self.metric
        require_choice("metric", metric, [*self._metrics, *_FIGURES])
        means = {}
        for learner, rows in self.results.groupby("learner", sort=False):
            by_set = rows.groupby(["dataset", "discretizer"], sort=False)[metric].mean()
            failed = rows["error"].notna().groupby(rows["discretizer"], sort=False).any()
            average = partial(pd.Series.mean, skipna=not sign_of(metric))
            means[learner] = by_set.groupby("discretizer", sort=False).agg(average).mask(failed)
        return as_shown(pd.DataFrame(means).rename_axis(columns="learner"), metric)

    def report(self, folder: FilePath) -> None:
        """Write each table as CSV and LaTeX, the pictures, and index.html, which shows them all.

        study-methods.tex is a paragraph of methods, study.bib has its references, and study.tex is
        a document of all the LaTeX.
        """
        _write_report(self, folder)

    def __repr__(self) -> str:
        return self.table().to_string(na_rep="")

    def _repr_html_(self) -> str:
        table = rounded(self.table(), self.metric).to_html(na_rep="")
        return f"{table}<p>Mean {self.metric} over the data sets</p>"


def _figures(outcome: Outcome | Exception) -> dict[str, Hashable]:
    if isinstance(outcome, Exception):
        return {"error": f"{type(outcome).__name__}: {outcome}"}
    return measures(outcome.predictions) | {name: getattr(outcome, name) for name in _FIGURES}


def _write_report(result: Study, folder: FilePath) -> None:
    figure = new_figure((8.5, 5))
    out = StudyFolder(Path(folder))
    with out.files.writing(), warnings.catch_warnings():
        # The page itself says what the ranks leave out.
        warnings.filterwarnings("ignore", "the ranks leave out|Glyph")
        out.page.heading(f"Mean {result.metric} over the data sets")
        _means(out, result, result.metric)
        out.page.text(about_modes(result))
        out.page.heading("Intervals per numeric attribute")
        _means(out, result, "intervals")
        draw_study(result.table(), result.table("intervals"), result.metric, figure.subplots())
        out.picture(
            f"{result.metric}-against-intervals", figure, f"{result.metric} against intervals"
        )
        _tests(out, result)
        _record(out, result)
        _write_up(out, result)
        out.text("results.csv", spelled(result.results, "csv"))
        out.text("index.html", str(out.page))


def _file_stem(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", str(name).lower())[:40].strip("-") or "learner"


def about_modes(result: Study) -> str:
    listed = ", ".join(f"{learner} {mode}" for learner, mode in result.modes.items())
    return f"The mode in which each learner got its intervals: {listed}."


def rounded(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    return table.map(lambda figure: f"{figure:.{decimals_of(metric)}f}", na_action="ignore")


def _means(out: StudyFolder, result: Study, measure: str) -> None:
    means = result.table(measure)
    for_paper = result_tables.of_means(means, measure, result._design.protocol, len(result._data))
    out.table(measure, means, rounded(means, measure), for_paper)


def _tests(out: StudyFolder, result: Study) -> None:
    """Add the discretizers' tests for each learner, and the learners' behind each discretizer."""
    learners = list(result.modes)
    discretizers = list(result._design.discretizers) if len(learners) > 1 else []
    titles = [*learners, *(f"learners-{name}" for name in discretizers)]
    stems = iter(distinct_names(list(map(_file_stem, titles))))
    for learner in learners:
        out.page.heading(f"{learner}, in {result.modes[learner]} mode")
        out.tests(result[learner], next(stems), "discretizers")

    trees = result.results.dropna(subset="tree_size")["learner"].unique()
    for discretizer, stem in zip(discretizers, stems, strict=True):
        out.page.heading(f"The learners behind {discretizer}")
        out.tests(result.across_learners(discretizer), stem, "learners")
        if len(trees) > 1 and result.metric != "tree_size":
            out.page.text("The nodes of their trees, where fewer win.")
            sizes = result.across_learners(discretizer, metric="tree_size", baseline=trees[0])
            out.by_data_set(sizes, stem)


def _record(out: StudyFolder, result: Study) -> None:
    design = result._design
    protocol = design.protocol
    page = out.page
    failed = result.results.dropna(subset="error")
    if len(failed):
        page.heading("Cells that failed")
        failures = failed[[*_KEYS, "error"]].drop_duplicates()
        out.facts("failures", failures, "The combinations that failed.")
    page.heading("To repeat it")
    page.text(f"{protocol.about_folds} The baseline is {result.baseline}.")
    methods: list[tuple[str, str, str, str | None]] = []
    for name, learner in design.learners.items():
        methods.append(("learner", name, as_given(learner), result.modes[name]))
    for name, discretizer in design.discretizers.items():
        methods.append(("discretizer", name, as_given(discretizer), None))
    columns = ["kind", "name", "given as", "mode"]
    out.facts("methods", pd.DataFrame(methods, columns=columns), "The learners and discretizers.")
    sets = [
        (name, data.n_rows, len(data.header.features), data_checksum(data))
        for name, data in result._data.items()
    ]
    columns = ["dataset", "rows", "attributes", "sha256 of the values"]
    out.facts("data", pd.DataFrame(sets, columns=columns), "The data sets.")
    versions = {"pyweka-lpdisc": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES} | {"Weka": weka_version()}
    software = pd.DataFrame(versions.items(), columns=["software", "version"])
    out.facts("versions", software, "The software.")


def _write_up(out: StudyFolder, result: Study) -> None:
    """Write the paragraph of methods, its references, and a document with the tables."""
    design = result._design
    finished = [key[1:] for key, run in result._runs.items() if not run.error]
    cells = {key: cell for key, cell in design.cells.items() if key in finished}
    n_failures = len(result._runs) - len(finished)
    first = next(iter(design.learners))
    paragraph = MethodsParagraph(cells, design.protocol, len(result._data), n_failures, first)
    document = [
        r"\documentclass{article}",
        PACKAGES,
        r"\begin{document}",
        r"\input{study-methods}",
        # BibTeX fails if nothing is cited, as when every cell has failed.
        *([r"\bibliographystyle{plain}", r"\bibliography{study}"] if cells else []),
        # LaTeX can hold back only so many tables, so each is placed before the next is read.
        *(rf"\clearpage\input{{{name}}}" for name in out.table_names),
        r"\end{document}",
    ]
    out.text("study-methods.tex", paragraph.text)
    out.text("study.bib", paragraph.bibliography.bibtex())
    out.text("study.tex", "\n".join(document))
