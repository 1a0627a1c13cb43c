"""A user's own function, as a split criterion, an objective or a discretizer.

A file holds only such a function's name. What is read from the file has an `UnsavedFunction` in
its place, so it does everything but fit again.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, TypeGuard

from pyweka_lpdisc.errors import InputError

if TYPE_CHECKING:  # NumPy is slow to import, and the options need this file.
    from pyweka_lpdisc.arrays import Floats

CountsFunction = Callable[["Floats"], Any]
"""Takes the weights of the classes along the last axis, and returns an array of numbers."""
CutsFunction = Callable[..., Any]
"""Takes one attribute's known values and their class numbers, and returns the cuts."""

# A function may have the name of a built-in rule, so its name is marked wherever it is written.
_MARK = "function:"


@dataclass(frozen=True)
class UnsavedFunction:
    name: str

    def __call__(self, *arguments: object) -> NoReturn:
        raise InputError(
            f"only the name of the function {self.name!r} was saved, so this cannot be fitted "
            "again; in Python, give it the function anew"
        )

    def __repr__(self) -> str:
        return f"<unsaved function {self.name}>"


def is_function(value: object) -> TypeGuard[Callable[..., Any]]:
    return callable(value) and not isinstance(value, type) and not hasattr(value, "fit")


def name_of(function: object) -> str:
    """Return a one-word name. A `partial` takes its function's, and an object its class's."""
    if isinstance(function, UnsavedFunction):
        return function.name
    function = getattr(function, "func", function)
    return re.sub(r"\W+", "_", getattr(function, "__name__", type(function).__name__)).strip("_")


def as_word(value: Any) -> Any:
    """Return a function as it is written in a file or a Weka command. Anything else stays."""
    return _MARK + name_of(value) if is_function(value) else value


def from_word(value: Any) -> Any:
    """Return what stands for a function that `as_word` wrote. Anything else stays."""
    if isinstance(value, str) and value.startswith(_MARK):
        return UnsavedFunction(value.removeprefix(_MARK))
    return value


def unsaved(value: Any) -> Any:
    """Return a function as a saved file gives it back. Anything else stays."""
    return UnsavedFunction(name_of(value)) if is_function(value) else value


def one_number_each(function: CountsFunction, counts: "Floats", role: str, item: str) -> "Floats":
    """Call the function, and return its number for each item along the first axis of `counts`."""
    import numpy as np

    result = function(counts)
    numbers = np.asarray(result)
    if numbers.shape != counts.shape[:1] or numbers.dtype.kind not in "biuf":
        given = "None" if result is None else f"{numbers.dtype.name} of shape {numbers.shape}"
        raise InputError(
            f"the {role} {name_of(function)!r} must return a number for each {item}, in the shape "
            f"{counts.shape[:1]}. For counts of shape {counts.shape} it returned {given}"
        )
    numbers = numbers.astype(np.float64, copy=False)
    if np.isnan(numbers).any():
        example = counts[np.isnan(numbers).argmax()].round(6).tolist()
        raise InputError(
            f"the {role} {name_of(function)!r} returned NaN for the {item} with the class weights "
            f"{example}; look for 0 / 0 or the logarithm of 0"
        )
    return numbers
