"""Fitted bins as JSON. Every version is released: a later one must still read the earlier."""

import json
from dataclasses import dataclass, replace
from typing import Annotated, Any, NotRequired, TypedDict

import numpy as np
from msgspec import Meta

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.files.saved_json import (
    CUTS,
    HeaderJson,
    as_json_types,
    header_from_json,
    header_to_json,
    reading_json,
)
from pyweka_lpdisc.options import ENCODING_OF_MODE, ENCODINGS, MODES, OPTIONS, UNSEEN, Settings
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.solver.cuts import checked_cuts
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.objectives import target_kind
from pyweka_lpdisc.solver.targets import Classes, Target
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.text import number_text
from pyweka_lpdisc.user_functions import from_word

_VERSION = 5


@dataclass(frozen=True)
class SavedCuts:
    fitted: Discretization
    encode: str
    unseen: str = "error"
    encode_in_files: str | None = None
    """Before version 4, cuts could give a file another encoding than they gave Python."""

    @property
    def file_encoding(self) -> str:
        return self.encode_in_files or self.encode


class BinningJson(TypedDict):
    fitted_cuts: list[float]
    """They show whether the file's `cuts` were edited after the counting."""
    groups: list[list[str]]
    special: list[float | list[float]]
    """The values of each special bin. Until version 2, each was a single value."""
    missing: bool
    counts: list[list[float]] | None
    gap: float | None
    special_names: NotRequired[list[str]]
    missing_in: NotRequired[int | None]
    missing_rows: NotRequired[float | None]
    exact: NotRequired[bool]
    redundant: NotRequired[bool]
    woe: NotRequired[list[float] | None]
    iv: NotRequired[list[float] | None]


class EstimatorJson(TypedDict):
    encode: str
    unseen: str


class CutsJson(TypedDict):
    format: str
    version: int
    header: HeaderJson
    cuts: dict[str, list[float]]
    scores: dict[str, float | None]
    settings: dict[str, Any]
    estimator: EstimatorJson
    bins: NotRequired[dict[str, BinningJson]]
    classes: NotRequired[list[str]]
    method: NotRequired[str]
    target: NotRequired[dict[str, float | bool] | None]
    label_rows: NotRequired[dict[str, list[float]]]
    weight_unit: NotRequired[Annotated[float, Meta(gt=0)] | None]
    mode: NotRequired[str]
    """Only before version 4."""


def save_cuts(path: FilePath, saved: SavedCuts) -> None:
    write_text(path, [json.dumps(cuts_to_json(saved), indent=2, ensure_ascii=False), "\n"])


def load_cuts(path: FilePath, saved: bytes | None = None) -> SavedCuts:
    if saved is None:
        saved = read_saved(path)
    with reading_json(path, saved, CUTS, _VERSION, CutsJson) as content:
        return cuts_from_json(content)


def cuts_to_json(saved: SavedCuts) -> CutsJson:
    fitted = saved.fitted
    return {
        "format": CUTS,
        "version": _VERSION,
        "method": fitted.method,
        "cuts": as_json_types(fitted.cuts),
        "scores": {
            name: None if np.isnan(binning.score) else binning.score
            for name, binning in fitted.bins.items()
        },
        "bins": {name: _binning_to_json(fitted, name) for name in fitted.bins},
        "classes": [fitted.header.class_attribute.labels[number] for number in fitted.classes],
        "target": vars(fitted.target) if fitted.target.is_numeric else None,
        "label_rows": as_json_types(fitted.label_rows),
        "weight_unit": fitted.weight_unit,
        "header": header_to_json(fitted.header),
        "settings": as_json_types({name: getattr(fitted.settings, name) for name in OPTIONS}),
        "estimator": {"encode": saved.encode, "unseen": saved.unseen},
    }


def cuts_from_json(content: CutsJson) -> SavedCuts:
    header = header_from_json(content["header"])
    if set(content["cuts"]) != set(header.numeric_names):
        raise ValueError("the cuts are not those of the header's numeric attributes")
    if content["version"] == 1:
        content = _from_version_1(content)
    settings = saved_settings(content["settings"], content.get("method", ""))
    target = _target(content, header, settings)

    bins = {}
    for attribute in header.features:
        name = attribute.name
        if attribute.kind == "numeric" or (attribute.kind == "nominal" and name in content["bins"]):
            stored = content["bins"][name]
            binning = _binning_from_json(attribute, stored, content["scores"][name], target)
            if len(target.present) == 2 and binning.counts is not None:
                evidence = _evidence(content["version"], stored, binning.counts[:, target.present])
                binning = replace(binning, evidence=evidence)
            bins[name] = binning

    label_rows = {}
    for name, rows in content.get("label_rows", {}).items():
        if len(rows) != len(header.by_name[name].labels) + 1:
            raise ValueError("the counts of labels do not fit them")
        label_rows[name] = np.array(rows, dtype=np.float64)

    unit = content.get("weight_unit")
    fitted = Discretization(header, settings, bins, target, label_rows, weight_unit=unit)
    fitted = fitted.with_cuts(content["cuts"])
    encode = content["estimator"]["encode"]
    unseen = content["estimator"]["unseen"]
    require_choice("encode", encode, ENCODINGS)
    require_choice("unseen", unseen, UNSEEN)
    return SavedCuts(fitted, encode, unseen, _encode_in_files(content))


def saved_settings(options: dict[str, Any], method: str) -> Settings:
    """Return the settings that a file holds, in which a user's function is only a name."""
    objective = from_word(options.get("objective", OPTIONS["objective"].default))
    return Settings(**options | {"objective": objective}, method=from_word(method))


def _from_version_1(content: CutsJson) -> CutsJson:
    """Return saved cuts of version 1 in today's form. That version has only cuts and scores."""
    bins = {
        name: BinningJson(
            fitted_cuts=cuts, groups=[], special=[], missing=False, counts=None, gap=None
        )
        for name, cuts in content["cuts"].items()
    }
    return {**content, "bins": bins, "classes": []}


def _encode_in_files(content: CutsJson) -> str | None:
    """Return the encoding with which an earlier version wrote files.

    The mode decided how a file got the bins, unless the encoding was more than a mode.
    """
    if content["version"] >= 4:
        return None
    require_choice("mode", content["mode"], MODES)
    if content["estimator"]["encode"] not in ENCODING_OF_MODE.values():
        return None
    return ENCODING_OF_MODE[content["mode"]]


def _target(content: CutsJson, header: Header, settings: Settings) -> Target:
    if not header.has_numeric_target:
        labels = header.class_attribute.labels
        return Classes(labels, tuple(map(labels.index, content["classes"])))
    if not content["target"]:
        raise ValueError("it lacks the centre and the scale of its target")
    return target_kind(settings.objective)(**content["target"])


def _binning_to_json(fitted: Discretization, name: str) -> BinningJson:
    binning = fitted.bins[name]
    has_evidence = binning.counts is not None and fitted.event is not None
    woe, iv = as_json_types(fitted.evidence(name)) if has_evidence else (None, None)
    return {
        "fitted_cuts": list(binning.cuts),
        "groups": binning.members if binning.groups else [],
        "special": as_json_types(binning.special.members),
        "special_names": list(binning.special.names),
        "missing_in": binning.missing_in,
        "missing_rows": None if np.isnan(binning.missing_rows) else binning.missing_rows,
        "missing": binning.missing_bin,
        "counts": as_json_types(binning.counts),
        "gap": None if np.isnan(binning.gap or 0) else binning.gap,
        "exact": binning.gap is None,
        "redundant": binning.is_redundant,
        "woe": woe,
        "iv": iv,
    }


def _special(name: str, content: BinningJson) -> SpecialBins:
    if "special_names" not in content:  # Until version 2, each value was a bin.
        values = checked_cuts(name, content["special"])
        return SpecialBins.of({f"Special {number_text(value)}": [value] for value in values})
    pairs = zip(content["special_names"], content["special"], strict=True)
    return SpecialBins.of({label: checked_cuts(name, values) for label, values in pairs})


def _evidence(version: int, content: BinningJson, counts: Floats) -> Floats:
    if version < 3:  # A model may have been fitted on the values of that version's rule.
        return weights_of_evidence(counts, added=np.full(2, 0.5))
    evidence = np.array([content["woe"], content["iv"]], dtype=np.float64)
    if evidence.shape != (2, len(counts)) or not np.isfinite(evidence).all():
        raise ValueError("the weights of evidence do not fit their bins")
    return evidence


def _binning_from_json(
    attribute: Attribute, content: BinningJson, score: float | None, target: Target
) -> Binning:
    name = attribute.name
    members = content["groups"]
    group_of = {label: at for at, labels in enumerate(members) for label in labels}
    if sorted(attribute.labels) != sorted(label for labels in members for label in labels):
        raise ValueError(f"the groups of {name!r} must hold each of its labels once")
    is_exact = content.get("exact", content["gap"] is None)
    binning = Binning(
        attribute,
        checked_cuts(name, content["fitted_cuts"]),
        tuple(group_of[label] for label in attribute.labels),
        _special(name, content),
        content["missing"],
        score=np.nan if score is None else float(score),
        gap=None if is_exact else float(np.float64(content["gap"])),
        missing_in=content.get("missing_in"),
        missing_rows=float(np.float64(content.get("missing_rows"))),
        is_redundant=content.get("redundant", False),
    )
    if binning.n_ordinary < 1 or not 0 <= (binning.missing_in or 0) < binning.n_ordinary:
        raise ValueError(f"the bins of {name!r} do not fit together")
    if content["counts"] is None:
        return binning
    counts = np.array(content["counts"], dtype=np.float64)
    are_sums = np.isfinite(counts).all() and (target.is_numeric or (counts >= 0).all())
    if counts.shape != (len(binning.labels), target.width) or not are_sums:
        raise ValueError(f"the counts of {name!r} do not fit its bins")
    return replace(binning, counts=counts)
