"""Accuracy and kappa, as Weka defines them."""

from collections.abc import Iterable

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.table.dataset import Dataset


def confusion_matrix(data: Dataset, predictions: Iterable[tuple[Ints, Floats]]) -> Floats:
    """Weight by actual class (rows) and predicted class, from row numbers and distributions.

    One more column holds the rows that the classifier declined to classify.
    """
    classes = data.codes(data.header.class_name)
    n_classes = len(data.header.class_attribute.labels)
    weights = np.ones(len(classes)) if data.weights is None else data.weights
    matrix = np.zeros((n_classes, n_classes + 1))
    for rows, distributions in predictions:
        predicted = np.where(distributions.max(axis=1) > 0, distributions.argmax(axis=1), n_classes)
        known = classes[rows] >= 0
        np.add.at(matrix, (classes[rows][known], predicted[known]), weights[rows][known])
    return matrix


def accuracy(matrix: Floats) -> float:
    return float(np.trace(matrix) / matrix.sum()) if matrix.any() else np.nan


def kappa(matrix: Floats) -> float:
    classified = matrix[:, :-1]
    if not classified.any():
        return np.nan
    chance = float(classified.sum(axis=0) @ classified.sum(axis=1) / classified.sum() ** 2)
    return (accuracy(classified) - chance) / (1 - chance) if chance < 1 else 1.0
