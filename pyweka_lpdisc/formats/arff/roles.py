"""Apply the reading options to an ARFF file, whose header has already settled the types."""

from dataclasses import replace

from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.formats.typed import nominal, note_text_options, rows_under
from pyweka_lpdisc.table.dataset import Dataset


def with_roles(request: Request, data: Dataset) -> Source:
    note_text_options(request)
    names, roles = request.roles(data.header.names)
    given = {
        name: replace(each, name=name)
        for name, each in zip(names, data.header.attributes, strict=True)
    }
    columns = dict(zip(names, data.columns.values(), strict=True))
    if any(column is None for column, _ in roles.marks):
        notify(f"{request.path} is ARFF, where missing= holds only with the name of a column")
        roles = replace(roles, marks=tuple(each for each in roles.marks if each[0] is not None))
    if roles.weights is not None and data.weights is not None:
        raise InputError(
            f"{request.path}: its rows have weights already, so weights= cannot be used"
        )
    header = request.header(data.header.relation, [given[name] for name in roles.attributes], roles)
    for date in (
        each for each in header.features if each.kind == "date" and given[each.name] != each
    ):
        raise InputError(
            f"{request.path}: {date.name!r} must be a date in the format {date.date_format!r}"
        )
    rows = Dataset(header, {name: columns[name] for name in roles.attributes})
    if request.trained or roles.nominal or roles.marks or roles.weights:
        frame = data.frame.set_axis(names, axis="columns")
        header = (
            header
            if request.trained
            else header.replacing(
                nominal(
                    each.name,
                    each.labels or frame[each.name].dropna().unique(),
                    header.marks(each.name),
                )
                for each in header.attributes
                if each.kind == "nominal" or each.name in roles.nominal
            )
        )
        rows = rows_under(header, frame, roles, request)
    kept = {name: columns[name] for name in roles.kept}
    rows = Dataset(
        header, rows.columns | kept, data.weights if rows.weights is None else rows.weights
    )
    return Source(header, lambda: iter([rows]), tuple(given[name] for name in roles.kept))
