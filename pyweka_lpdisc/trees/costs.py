"""What each kind of error costs, from the forms in which a user may give that."""

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.labels import label_numbers, label_text
from pyweka_lpdisc.text import listing

Costs = Mapping[Any, float] | Mapping[Any, Mapping[Any, float]] | pd.DataFrame
"""By true class: the cost of missing it, or the cost of each prediction."""

StatedCosts = dict[str, float | dict[str, float]]


def stated_costs(costs: object) -> StatedCosts:
    """Return the costs as a saved file holds them, and refuse any that cannot be one."""
    if isinstance(costs, pd.DataFrame):
        if not (costs.index.is_unique and costs.columns.is_unique):
            raise InputError("costs names a class twice")
        costs = costs.to_dict("index")
    if not isinstance(costs, Mapping):
        raise InputError(
            "costs must be a dict such as {'yes': 10}, or a DataFrame with a row for each true "
            f"class and a column for each predicted one, not {type(costs).__name__}"
        )
    stated: StatedCosts = {}
    for actual, row in costs.items():
        if isinstance(row, Mapping):
            cells = {label_text(name): _checked(cost, actual) for name, cost in row.items()}
            stated[label_text(actual)] = cells
        else:
            stated[label_text(actual)] = _checked(row, actual)
    return stated


def _checked(cost: object, actual: Hashable) -> float:
    if isinstance(cost, Real) and not isinstance(cost, bool) and 0 <= float(cost) < math.inf:
        return float(cost)
    raise InputError(
        f"the costs of {label_text(actual)!r} must be finite numbers that are not negative, "
        f"not {cost!r}"
    )


def cost_matrix(costs: object, labels: Sequence[str]) -> Floats:
    """Return the costs by true and predicted class. An error that is not named costs 1."""
    stated = stated_costs(costs)
    matrix = 1 - np.eye(len(labels))
    for actual, row in zip(_class_numbers(list(stated), labels), stated.values(), strict=True):
        if isinstance(row, dict):
            matrix[actual, _class_numbers(list(row), labels)] = list(row.values())
        else:
            matrix[actual] *= row
    return matrix


def _class_numbers(names: list[str], labels: Sequence[str]) -> list[int]:
    numbers: list[int] = label_numbers(labels, names).tolist()
    unknown = [name for name, number in zip(names, numbers, strict=True) if number < 0]
    if unknown:
        raise InputError(f"costs names {listing(unknown)}, but the classes are {listing(labels)}")
    if len(set(numbers)) < len(numbers):
        raise InputError(f"costs names a class twice among {listing(names)}")
    return numbers


def tree_costs(costs: object, labels: Sequence[str], absent: list[int]) -> Floats | None:
    """Return the matrix of any costs, in which a class without training rows is never cheapest."""
    if costs is None:
        return None
    matrix = cost_matrix(costs, labels)
    matrix[:, absent] = 2 * matrix.max() or 1
    return matrix
