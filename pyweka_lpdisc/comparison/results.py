"""What a comparison found."""

import difflib
import re
from collections.abc import Hashable
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.comparison import ranks
from pyweka_lpdisc.comparison.methods import STOCK
from pyweka_lpdisc.comparison.runs import Run
from pyweka_lpdisc.comparison.scores import as_shown, sign_of
from pyweka_lpdisc.comparison.write_up import result_tables
from pyweka_lpdisc.comparison.write_up.wording import Protocol
from pyweka_lpdisc.display.latex import latex_table
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import NUMBER_METRICS, SIZE_METRICS
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.weka.commands import evaluation_text

_SUMMARY_COLUMNS = [
    *("accuracy", "accuracy_std", "kappa", "leaves", "tree_size", "mean_tree_size", "seconds"),
    *("p_value", "versus_stock", "error", "auc", "f_measure", "log_loss", "intervals"),
]
_NUMBER_COLUMNS = [*NUMBER_METRICS, "seconds", "p_value", "versus_stock", "error", "intervals"]
_VERDICTS = {"wins": "win", "ties": "tie", "losses": "loss"}
_MARKS = {"win": " +", "loss": " -"}


def _as_weka_rounds(line: str) -> str:
    def rounded(match: re.Match[str]) -> str:
        return f"{match[1]}{float(match[2]):.6f}".rstrip("0").rstrip(".")

    return re.sub(r"( <= | > )(-?\d+\.\d{7,}|-?[\d.]+e-\d+)", rounded, line)


def decimals_of(measure: str) -> int:
    return 2 if measure in ("accuracy", "intervals", *SIZE_METRICS) else 4


class Comparison:
    """What `compare` returns, and a `Study` for its discretizers or its learners.

    Its tables are indexed by method, or by data set and method.

    Attributes
    ----------
    summary : DataFrame
        A row per method, with the columns below.
    folds : DataFrame
        A row per method and fold.
    wins_ties_losses : DataFrame
        The verdicts of each method's test against the baseline, counted over the data sets. A
        win or a loss is a significant one.
    modes : dict from str to str
        For each method that gives a learner intervals, "static" or "dynamic".
    baseline, metric : str
        As given to `compare`.

    Notes
    -----
    `table`, `ranks` and `to_latex` take the mean of the folds, as Weka's Experimenter does.
    `summary` has these columns:

    - `accuracy`, `kappa`, `auc`, `f_measure`, `log_loss`: over all test rows together. The first
      four equal the Explorer's, so `f_measure` is missing if some class is never predicted.
      A learner without probabilities has no `log_loss`, and its `auc` is by `decision_function`.
    - `cost`: with `costs`, the mean cost of a test row.
    - `rmse`, `mae`, `r2`: in the place of those, for a numeric target.
    - `accuracy_std`, `mean_tree_size`, `seconds`, `intervals`: over the folds. `intervals` is the
      mean per numeric attribute, and `seconds` covers training and testing.
    - `leaves`, `tree_size`: of the tree on all rows. A study grows no such tree, and gives the
      means over the folds.
    - `p_value`: the corrected resampled t-test of the metric against the baseline, as in Weka's
      Experimenter. It is not adjusted for multiple comparisons. If all folds differ by the same
      amount it is missing, and the verdict is a tie.
    - `versus_stock`, and `versus_NAME` for another baseline: that test's verdict at 0.05.
    - `error`: why a method has no figures.
    """

    def __init__(
        self,
        runs: dict[tuple[Hashable, str], Run],
        protocol: Protocol,
        repeats: dict[str, str] | None = None,
        modes: dict[str, str] | None = None,
        scope: str = "",
    ) -> None:
        """Keep the runs, and work out their summary.

        `repeats` leads from each method that is another under a second name, to that one.

        `scope` says what a study has held fixed, such as "of bayes" or "behind auto".
        """
        self._scope = scope
        self._repeats = repeats or {}
        self.modes = modes or {}
        self._runs = runs
        self._protocol = protocol
        baseline = protocol.baseline
        metric = protocol.metric
        self.baseline = baseline
        self.metric = metric
        names = ["dataset", "method"]
        versus = f"versus_{baseline}"
        rows = [self._summary_row(dataset, run) for (dataset, _), run in runs.items()]
        index = pd.MultiIndex.from_tuples(list(runs), names=names)
        wanted = _NUMBER_COLUMNS if protocol.is_numeric else _SUMMARY_COLUMNS
        if metric in SIZE_METRICS:
            wanted = [*wanted, f"mean_{metric}"]
        if protocol.costs:
            wanted = ["cost", *wanted]
        columns = [name for name in wanted if name != "versus_stock" or STOCK in index.levels[1]]
        self.summary = pd.DataFrame(rows, index, list(dict.fromkeys([*columns, versus])))
        flags = pd.DataFrame(
            {name: self.summary[versus] == verdict for name, verdict in _VERDICTS.items()}
        )
        self.wins_ties_losses = flags.groupby("method", sort=False).sum().drop(baseline)
        folds = [
            run.folds.assign(dataset=cast(str, key[0]), method=key[1])
            for key, run in runs.items()
            if not run.error
        ]
        self.folds = pd.concat(folds or [pd.DataFrame(columns=names)]).set_index(names)
        if (None, baseline) in runs:
            self.summary = self.summary.droplevel(0)
            self.folds = self.folds.droplevel(0)

    @property
    def ranks(self) -> pd.DataFrame:
        """Each method's `mean_rank` by the metric over the data sets, where 1 is best.

        `p_value` tests it against the baseline's, and `holm_p_value` adjusts that for the number
        of methods. `wilcoxon_p_value` and `wilcoxon_holm_p_value` are the same for Wilcoxon's
        signed-rank test, which no third method can sway.

        `significant_wins`, `significant_ties` and `significant_losses` count the data sets by the
        verdict of their t-test, as Weka's Experimenter does. `wins`, `ties` and `losses` count
        them by any margin, however small.

        Only data sets on which every method has a figure count; `datasets` says how many those are.
        `conditional_entropy` grows the tree of `cami`, so beside that it is left out.
        """
        table = ranks.rank_table(self._scores, self.baseline)
        verdicts = self._verdicts.loc[self._scores.index]
        verdicts = verdicts.drop(columns=self.baseline)
        for name, verdict in _VERDICTS.items():
            counts = (verdicts == verdict).sum().reindex(table.index)
            table[f"significant_{name}"] = counts.astype("Int64")
        return table

    @property
    def friedman_p_value(self) -> float:
        """Friedman's test of whether the methods differ at all. It needs two data sets.

        With up to ten sets it is never below the permutation test's. For two methods it is
        Wilcoxon's.
        """
        return ranks.overall_p_values(self._scores)[0]

    @property
    def iman_davenport_p_value(self) -> float:
        """Iman and Davenport's less cautious form of it. With up to ten sets, by permutation."""
        return ranks.overall_p_values(self._scores)[1]

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Return a table of data sets by methods, and a row of means, for `format_table`.

        A figure is the mean of the folds, and accuracy is in per cent. A + or - marks a significant
        win or loss against the baseline. The `metric` may also be "tree_size" or "leaves", or
        "intervals", which has no marks.
        """
        if metric is None:
            metric = self.metric
        require_choice("metric", metric, [*self._protocol.testable, "intervals"])
        figures = as_shown(self._figures(metric), metric)
        digits = decimals_of(metric)
        numbers = np.vstack([figures, figures.mean(skipna=metric == "intervals")])
        cells = np.where(np.isnan(numbers), "", np.char.mod(f"%.{digits}f", numbers)).astype(object)
        for at, ((dataset, _), run) in enumerate(self._runs.items() if sign_of(metric) else ()):
            verdict = run.versus(self._runs[dataset, self.baseline], metric)[1]
            cells.flat[at] += _MARKS.get(str(verdict), "") if cells.flat[at] else ""
        return pd.DataFrame(
            cells, pd.Index([*figures.index, "mean"], name="dataset"), figures.columns
        )

    def to_latex(self) -> str:
        """Return tables to paste into a paper.

        They need the packages booktabs, graphicx and rotating.

        One data set gives a row for each method. Several give a row for each data set, and a
        second table of the ranks and their tests.
        """
        findings = self._findings()
        if self.summary.index.nlevels == 1:
            measures = [*self._protocol.metric_names, "tree_size", "intervals"]
            means = pd.DataFrame({name: self._figures(name).iloc[0] for name in measures})
            tables = [result_tables.by_method(findings, means, self.summary["p_value"])]
        else:
            tables = [result_tables.by_data_set(findings, self.metric)]
            if len(findings.ranks):
                tables.append(result_tables.of_ranks(findings, "ranks"))
        return "\n\n".join(map(latex_table, tables))

    def predictions(self, method: str, dataset: Hashable = None) -> pd.DataFrame:
        """Return what the method said of each row while it was held out, once for each repeat.

        `row` counts from 0, in the data set or in the separate test set.
        """
        run = self._run(method, dataset)
        labels = list(run.data.header.class_attribute.labels)
        splits = [outcome.split for outcome in run.tested]
        rows = np.concatenate([split.test for split in splits])
        lengths = [len(split.test) for split in splits]
        pooled = run.pooled
        actual: Any = pooled.classes
        predicted: Any = pooled.distributions[:, 0]
        if labels:
            as_labels = partial(pd.Categorical.from_codes, categories=pd.Index(labels))
            actual = as_labels(actual)
            predicted = as_labels(pooled.predicted)
        table = {
            "row": rows - rows.min() if self._protocol.has_test_set else rows,
            "repeat": np.repeat([split.repeat for split in splits], lengths),
            "fold": np.repeat([split.fold for split in splits], lengths),
            "actual": actual,
            "predicted": predicted,
            **{f"p({label})": pooled.distributions[:, at] for at, label in enumerate(labels)},
        }
        return pd.DataFrame(table).sort_values(["repeat", "row"], ignore_index=True)

    def confusion_matrix(self, method: str, dataset: Hashable = None) -> pd.DataFrame:
        """Test weight by actual class (rows) and predicted class, summed over the repeats."""
        run = self._run(method, dataset)
        labels = list(run.data.header.class_attribute.labels)
        if not labels:
            raise InputError("a confusion matrix needs classes, and the target is a number")
        axes = pd.Index(labels, name="actual"), pd.Index(labels, name="predicted")
        return pd.DataFrame(run.pooled.confusion[:, :-1], *axes)

    def evaluation_text(self, method: str, dataset: Hashable = None) -> str:
        """Return Weka's usual summary, accuracy by class and confusion matrix."""
        run = self._run(method, dataset)
        tests = []
        for outcome in run.tested:
            split, answers = outcome.split, outcome.predictions
            tests.append((split.train, split.test, answers.distributions, answers.choices))
        return evaluation_text(run.data, tests, costs=run.pooled.costs)

    def tree_diff(self, method: str, dataset: Hashable = None) -> str:
        """Return where the method's tree on all rows departs from the stock tree, if anywhere."""
        trained = (self._run(name, dataset).whole for name in (STOCK, method))
        texts = [outcome.tree_text if outcome else "" for outcome in trained]
        if not texts[1]:
            raise InputError(f"{method!r} builds no J48 tree")
        stock, ours = (text.splitlines() for text in texts)
        ours[0] = ours[0].partition(" (")[0]  # The name of the criterion is no part of the tree.
        # Weka rounds a threshold and our tree does not, which is no difference between the trees.
        in_stock = set(stock)
        ours = [
            _as_weka_rounds(line) if _as_weka_rounds(line) in in_stock else line for line in ours
        ]
        return "\n".join(difflib.unified_diff(stock, ours, STOCK, str(method), lineterm=""))

    def _summary_row(self, dataset: Hashable, run: Run) -> dict[str, object]:
        row = run.figures()
        for name in (name for name in (STOCK, self.baseline) if (dataset, name) in self._runs):
            row["p_value"], verdict = run.versus(self._runs[dataset, name], self.metric)
            row[f"versus_{name}"] = verdict or np.nan
        return row

    def _findings(self) -> result_tables.Findings:
        figures = self._figures(self.metric)
        deviations = self._by_dataset([run.deviation(self.metric) for run in self._runs.values()])
        return result_tables.Findings(
            as_shown(figures, self.metric),
            as_shown(deviations, self.metric),
            self._verdicts,
            self.ranks,
            ranks.overall_p_values(self._scores),
            self._protocol,
            self._repeats,
            self._scope,
        )

    @property
    def _verdicts(self) -> pd.DataFrame:
        return self._by_dataset(self.summary[f"versus_{self.baseline}"].to_numpy())

    def _figures(self, measure: str) -> pd.DataFrame:
        return self._by_dataset([run.mean(measure) for run in self._runs.values()])

    def _by_dataset(self, cells: ArrayLike) -> pd.DataFrame:
        """Return a cell for each run as a table of data sets by methods."""
        datasets, methods = (list(dict.fromkeys(part)) for part in zip(*self._runs, strict=True))
        figures = np.reshape(cells, (len(datasets), -1))
        names = ["data" if name is None else name for name in datasets]
        return pd.DataFrame(figures, pd.Series(names), pd.Series(methods, name="method"))

    @cached_property
    def _scores(self) -> pd.DataFrame:
        figures = self._figures(self.metric).dropna(axis="columns", how="all")
        figures = figures.drop(columns=list(self._repeats), errors="ignore")
        if self._left_out:
            notify(self._left_out)
        return sign_of(self.metric) * figures.dropna()

    @property
    def _left_out(self) -> str:
        is_absent = self._figures(self.metric).isna()
        parts = []
        methods = list(is_absent.columns[is_absent.all()])
        if methods:
            parts.append(f"{listing(methods)}, which has no {self.metric} on any data set")
        sets = list(is_absent.index[is_absent.drop(columns=methods).any(axis="columns")])
        if sets:
            parts.append(f"{listing(sets)}, where a method has no {self.metric}")
        if parts:
            return f"the ranks leave out {', and '.join(parts)}"
        return ""

    def _run(self, method: str, dataset: Hashable) -> Run:
        if (dataset, method) not in self._runs:
            known = listing(self.summary.index)
            raise InputError(
                f"no result for method {method!r}, dataset {dataset!r}; there are {known}"
            )
        run = self._runs[dataset, method]
        if run.error:
            raise InputError(f"{method!r} failed: {run.error}")
        return run

    def __repr__(self) -> str:
        return self.summary.dropna(axis="columns", how="all").to_string(na_rep="")

    def _repr_html_(self) -> str:
        return self.summary.dropna(axis="columns", how="all").to_html(na_rep="")
