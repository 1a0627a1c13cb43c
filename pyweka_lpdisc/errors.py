"""What the package raises and warns."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from pyweka_lpdisc.text import shortened


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message says why, and what to do.

    Attributes
    ----------
    cause : str
        What is wrong. It includes the cure, unless that depends on where the data came from.
    cure, option : str
        Such a cure, and the reading option that carries it out for a file. Otherwise empty.
    """

    def __init__(
        self, cause: str = "", cure: str = "", option: str = "", is_about_file: bool = False
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.cure = cure
        self.option = option
        self.is_about_file = is_about_file

    def message(self, names_option: bool) -> str:
        text = self.cause
        if self.cure:
            text += f"; {self.cure}"
        if self.option and names_option:
            text += f" with {self.option}="
        return shortened(text)

    def __str__(self) -> str:
        return self.message(names_option=self.is_about_file)


def wrong_class(cause: str, other_cures: str = "") -> InputError:
    """Return an error that another class column would cure. `other_cures` lead up to that one."""
    cure = f"{other_cures} choose another column as the class".strip()
    return InputError(cause, cure, option="class_column")


class OutOfMemoryError(InputError, MemoryError):
    """There is too little memory for the data."""


def out_of_memory(subject: object = "the data") -> OutOfMemoryError:
    return OutOfMemoryError(
        f"{subject} needs more memory than there is; use fewer rows or columns, round "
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
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(shortened(message), DataWarning, stacklevel=level)


@contextmanager
def about(subject: object, is_file: bool = False) -> Iterator[None]:
    """Name the file or the attribute in errors from code that knows only the data."""
    try:
        yield
    except OutOfMemoryError:
        raise
    except MemoryError:
        raise out_of_memory(subject) from None
    except InputError as error:
        cause = f"{subject}: {error.cause}"
        raise InputError(cause, error.cure, error.option, is_file or error.is_about_file) from None


def cause_of(error: Exception) -> str:
    """Return an error's cause, for a message.

    What other code has raised is quoted, so that it is passed on as it is.
    """
    if isinstance(error, InputError | WekaError):
        return str(error)
    return repr(str(error))


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f"{purpose} needs {module}: install the package with its {extra} extra, such as with "
            f"pip install '.[{extra}]' in a clone"
        )
