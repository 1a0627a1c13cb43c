"""Compile every variant of every kernel, by using each once, and copy them into the package."""

import shutil
from itertools import product
from typing import Any

import numpy as np

from pyweka_lpdisc.bundled import KERNELS
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.kernels import cross_tables, machine, merging
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.solving import find_optima
from pyweka_lpdisc.partition.sums import RowTerms, sum_values


def build_kernels() -> None:
    x, constraints = np.arange(4000.0), Constraints()
    for objective, n_classes, weights in product(
        OBJECTIVES.values(), (2, 3, 4), (None, 0 * x + 0.9)
    ):
        y: Any = np.arange(len(x)) % n_classes
        y = y * 1.0 if objective.target().is_numeric else y
        target = objective.target().of("abcd"[:n_classes], y)
        sums = sum_values(x[None], RowTerms.of(target, y, weights), constraints)
        for every_size in (True, False):
            find_optima(sums, target, objective, constraints, every_size=every_size)
    merging.merged(np.arange(6.0).reshape(3, 2), merging.CHIMERGE, 0)
    cross_tables.cross_tables(np.zeros((2, 2), np.uint16), np.ones(2), 2)
    if machine.cache_folder().exists():
        shutil.copytree(machine.cache_folder(), KERNELS, ignore=shutil.ignore_patterns("[!_]*"))
