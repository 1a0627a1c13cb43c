"""Predictions as a table."""

from dataclasses import replace

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header


def predictions(trained: Header, distributions: Floats) -> Dataset:
    predicted = replace(trained.class_attribute, name="predicted")
    names = [f"p({label})" for label in predicted.labels]
    columns = dict(zip(names, distributions.T, strict=True))
    header = Header("predictions", (predicted, *map(Attribute, names)), predicted.name)
    return Dataset(header, columns | {predicted.name: distributions.argmax(axis=1)})
