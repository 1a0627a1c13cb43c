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
        losses = (
            optima.modl or measures.modl_scores(optima.tables[None], sizes, n_labels)[0].tolist()
        )
    else:
        sizes = [size for size in sizes if size > 1] or sizes
        losses = [-measures.effcami_ratio(optima.table(size)) for size in sizes]
    tied = min(losses) + _TIE * max(1, abs(min(losses)))
    return next(size for size, loss in zip(sizes, losses, strict=True) if loss <= tied)
