"""Rules that choose one size from the optimal partitions of every size."""

from collections.abc import Mapping

from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.optimal import Partition

SIZE_RULES = ("auto", "effcami")
_TIE = 1e-12


def choose_size(partitions: Mapping[int, Partition], rule: str | int) -> int:
    """The size that `rule` picks, the smaller on a tie. A number gives the nearest size."""
    if isinstance(rule, int):
        return max((size for size in partitions if size <= rule), default=min(partitions))
    if rule == "auto":
        losses = {size: measures.modl(best._table) for size, best in partitions.items()}
    else:
        losses = {
            size: -measures.effcami_ratio(best._table)
            for size, best in partitions.items()
            if size > 1 or len(partitions) == 1
        }
    lowest = min(losses.values())
    return min(size for size, loss in losses.items() if loss <= lowest + _TIE * max(1, abs(lowest)))
