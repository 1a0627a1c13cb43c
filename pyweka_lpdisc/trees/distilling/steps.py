"""Distilling from start to end: the teacher, the imagined rows, their cuts, and the tree."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.labels import decoded
from pyweka_lpdisc.table.weights import what_is_counted
from pyweka_lpdisc.trees.costs import Costs, tree_costs
from pyweka_lpdisc.trees.distilling.candidates import Candidates
from pyweka_lpdisc.trees.distilling.class_weights import class_weights
from pyweka_lpdisc.trees.distilling.examples import ExampleTable
from pyweka_lpdisc.trees.distilling.finishing import Finisher
from pyweka_lpdisc.trees.distilling.first_splits import FirstSplits
from pyweka_lpdisc.trees.distilling.growing import Grower
from pyweka_lpdisc.trees.distilling.imagined import MixedRows, imagine
from pyweka_lpdisc.trees.distilling.leaf_limit import LeafLimit
from pyweka_lpdisc.trees.distilling.levels import MOST_LABELS, TableEncoder
from pyweka_lpdisc.trees.distilling.limits import Demands, Limits
from pyweka_lpdisc.trees.distilling.prices import price_for
from pyweka_lpdisc.trees.distilling.result import nodes_of
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.trees.distilling.search import Search
from pyweka_lpdisc.trees.distilling.teachers import Teacher, TeachingSet
from pyweka_lpdisc.trees.kernels.subtrees import Price, Subtree
from pyweka_lpdisc.trees.scorer import Scorer, columns_of
from pyweka_lpdisc.trees.structure import DISTILLED_TITLE, Tree, shown_classes
from pyweka_lpdisc.trees.trends import (
    with_equal_leaves_joined,
    with_overall_shares,
    with_trend,
)
from pyweka_lpdisc.trees.weka_trainer import absent_classes, event_of

_MOST_REAL_ROWS = 100_000
_FEWEST_IMAGINED = 10_000
_MOST_IMAGINED = 200_000
_IMAGINED_PER_REAL = 3
# Rows times columns, as the teacher sees them.
_MOST_REAL_CELLS = 20_000_000
_MOST_IMAGINED_CELLS = 5_000_000


@dataclass(frozen=True)
class Distilled:
    tree: Tree
    teacher: BaseEstimator
    fidelity: float


@dataclass(frozen=True)
class Distiller:
    criterion: str
    teacher: BaseEstimator | None
    limits: Limits
    seed: int
    costs: Costs | None
    pos_label: Hashable
    relative_weights: bool | None

    def run(self, data: Dataset, labels: Values, table: pd.DataFrame, has_names: bool) -> Distilled:
        """Return the tree and its teacher.

        `labels` are the classes in the header's order, and `table` is X as it was given.
        """
        used = np.flatnonzero(data.has_target & (data.row_weights > 0))
        if not len(used):
            raise InputError("every row that has a class has a weight of zero")
        absent = absent_classes(data)
        costs = tree_costs(self.costs, data.header.class_attribute.labels, absent)
        data = data.take(used)
        unit = data.weight_unit(self.relative_weights, for_weka=True)
        counted = data.with_weights_for_weka(self.relative_weights)
        event = event_of(data, self.pos_label)
        demands = self.limits.on(counted, event, are_counts=unit is None)

        # A class whose rows all weigh nothing is shown, but takes no part.
        classes = shown_classes(labels, absent_classes(data))
        width = _encoded_width(data.header)
        most_rows = min(_MOST_REAL_ROWS, _MOST_REAL_CELLS // width)
        sample = Sample.of(data.with_weights_as_counts(self.relative_weights), classes, most_rows)
        real = sample.data
        random = np.random.default_rng(self.seed)

        # The teacher, its answers, the cuts and the search take about 3, 1, 1 and 1 parts.
        with progress_bar("Distilling", 6) as advance:
            encoder = TableEncoder().fit_rows(real)
            as_given = table.iloc[used[sample.origins]]
            teaching = TeachingSet(
                sample, encoder, as_given, has_names, _for_teacher(labels[classes]), self.seed
            )
            teacher = self._fitted_teacher(teaching, lambda share: advance(3 * share))

            imagined = imagine(real, encoder, _copies(real.n_rows, width), random)
            weights = class_weights(sample, imagined, teacher, random, advance)

            candidates = Candidates(real, imagined, weights, demands)
            levels = candidates.chosen(encoder.columns_)
            is_event_second = event == classes[-1]
            columns = candidates.columns(levels, is_event_second, advance)
            sizes = demands.sizes_in(sample, counted)
            examples = ExampleTable.of(columns, weights, sizes, self.limits.max_depth)

            own_costs = None if costs is None else costs[np.ix_(classes, classes)]
            price = price_for(weights, teacher.mix.skill, own_costs, examples.trend_share)
            finisher = Finisher(examples, price, levels, data.header)
            found = finisher.of(self._searched(examples, price, [own.name for own in levels]))

        nodes = nodes_of(found, finisher, classes, counted, unit, demands.sizes)
        shown = shown_classes(labels, absent)
        tree = Tree(
            DISTILLED_TITLE, nodes, data.header, labels, shown, what_is_counted(unit), costs, event
        )
        tree = _keeping_trends(tree, demands, counted)
        return Distilled(tree, teacher.estimator, _fidelity(tree, teacher, sample, classes))

    def _searched(self, examples: ExampleTable, price: Price, names: list[str]) -> Subtree:
        """Return the best tree that the search finds. `names` are those of the columns."""
        rows = examples.all_rows
        grower = Grower(examples, self.criterion, price)
        search = Search(examples, price, grower)
        first = FirstSplits(examples, grower, self.limits.first_splits, names).nodes(rows)
        grown = grower.extended(examples.counted(first, rows, price), rows, 0)
        tree = search.without_idle_questions(search.settled(grown), rows)
        if self.limits.max_leaves is None:
            return tree
        return LeafLimit(examples, price, grower, self.limits.max_leaves).applied(tree)

    def _fitted_teacher(self, teaching: TeachingSet, advance: Advance) -> Teacher:
        if self.teacher is None:
            return teaching.default_teacher(advance)
        return teaching.teacher_from(self.teacher, advance)


def _keeping_trends(tree: Tree, demands: Demands, data: Dataset) -> Tree:
    """Return the tree with risks that keep the trends for complete rows, and then for all."""
    if not demands.trends:
        return tree
    tree = with_trend(tree, demands.trends)
    tree = with_equal_leaves_joined(tree, n_kept_levels=len(demands.first))
    return with_overall_shares(tree, data)


def _for_teacher(classes: Values) -> Values:
    """Return the classes as the teacher gets them. scikit-learn refuses classes that are bytes."""
    if isinstance(classes[0], bytes):
        return np.array(list(map(decoded, classes)), dtype=object)
    return classes


def _encoded_width(header: Header) -> int:
    return sum(min(len(feature.labels), MOST_LABELS) or 1 for feature in header.features) or 1


def _copies(n_real: int, width: int) -> int:
    """Return the number of imagined rows for each real one."""
    wanted = max(_FEWEST_IMAGINED, _IMAGINED_PER_REAL * n_real)
    return math.ceil(min(wanted, _MOST_IMAGINED, _MOST_IMAGINED_CELLS / width) / n_real)


def _fidelity(tree: Tree, teacher: Teacher, sample: Sample, classes: Ints) -> float:
    answers = np.zeros((len(sample.y), len(tree.labels)))
    answers[:, classes] = teacher.answers(MixedRows.real(np.arange(len(sample.y))))
    by_tree = Scorer(tree).decisions(columns_of(tree, sample.data))
    return float(np.average(by_tree == tree.decisions(answers), weights=sample.weights))
