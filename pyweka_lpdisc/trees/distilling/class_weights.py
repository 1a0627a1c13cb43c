"""Weigh each example by class: a real row by its own, and an imagined one by the teacher."""

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.trees.distilling.examples import ClassWeights
from pyweka_lpdisc.trees.distilling.imagined import MixedRows
from pyweka_lpdisc.trees.distilling.sample import Sample
from pyweka_lpdisc.trees.distilling.teachers import Teacher

_ROWS_ASKED_AT_ONCE = 20_000
# The share of the weight that real rows get, if the teacher never errs.
_REAL_SHARE = 0.4
# Among classes of one size, a smaller probability is rounded to this or to 0.
_LEAST_PROBABILITY = 0.02


def class_weights(
    sample: Sample,
    imagined: MixedRows,
    teacher: Teacher,
    random: np.random.Generator,
    advance: Advance,
) -> ClassWeights:
    """Return the class weights of the real rows and then the imagined, with the sample's total.

    On noisy data, which is where the teacher has little skill, real rows would only add leaves.
    """
    real_share = max(_REAL_SHARE * teacher.mix.skill**2, 1e-6)
    n_real = len(sample.y)
    # In proportion to each class's share, so that the risks of a rare class keep their order.
    priors = np.bincount(sample.y, sample.weights) / sample.weights.sum()
    least = priors * min(0.5, _LEAST_PROBABILITY * sample.n_classes)
    parts = [(np.ones(n_real, np.int64), sample.y, real_share * sample.weights)]
    for first in range(0, len(imagined), _ROWS_ASKED_AT_ONCE):
        rows = imagined.part(slice(first, first + _ROWS_ASKED_AT_ONCE))
        weights = (1 - real_share) * sample.weights[rows.starts] * n_real / len(imagined)
        shares = _thinned(teacher.lessons(rows), least, random)
        places, classes = shares.nonzero()
        lengths = np.bincount(places, minlength=len(rows))
        parts.append((lengths, classes, shares[places, classes] * weights[places]))
        advance(len(rows) / len(imagined))
    lengths, classes, weights = map(np.concatenate, zip(*parts, strict=True))
    starts = np.append(0, lengths.cumsum())
    return ClassWeights(
        starts.astype(np.int32), classes.astype(np.int32), weights, sample.n_classes
    )


def _thinned(probabilities: Floats, least: Floats, random: np.random.Generator) -> Floats:
    """Round small ones at random to 0 or `least`, which saves time and keeps their sums."""
    is_kept = random.random(probabilities.shape) * least < probabilities
    return np.where(is_kept, np.maximum(probabilities, least), 0)
