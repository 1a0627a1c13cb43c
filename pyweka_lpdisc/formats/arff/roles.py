"""Apply the reading options to an ARFF file, whose header has already settled the types."""

from dataclasses import replace

import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError, about, notify
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions, Roles
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset, nominal_column
from pyweka_lpdisc.table.frames import align, note_extra_columns
from pyweka_lpdisc.table.header import Attribute, Header, label_text


def with_roles(path: FilePath, data: Dataset, options: ReadOptions) -> Dataset:
    with about(path):
        roles = _roles(path, data, options, None)
        weights = _weights(data, roles)
    frame = data.frame[roles.attributes]
    attributes = {each.name: each for each in data.header.attributes if each.name in frame}
    for name in roles.nominal.intersection(attributes):
        if attributes[name].kind != "nominal":
            codes, values = pd.factorize(frame[name])
            attributes[name] = Attribute(name, "nominal", tuple(map(label_text, values)))
            frame[name] = nominal_column(codes, attributes[name])
    header = replace(data.header, attributes=(*attributes.values(),), class_name=roles.class_name)
    return Dataset(header, frame, weights)


def under_header(
    path: FilePath, data: Dataset, options: ReadOptions, trained: Header, unseen: str
) -> Dataset:
    with about(path):
        roles = _roles(path, data, options, trained.class_name)
        given = {each.name: each for each in data.header.attributes}
        for date in (each for each in trained.features if each.kind == "date"):
            if given.get(date.name, date) != date:
                raise InputError(f"{date.name!r} must be a date in the format {date.date_format!r}")
        frame = align(data.frame[roles.attributes], trained, unseen)
        note_extra_columns(path, roles.attributes, trained)
        return Dataset(trained, frame, _weights(data, roles))


def _roles(path: FilePath, data: Dataset, options: ReadOptions, trained_class: str | None) -> Roles:
    if options.delimiter or options.decimal or options.missing_markers or not options.header:
        notify(f"{path} is ARFF: --delimiter, --decimal, --missing and --no-header do not apply")
    return options.roles(data.header.names, trained_class)


def _weights(data: Dataset, roles: Roles) -> Floats | None:
    if roles.weights is None:
        return data.weights
    if data.weights is not None:
        raise InputError("its rows have weights already, so --weights (weights=) cannot be used")
    return as_weights(as_numbers(data.frame[roles.weights], repr(roles.weights)), len(data.frame))
