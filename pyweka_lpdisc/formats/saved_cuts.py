"""Fitted bins as JSON. Versions 1 and 2 are released: a later version must still read them."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyweka_lpdisc.choices import ENCODING_OF_MODE, ENCODINGS, MODES, UNSEEN
from pyweka_lpdisc.errors import require_choice
from pyweka_lpdisc.formats.files import FilePath, read_saved
from pyweka_lpdisc.formats.outputs import write_text
from pyweka_lpdisc.formats.saved_json import (
    checked,
    header_from_json,
    header_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.partition.cuts import checked_cuts
from pyweka_lpdisc.table.binning import Binning
from pyweka_lpdisc.table.discretization import Discretization
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.settings import Settings

_FORMAT = "lpdisc-cuts"
_VERSION = 2


@dataclass(frozen=True)
class SavedCuts:
    fitted: Discretization
    mode: str = "static"
    encode: str = "ordinal"
    unseen: str = "error"
    """These two are restored to an `LPDiscretizer`."""

    @property
    def file_encoding(self) -> str:
        """How a file gets the bins: as the mode says, unless the encoding is more than a mode."""
        return (
            ENCODING_OF_MODE[self.mode] if self.encode in ENCODING_OF_MODE.values() else self.encode
        )


def save_cuts(path: FilePath, saved: SavedCuts) -> None:
    write_text(path, [json.dumps(cuts_to_json(saved), indent=2, ensure_ascii=False), "\n"])


def load_cuts(path: FilePath) -> SavedCuts:
    with reading_json(path, read_saved(path), _FORMAT, _VERSION) as content:
        return cuts_from_json(content)


def cuts_to_json(saved: SavedCuts) -> dict[str, Any]:
    fitted = saved.fitted
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "mode": saved.mode,
        "cuts": plain(fitted.cuts),
        "scores": {
            name: None if np.isnan(each.score) else each.score for name, each in fitted.bins.items()
        },
        "bins": {name: _binning_to_json(each) for name, each in fitted.bins.items()},
        "classes": [fitted.header.class_attribute.labels[each] for each in fitted.classes],
        "header": header_to_json(fitted.header),
        "settings": plain({k: v for k, v in vars(fitted.settings).items() if k != "n_jobs"}),
        "estimator": {"encode": saved.encode, "unseen": saved.unseen},
    }


def cuts_from_json(content: dict[str, Any]) -> SavedCuts:
    header = header_from_json(content["header"])
    if set(checked(content["cuts"], dict)) != set(header.numeric_names):
        raise ValueError("the cuts are not those of the header's numeric attributes")
    if content["version"] == 1:  # it has only cuts and scores
        only_cuts = {"groups": [], "special": [], "missing": False, "counts": None, "gap": None}
        bins = {name: only_cuts | {"fitted_cuts": cuts} for name, cuts in content["cuts"].items()}
        content = content | {"bins": bins, "classes": []}
    labels, given = header.class_attribute.labels, checked(content["bins"], dict)
    binnings = {
        each.name: _binning_from_json(
            each, given[each.name], content["scores"][each.name], len(labels)
        )
        for each in header.features
        if each.kind == "numeric" or (each.kind == "nominal" and each.name in given)
    }
    classes = tuple(map(labels.index, content["classes"]))
    fitted = Discretization(header, Settings(**content["settings"]), binnings, classes)
    saved = SavedCuts(fitted.with_cuts(content["cuts"]), content["mode"], **content["estimator"])
    require_choice("mode", saved.mode, MODES)
    require_choice("encode", saved.encode, ENCODINGS)
    require_choice("unseen", saved.unseen, UNSEEN)
    return saved


def _binning_to_json(binning: Binning) -> dict[str, Any]:
    return {
        "fitted_cuts": list(binning.cuts),  # shows if the cuts were edited after the counting
        "groups": binning.members if binning.groups else [],
        "special": list(binning.special),
        "missing": binning.missing_bin,
        "counts": plain(binning.counts),
        "gap": binning.gap,
    }


def _binning_from_json(attribute: Attribute, content: Any, score: Any, n_classes: int) -> Binning:
    name, members = attribute.name, checked(content["groups"], list)
    group_of = {label: at for at, labels in enumerate(members) for label in checked(labels, list)}
    if sorted(attribute.labels) != sorted(label for labels in members for label in labels):
        raise ValueError(f"the groups of {name!r} must hold each of its labels once")
    binning = Binning(
        attribute,
        checked_cuts(name, content["fitted_cuts"]),
        tuple(group_of[label] for label in attribute.labels),
        checked_cuts(name, content["special"]),
        checked(content["missing"], bool),
        score=np.nan if score is None else float(score),
        gap=None if content["gap"] is None else float(content["gap"]),
    )
    if content["counts"] is None:
        return binning
    counts = np.array(content["counts"], dtype=np.float64)
    if (
        counts.shape != (len(binning.labels), n_classes)
        or not (np.isfinite(counts) & (counts >= 0)).all()
    ):
        raise ValueError(f"the counts of {name!r} do not fit its bins")
    return replace(binning, counts=counts)
