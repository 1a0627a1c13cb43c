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
from pyweka_lpdisc.table.labels import decoded
from pyweka_lpdisc.trees.distilling.candidates import Candidates
from pyweka_lpdisc.trees.distilling.imagined import MixedRows, imagine
from pyweka_lpdisc.trees.distilling.levels import MOST_LABELS, TableEncoder
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.trees.distilling.teachers import Classroom, Teacher
from pyweka_lpdisc.trees.learner import absent_classes
from pyweka_lpdisc.trees.saved_model import shown_classes
from pyweka_lpdisc.trees.structure import likeliest
from pyweka_lpdisc.weka.examples import Examples, distilled_model
from pyweka_lpdisc.weka.model import Model

_MOST_REAL_ROWS = 100_000
_FEWEST_IMAGINED = 12_000
_MOST_IMAGINED = 200_000
_IMAGINED_PER_REAL = 3
# Rows times columns, as the teacher sees them.
_MOST_REAL_CELLS = 20_000_000
_MOST_IMAGINED_CELLS = 5_000_000
_ROWS_ASKED_AT_ONCE = 20_000

# The share of the weight that real rows get, if the teacher never errs.
_REAL_SHARE = 0.4
# The errors that a leaf must save in a table of up to 1,000 rows, if the teacher has no skill.
_LEAF_PRICE = 0.48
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
        width = _encoded_width(data.header)
        most_rows = min(_MOST_REAL_ROWS, _MOST_REAL_CELLS // width)
        sample = Sample.of(data.with_weights_as_counts(self.relative_weights), classes, most_rows)
        real = sample.data
        random = np.random.default_rng(self.seed)

        # The teacher takes about half of the time, and the three later steps share the rest.
        with progress_bar("Distilling", 6) as advance:
            encoder = TableEncoder().fit_rows(real)
            as_given = table.iloc[used[sample.origins]]
            room = Classroom(
                sample, encoder, as_given, has_names, _for_teacher(labels[classes]), self.seed
            )
            teacher = self._fitted_teacher(room, lambda share: advance(3 * share))

            imagined = imagine(real, encoder, _copies(real.n_rows, width), random)
            weights = _class_weights(sample, imagined, teacher, random, advance)

            # Rows outside the sample are counted at the leaves too, so their gaps need a branch.
            gaps = {name for name in data.header.names if data.with_gaps(name).hasnans}
            columns = Candidates(real, imagined, weights).columns(encoder.columns_, gaps, advance)

            model = distilled_model(
                Examples(columns, weights, classes, real.n_rows),
                data.with_weights_for_weka(self.relative_weights),
                self.criterion,
                _leaf_price(sample, teacher.mix.skill),
                self.max_leaves,
            )
            return Distilled(model, teacher.estimator, _fidelity(model, teacher, sample, classes))

    def _fitted_teacher(self, room: Classroom, advance: Advance) -> Teacher:
        if self.teacher is None:
            return room.default_teacher(advance)
        return room.teacher_from(self.teacher, advance)


def _for_teacher(classes: Values) -> Values:
    """scikit-learn refuses classes that are bytes."""
    if isinstance(classes[0], bytes):
        return np.array(list(map(decoded, classes)), dtype=object)
    return classes


def _encoded_width(header: Header) -> int:
    return sum(min(len(feature.labels), MOST_LABELS) or 1 for feature in header.features) or 1


def _copies(n_real: int, width: int) -> int:
    """The number of imagined rows for each real one."""
    wanted = max(_FEWEST_IMAGINED, _IMAGINED_PER_REAL * n_real)
    return math.ceil(min(wanted, _MOST_IMAGINED, _MOST_IMAGINED_CELLS / width) / n_real)


def _leaf_price(sample: Sample, skill: float) -> float:
    by_class = np.bincount(sample.y, sample.weights)
    for_size = max(1, by_class.sum() / 1000) ** (1 / 3)
    # The small regions of a skilled teacher are more often real.
    for_skill = 1 - skill / 2
    # If one class has nearly all rows, the others would vanish at the full price.
    others = max(1 - by_class.max() / by_class.sum(), 1e-9)
    for_balance = math.sqrt(min(1, others / _LOPSIDED_SHARE))
    return float(_LEAF_PRICE * for_size * for_skill * for_balance)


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


def _fidelity(model: Model, teacher: Teacher, sample: Sample, classes: Ints) -> float:
    by_tree = likeliest(model.distributions(sample.data))
    by_teacher = classes[teacher.answers(MixedRows.real(np.arange(len(sample.y)))).argmax(axis=1)]
    return float(np.average(by_tree == by_teacher, weights=sample.weights))
