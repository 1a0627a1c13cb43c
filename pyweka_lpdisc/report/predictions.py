"""Predictions as a table."""

from dataclasses import replace

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.formats.source import Source


def predictions(source: Source, rows: Dataset, distributions: Floats) -> Dataset:
    predicted = replace(source.header.class_attribute, name="predicted")
    names = [f"p({label})" for label in predicted.labels]
    columns = dict(zip(names, distributions.T, strict=True))
    columns |= {each.name: rows.columns[each.name] for each in source.kept}
    header = Header("predictions", (predicted, *map(Attribute, names)), predicted.name)
    return Dataset(
        source.with_kept(header), columns | {predicted.name: distributions.argmax(axis=1)}
    )
