"""The command with which Weka trains a distilled tree again."""

import re
from collections.abc import Mapping
from typing import Any

from pyweka_lpdisc.checks import cuts_by_name, one_or_several
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.trees.trends import stated_trends
from pyweka_lpdisc.weka.commands import DISTILLED_J48, ONLY_IN_PYTHON

_PLAIN_OPTIONS = ("criterion", "seed", "max_leaves", "max_depth", "min_leaf_size", "pos_label")
# A name or a label of these characters means the same on a command line.
_SAYABLE = re.compile(r"[\w*<>(+-]([\w <>():/.+-]*[\w)+])?")


def distilled_command(parameters: Mapping[str, Any], header: Header) -> str:
    """Return the command. If it cannot say all that made the tree, it forbids any training."""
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
    # Weka's rows do not say that their labels have an order.
    is_whole = not any(attribute.is_ordered for attribute in header.features)
    is_whole &= parameters["teacher"] is None and parameters["costs"] is None
    is_whole &= None not in trends.values()
    for name, parts in options:
        if all(map(_SAYABLE.fullmatch, parts)):
            entry = f"{parts[0]}={'|'.join(parts[1:])}".removesuffix("=")
            words += ["-" + name.replace("_", "-"), f'"{entry}"' if " " in entry else entry]
        else:
            is_whole = False
    return " ".join(words if is_whole else [*words, ONLY_IN_PYTHON])
