"""Distilling from start to end: the teacher, the imagined rows, their cuts, and the tree."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import Advance, progress_bar
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.trees.distilling.candidate_cuts import interval_ends
from pyweka_lpdisc.trees.distilling.imagined import MixedRows, imagine
from pyweka_lpdisc.trees.distilling.levels import (
    MOST_LABELS,
    Levels,
    Numbers,
    TableEncoder,
    levels_of,
)
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.trees.distilling.teachers import Classroom, Teacher
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread
from pyweka_lpdisc.trees.learner import absent_classes
from pyweka_lpdisc.trees.saved_model import shown_classes
from pyweka_lpdisc.trees.structure import likeliest
from pyweka_lpdisc.weka.examples import ExampleColumn, Examples, distilled_model
from pyweka_lpdisc.weka.model import Model

_MOST_REAL_ROWS = 100_000
_FEWEST_IMAGINED = 12_000
_MOST_IMAGINED = 200_000
_IMAGINED_PER_REAL = 4
# Of the real rows, and again of the imagined ones, as the teacher sees them.
_MOST_CELLS = 20_000_000
_ROWS_ASKED_AT_ONCE = 20_000

# The share of the weight that real rows get, if the teacher never errs.
_REAL_SHARE = 0.4
# The errors that a leaf must save in a table of up to 1,000 rows.
_LEAF_PRICE = 0.36
_LOPSIDED_SHARE = 0.05
_LEAST_PROBABILITY = 0.02


@dataclass(frozen=True)
class Distilled:
    model: Model
    teacher: BaseEstimator
    fidelity: float


@dataclass(frozen=True)
class Distiller:
    criterion: str
    teacher: BaseEstimator | None
    max_leaves: int | None
    seed: int
    relative_weights: bool | None

    def run(self, data: Dataset, labels: Values, table: pd.DataFrame, has_names: bool) -> Distilled:
        """`labels` are the classes in the header's order, and `table` is X as it was given."""
        used = np.flatnonzero(data.has_target & (data.row_weights > 0))
        if not len(used):
            raise InputError("every row that has a class has a weight of zero")
        data = data.take(used)
        classes = shown_classes(labels, absent_classes(data))
        most_rows = _MOST_CELLS // _encoded_width(data.header)
        random = np.random.default_rng(self.seed)
        # The teacher takes about half of the time, and the three later steps share the rest.
        with one_blas_thread(), progress_bar("Distilling", 6) as advance:
            sample = Sample.of(
                data.with_usable_weights(self.relative_weights),
                classes,
                min(most_rows, _MOST_REAL_ROWS),
            )
            columns = levels_of(sample.data)
            encoder = TableEncoder(data.header, columns)
            room = Classroom(
                sample,
                encoder,
                table.iloc[used[sample.origins]],
                has_names,
                labels[classes],
                self.seed,
            )
            teacher = self._fitted_teacher(room, lambda share: advance(3 * share))

            copies = _copies(sample.data.n_rows, most_rows)
            imagined = imagine(sample.data, columns, encoder.matrix(sample.data), copies, random)
            weights = _class_weights(sample, imagined, teacher, random, advance)

            cut_columns = []
            for levels in columns:
                cut_columns.append(_example_column(levels, data, sample, imagined, weights))
                advance(1 / len(columns))
            examples = Examples(cut_columns, weights, classes, sample.data.n_rows)

            price = _leaf_price(sample)
            counted = data.with_weights_for_weka(self.relative_weights)
            model = distilled_model(examples, counted, self.criterion, price, self.max_leaves)
            return Distilled(model, teacher.estimator, _fidelity(model, teacher, sample, classes))

    def _fitted_teacher(self, room: Classroom, advance: Advance) -> Teacher:
        if self.teacher is None:
            return room.default_teacher(advance)
        return room.teacher_from(self.teacher, advance)


def _encoded_width(header: Header) -> int:
    return sum(min(len(feature.labels), MOST_LABELS) or 1 for feature in header.features) or 1


def _copies(n_real: int, most_rows: int) -> int:
    """The number of imagined rows for each real one."""
    wanted = min(max(_FEWEST_IMAGINED, _IMAGINED_PER_REAL * n_real), _MOST_IMAGINED, most_rows)
    return math.ceil(wanted / n_real)


def _leaf_price(sample: Sample) -> float:
    """It grows with the rows. It falls if one class has nearly all, or the others would vanish."""
    by_class = np.bincount(sample.y, sample.weights)
    others = max(1 - by_class.max() / by_class.sum(), 1e-9)
    return _LEAF_PRICE * math.sqrt(max(1, by_class.sum() / 1000) * min(1, others / _LOPSIDED_SHARE))


def _class_weights(
    sample: Sample,
    imagined: MixedRows,
    teacher: Teacher,
    random: np.random.Generator,
    advance: Advance,
) -> sparse.csr_array:
    """By row and class, for the real rows and then the imagined. All weigh as much as the sample.

    On noisy data, which is where the teacher has little skill, real rows would only add leaves.
    """
    real_share = max(_REAL_SHARE * teacher.mix.skill**2, 1e-6)
    n_real = len(sample.y)
    parts = [sparse.csr_array((real_share * sample.weights, (np.arange(n_real), sample.y)))]
    for first in range(0, len(imagined), _ROWS_ASKED_AT_ONCE):
        rows = imagined.part(slice(first, first + _ROWS_ASKED_AT_ONCE))
        weights = (1 - real_share) * sample.weights[rows.starts] * n_real / len(imagined)
        parts.append(sparse.csr_array(_thinned(teacher.lessons(rows), random) * weights[:, None]))
        advance(len(rows) / len(imagined))
    return sparse.csr_array(sparse.vstack(parts, format="csr"))


def _thinned(probabilities: Floats, random: np.random.Generator) -> Floats:
    """Small ones are rounded up or down at random. That saves time, and keeps their sum."""
    is_kept = random.random(probabilities.shape) * _LEAST_PROBABILITY < probabilities
    return np.where(is_kept, np.maximum(probabilities, _LEAST_PROBABILITY), 0)


def _example_column(
    levels: Levels, data: Dataset, sample: Sample, imagined: MixedRows, weights: sparse.csr_array
) -> ExampleColumn:
    name = levels.name
    real = levels.levels(sample.data.columns[name]).astype(np.int32)
    of_rows = np.concatenate([real, real[imagined.donors[name]]])
    # Rows outside the sample are counted at the leaves too, so their gaps need a branch.
    has_missing = bool(data.with_gaps(name).isna().any())
    if isinstance(levels, Numbers):
        ends = interval_ends(of_rows, levels.n_levels, weights)
        return ExampleColumn(name, of_rows, ends, has_missing, numbers=levels.numbers)
    return ExampleColumn(
        name, of_rows, np.arange(levels.n_levels), has_missing, groups=levels.groups
    )


def _fidelity(model: Model, teacher: Teacher, sample: Sample, classes: Ints) -> float:
    by_tree = likeliest(model.distributions(sample.data))
    by_teacher = classes[teacher.answers(MixedRows.real(np.arange(len(sample.y)))).argmax(axis=1)]
    return float(np.average(by_tree == by_teacher, weights=sample.weights))
