"""How far to trust each of some models, judged by rows that they did not learn from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.trees.distilling.threads import one_blas_thread

N_FOLDS = 3
# A mix must save so many nats, which it seldom does on pure noise. A tiny table has fewer to save.
_ENOUGH_NATS = 6.5
_ENOUGH_SHARE_OF_NATS = 0.25


@dataclass(frozen=True)
class Mix:
    shares: Floats
    """Of each model. The rest goes to `priors`."""
    priors: Floats
    """The share of each class among all rows."""
    skill: float
    """The share of the classes' variance that the mix explains."""

    @classmethod
    @one_blas_thread()
    def of(cls, held_out: list[Floats], y: Ints, weights: Floats) -> "Mix":
        """Return the mix of least squared error, or the priors alone if its gain may be chance."""
        truth = np.eye(held_out[0].shape[1])[y]
        priors = np.average(truth, axis=0, weights=weights)
        roots = np.sqrt(weights / weights.sum())[:, None]
        wanted = (truth - priors) * roots
        offered = np.stack([(answers - priors) * roots for answers in held_out], axis=-1)

        # A heavy last equation makes the shares, with that of the priors, add up to 1.
        design = np.pad(offered.reshape(-1, len(held_out)), ((0, 1), (0, 1)))
        design[-1] = 100
        # The nnls of SciPy 1.12 fails if two models give the same answers.
        solved = lsq_linear(design, np.append(wanted, 100), (0, np.inf), "bvls")
        all_shares = solved.x.clip(0)
        shares = all_shares[:-1] / all_shares.sum()

        mixed = cls(shares, priors, 0.0).probabilities(held_out.__getitem__, len(y))
        # No model can know the class of a held-out row that is the only one of it.
        fair = np.flatnonzero(np.bincount(y)[y] > 1)
        if not _beats_chance(mixed[fair, y[fair]], priors[y[fair]], weights[fair]):
            return cls(np.zeros(len(held_out)), priors, 0.0)
        unexplained = ((wanted - offered @ shares) ** 2).sum() / (wanted**2).sum()
        return cls(shares, priors, float(1 - unexplained))

    def probabilities(self, answer_of: Callable[[int], Floats], n_rows: int) -> Floats:
        """Return the mixed probabilities.

        Only the models that have a share are asked, by their number.
        """
        mixed = np.tile(self.priors * max(0, 1 - self.shares.sum()), (n_rows, 1))
        for number in np.flatnonzero(self.shares).tolist():
            mixed += self.shares[number] * answer_of(number)
        return mixed


def _beats_chance(by_mix: Floats, by_priors: Floats, weights: Floats) -> bool:
    """Return whether the mix beats the priors by more than chance.

    It takes the probability that each gives to a row's true class.
    """
    # With a little of the priors, one sure mistake cannot outweigh all else.
    saved = float(weights @ np.log(0.95 * by_mix / by_priors + 0.05))
    all_nats = float(-weights @ np.log(by_priors))
    return all_nats > 0 and saved > min(_ENOUGH_NATS, _ENOUGH_SHARE_OF_NATS * all_nats)


def cross_predicted(
    fit_and_answer: Callable[[Ints, Ints], Floats], y: Ints, random: np.random.Generator
) -> Floats:
    """Return each row's probabilities, from a model that learned from the other folds."""
    folds = np.empty(len(y), dtype=np.int64)
    folds[np.lexsort([random.random(len(y)), y])] = np.arange(len(y)) % N_FOLDS
    answers = np.zeros((len(y), y.max() + 1))
    for fold in np.unique(folds):
        train = np.flatnonzero(folds != fold)
        test = np.flatnonzero(folds == fold)
        if len(np.unique(y[train])) > 1:
            answers[test] = fit_and_answer(train, test)
        else:  # Few learners accept a single class.
            answers[np.ix_(test, y[train[:1]])] = 1
    return answers
