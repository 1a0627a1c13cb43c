"""Predictions as a table."""

from dataclasses import replace

import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.dataset import Dataset, nominal_column
from pyweka_lpdisc.table.header import Attribute, Header


def predictions(trained: Header, distributions: Floats) -> Dataset:
    predicted = replace(trained.class_attribute, name="predicted")
    names = [f"p({label})" for label in predicted.labels]
    frame = pd.DataFrame(distributions, columns=names)
    frame[predicted.name] = nominal_column(distributions.argmax(axis=1), predicted)
    header = Header("predictions", (predicted, *map(Attribute, names)), predicted.name)
    return Dataset(header, frame)
