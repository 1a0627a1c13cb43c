"""Fit cuts to a CSV file whose rows are never all in memory."""

from collections.abc import Iterator

from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.reading import Source, note_rows_without_class
from pyweka_lpdisc.limits import MAX_CLASSES
from pyweka_lpdisc.table.counting import Tally, counter_of, running_total, tally_of
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.fitting import fit_cuts
from pyweka_lpdisc.table.settings import Settings


def fit_in_chunks(path: FilePath, source: Source, settings: Settings) -> Discretization:
    header = source.header
    with about(path):
        if not 0 < len(header.class_attribute.labels) <= MAX_CLASSES:
            raise InputError(
                f"the class {header.class_name!r} looks continuous, is empty, or has more than "
                f"{MAX_CLASSES:,} labels; name the real class with --class (class_column=)"
            )
        settings.size_rules(header.numeric_names)  # a wrong size should fail before the long pass
        constraints = settings.constraints(header.numeric_names)

    def tallies() -> Iterator[Tally]:
        without_class = 0
        for chunk in source.chunks():
            without_class += int(chunk.y.isna().sum())
            with about(path):
                tally = tally_of(chunk, constraints)
            yield tally
        note_rows_without_class(path, header, without_class)

    counts = counter_of(running_total(tallies()))
    with about(path):
        return fit_cuts(header, counts, settings)
