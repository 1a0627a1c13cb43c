"""The tables of a comparison or a study, ready to paste into a paper."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

from pyweka_lpdisc.comparison.ranks import MOST_DATASETS
from pyweka_lpdisc.comparison.scores import as_shown, sign_of
from pyweka_lpdisc.comparison.write_up.wording import (
    MEASURES,
    T_TEST,
    Protocol,
    counted,
    measure_in_a_sentence,
    p_value_text,
    titles,
)
from pyweka_lpdisc.display.latex import ABSENT, Cell, Number, PaperTable
from pyweka_lpdisc.display.tables import escape_pdflatex

# Weka's Experimenter has these in its LaTeX, where its text has v and *.
MARKS = {"win": r"$\circ$", "loss": r"$\bullet$"}

_DECIMALS = {"accuracy": 2, "intervals": 2, "tree_size": 1, "leaves": 1}
_IN_THE_TARGETS_UNITS = ("rmse", "mae")
_P_VALUES = {
    "p_value": "Rank test p-value",
    "holm_p_value": "Rank test, Holm",
    "wilcoxon_p_value": "Wilcoxon p-value",
    "wilcoxon_holm_p_value": "Wilcoxon, Holm",
}
_COUNTS = {"": "W/T/L by any margin", "significant_": "Significant W/T/L"}


@dataclass(frozen=True)
class Findings:
    """The figures and verdicts that a paper's tables show.

    Each of the first three tables has a row for each data set, and a column for each method.
    """

    figures: pd.DataFrame
    deviations: pd.DataFrame
    verdicts: pd.DataFrame
    ranks: pd.DataFrame
    overall_p_values: tuple[float, float]
    """Friedman's, and Iman and Davenport's."""
    protocol: Protocol
    twins: dict[str, str]
    """From each method that grows the tree of another, to that one."""
    scope: str
    """What a study has held fixed, such as "of bayes". It may be empty."""

    @property
    def scope_in_latex(self) -> str:
        return escape_pdflatex(f" {self.scope}".rstrip())

    @property
    def n_ranked_sets(self) -> int:
        return int(self.ranks["datasets"].max()) if len(self.ranks) else 0

    @property
    def baseline_title(self) -> str:
        return escape_pdflatex(titles(self.figures.columns)[self.protocol.baseline])


def by_data_set(findings: Findings, name: str) -> PaperTable:
    """Return a row for each data set and a column for each method, above means and ranks."""
    protocol = findings.protocol
    figures = findings.figures
    rows = [[str(dataset), *_tested(findings, at)] for at, dataset in enumerate(figures.index)]
    mean_ranks = findings.ranks["mean_rank"].reindex(figures.columns)
    tallies = [_tally(findings, method) for method in figures.columns]
    footer: list[list[Cell]] = [
        ["Mean", *_numbers(figures.mean(skipna=False), protocol.metric)],
        ["Mean rank", *_rank_numbers(mean_ranks)],
        ["Wins/ties/losses", *tallies],
    ]
    measure = escape_pdflatex(MEASURES[protocol.metric])
    caption = [
        f"{measure}{findings.scope_in_latex}, on {protocol.evaluation}.",
        _about_cells(findings),
        "The last row counts those verdicts.",
        "The best figure of a row is in bold, and rank 1 is best.",
    ]
    if figures.isna().any(axis=None):
        ranked = counted(findings.n_ranked_sets, "data set")
        caption.append(f"A dash means that there is no result, and the ranks cover {ranked}.")
    names = titles(figures.columns)
    for twin, original in findings.twins.items():
        remark = f"{names[twin]} grows the same tree as {names[original]}, and is not ranked."
        caption.append(escape_pdflatex(remark))
    headings = ["Data set", *names.values()]
    label = protocol.label(name, "corrected-t")
    return PaperTable(headings, rows, " ".join(caption), label, footer)


def by_method(findings: Findings, means: pd.DataFrame, p_values: "pd.Series[float]") -> PaperTable:
    """Return one data set's table, with a row for each method and a column for each measure."""
    protocol = findings.protocol
    columns = {MEASURES[protocol.metric]: _tested(findings, 0)}
    if p_values.notna().any():
        columns["p-value"] = list(map(_p_value, p_values))
    for measure in means.dropna(axis="columns", how="all").columns:
        if measure != protocol.metric:
            figures = as_shown(means[[measure]], measure)
            columns[MEASURES[measure]] = _numbers(figures[measure], measure)
    names = titles(means.index).values()
    rows = list(zip(names, *columns.values(), strict=True))
    caption = [
        f"Results on {protocol.evaluation}.",
        _about_cells(findings),
        "The best figure of each score is in bold.",
    ]
    label = protocol.label("comparison", "corrected-t")
    return PaperTable(["Method", *columns], rows, " ".join(caption), label)


def of_ranks(findings: Findings, name: str) -> PaperTable:
    protocol = findings.protocol
    ranks = findings.ranks
    columns = {"Mean rank": _rank_numbers(ranks["mean_rank"])}
    # With two methods, each of the p-values is Wilcoxon's.
    for column in ["wilcoxon_p_value"] if len(ranks) == 2 else _P_VALUES:
        if ranks[column].notna().any():
            columns[_P_VALUES[column]] = list(map(_p_value, ranks[column]))
    for prefix, heading in _COUNTS.items():
        counts = ranks[[prefix + kind for kind in ("wins", "ties", "losses")]]
        columns[heading] = [
            "" if row.isna().any() else "/".join(map(str, row)) for _, row in counts.iterrows()
        ]
    headings = titles(findings.figures.columns)
    names = [headings[method] for method in ranks.index]
    rows = list(zip(names, *columns.values(), strict=True))
    caption = [
        f"Mean ranks by {measure_in_a_sentence(protocol.metric)}{findings.scope_in_latex} over "
        f"{counted(findings.n_ranked_sets, 'data set')}, on {protocol.evaluation}. Rank 1 is best.",
        *_about_rank_tests(findings),
        f"W/T/L counts the wins, ties and losses against {findings.baseline_title}, and the "
        f"significant ones are by {T_TEST}.",
    ]
    label = protocol.label(name, "wilcoxon")
    return PaperTable(["Method", *columns], rows, " ".join(caption), label)


def of_means(means: pd.DataFrame, measure: str, protocol: Protocol, n_sets: int) -> PaperTable:
    """Return a table of a study's discretizers by its learners."""
    columns = [_numbers(means[learner], measure) for learner in means]
    rows = list(zip(titles(means.index).values(), *columns, strict=True))
    what = measure_in_a_sentence(measure, with_unit=True)
    caption = f"Mean {what} over {counted(n_sets, 'data set')}, on {protocol.evaluation}."
    if sign_of(measure):
        caption += " The best figure for each learner is in bold, whether or not it is significant."
    headings = ["Discretizer", *map(str, means.columns)]
    return PaperTable(headings, rows, caption, protocol.label(measure))


def of_facts(facts: pd.DataFrame, caption: str, name: str) -> PaperTable:
    """Return a table of texts and whole numbers, under headings that are in words."""
    rows = [
        [Number(f"{cell:,}") if isinstance(cell, int) else str(cell) for cell in row]
        for row in facts.fillna("").to_numpy(object).tolist()
    ]
    return PaperTable(list(facts.columns), rows, caption, f"tab:{name}")


def _about_cells(findings: Findings) -> str:
    if findings.protocol.has_test_set:
        return "No test of significance applies to a single test set."
    measure = measure_in_a_sentence(findings.protocol.metric)
    return (
        f"The {measure} is the mean of the folds, $\\pm$ their standard deviation. "
        f"{MARKS['win']} and {MARKS['loss']} mark a significant win and loss against "
        f"{findings.baseline_title}, by {T_TEST}. {findings.protocol.folding.assumption}"
    ).rstrip()


def _about_rank_tests(findings: Findings) -> list[str]:
    if findings.n_ranked_sets < 2 or len(findings.ranks) < 2:
        return []
    baseline = findings.baseline_title
    if len(findings.ranks) == 2:
        return [f"The $p$-value is that of Wilcoxon's signed-rank test against {baseline}."]
    friedman, iman_davenport = map(_p_in_a_sentence, findings.overall_p_values)
    how = ", by permutation," if findings.n_ranked_sets <= MOST_DATASETS else ""
    return [
        f"Friedman's test gives {friedman}, and Iman and Davenport's{how} gives {iman_davenport}.",
        f"Each method is tested against {baseline} by its mean rank and by Wilcoxon's signed-rank "
        "test, without and with Holm's correction.",
    ]


def _p_in_a_sentence(p_value: float) -> str:
    text = p_value_text(p_value)
    return f"$p {text}$" if text.startswith("<") else f"$p = {text}$"


def _p_value(p_value: float) -> Cell:
    return "" if pd.isna(p_value) else Number(p_value_text(p_value))


def _tally(findings: Findings, method: Hashable) -> str:
    verdicts = findings.verdicts[method]
    if verdicts.isna().all():
        return ""
    return "/".join(str((verdicts == kind).sum()) for kind in ("win", "tie", "loss"))


def _tested(findings: Findings, row: int) -> list[Cell]:
    """Return each method's figure on one data set, with its deviation and its mark."""
    metric = findings.protocol.metric
    figures = findings.figures.iloc[row]
    decimals = _decimals(figures, metric)
    cells: list[Cell] = []
    for cell, deviation, verdict in zip(
        _numbers(figures, metric),
        findings.deviations.iloc[row],
        findings.verdicts.iloc[row],
        strict=True,
    ):
        if isinstance(cell, Number):
            spread = "" if pd.isna(deviation) else f"{deviation:.{decimals}f}"
            cell = Number(cell.value, spread, MARKS.get(verdict, ""), cell.is_best)
        cells.append(cell)
    return cells


def _numbers(figures: "pd.Series[float]", measure: str) -> list[Cell]:
    return _with_best(figures, _decimals(figures, measure), sign_of(measure))


def _rank_numbers(mean_ranks: "pd.Series[float]") -> list[Cell]:
    return _with_best(mean_ranks, decimals=2, sign=-1)


def _with_best(figures: "pd.Series[float]", decimals: int, sign: int) -> list[Cell]:
    """Return the figures as cells, with the best ones marked.

    The sign says which way is better, or is 0. Figures that print alike are equally good.
    """
    best = sign * (sign * figures).max()
    cells: list[Cell] = []
    for figure in figures:
        text = f"{figure:z.{decimals}f}"
        is_best = sign != 0 and text == f"{best:z.{decimals}f}"
        cells.append(ABSENT if pd.isna(figure) else Number(text, is_best=is_best))
    return cells


def _decimals(figures: "pd.Series[float]", measure: str) -> int:
    """Return the number of decimals to print.

    An error in the target's units keeps four digits, whatever those units are.
    """
    smallest = figures[figures > 0].min()
    if measure in _IN_THE_TARGETS_UNITS and math.isfinite(smallest):
        return min(max(3 - math.floor(math.log10(smallest)), 0), 12)
    return _DECIMALS.get(measure, 3)
