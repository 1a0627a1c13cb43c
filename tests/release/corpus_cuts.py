"""A digest of a public file's bins under every size rule, with and without constraints and weights.

`python -m tests.release.corpus_cuts FOLDER` prints those of a whole folder as JSON.
"""

import hashlib
import json
import sys
import warnings
from itertools import product
from pathlib import Path

import numpy as np

from pyweka_lpdisc import InputError, LPDiscretizer, read_dataset
from tests.support import with_every_column

RULES = ["auto", "effcami", "joint", 4]
CONSTRAINTS = {
    "free": {},
    "inconsistency": {"objective": "inconsistency"},
    "minimum": {"min_interval_size": 0.05, "missing_bin": True, "group_labels": True},
    "forced": {"forced_cuts": [2], "resolution": 0.5, "special_values": [0]},
    "trend": {"trend": "monotone", "min_interval_size": 10},
}


def _as_released(data, constraints):
    """The options that CHANGELOG.md gives for the defaults that have changed since."""
    options = {"relative_weights": False}
    if len(classes := sorted(set(data.y.dropna()))) == 2:
        options["pos_label"] = classes[-1]
    if constraints == "minimum" and any(each.labels for each in data.header.features[:40]):
        options["min_label_size"] = 0
    return options


def digests(path):
    found = {}
    with warnings.catch_warnings(action="ignore"):
        class_column = "class" if path.stem == "wine" else None
        data = read_dataset(path, class_column=class_column, **with_every_column(path))
        X = data.X.iloc[:, :40]
        weightings = {"plain": None, "weighted": 0.25 + np.arange(len(X)) % 7 / 3}
        for rule, name, weighting in product(RULES, CONSTRAINTS, weightings):
            cutter = LPDiscretizer(
                n_intervals=rule, **CONSTRAINTS[name], **_as_released(data, name)
            )
            try:
                cutter.fit(X, data.y, weightings[weighting])
                labels = [cutter.table(each)["label"].tolist() for each in cutter.scores_]
                digest = hashlib.sha256(json.dumps(labels).encode()).hexdigest()[:8]
            except InputError:
                digest = "refused"
            found[f"{rule} {name} {weighting}"] = digest
    return found


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*.arff"))
    lines = (f'"{path.stem}": {json.dumps(digests(path))}' for path in files)
    print("{\n" + ",\n".join(lines) + "\n}")
