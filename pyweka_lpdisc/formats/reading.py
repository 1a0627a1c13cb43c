"""Read a CSV or ARFF file as a Dataset."""

import pandas as pd

from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.formats.arff_reader import read_arff
from pyweka_lpdisc.formats.files import FilePath, is_arff, plain_name
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


def read_dataset(path: FilePath, *, class_column: str | None = None) -> Dataset:
    """Read a CSV or ARFF file. The class is the last column unless `class_column` names it."""
    data = read_arff(path, "utf-8") if is_arff(path) else None
    names = data.header.names if data else list(pd.read_csv(path, nrows=0).columns)
    class_name = class_column or names[-1]
    if class_name not in names:
        raise InputError(f"{path} has no column {class_name!r}; it has {listing(names)}")
    if data:
        header = Header(data.header.relation, data.header.attributes, class_name)
        return Dataset(header, data.frame, data.weights)
    frame = pd.read_csv(path, dtype={class_name: str}, na_values="?", float_precision="round_trip")
    attributes = []
    for name in names:
        if frame[name].dtype.kind in "if":
            frame[name] = frame[name].astype(float)
            attributes.append(Attribute(name))
        else:
            labels = tuple(frame[name].dropna().astype(str).unique())
            frame[name] = pd.Categorical(frame[name].astype(str), labels)
            attributes.append(Attribute(name, "nominal", labels))
    return Dataset(Header(plain_name(path).stem, tuple(attributes), class_name), frame)
