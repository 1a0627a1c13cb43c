"""Put the counts in a tree that Weka has printed back into the units of the user's weights."""

import re

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.weights import ABOUT_GIVEN_WEIGHTS, as_given
from pyweka_lpdisc.weka.model import Model

_LEAF_COUNTS = re.compile(r'\((\d+\.\d[\dE]*)(/\d+\.\d[\dE]*)?\)(?=$|" shape=)', re.MULTILINE)


def text_as_given(model: Model, unit: float | None) -> str:
    """Return the model as Weka prints it, and say what it counts if that is not rows."""
    if unit is None:
        return model.text()
    try:
        return f"{_recounted(model.text(), model, unit).rstrip()}\n\n{ABOUT_GIVEN_WEIGHTS}\n"
    except InputError:  # We can read the leaves only of a J48 tree.
        about = f"Any counts are sums of the row weights, divided by {unit:.6g}."
        return f"{model.text().rstrip()}\n\n{about}\n"


def dot_as_given(model: Model, unit: float | None) -> str:
    if unit is None:
        return model.dot()
    graph = _recounted(model.dot(), model, unit).rstrip().removesuffix("}")
    return f'{graph}label="{ABOUT_GIVEN_WEIGHTS}"\n}}\n'


def _recounted(printed: str, model: Model, unit: float) -> str:
    """Weka has rounded its counts, so the new ones come from the leaves, which are in its order."""
    outline = model.outline()
    is_leaf = ~np.isin(np.arange(len(outline.parents)), outline.parents[1:])
    predicted = outline.probabilities[is_leaf].argmax(axis=1)
    waiting = list(zip(outline.counts[is_leaf], predicted, strict=True))[::-1]

    def replacement(match: re.Match[str]) -> str:
        if not waiting or abs(float(match[1]) - waiting[-1][0].sum()) > 0.006:
            return match[0]  # This is a label that looks like a count.
        counts, label = waiting.pop()
        errors = np.delete(counts, label)
        parts = [counts, errors] if errors.any() else [counts]
        return f"({'/'.join(_sum_text(part, unit) for part in parts)})"

    return _LEAF_COUNTS.sub(replacement, printed)


def _sum_text(counts: Floats, unit: float) -> str:
    """Return the sum with Weka's two decimals, or with three digits if it is small."""
    total = float(as_given(counts, unit).sum())
    return str(round(total, 2) if total >= 1 else float(f"{total:.3g}"))
