"""Count fitted bins on a later file."""

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.monitoring import LaterCounts
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions
from pyweka_lpdisc.formats.reading import open_in_parts


def count_file(fitted: Discretization, path: FilePath, reading: ReadOptions) -> LaterCounts:
    counts, n_rows = LaterCounts(fitted), 0
    for chunk in open_in_parts(path, reading, fitted.header).chunks():
        with about(path):
            chunk.require_known_classes(n_rows)
            counts.add(chunk)
        n_rows += chunk.n_rows
    return counts
