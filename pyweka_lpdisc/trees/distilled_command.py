"""The command with which Weka trains a distilled tree again."""

import re
from collections.abc import Mapping
from typing import Any

from pyweka_lpdisc.checks import cuts_by_name, one_or_several
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.trees.trends import stated_trends
from pyweka_lpdisc.weka.commands import DISTILLED_J48, ONLY_IN_PYTHON

_PLAIN_OPTIONS = ("criterion", "seed", "max_leaves", "max_depth", "min_leaf_size", "pos_label")
# A name or a label of these characters means the same on a command line.
_SAYABLE = re.compile(r"[\w*<>(+-]([\w <>():/.+-]*[\w)+])?")


def distilled_command(parameters: Mapping[str, Any], has_ordered_labels: bool = False) -> list[str]:
    """Return the words of a distilled tree's command, which forbid training if incomplete.

    Weka's rows do not say that their labels have an order.
    """
    options = [
        (name, [label_text(parameters[name])])
        for name in _PLAIN_OPTIONS
        if parameters[name] is not None
    ]
    trends = stated_trends(parameters["trend"])
    options += [("trend", [name, str(word)]) for name, word in trends.items()]
    for name, cut in cuts_by_name("first_splits", parameters["first_splits"] or {}).items():
        stated = [] if cut is None else one_or_several(cut)
        options.append(("first_splits", [name, *map(label_text, stated)]))

    words = [DISTILLED_J48]
    is_whole = parameters["teacher"] is None and parameters["costs"] is None
    is_whole &= not has_ordered_labels and None not in trends.values()
    for name, parts in options:
        if all(map(_SAYABLE.fullmatch, parts)):
            entry = f"{parts[0]}={'|'.join(parts[1:])}".removesuffix("=")
            words += ["-" + name.replace("_", "-"), entry]
        else:
            is_whole = False
    return words if is_whole else [*words, ONLY_IN_PYTHON]
