"""A Weka .model file, with what Python needs to know as a JSON note in its header.

Every version of the note is released: a later one must still read the earlier.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NotRequired, TypedDict

import numpy as np
import pandas as pd
from msgspec import Meta

from pyweka_lpdisc.arrays import Floats, Ints, Values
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
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Header
from pyweka_lpdisc.trees.printed_counts import dot_as_given, text_as_given
from pyweka_lpdisc.trees.structure import likeliest
from pyweka_lpdisc.weka.commands import split_command, suited_mode
from pyweka_lpdisc.weka.model import Model
from pyweka_lpdisc.weka.recipe import Recipe
from pyweka_lpdisc.weka.rows import BinnedColumns

_FORMAT = "lpdisc-model"
_VERSION = 5


class BinnedJson(TypedDict):
    bins: CutsJson
    names: dict[str, str]


class NoteJson(TypedDict):
    format: str
    version: int
    header: HeaderJson
    classes: list[Label]
    parameters: dict[str, Any]
    discretizer: CutsJson | None
    absent: NotRequired[list[int]]
    blank_shares: NotRequired[dict[str, float]]
    binned: NotRequired[BinnedJson]
    fidelity: NotRequired[float]
    weight_unit: NotRequired[Annotated[float, Meta(gt=0)] | None]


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
    binned: BinnedColumns | None = None
    """What its columns stand for, if an earlier step of a pipeline put them in bins."""
    fidelity: float | None = None
    """Only a distilled tree has one."""
    weight_unit: float | None = None
    """If Weka got rescaled weights, the given weight that each of its counts stands for."""

    @property
    def shown(self) -> Ints:
        return shown_classes(self.labels, self.absent)

    def distributions(self, rows: Dataset) -> Floats:
        """A column for each class of the header."""
        shares = self.model.distributions(rows)
        if shares[:, self.absent].any():  # Smoothing gives a share even to a class without rows.
            shares[:, self.shown] += np.finfo(float).tiny
            shares[:, self.absent] = 0
            shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def predicted(self, distributions: Floats) -> Ints:
        """As in Weka, a tie goes to the first class, and only J48 allows for rounding in that."""
        if self.model.is_j48():
            return likeliest(distributions)
        return np.asarray(distributions.argmax(axis=1))

    def without_unused_labels(self) -> "SavedModel":
        """The same tree, which names no label of a column that it never tests.

        Labels may be private, so this is the form in which a model is saved or handed on.
        """
        unused = untested(self.model, self.header, has_cuts=self.cuts is not None)
        names = [name for name in unused if self.header.by_name[name].kind == "nominal"]
        header = self.header.without_labels(names)
        cuts = self.cuts and replace(self.cuts, fitted=self.cuts.fitted.without(names))
        binned = None
        if self.binned:
            binned = self.binned.without_labels(unused)
            # A column of bin numbers is numeric, and yet Weka's notes on it name the labels.
            grouped = set(self.binned.names.values()) - set(binned.names.values())
            names = sorted(grouped.union(names))
        if not names:
            return self
        model = self.model.without_labels(names, header, cuts.fitted if cuts else None, self.recipe)
        return replace(self, model=model, header=header, cuts=cuts, binned=binned)

    def text(self) -> str:
        """As Weka prints the model. If its rules show numbers for bins, their key follows."""
        text = text_as_given(self.model, self.weight_unit)
        if self.model.prints_cuts():
            return text
        shown = self.without_unused_labels()
        key = []
        if shown.cuts and self.parameters.get("mode") == "dynamic":
            key = shown.cuts.fitted.key("ordinal")
        elif shown.binned:
            key = shown.binned.fitted.key(shown.binned.encode)
        if not key:
            return text
        if suited_mode(split_command(self.model.command(skip_filter=bool(self.cuts)))) != "dynamic":
            return text
        lines = ["In this model, the numbers of these attributes stand for bins:", *key]
        return text.rstrip("\n") + "\n\n" + "\n".join(lines) + "\n"

    def dot(self) -> str:
        return dot_as_given(self.model, self.weight_unit)

    @property
    def recipe(self) -> Recipe | None:
        if self.cuts:
            return Recipe.of(self.cuts.fitted, self.search)
        return None


def untested(model: Model, header: Header, has_cuts: bool) -> list[str]:
    """The attributes that a J48 tree never tests. Any other model may use them all."""
    tested = model.tested_attributes(has_cuts)
    if tested is None:
        return []
    return [attribute.name for attribute in header.features if attribute.name not in tested]


def header_in_use(model: Model, header: Header, has_cuts: bool) -> Header:
    """The header without the labels that the model does not use, so that none of them is unseen."""
    unused = untested(model, header, has_cuts)
    return header.without_labels(name for name in unused if header.by_name[name].labels)


def shown_classes(labels: Values, absent: list[int]) -> Ints:
    """The numbers of the classes that training had, sorted by label as scikit-learn wants."""
    order = np.argsort(pd.factorize(labels, sort=True)[0])
    return order[~np.isin(order, absent)]


def save_model(path: FilePath, saved: SavedModel) -> None:
    saved = saved.without_unused_labels()
    content: NoteJson = {
        "format": _FORMAT,
        "version": _VERSION,
        "header": header_to_json(saved.header),
        "classes": labels_to_json(saved.labels, saved.header),
        "absent": saved.absent,
        "blank_shares": saved.blank_shares,
        "weight_unit": saved.weight_unit,
        "parameters": plain(saved.parameters),
        "discretizer": cuts_to_json(saved.cuts) if saved.cuts else None,
    }
    if saved.binned:
        bins = cuts_to_json(SavedCuts(saved.binned.fitted, saved.binned.encode))
        content["binned"] = {"bins": bins, "names": saved.binned.names}
    if saved.fidelity is not None:
        content["fidelity"] = saved.fidelity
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
            binned=_binned_from_json(content["binned"]) if "binned" in content else None,
            fidelity=content.get("fidelity"),
            weight_unit=content.get("weight_unit"),
        )


def _binned_from_json(content: BinnedJson) -> BinnedColumns:
    cuts = cuts_from_json(content["bins"])
    return BinnedColumns(cuts.fitted, cuts.encode, content["names"])
