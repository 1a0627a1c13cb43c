"""python-weka-wrapper3's own objects, from and to ours."""

from typing import Any

import jpype

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.bridge.calls import in_java
from pyweka_lpdisc.bridge.commands import apply_cuts_command
from pyweka_lpdisc.bridge.removal import behind_removal
from pyweka_lpdisc.bridge.rows import dataset_of, instances
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.frames import no_rows
from pyweka_lpdisc.errors import InputError


@in_java
def unwrapped_rows(given: Any) -> Dataset:
    rows = getattr(given, "jobject", given)
    if not isinstance(rows, jpype.JClass("weka.core.Instances")):
        raise InputError(f"from_weka takes Weka's Instances, not {type(given).__name__}")
    return dataset_of(rows)


@in_java
def wrapped_rows(data: Dataset) -> Any:
    from weka.core.dataset import Instances

    return Instances(instances(data))


@in_java
def wrapped_filter(fitted: Discretization, mode: str) -> Any:
    from weka.filters import Filter

    name, *options = apply_cuts_command(fitted, mode)
    created = jpype.JClass(name)()
    created.setOptions(options)
    if fitted.header.given_names:
        return Filter(jobject=behind_removal(fitted.header, created))
    created.setInputFormat(instances(no_rows(fitted.header)))
    return Filter(jobject=created)
