"""Save and load a model: a tree as JSON, or any model in Weka's format.

Weka's file has what Python needs to know as a JSON note in its header. A tree's own JSON follows
Java's objects, where Weka does not look, so that scoring needs no Java. Every version of both
formats is released: a later one must still read the earlier.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from pyweka_lpdisc.bins.saved import CutsJson, SavedCuts, cuts_from_json, cuts_to_json
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.errors import InputError, about
from pyweka_lpdisc.files.paths import FilePath, plain_name, read_saved
from pyweka_lpdisc.files.safe_writing import replacing, write_text
from pyweka_lpdisc.files.saved_json import (
    TREE,
    HeaderJson,
    Label,
    as_json_types,
    header_from_json,
    header_to_json,
    is_json,
    labels_from_json,
    labels_to_json,
    reading_json,
)
from pyweka_lpdisc.options import UNSEEN
from pyweka_lpdisc.table.weights import what_is_counted
from pyweka_lpdisc.trees.costs import tree_costs
from pyweka_lpdisc.trees.fitted_model import FittedModel
from pyweka_lpdisc.trees.for_weka import built_from_tree, without_unused_labels
from pyweka_lpdisc.trees.structure import Tree
from pyweka_lpdisc.trees.tree_json import NodeJson, nodes_from_json, nodes_to_json
from pyweka_lpdisc.weka.model import WekaModel
from pyweka_lpdisc.weka.rows import BinnedColumns

_NOTE = "lpdisc-model"
_NOTE_VERSION = 5
_TREE_VERSION = 1
# Neither Java's strings nor JSON hold a zero byte, so no label can look like this.
_BEFORE_TREE = b"\0lpdisc-tree\0"


class BinnedJson(TypedDict):
    bins: CutsJson
    names: dict[str, str]


class NoteJson(TypedDict):
    header: HeaderJson
    classes: list[Label]
    parameters: dict[str, Any]
    discretizer: CutsJson | None
    absent: NotRequired[list[int]]
    blank_shares: NotRequired[dict[str, float]]
    binned: NotRequired[BinnedJson]
    fidelity: NotRequired[float]
    event: NotRequired[Annotated[int, Meta(ge=0)] | None]
    weight_unit: NotRequired[Annotated[float, Meta(gt=0)] | None]


class TreeJson(NoteJson):
    title: str
    nodes: list[NodeJson]
    learner: str
    search: dict[str, Any] | None


def is_for_json(path: FilePath) -> bool:
    return plain_name(Path(path)).suffix.lower() == ".json"


def save_model(path: FilePath, model: FittedModel) -> None:
    if is_for_json(path):
        if model.tree is None:
            raise InputError("only a J48 tree can be saved as JSON; use the suffix .model")
        write_text(path, [tree_json_text(model.without_unused_labels())])
        return
    model = in_weka(model)
    note = json.dumps({"format": _NOTE, "version": _NOTE_VERSION, **_note_of(model)})
    with replacing(path) as stream:
        stream.write(model.weka_model.to_bytes(note, model.recipe))
        if model.tree is not None:
            stream.write(_BEFORE_TREE + tree_json_text(model.without_unused_labels()).encode())


def in_weka(model: FittedModel) -> FittedModel:
    """Return the model as it may be handed to Weka, which is built from its tree if need be."""
    if model.in_weka:
        return without_unused_labels(model)
    bare = model.without_unused_labels()
    return replace(bare, in_weka=built_from_tree(bare, tree_json_text(bare)))


def _note_of(model: FittedModel) -> NoteJson:
    content: NoteJson = {
        "classes": labels_to_json(model.labels, model.header),
        "absent": model.absent,
        "parameters": as_json_types(model.parameters),
        "header": header_to_json(model.header),
        "blank_shares": model.blank_shares,
        "weight_unit": model.weight_unit,
        "event": model.event,
        "discretizer": cuts_to_json(model.cuts) if model.cuts else None,
    }
    if model.binned:
        bins = cuts_to_json(SavedCuts(model.binned.fitted, model.binned.encode))
        content["binned"] = {"bins": bins, "names": model.binned.names}
    if model.fidelity is not None:
        content["fidelity"] = model.fidelity
    return content


def tree_json_text(model: FittedModel) -> str:
    """Return the tree's JSON, with a line for each node and for each other part."""

    def on_one_line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    tree = model.tree_on_inputs
    about_tree = {"format": TREE, "version": _TREE_VERSION, "title": tree.title}
    rest = {**_note_of(model), "learner": model.command, "search": as_json_types(model.search)}
    about_tree["classes"] = rest.pop("classes")
    nodes = ",\n    ".join(map(on_one_line, nodes_to_json(tree)))
    parts = [f'"{name}": {on_one_line(value)}' for name, value in about_tree.items()]
    parts.append(f'"nodes": [\n    {nodes}\n  ]')
    parts += [f'"{name}": {on_one_line(value)}' for name, value in rest.items()]
    return "{\n  " + ",\n  ".join(parts) + "\n}\n"


def load_model(path: FilePath, content: bytes | None = None) -> FittedModel:
    """Read a file of `save_model`, or one that Weka saved, which has no parameters."""
    if content is None:
        content = read_saved(path)
    if is_json(content):
        return _load_tree(path, content)
    with about(path):
        in_java, note = WekaModel.from_bytes(content)
    if plain_data := in_java.plain_data():
        return _load_tree(path, plain_data)
    if note is None:
        model = FittedModel.of_weka(in_java)
    else:
        with reading_json(path, note, _NOTE, _NOTE_VERSION, NoteJson) as stored:
            model = _from_note(stored, in_java.command(skip_filter=bool(stored["discretizer"])))
    recipe = in_java.recipe()
    search = recipe.search if recipe else None
    return replace(model, in_weka=in_java, search=search).with_tree_read()


def load_for_scoring(path: FilePath, content: bytes) -> FittedModel:
    """Read a model as `load_model` does, but without its Java objects if it holds a plain tree."""
    _, mark, tree = content.rpartition(_BEFORE_TREE)
    return _load_tree(path, tree) if mark else load_model(path, content)


def load_for_export(path: FilePath, content: bytes) -> Tree:
    model = load_for_scoring(path, content)
    with about(path):
        return model.tree_for_export


def _load_tree(path: FilePath, text: str | bytes) -> FittedModel:
    with reading_json(path, text, TREE, _TREE_VERSION, TreeJson) as content:
        model = _from_note(content, content["learner"])
        labels = model.header.class_attribute.labels
        if len(model.labels) != len(labels) or not set(model.absent) < set(range(len(labels))):
            raise ValueError("its classes are not those of its header")
        if model.event not in (None, *model.shown):
            raise ValueError("its event is not one of its classes")
        require_choice("unseen", model.parameters.get("unseen") or "error", UNSEEN)
        tree = Tree(
            content["title"],
            nodes_from_json(content["nodes"], model.header, model.absent),
            model.header,
            model.labels,
            model.shown,
            what_is_counted(model.weight_unit),
            tree_costs(model.parameters.get("costs"), labels, model.absent),
            model.event,
        )
        return replace(model, tree=tree, search=content["search"])


def _from_note(content: NoteJson, command: str) -> FittedModel:
    if "fidelity" in content and " -criterion " not in command:  # Version 4 has it only here.
        command += f" -criterion {content['parameters'].get('criterion', 'cami')}"
    return FittedModel(
        header_from_json(content["header"]),
        labels_from_json(content["classes"]),
        content.get("absent", []),
        command,
        content["parameters"],
        cuts=cuts_from_json(content["discretizer"]) if content["discretizer"] else None,
        blank_shares=content.get("blank_shares", {}),
        binned=_binned_from_json(content["binned"]) if "binned" in content else None,
        fidelity=content.get("fidelity"),
        weight_unit=content.get("weight_unit"),
        event=content.get("event"),
    )


def _binned_from_json(content: BinnedJson) -> BinnedColumns:
    cuts = cuts_from_json(content["bins"])
    return BinnedColumns(cuts.fitted, cuts.encode, content["names"])
