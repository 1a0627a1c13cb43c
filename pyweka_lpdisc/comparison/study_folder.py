"""The folder of a study's report, and the page that shows all that it holds."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pyweka_lpdisc.comparison.report import overall_tests, plot_ranks, ranks_to_print
from pyweka_lpdisc.comparison.results import Comparison
from pyweka_lpdisc.comparison.write_up import result_tables
from pyweka_lpdisc.display.figures import new_figure, save_figure
from pyweka_lpdisc.display.latex import PaperTable, latex_table
from pyweka_lpdisc.display.pages import Page, ReportFolder
from pyweka_lpdisc.display.tables import spelled
from pyweka_lpdisc.files.safe_writing import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLE = "Discretization study"
_HEADINGS = {
    "dataset": "Data set",
    "sha256 of the values": "SHA-256 of the values",
}


class StudyFolder:
    """A study's report. Each table and picture goes into files of its own, and onto the page."""

    def __init__(self, folder: Path) -> None:
        self.files = ReportFolder(folder)
        self.page = Page(_TITLE)
        self.table_names: list[str] = []

    def text(self, name: str, content: str) -> None:
        write_text(self.files.path(name), [content, "\n"])

    def table(
        self, name: str, exact: pd.DataFrame, shown: pd.DataFrame, for_paper: PaperTable
    ) -> None:
        self.text(f"{name}.csv", spelled(exact, "csv"))
        self.text(f"{name}.tex", latex_table(for_paper))
        self.page.table(shown)
        self.table_names.append(name)

    def facts(self, name: str, facts: pd.DataFrame, caption: str) -> None:
        in_words = facts.rename(columns=lambda column: _HEADINGS.get(column, column.capitalize()))
        self.table(name, facts, facts, result_tables.of_facts(in_words, caption, name))

    def picture(self, name: str, figure: "Figure", description: str) -> None:
        for suffix in ("pdf", "png"):
            save_figure(self.files.path(f"{name}.{suffix}"), figure)
        self.page.picture(figure, description)

    def by_data_set(self, comparison: Comparison, stem: str) -> result_tables.Findings:
        """Add the table of its metric, and return what that was made from."""
        self.page.text(f"+ and - mark a significant win and loss against {comparison.baseline}.")
        findings = comparison._findings()
        name = f"{comparison.metric}-{stem}"
        for_paper = result_tables.by_data_set(findings, name)
        self.table(name, findings.figures.rename_axis("dataset"), comparison.table(), for_paper)
        return findings

    def tests(self, comparison: Comparison, stem: str, kinds: str) -> None:
        """Add a comparison of `kinds`: its figures by data set, and its ranks with a picture."""
        page = self.page
        findings = self.by_data_set(comparison, stem)
        if comparison._left_out:
            page.text(f"Cells are missing, so {comparison._left_out}.", is_flag=True)
        ranks = ranks_to_print(comparison)
        if ranks.empty:
            return
        name = f"ranks-{stem}"
        self.table(name, ranks, ranks, result_tables.of_ranks(findings, name))
        if len(ranks) > 1 and ranks["datasets"].iloc[0] > 1:
            page.text(overall_tests(comparison))
            figure = new_figure((8, 2 + 0.25 * len(ranks)))
            plot_ranks(comparison, ax=figure.subplots())
            self.picture(f"critical-difference-{stem}", figure, f"The {kinds} by mean rank")
