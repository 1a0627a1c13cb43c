"""What the package raises and warns."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from pyweka_lpdisc.text import shortened

ANOTHER_CLASS = "choose another column as the class"
"""Ends a message. Where the data is from a file, the option that does it is added."""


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


@contextmanager
def about_file(path: object) -> Iterator[None]:
    try:
        with about(path):
            yield
    except InputError as error:
        if not str(error).endswith(ANOTHER_CLASS):
            raise
        raise InputError(f"{error} with class_column=") from None


def cause_of(error: Exception) -> str:
    """For a message. What other code has raised is quoted, so that it is passed on as it is."""
    return str(error) if isinstance(error, InputError | WekaError) else repr(str(error))


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f"{purpose} needs {module}: install the package with its {extra} extra, such as with "
            f"pip install '.[{extra}]' in a clone"
        )
