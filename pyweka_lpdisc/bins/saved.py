"""Fitted bins as JSON. Every version is released: a later one must still read the earlier."""

import json
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.files.paths import FilePath, read_saved
from pyweka_lpdisc.files.safe_writing import write_text
from pyweka_lpdisc.files.saved_json import (
    CUTS,
    checked,
    header_from_json,
    header_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.options import ENCODING_OF_MODE, ENCODINGS, MODES, OPTIONS, UNSEEN, Settings
from pyweka_lpdisc.solver.constraints import SpecialBins
from pyweka_lpdisc.solver.cuts import checked_cuts
from pyweka_lpdisc.solver.measures import weights_of_evidence
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.targets import Classes, Target
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.text import number_text

_VERSION = 4


@dataclass(frozen=True)
class SavedCuts:
    fitted: Discretization
    mode: str = "static"
    encode: str = "ordinal"
    unseen: str = "error"
    """These two are restored to an `LPDiscretizer`. Before version 4, the mode could differ."""

    @classmethod
    def of(cls, fitted: Discretization, encode: str, unseen: str = "error") -> Self:
        """With one meaning, for Python and for files."""
        return cls(fitted, "dynamic" if encode == "ordinal" else "static", encode, unseen)

    @property
    def file_encoding(self) -> str:
        """How a file gets the bins: as the mode says, unless the encoding is more than a mode."""
        return (
            ENCODING_OF_MODE[self.mode] if self.encode in ENCODING_OF_MODE.values() else self.encode
        )


def save_cuts(path: FilePath, saved: SavedCuts) -> None:
    write_text(path, [json.dumps(cuts_to_json(saved), indent=2, ensure_ascii=False), "\n"])


def load_cuts(path: FilePath, saved: bytes | None = None) -> SavedCuts:
    saved = read_saved(path) if saved is None else saved
    with reading_json(path, saved, CUTS, _VERSION) as content:
        return cuts_from_json(content)


def cuts_to_json(saved: SavedCuts) -> dict[str, Any]:
    fitted = saved.fitted
    return {
        "format": CUTS,
        "version": _VERSION,
        "method": fitted.method,
        "mode": saved.mode,
        "cuts": plain(fitted.cuts),
        "scores": {
            name: None if np.isnan(each.score) else each.score for name, each in fitted.bins.items()
        },
        "bins": {name: _binning_to_json(fitted, name) for name in fitted.bins},
        "classes": [fitted.header.class_attribute.labels[each] for each in fitted.classes],
        "target": vars(fitted.target) if fitted.target.is_numeric else None,
        "label_rows": plain(fitted.label_rows),
        "header": header_to_json(fitted.header),
        "settings": plain({name: getattr(fitted.settings, name) for name in OPTIONS}),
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
    settings = Settings(**content["settings"])
    target: Target = Classes(labels, tuple(map(labels.index, content["classes"])))
    if header.has_numeric_target:
        numbers = {name: float(each) for name, each in checked(content["target"], dict).items()}
        target = OBJECTIVES[settings.objective].target(**numbers)
    binnings = {
        each.name: _binning_from_json(each, given[each.name], content["scores"][each.name], target)
        for each in header.features
        if each.kind == "numeric" or (each.kind == "nominal" and each.name in given)
    }
    for name, each in binnings.items() if len(target.present) == 2 else ():
        if each.counts is not None:
            evidence = _evidence(content["version"], given[name], each.counts[:, target.present])
            binnings[name] = replace(each, evidence=evidence)
    method = checked(content.get("method", ""), str)
    rows = {n: np.array(own, dtype=np.float64) for n, own in content.get("label_rows", {}).items()}
    if any(own.shape != (len(header.by_name[n].labels) + 1,) for n, own in rows.items()):
        raise ValueError("the counts of labels do not fit them")
    fitted = Discretization(header, settings, binnings, target, method, rows)
    saved = SavedCuts(fitted.with_cuts(content["cuts"]), content["mode"], **content["estimator"])
    require_choice("mode", saved.mode, MODES)
    require_choice("encode", saved.encode, ENCODINGS)
    require_choice("unseen", saved.unseen, UNSEEN)
    return saved


def _binning_to_json(fitted: Discretization, name: str) -> dict[str, Any]:
    binning = fitted.bins[name]
    has_evidence = binning.counts is not None and fitted.event is not None
    woe, iv = plain(fitted.evidence(name)) if has_evidence else (None, None)
    return {
        "fitted_cuts": list(binning.cuts),  # shows if the cuts were edited after the counting
        "groups": binning.members if binning.groups else [],
        "special": plain(binning.special.members),
        "special_names": list(binning.special.names),
        "missing_in": binning.missing_in,
        "missing_rows": None if np.isnan(binning.missing_rows) else binning.missing_rows,
        "missing": binning.missing_bin,
        "counts": plain(binning.counts),
        "gap": None if np.isnan(binning.gap or 0) else binning.gap,
        "exact": binning.gap is None,
        "redundant": binning.is_redundant,
        "woe": woe,
        "iv": iv,
    }


def _special(name: str, content: Any) -> SpecialBins:
    if "special_names" not in content:  # until version 2, each value was a bin
        values = checked_cuts(name, content["special"])
        return SpecialBins.of({f"Special {number_text(each)}": [each] for each in values})
    pairs = zip(content["special_names"], content["special"], strict=True)
    return SpecialBins.of({checked(label, str): checked_cuts(name, own) for label, own in pairs})


def _evidence(version: int, content: Any, counts: Floats) -> Floats:
    if version < 3:  # a model may have been fitted on the values of that version's rule
        return weights_of_evidence(counts, added=np.full(2, 0.5))
    evidence = np.array([content["woe"], content["iv"]], dtype=np.float64)
    if evidence.shape != (2, len(counts)) or not np.isfinite(evidence).all():
        raise ValueError("the weights of evidence do not fit their bins")
    return evidence


def _binning_from_json(attribute: Attribute, content: Any, score: Any, target: Target) -> Binning:
    name, members = attribute.name, checked(content["groups"], list)
    group_of = {label: at for at, labels in enumerate(members) for label in checked(labels, list)}
    if sorted(attribute.labels) != sorted(label for labels in members for label in labels):
        raise ValueError(f"the groups of {name!r} must hold each of its labels once")
    is_exact = content.get("exact", content["gap"] is None)
    binning = Binning(
        attribute,
        checked_cuts(name, content["fitted_cuts"]),
        tuple(group_of[label] for label in attribute.labels),
        _special(name, content),
        checked(content["missing"], bool),
        score=np.nan if score is None else float(score),
        gap=None if is_exact else float(np.float64(content["gap"])),
        missing_in=checked(content.get("missing_in"), type(None), int),
        missing_rows=float(np.float64(content.get("missing_rows"))),
        is_redundant=checked(content.get("redundant", False), bool),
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
