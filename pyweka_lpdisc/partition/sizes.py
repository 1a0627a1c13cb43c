"""Rules that choose one size from the optimal partitions of every size."""

from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.optima import Optima

_TIE = 1e-12


def choose_size(optima: Optima, rule: str | int) -> int:
    """The size that `rule` picks, the smaller on a tie. A number gives the nearest size."""
    sizes = optima.sizes
    if isinstance(rule, int):
        return max((size for size in sizes if size <= rule), default=sizes[0])
    if rule == "auto":
        n_labels = 0 if optima.seen is None else int(optima.seen.sum())
        losses = {size: measures.modl(optima.table(size), n_labels) for size in sizes}
    else:
        sizes = [size for size in sizes if size > 1] or sizes
        losses = {size: -measures.effcami_ratio(optima.table(size)) for size in sizes}
    lowest = min(losses.values())
    return min(size for size, loss in losses.items() if loss <= lowest + _TIE * max(1, abs(lowest)))
