"""Fitted cuts as JSON. Version 1 is released: a later version must still read it."""

import json
from dataclasses import dataclass
from typing import Any

from pyweka_lpdisc.choices import ENCODINGS, MODES, UNSEEN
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
from pyweka_lpdisc.table.settings import Settings

_FORMAT = "lpdisc-cuts"
_VERSION = 1


@dataclass(frozen=True)
class SavedCuts:
    fitted: Discretization
    mode: str = "static"
    """How `lpdisc apply` writes the intervals."""
    encode: str = "ordinal"
    unseen: str = "error"
    """These two are restored to an `LPDiscretizer`."""


def save_cuts(path: FilePath, saved: SavedCuts) -> None:
    text = json.dumps(cuts_to_json(saved), indent=2, ensure_ascii=False)
    write_text(path, [text, "\n"])


def load_cuts(path: FilePath) -> SavedCuts:
    with reading_json(path, read_saved(path), _FORMAT, _VERSION) as content:
        return cuts_from_json(content)


def cuts_to_json(saved: SavedCuts) -> dict[str, Any]:
    fitted = saved.fitted
    settings = dict(vars(fitted.settings))
    del settings["n_jobs"]
    if not settings["relative_weights"]:
        del settings["relative_weights"]
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "mode": saved.mode,
        "cuts": plain(fitted.cuts),
        "scores": {name: binning.score for name, binning in fitted.bins.items()},
        "header": header_to_json(fitted.header),
        "settings": plain(settings),
        "estimator": {"encode": saved.encode, "unseen": saved.unseen},
    }


def cuts_from_json(content: dict[str, Any]) -> SavedCuts:
    header = header_from_json(content["header"])
    names = header.numeric_names
    if set(checked(content["cuts"], dict)) != set(names):
        raise ValueError("the cuts are not those of the header's numeric attributes")
    bins = {
        name: Binning(checked_cuts(name, content["cuts"][name]), float(content["scores"][name]))
        for name in names
    }
    fitted = Discretization(header, Settings(**content["settings"]), bins)
    saved = SavedCuts(fitted, content["mode"], **content["estimator"])
    require_choice("mode", saved.mode, MODES)
    require_choice("encode", saved.encode, ENCODINGS)
    require_choice("unseen", saved.unseen, UNSEEN)
    return saved
