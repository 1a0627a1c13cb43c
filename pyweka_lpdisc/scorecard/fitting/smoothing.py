"""The effect of every cell, fitted for all attributes together by penalized Newton steps.

Each block of shapes has a normal prior. Its variance is learned from the data by Schall's update,
so nothing is tuned by cross-validation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from pyweka_lpdisc.arrays import Floats, Values
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.scorecard.fitting.goals import Goal
from pyweka_lpdisc.solver.kernels.cross_tables import cross_tables

# A whole step in log-odds can go far past a label's rate.
_LONGEST_STEP = 1.5
_SHORTEST_STEP = 2.0**-30

N_STEPS = 12
_FIRST_VARIANCE = 0.1
# By kind of shape. A variance is drawn towards this, as if one more coefficient had shown it.
_USUAL_VARIANCES = {"line": 0.04, "walk": 0.2, "outside": 0.2, "labels": 0.1}


class ManyLabels:
    def __init__(self, cells: NDArray[np.integer], n_cells: int, variance: float) -> None:
        self.effects = np.zeros(n_cells)
        self._cells = cells
        self._variance = variance
        self._information = np.zeros(n_cells)

    def step(self, slopes: Floats, curvatures: Floats, is_quadratic: bool) -> Floats:
        """Improve the effects, and return how far each row's score has moved."""
        n_cells = len(self.effects)
        self._information = np.bincount(self._cells, curvatures, n_cells).astype(np.float64)
        gradient = np.bincount(self._cells, slopes, n_cells) - self.effects / self._variance
        change = gradient / (self._information + 1 / self._variance)
        if not is_quadratic:
            change = change.clip(-_LONGEST_STEP, _LONGEST_STEP)
        self.effects += change
        return np.asarray(change[self._cells])

    def centre(self) -> float:
        """Take out the mean effect, and return it for the intercept."""
        is_filled = self._information > 0
        mean = float(self.effects[is_filled].mean())
        self.effects[is_filled] -= mean
        return mean

    def learn_variance(self, usual: float) -> None:
        self._variance = float(self.effects @ self.effects + usual) / (self.freedom + 1)

    @property
    def freedom(self) -> float:
        return float((self._information / (self._information + 1 / self._variance)).sum())

    @property
    def price(self) -> float:
        """What the prior and the number of effects take from the evidence."""
        penalty = self.effects @ self.effects / self._variance
        return float(penalty + np.log1p(self._information * self._variance).sum()) / 2


@dataclass(frozen=True)
class Rows:
    cells: Values
    """By attribute and row, numbered through all attributes. The first is the intercept's."""
    goal: Goal
    offsets: Floats
    """The part of each row's score that is set by hand."""

    def total(self, effects: Floats) -> Floats:
        """Return each row's sum of the effects of its cells."""
        total = np.zeros(len(self.offsets))
        for cells in self.cells:
            total += effects.take(cells)
        return total

    def by_cell(self, amounts: Floats, n_cells: int) -> Floats:
        return np.asarray(sum(np.bincount(cells, amounts, n_cells) for cells in self.cells))

    def slopes(self, scores: Floats, noise: float) -> tuple[Floats, Floats]:
        slopes, curvatures = self.goal.slopes(scores)
        return slopes / noise, curvatures / noise


@dataclass(frozen=True)
class SmoothFit:
    effects: Floats
    """By cell."""
    scores: Floats
    curvatures: Floats
    """Both by row."""
    evidence: float
    """The log of how much likelier the rows are under this fit's prior than with no effects."""


@dataclass(frozen=True)
class _Prior:
    precisions: Floats
    couplings: Floats | None = None
    """Between the coefficients of different attributes. They hold back effects that cancel."""

    def penalty_slope(self, coefficients: Floats) -> Floats:
        """Return the slope of the penalty."""
        if self.couplings is None:
            return self.precisions * coefficients
        return self.precisions * coefficients + self.couplings @ coefficients

    def penalty(self, coefficients: Floats) -> float:
        return float(coefficients @ self.penalty_slope(coefficients) / 2)


def smooth_fit(
    rows: Rows, shapes: Sequence[tuple[int, dict[str, Floats] | None]], advance: Advance
) -> SmoothFit:
    """Fit smooth effects to all attributes together.

    `shapes` has each attribute's number of cells, and its blocks of shapes by kind.

    An attribute with many labels has None for its blocks.
    """
    sizes = np.array([1, *(size for size, _ in shapes)])
    starts = sizes.cumsum() - sizes
    is_joint = np.array([True, *(blocks is not None for _, blocks in shapes)])
    wide = [
        ManyLabels(rows.cells[at] - int(starts[at]), int(sizes[at]), _FIRST_VARIANCE)
        for at in np.flatnonzero(~is_joint)
    ]
    if wide:  # The cells of the other attributes are numbered as if these were not there.
        shifts = (sizes * ~is_joint).cumsum()[is_joint, None].astype(rows.cells.dtype)
        rows = replace(rows, cells=(rows.cells[is_joint] - shifts).astype(np.uint16))
    fit = _fit(
        rows, [(size, blocks) for size, blocks in shapes if blocks is not None], wide, advance
    )
    effects = np.empty(sizes.sum())
    effects[is_joint.repeat(sizes)] = fit.effects
    effects[~is_joint.repeat(sizes)] = np.concatenate([[], *(labels.effects for labels in wide)])
    return replace(fit, effects=effects)


def _fit(
    rows: Rows,
    shapes: Sequence[tuple[int, dict[str, Floats]]],
    wide: Sequence[ManyLabels],
    advance: Advance,
) -> SmoothFit:
    bases = [
        np.ones((1, 1)),
        *(np.hstack([np.empty((size, 0)), *by_kind.values()]) for size, by_kind in shapes),
    ]
    blocks = [block.shape[1] for _, by_kind in shapes for block in by_kind.values()]
    block_of = np.repeat(np.arange(len(blocks)), np.array(blocks, dtype=np.int64))
    usual = np.array([_USUAL_VARIANCES[kind] for _, by_kind in shapes for kind in by_kind])
    n_cells = sum(map(len, bases))
    goal = rows.goal
    total = float(goal.weights.sum())
    variances = np.full(len(blocks), _FIRST_VARIANCE)
    coefficients = np.zeros(len(block_of) + 1)
    coefficients[0] = goal.intercept(rows.offsets)
    null_scores = rows.offsets + coefficients[0]
    scores = null_scores
    noise = goal.noise(scores, total)
    information = np.empty(0)
    for step in range(N_STEPS):
        slopes, curvatures = goal.slopes(scores)
        if not step or not goal.is_quadratic:
            by_cells = cross_tables(rows.cells, curvatures, n_cells)
            information = _project(bases, _project(bases, by_cells).T)
        precisions = np.append(1e-8, 1 / variances[block_of])
        prior = _Prior(precisions)
        hessian = information / noise + np.diag(precisions)
        if goal.stray_share:
            couplings = _between(bases, information) * (-goal.stray_share / noise)
            prior = _Prior(precisions, couplings)
            hessian += couplings
        factor = linalg.cholesky(hessian, lower=True, overwrite_a=True, check_finite=False)
        gradient = _project(bases, rows.by_cell(slopes, n_cells)) / noise - prior.penalty_slope(
            coefficients
        )
        change = linalg.cho_solve((factor, True), gradient, check_finite=False)
        moves = rows.total(_expand(bases, change))
        length = _step_length(goal, noise, prior, coefficients, change, scores, moves)
        coefficients = coefficients + length * change
        scores = scores + length * moves
        penalty = prior.penalty(coefficients)
        for labels in wide:
            scores = scores + labels.step(*rows.slopes(scores, noise), goal.is_quadratic)
            coefficients[0] += labels.centre()
        if 2 <= step < N_STEPS - 1:
            freedom = _freedom(factor, precisions)[1:]
            squares = np.bincount(block_of, coefficients[1:] ** 2)
            variances = (squares + usual) / (np.bincount(block_of, freedom) + 1)
            for labels in wide:
                labels.learn_variance(_USUAL_VARIANCES["labels"])
            used = 1 + freedom.sum() + sum(labels.freedom for labels in wide)
            noise = goal.noise(scores, max(total - used, total / 10))
        advance(1)
    complexity = np.log(factor.diagonal()[1:] ** 2 / precisions[1:]).sum() / 2
    gain = goal.gain(null_scores, scores, noise)
    evidence = gain - penalty - complexity - sum(labels.price for labels in wide)
    return SmoothFit(_expand(bases, coefficients), scores, rows.slopes(scores, noise)[1], evidence)


def _step_length(
    goal: Goal,
    noise: float,
    prior: _Prior,
    coefficients: Floats,
    change: Floats,
    scores: Floats,
    moves: Floats,
) -> float:
    """Return the share of Newton's step to take.

    Newton's step is halved until it does no harm. `moves` are what it adds to the scores.
    """

    def cost(length: float) -> float:
        loss = goal.loss(scores + length * moves) / noise
        return loss + prior.penalty(coefficients + length * change)

    before = cost(0)
    length = 1.0
    while length > _SHORTEST_STEP and not cost(length) <= before + 1e-9 * abs(before):
        length /= 2
    return length


def _freedom(factor: Floats, precisions: Floats) -> Floats:
    """Return how far the data, and not the prior, set each coefficient.

    `factor` is the Hessian's.
    """
    inverse = linalg.lapack.dtrtri(factor, lower=1)[0]
    variances = np.einsum("ij,ij->j", inverse, inverse)
    return np.asarray(np.maximum(1 - variances * precisions, 0))


def _between(bases: Sequence[Floats], information: Floats) -> Floats:
    """Return the part of the information that is due to the correlation of different attributes."""
    centred = information - np.outer(information[0], information[0]) / information[0, 0]
    attribute_of = np.repeat(np.arange(len(bases)), [basis.shape[1] for basis in bases])
    centred[attribute_of[:, None] == attribute_of] = 0
    return np.asarray(centred)


def _project(bases: Sequence[Floats], by_cell: Floats) -> Floats:
    """Return the sums by shape of these values by cell, along the first axis."""
    parts = np.split(by_cell, np.cumsum([len(base) for base in bases[:-1]]))
    return np.concatenate([basis.T @ part for basis, part in zip(bases, parts, strict=True)])


def _expand(bases: Sequence[Floats], coefficients: Floats) -> Floats:
    """Return the values by cell that these coefficients of the shapes give."""
    parts = np.split(coefficients, np.cumsum([base.shape[1] for base in bases[:-1]]))
    return np.concatenate([basis @ part for basis, part in zip(bases, parts, strict=True)])
