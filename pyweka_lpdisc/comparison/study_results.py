"""What a study found, and its report: a folder of tables and pictures, and a page of them all."""

import platform
import re
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyweka_lpdisc import __version__
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison.fold_bins import data_checksum
from pyweka_lpdisc.comparison.report import overall_tests, plot_ranks, ranks_to_print
from pyweka_lpdisc.comparison.results import Comparison, Run, measures
from pyweka_lpdisc.comparison.runner import Results, Sets
from pyweka_lpdisc.comparison.scores import METRICS, as_shown, metric_names
from pyweka_lpdisc.comparison.trials import Outcome
from pyweka_lpdisc.display.figures import label, legend, new_figure, save_figure, style
from pyweka_lpdisc.display.pages import Page, ReportFolder
from pyweka_lpdisc.display.tables import spelled
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.options import NUMBER_METRICS
from pyweka_lpdisc.table.header import distinct_names
from pyweka_lpdisc.weka.jars import weka_version

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "python-weka-wrapper3")
_TITLE = "Discretization study"
_MARKERS = "osD^vP*X<>ph"

_KEYS = ["dataset", "learner", "discretizer"]
_FIGURES = ["intervals", "inconsistency", "model_size", "discretize_seconds", "learn_seconds"]


@dataclass(frozen=True)
class Design:
    """What the user asked for, which the report records."""

    learners: Mapping[str, object]
    discretizers: Mapping[str, object]
    modes: dict[str, str]
    folds: int
    repeats: int
    seed: int


class Study:
    """What `study` returns. `result[learner]` is a `Comparison` of the discretizers.

    Attributes
    ----------
    results : DataFrame
        A row for each data set, learner, discretizer and fold. Beside the metrics it has the
        mean number of `intervals` per numeric attribute; the `inconsistency` of the binned
        training rows; the `model_size` in nodes or rules; the seconds to discretize and to
        learn; and the `error` of a fold that failed.
    modes : dict from str to str
        For each learner, the mode in which it got its intervals.
    baseline, metric : str
        As given to `study`.
    """

    def __init__(
        self,
        sets: Sets,
        results: Results,
        baseline: str,
        metric: str,
        design: Design,
    ) -> None:
        self.baseline = baseline
        self.metric = metric
        self._design = design
        self.modes = design.modes
        self._metrics = metric_names(metric in NUMBER_METRICS)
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
            self._comparisons[learner] = Comparison(runs, self.baseline, self.metric, modes=modes)
        return self._comparisons[learner]

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Discretizers by learners: the mean over the data sets, of any figure in `results`.

        Accuracy is in per cent. A cell that failed on some data set is missing.
        """
        if metric is None:
            metric = self.metric
        require_choice("metric", metric, [*self._metrics, *_FIGURES])
        means = {}
        for learner, rows in self.results.groupby("learner", sort=False):
            by_set = rows.groupby(["dataset", "discretizer"], sort=False)[metric].mean()
            if metric in METRICS:  # A metric is over all test rows together, as in Weka.
                by_set[:] = self[str(learner)].summary[metric].to_numpy(np.float64)
            failed = rows["error"].notna().groupby(rows["discretizer"], sort=False).any()
            average = partial(pd.Series.mean, skipna=metric not in METRICS)
            means[learner] = by_set.groupby("discretizer", sort=False).agg(average).mask(failed)
        return as_shown(pd.DataFrame(means).rename_axis(columns="learner"), metric)

    def report(self, folder: FilePath) -> None:
        """Write each table as CSV and LaTeX, the pictures, and index.html, which shows them all."""
        _write_report(self, folder)

    def __repr__(self) -> str:
        return self.table().to_string(na_rep="")


def _figures(outcome: Outcome | Exception) -> dict[str, Hashable]:
    if isinstance(outcome, Exception):
        return {"error": f"{type(outcome).__name__}: {outcome}"}
    return measures(outcome.predictions) | {name: getattr(outcome, name) for name in _FIGURES}


class _Folder:
    """Each table and picture goes into files of its own, and onto the page."""

    def __init__(self, folder: Path) -> None:
        self.files = ReportFolder(folder, _TITLE)
        self.page = Page(_TITLE)

    def text(self, name: str, content: str) -> None:
        write_text(self.files.path(name), [content, "\n"])

    def table(self, name: str, table: pd.DataFrame, exact: pd.DataFrame | None = None) -> None:
        self.text(f"{name}.csv", spelled(table if exact is None else exact, "csv"))
        self.text(f"{name}.tex", spelled(table, "booktabs"))
        self.page.table(table)

    def picture(self, name: str, figure: "Figure", description: str) -> None:
        for suffix in ("pdf", "png"):
            save_figure(self.files.path(f"{name}.{suffix}"), figure)
        self.page.picture(figure, description)


def _write_report(result: Study, folder: FilePath) -> None:
    figure = new_figure((8.5, 5))
    out = _Folder(Path(folder))
    learners = list(result.results["learner"].unique())
    with out.files.writing(), warnings.catch_warnings():
        # The page itself says what the ranks leave out.
        warnings.filterwarnings("ignore", "the ranks leave out|Glyph")
        out.page.heading(f"Mean {result.metric} over the data sets")
        out.table(result.metric, rounded(result.table(), result.metric), result.table())
        out.page.text(about_modes(result))
        out.page.heading("Intervals per numeric attribute")
        out.table(
            "intervals", rounded(result.table("intervals"), "intervals"), result.table("intervals")
        )
        _draw_tradeoff(result, figure.subplots())
        out.picture(
            f"{result.metric}-against-intervals", figure, f"{result.metric} against intervals"
        )
        stems = distinct_names(list(map(_file_stem, learners)))
        for learner, stem in zip(learners, stems, strict=True):
            out.page.heading(f"{learner}, in {result.modes[learner]} mode")
            _one_learner(out, result[learner], stem)
        _record(out, result)
        out.text("results.csv", spelled(result.results, "csv"))
        out.text("index.html", str(out.page))


def _file_stem(learner: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", str(learner).lower())[:40].strip("-") or "learner"


def about_modes(result: Study) -> str:
    listed = ", ".join(f"{learner} {mode}" for learner, mode in result.modes.items())
    return f"The mode in which each learner got its intervals: {listed}."


def rounded(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    spell = "{:.2f}" if metric in ("accuracy", "intervals") else "{:.4f}"
    return table.map(spell.format, na_action="ignore")


def _one_learner(out: _Folder, comparison: Comparison, stem: str) -> None:
    page = out.page
    metric = comparison.metric
    page.text(f"+ and - mark a significant win and loss against {comparison.baseline}.")
    exact = as_shown(comparison._figures(metric), metric).rename_axis("dataset")
    out.table(f"{metric}-{stem}", comparison.table(), exact)
    if comparison._left_out:
        page.text(f"Cells are missing, so {comparison._left_out}.", is_flag=True)
    ranks = ranks_to_print(comparison)
    if ranks.empty:
        return
    out.table(f"ranks-{stem}", ranks)
    if len(ranks) > 1 and ranks["datasets"].iloc[0] > 1:
        page.text(overall_tests(comparison))
        figure = new_figure((8, 2 + 0.25 * len(ranks)))
        plot_ranks(comparison, ax=figure.subplots())
        out.picture(f"critical-difference-{stem}", figure, "The discretizers by mean rank")


def _draw_tradeoff(result: Study, ax: "Axes") -> None:
    """A colour for each learner and a marker for each discretizer. Raw values are a line."""
    scores = result.table()
    sizes = result.table("intervals")
    handles = []
    names = [*scores.columns]
    for number, learner in enumerate(scores):
        colour = style(number)["color"]
        handles += ax.plot([], [], color=colour, linewidth=4)
        for at, (score, size) in enumerate(zip(scores[learner], sizes[learner], strict=True)):
            if pd.notna(size):
                ax.plot(
                    size, score, _MARKERS[at % len(_MARKERS)], color=colour, fillstyle="none", ms=8
                )
            elif pd.notna(score):
                ax.axhline(score, color=colour, linestyle=":", linewidth=1)
    for at, (name, has_size) in enumerate(sizes.notna().any(axis="columns").items()):
        handles += ax.plot(
            [], [], _MARKERS[at % len(_MARKERS)] if has_size else ":", color="0.2", fillstyle="none"
        )
        names.append(name)
    ax.set(xlabel="Intervals per numeric attribute", ylabel=label(f"Mean {result.metric}"))
    legend(ax, handles, names, most=24)


def _as_given(method: object) -> str:
    if hasattr(method, "to_commandline"):
        method = method.to_commandline()
    return getattr(method, "__name__", None) or " ".join(str(method).split())


def _record(out: _Folder, result: Study) -> None:
    design = result._design
    page = out.page
    failed = result.results.dropna(subset="error")
    if len(failed):
        page.heading("Cells that failed")
        out.table(
            "failures", failed[["dataset", "learner", "discretizer", "error"]].drop_duplicates()
        )
    page.heading("To repeat it")
    page.text(
        f"{design.repeats} x {design.folds}-fold cross-validation on Weka's folds, from seed "
        f"{design.seed}. The baseline is {result.baseline}."
    )
    methods: list[tuple[str, str, str, str | None]] = []
    for name, learner in design.learners.items():
        methods.append(("learner", name, _as_given(learner), design.modes[name]))
    for name, discretizer in design.discretizers.items():
        methods.append(("discretizer", name, _as_given(discretizer), None))
    out.table("methods", pd.DataFrame(methods, columns=["kind", "name", "given as", "mode"]))
    sets = [
        (name, data.n_rows, len(data.header.features), data_checksum(data))
        for name, data in result._data.items()
    ]
    columns = ["dataset", "rows", "attributes", "sha256 of the values"]
    out.table("data", pd.DataFrame(sets, columns=columns))
    versions = {"pyweka-lpdisc": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES} | {"Weka": weka_version()}
    out.table("versions", pd.DataFrame(versions.items(), columns=["software", "version"]))
