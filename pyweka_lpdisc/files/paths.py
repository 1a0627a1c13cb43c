"""The names of files, and reading them as lines of text or as bytes."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyweka_lpdisc.checks import MAX_LINE_LENGTH
from pyweka_lpdisc.errors import InputError

FilePath = str | os.PathLike[str]

_GZIP_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)
# Formats that people have and we do not write, each with the nearest of ours.
_NEAREST = (
    dict.fromkeys([".xls", ".xlsm", ".xlsb", ".ods", ".numbers"], ".xlsx")
    | dict.fromkeys([".pq", ".feather", ".arrow", ".orc"], ".parquet")
    | dict.fromkeys([".json", ".sav", ".dta", ".sas7bdat", ".rds", ".rdata"], ".csv")
    | dict.fromkeys([".xrff", ".names", ".libsvm"], ".arff")
    | dict.fromkeys([".zip", ".bz2", ".xz", ".zst", ".7z"], ".csv.gz")
)


def plain_name(path: FilePath) -> Path:
    """Return the file's name without a final .gz."""
    name = Path(Path(path).name)
    return name.with_suffix("") if is_gzip(name) else name


def readable(name: FilePath) -> str:
    """Return a file's name as text, even if it is not UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def relation_name(path: FilePath) -> str:
    return readable(plain_name(path).stem)


def c45_rows_file(path: FilePath) -> Path:
    """Return the .data file that goes with a .names file. For any other, it is the file itself."""
    name = re.sub(r"\.names(?=(\.gz)?$)", ".data", Path(path).name, flags=re.IGNORECASE)
    return Path(path).parent / name


def is_gzip(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def nearest_suffix(path: FilePath) -> str | None:
    """Return the suffix to use instead, if the name is that of a format that we lack."""
    return _NEAREST.get(plain_name(path).suffix.lower())


def text_lines(path: FilePath, encoding: str) -> Iterator[str]:
    """Yield the file's lines. Every kind of line end becomes a newline."""
    opener = gzip.open if is_gzip(path) else open
    try:
        if codecs.lookup(encoding).name == "utf-8":
            codec = "utf-8-sig"
        else:
            codec = encoding
        with opener(path, "rt", encoding=codec) as stream:
            lines = iter(partial(stream.readline, MAX_LINE_LENGTH + 1), "")
            for number, line in enumerate(lines, start=1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_LINE_LENGTH:,} characters"
                    )
                if "\0" in line:  # pandas would end the cell there without a word.
                    raise UnicodeError(f"line {number} has a NUL character")
                yield line
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        nearest = nearest_suffix(path)
        # The suffix counts only now, because many an .xls file is really text.
        if nearest and nearest != ".arff":
            raise InputError(
                f"{path} is in a format that cannot be read; save it as {nearest}, or if it is "
                "text, name its encoding with encoding="
            ) from None
        raise InputError(
            f"{path} is not text in the {encoding} encoding ({error}); save it as UTF-8 text, or "
            "name its encoding with encoding=, such as cp1252 or utf-16"
        ) from None
    except _GZIP_ERRORS as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from None


def open_binary(path: FilePath) -> io.BufferedIOBase:
    if is_gzip(path):
        return gzip.open(path)
    return Path(path).open("rb")


def read_saved(path: FilePath) -> bytes:
    """Return the bytes of saved cuts or a model.

    The first release wrote them unpacked even under a .gz name.
    """
    content = Path(path).read_bytes()
    try:
        if content.startswith(b"\x1f\x8b"):
            return gzip.decompress(content)
        return content
    except _GZIP_ERRORS as error:
        raise InputError(f"{path} is damaged ({error}); save it again") from None
