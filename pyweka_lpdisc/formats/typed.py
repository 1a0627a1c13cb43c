"""Apply the reading options to a file that has already settled the types of its columns."""

from dataclasses import replace

import pandas as pd

from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.formats.options import Roles
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.partition.cuts import label_text
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.frames import align, note_extra_columns
from pyweka_lpdisc.table.header import Attribute, Header


def typed_source(request: Request, data: Dataset) -> Source:
    path, options = request.path, request.options
    if options.delimiter or options.decimal or options.missing_markers or not options.header:
        notify(f"{path} is ARFF: delimiter=, decimal=, missing= and header=False do not apply")
    roles = request.roles(data.header.names)
    with about(path):
        if roles.weights is not None:
            if data.weights is not None:
                raise InputError("its rows have weights already, so weights= cannot be used")
            given = as_numbers(data.frame[roles.weights], repr(roles.weights))
            data = replace(data, weights=as_weights(given, data.n_rows))
        if request.trained:
            data = _under_header(data, roles, request.trained, request.unseen)
            note_extra_columns(path, roles.attributes, request.trained)
        else:
            data = _with_roles(data, roles)
    return Source(data.header, lambda: iter([data]))


def _with_roles(data: Dataset, roles: Roles) -> Dataset:
    columns = {name: data.columns[name] for name in roles.attributes}
    attributes = {each.name: each for each in data.header.attributes if each.name in columns}
    for name in roles.nominal.intersection(attributes):
        if attributes[name].kind != "nominal":
            columns[name], values = pd.factorize(columns[name])
            attributes[name] = Attribute(name, "nominal", tuple(map(label_text, values)))
    header = replace(data.header, attributes=(*attributes.values(),), class_name=roles.class_name)
    return Dataset(header, columns, data.weights)


def _under_header(data: Dataset, roles: Roles, trained: Header, unseen: str) -> Dataset:
    given = {each.name: each for each in data.header.attributes}
    for date in (each for each in trained.features if each.kind == "date"):
        if given[date.name] != date:
            raise InputError(f"{date.name!r} must be a date in the format {date.date_format!r}")
    return Dataset(trained, align(data.frame[roles.attributes], trained, unseen), data.weights)
