"""Public ARFF files, from the folder that LPDISC_CORPUS names."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pyweka_lpdisc import Dataset, read_dataset

_CLASS_COLUMNS = {"wine": "class"}  # elsewhere it is the last


def read_sets(names: Sequence[str]) -> dict[str, Dataset]:
    paths = {name: Path(os.environ.get("LPDISC_CORPUS", "."), f"{name}.arff") for name in names}
    if absent := [name for name, path in paths.items() if not path.exists()]:
        sys.exit(f"set LPDISC_CORPUS to a folder that has, as .arff: {', '.join(absent)}")
    return {
        name: read_dataset(path, class_column=_CLASS_COLUMNS.get(name))
        for name, path in paths.items()
    }
