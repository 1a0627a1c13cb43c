"""Fitted cuts as JSON. Version 1 is released: a later version must still read it."""

import json
import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pyweka_lpdisc.errors import require_choice
from pyweka_lpdisc.formats.files import FilePath, replacing
from pyweka_lpdisc.formats.saved_json import (
    checked,
    header_from_json,
    header_to_json,
    plain,
    reading_json,
)
from pyweka_lpdisc.partition.cuts import Cuts
from pyweka_lpdisc.table.discretization import MODE_OF_ENCODING, MODES, Discretization
from pyweka_lpdisc.table.frames import UNSEEN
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
    with replacing(path) as stream:
        stream.write(f"{text}\n".encode())


def load_cuts(path: FilePath) -> SavedCuts:
    with reading_json(path, Path(path).read_bytes(), _FORMAT, _VERSION) as content:
        return cuts_from_json(content)


def cuts_to_json(saved: SavedCuts) -> dict[str, Any]:
    fitted = saved.fitted
    settings = {each.name: getattr(fitted.settings, each.name) for each in fields(Settings)}
    del settings["n_jobs"]
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "mode": saved.mode,
        "cuts": plain(fitted.cuts),
        "scores": plain(fitted.scores),
        "header": header_to_json(fitted.header),
        "settings": plain(settings),
        "estimator": {"encode": saved.encode, "unseen": saved.unseen},
    }


def cuts_from_json(content: dict[str, Any]) -> SavedCuts:
    header = header_from_json(content["header"])
    names = header.numeric_names
    if set(checked(content["cuts"], dict)) != set(names):
        raise ValueError("the cuts are not those of the header's numeric attributes")
    fitted = Discretization(
        header,
        Settings(**content["settings"]),
        cuts={name: _ascending(name, content["cuts"][name]) for name in names},
        scores={name: float(content["scores"][name]) for name in names},
    )
    saved = SavedCuts(fitted, content["mode"], **content["estimator"])
    require_choice("mode", saved.mode, MODES)
    require_choice("encode", saved.encode, MODE_OF_ENCODING)
    require_choice("unseen", saved.unseen, UNSEEN)
    return saved


def _ascending(name: str, given: Any) -> Cuts:
    cuts = [float(checked(cut, int, float)) for cut in checked(given, list)]
    if cuts != sorted(set(cuts)) or not all(map(math.isfinite, cuts)):
        raise ValueError(f"the cuts of {name!r} must be finite and ascend")
    return tuple(cuts)
