"""What the package raises and warns."""

import inspect
import re
import sys
import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

QUOTED_TEXT = r"""(?<!\w)(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+")"""
"""How a user's own text appears in a message."""


def shortened(message: str) -> str:
    """Without the middle of any long text or number in it."""

    def ends(found: re.Match[str]) -> str:
        return found[0] if len(found[0]) <= 200 else f"{found[0][:60]}...{found[0][-30:]}"

    return re.sub(rf"{QUOTED_TEXT}|[^\s/']{{200,}}", ends, message)


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message says why, and what to do."""

    def __str__(self) -> str:
        return shortened(super().__str__())


class OutOfMemoryError(InputError, MemoryError):
    def __init__(self, subject: object = "the data") -> None:
        super().__init__(subject)

    def __str__(self) -> str:
        return (
            f"{self.args[0]} needs more memory than there is; use fewer rows or columns, round "
            "the values with resolution=, or read a CSV file in parts with chunk_rows="
        )


class MissingExtraError(InputError, ImportError):
    """An optional library is not installed."""


class WekaError(RuntimeError):
    """Java could not start, ran out of memory, or Weka refused the work."""


class DataWarning(UserWarning):
    """The work went on, but something in the data deserves a look."""


def notify(message: str) -> None:
    """Warn at the line of the user's own code."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(shortened(message), DataWarning, stacklevel=level)


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Name the file or the attribute in errors from code that knows only the data."""
    try:
        yield
    except MemoryError as error:
        raise (error if isinstance(error, InputError) else OutOfMemoryError(subject)) from None
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def listing(names: Iterable[object], most: int = 30) -> str:
    """Quote names for a message, leaving out the tail of a long list."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return shortened(", ".join(quoted[:most])) + rest


def require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    allowed = list(choices)
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{option} must be one of {listing(allowed)}, not {value!r}")


def require_count(option: str, value: object, lowest: int, highest: int = sys.maxsize) -> int:
    """Return `value` as an int if it is a whole number in range."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count: int = value.__index__()
        if lowest <= count <= highest:
            return count
        if count.bit_length() > 63:
            raise InputError(f"{option} is far too large")
    span = f"from {lowest} to {highest:,}" if highest < sys.maxsize else f"from {lowest} up"
    raise InputError(f"{option} must be a whole number {span}, not {value!r}")


def require_jobs(n_jobs: Any) -> None:
    if n_jobs is not None and not (hasattr(n_jobs, "__index__") and 0 < abs(n_jobs) < 2**31):
        raise InputError("n_jobs must be a number of threads, or -1 for all cores")


def require_flag(option: str, value: object) -> None:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise InputError(f"{option} must be True or False, not {value!r}")


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f"{purpose} needs {module}: install the package with its {extra} extra, such as with "
            f"pip install '.[{extra}]' in a clone"
        )
