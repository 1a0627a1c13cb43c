"""A Weka .model file, with what Python needs to know as a JSON note in its header.

Every version of the note is released: a later one must still read the earlier.
"""

import json
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import numpy as np

from pyweka_lpdisc.arrays import Values
from pyweka_lpdisc.bins.saved import CutsJson, SavedCuts, cuts_from_json, cuts_to_json
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import replacing
from pyweka_lpdisc.files.saved_json import (
    HeaderJson,
    Label,
    header_from_json,
    header_to_json,
    labels_from_json,
    labels_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.weka.model import Model
from pyweka_lpdisc.weka.recipe import Recipe

_FORMAT = "lpdisc-model"
_VERSION = 4


class NoteJson(TypedDict):
    format: str
    version: int
    header: HeaderJson
    classes: list[Label]
    parameters: dict[str, Any]
    discretizer: CutsJson | None
    absent: NotRequired[list[int]]
    blank_shares: NotRequired[dict[str, float]]


@dataclass
class SavedModel:
    model: Model
    header: Header
    labels: Values
    """The classes in the header's order, in the type that the user gave them."""
    parameters: dict[str, Any]
    cuts: SavedCuts | None
    absent: list[int]
    """The numbers of the declared classes that no training row had."""
    blank_shares: dict[str, float] = field(default_factory=dict)
    """The attributes that it uses, each with the share of the training rows that had no value."""
    search: dict[str, Any] | None = None
    """As in `Recipe`. A file holds it in its filter."""

    @property
    def recipe(self) -> Recipe | None:
        if self.cuts:
            return Recipe.of(self.cuts.fitted, self.search)
        return None


def save_model(path: FilePath, saved: SavedModel) -> None:
    content: NoteJson = {
        "format": _FORMAT,
        "version": _VERSION,
        "header": header_to_json(saved.header),
        "classes": labels_to_json(saved.labels, saved.header),
        "absent": saved.absent,
        "blank_shares": saved.blank_shares,
        "parameters": plain(saved.parameters),
        "discretizer": cuts_to_json(saved.cuts) if saved.cuts else None,
    }
    with replacing(path) as stream:
        stream.write(saved.model.to_bytes(json.dumps(content), saved.recipe))


def load_model(path: FilePath, saved_bytes: bytes | None = None) -> SavedModel:
    """From a file of `save_model`, or one that Weka saved, which has no parameters."""
    if saved_bytes is None:
        saved_bytes = read_saved(path)
    with about(path):
        model, text = Model.from_bytes(saved_bytes)
        if text is None:
            header = model.header()
            classes = np.array(header.class_attribute.labels, dtype=object)
            return SavedModel(model, header, classes, {}, None, [])
    with reading_json(path, text, _FORMAT, _VERSION, NoteJson) as content:
        return SavedModel(
            model,
            header_from_json(content["header"]),
            labels_from_json(content["classes"]),
            content["parameters"],
            cuts_from_json(content["discretizer"]) if content["discretizer"] else None,
            content.get("absent", []),
            content.get("blank_shares", {}),
        )
