"""Digests by which a method is known again: within a comparison, or when a study goes on."""

import hashlib
import io
import re
import sys
from types import FunctionType
from typing import NamedTuple

import cloudpickle

from pyweka_lpdisc.weka.jars import users_class_path


class Fingerprint(NamedTuple):
    digest: str | None
    """None for what cannot be pickled."""
    has_user_code: bool
    """A user's code may read what no digest covers, such as a file."""


def digest_of(*texts_and_numbers: object) -> str:
    return hashlib.sha256(repr(texts_and_numbers).encode()).hexdigest()


def fingerprint(value: object) -> Fingerprint:
    """Return a digest of the value's pickle, and of the versions of the libraries it names."""
    stream = io.BytesIO()
    pickler = _Pickler(stream)
    try:
        pickler.dump(value)
    except Exception:  # A user's own object may raise anything.
        return Fingerprint(None, True)
    versions = [_library_version(package) for package in sorted(pickler.packages)]
    # Any Weka command may name a Java class of the user's.
    has_user_code = None in versions or bool(users_class_path())
    return Fingerprint(digest_of(stream.getvalue(), versions, pickler.imported_code), has_user_code)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes the package of each class and function. Its bytes are never loaded."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.packages: set[str] = set()
        self.imported_code: list[bytes] = []
        """Of the functions from a user's module, for which a pickle holds only the names."""

    def reducer_override(self, part: object) -> object:
        reduced = super().reducer_override(part)
        if isinstance(part, type | FunctionType):
            package = str(part.__module__).partition(".")[0]
            self.packages.add(package)
            is_imported = reduced is NotImplemented and _library_version(package) is None
            if is_imported and isinstance(part, FunctionType):
                self.imported_code.append(cloudpickle.dumps(part.__code__))
        if isinstance(part, type) and isinstance(reduced, tuple):
            # A script's class gets a random id, with which no second run would find its folds.
            create, arguments, *state = reduced
            return (
                create,
                tuple(argument for argument in arguments if not _is_random_id(argument)),
                *state,
            )
        return reduced


def _is_random_id(argument: object) -> bool:
    return isinstance(argument, str) and bool(re.fullmatch("[0-9a-f]{32}", argument))


def _library_version(name: str) -> str | None:
    """Return a package's version, or None if it is the user's own."""
    package = sys.modules.get(name)
    is_installed = "-packages" in str(getattr(package, "__file__", ""))
    is_library = is_installed or name in sys.stdlib_module_names or name == "pyweka_lpdisc"
    if not is_library or name == "__main__":
        return None
    return f"{name} {getattr(package, '__version__', '')}"
