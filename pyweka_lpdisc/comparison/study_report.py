"""A study as a folder of tables and pictures for a paper, and a page that shows them all."""

import platform
import re
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from pyweka_lpdisc import __version__
from pyweka_lpdisc.comparison.fold_bins import data_checksum
from pyweka_lpdisc.comparison.report import overall_tests, plot_ranks, ranks_to_print
from pyweka_lpdisc.comparison.results import Comparison
from pyweka_lpdisc.comparison.scores import as_shown
from pyweka_lpdisc.comparison.studies import Study
from pyweka_lpdisc.display.figures import label, legend, new_figure, save_figure, style
from pyweka_lpdisc.display.pages import Page, ReportFolder
from pyweka_lpdisc.display.tables import spelled
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.table.header import distinct_names
from pyweka_lpdisc.weka.jars import weka_version

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "python-weka-wrapper3")
_TITLE = "Discretization study"
_MARKERS = "osD^vP*X<>ph"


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

    def picture(self, name: str, figure: Any, description: str) -> None:
        for suffix in ("pdf", "png"):
            save_figure(self.files.path(f"{name}.{suffix}"), figure)
        self.page.picture(figure, description)


def write_report(result: Study, folder: FilePath) -> None:
    figure = new_figure((8.5, 5))
    out, learners = _Folder(Path(folder)), list(result.results["learner"].unique())
    with out.files.writing(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the ranks leave out|Glyph")  # the page says the former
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


def _file_stem(learner: Any) -> str:
    return re.sub(r"[^a-z0-9]+", "-", str(learner).lower())[:40].strip("-") or "learner"


def about_modes(result: Study) -> str:
    listed = ", ".join(f"{learner} {mode}" for learner, mode in result.modes.items())
    return f"The mode in which each learner got its intervals: {listed}."


def rounded(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    spell = "{:.2f}" if metric in ("accuracy", "intervals") else "{:.4f}"
    return table.map(spell.format, na_action="ignore")


def _one_learner(out: _Folder, comparison: Comparison, stem: str) -> None:
    page, metric = out.page, comparison.metric
    page.text(f"+ and - mark a significant win and loss against {comparison.baseline}.")
    exact = as_shown(comparison._figures(metric), metric).rename_axis("dataset")
    out.table(f"{metric}-{stem}", comparison.table(), exact)
    if comparison._left_out:
        page.text(f"Cells are missing, so {comparison._left_out}.", is_flag=True)
    if (ranks := ranks_to_print(comparison)).empty:
        return
    out.table(f"ranks-{stem}", ranks)
    if len(ranks) > 1 and ranks["datasets"].iloc[0] > 1:
        page.text(overall_tests(comparison))
        figure = new_figure((8, 2 + 0.25 * len(ranks)))
        plot_ranks(comparison, ax=figure.subplots())
        out.picture(f"critical-difference-{stem}", figure, "The discretizers by mean rank")


def _draw_tradeoff(result: Study, ax: Any) -> None:
    """A colour for each learner and a marker for each discretizer. Raw values are a line."""
    scores, sizes = result.table(), result.table("intervals")
    handles, names = [], [*scores.columns]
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


def _as_given(method: Any) -> str:
    if hasattr(method, "to_commandline"):
        method = method.to_commandline()
    return getattr(method, "__name__", None) or " ".join(str(method).split())


def _record(out: _Folder, result: Study) -> None:
    setup, page = result._setup, out.page
    if len(failed := result.results.dropna(subset="error")):
        page.heading("Cells that failed")
        out.table(
            "failures", failed[["dataset", "learner", "discretizer", "error"]].drop_duplicates()
        )
    page.heading("To repeat it")
    page.text(
        f"{setup['repeats']} x {setup['folds']}-fold cross-validation on Weka's folds, from seed "
        f"{setup['seed']}. The baseline is {result.baseline}."
    )
    methods = [
        (kind, name, _as_given(each), result.modes[name] if kind == "learner" else None)
        for kind in ("learner", "discretizer")
        for name, each in setup[f"{kind}s"].items()
    ]
    out.table("methods", pd.DataFrame(methods, columns=["kind", "name", "given as", "mode"]))
    sets = [
        (name, d.n_rows, len(d.header.features), data_checksum(d))
        for name, d in result._data.items()
    ]
    columns = ["dataset", "rows", "attributes", "sha256 of the values"]
    out.table("data", pd.DataFrame(sets, columns=columns))
    versions = {"pyweka-lpdisc": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES} | {"Weka": weka_version()}
    out.table("versions", pd.DataFrame(versions.items(), columns=["software", "version"]))
