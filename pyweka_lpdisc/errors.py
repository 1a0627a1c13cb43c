"""What the package raises and warns."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message says why, and what to do."""


class WekaError(RuntimeError):
    """Java could not start, ran out of memory, or Weka refused the work."""


class DataWarning(UserWarning):
    """The work went on, but something in the data deserves a look."""


def notify(message: str) -> None:
    """Warn at the line of the user's own code."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Name the file or the attribute in errors from code that knows only the data."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def listing(names: Iterable[object], most: int = 30) -> str:
    """Quote names for a message, leaving out the tail of a long list."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    allowed = list(choices)
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{option} must be one of {listing(allowed)}, not {value!r}")


def require_count(option: str, value: object, lowest: int, highest: int | None = None) -> int:
    """Return `value` as an int if it is a whole number in range."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count: int = value.__index__()
        if count >= lowest and (highest is None or count <= highest):
            return count
    span = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest:,}"
    raise InputError(f"{option} must be a whole number {span}, not {value!r}")


def require_jobs(n_jobs: object) -> None:
    if n_jobs is not None and (not hasattr(n_jobs, "__index__") or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of threads, or -1 for all: {n_jobs!r}")
