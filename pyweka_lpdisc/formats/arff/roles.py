"""Apply the reading options to an ARFF file, whose header has already settled the types."""

from dataclasses import replace

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.dates import as_times
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.formats.totals import without_totals
from pyweka_lpdisc.formats.typed import nominal, note_text_options, rows_under


def with_roles(request: Request, data: Dataset) -> Source:
    note_text_options(request)
    names, roles = request.roles(data.header.names)
    given = {
        name: replace(each, name=name)
        for name, each in zip(names, data.header.attributes, strict=True)
    }
    columns = dict(zip(names, data.columns.values(), strict=True))
    if roles.weights is not None and data.weights is not None:
        raise InputError(
            f"{request.path}: its rows have weights already, so weights= cannot be used"
        )
    header = request.header(data.header.relation, [given[name] for name in roles.attributes], roles)
    for each in header.features:
        if each.kind == "date" and given[each.name] != each:
            raise InputError(
                f"{request.path}: {each.name!r} must be a date in the format {each.date_format!r}"
            )
    rows = Dataset(header, {name: columns[name] for name in roles.attributes})
    dates = [each.name for each in header.features if each.kind == "date"]
    if request.trained or roles.nominal or roles.marks or roles.weights:
        frame = data.frame.set_axis(names, axis="columns")
        frame[dates] = None  # they stay as the file spells them
        for each in header.features:
            if each.unit and given[each.name].kind == "date":
                frame[each.name] = as_times(columns[each.name], given[each.name])
        if not request.trained:
            header = header.replacing(
                nominal(a.name, a.labels or frame[a.name].dropna().unique(), header.marks(a.name))
                for a in header.attributes
                if a.kind == "nominal" or a.name in roles.nominal
            )
        rows = rows_under(header, frame, roles, request)
    kept = {name: columns[name] for name in (*dates, *roles.kept)}
    weights = data.weights if rows.weights is None else rows.weights
    rows = replace(rows, header=header, columns=rows.columns | kept, weights=weights)
    carried = tuple(given[name] for name in roles.kept)
    source = Source(header, lambda: iter([rows]), carried, roles, declares_classes=True)
    return without_totals(source, request)
