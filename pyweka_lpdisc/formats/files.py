"""Opening files: input as lines of text, and output that appears whole or not at all."""

import codecs
import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.limits import MAX_LINE_LENGTH

FilePath = str | os.PathLike[str]


def plain_name(path: FilePath) -> Path:
    """The file's name without a final .gz."""
    name = Path(Path(path).name)
    return name.with_suffix("") if _is_gzip(name) else name


def _is_gzip(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def text_lines(path: FilePath, encoding: str) -> Iterator[str]:
    """The file's lines. Every kind of line end becomes a newline."""
    opener = gzip.open if _is_gzip(path) else open
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with opener(path, "rt", encoding=codec) as stream:
            lines = iter(partial(stream.readline, MAX_LINE_LENGTH + 1), "")
            for number, line in enumerate(lines, start=1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_LINE_LENGTH:,} characters"
                    )
                if "\0" in line:  # pandas would end the cell there without a word
                    raise UnicodeError(f"line {number} has a NUL character")
                yield line
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        raise InputError(
            f"{path} is not text in the {encoding} encoding ({error}); save it as UTF-8 text, or "
            "name its encoding with encoding=, such as cp1252 or utf-16"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from None


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath]) -> None:
    """Refuse, before any work is done, outputs that would destroy something or cannot be made."""
    taken = [Path(path) for path in inputs]
    for output in (Path(path) for path in outputs if path is not None):
        for other in taken:
            both_exist = output.exists() and other.exists()
            if output.resolve() == other.resolve() or (both_exist and output.samefile(other)):
                raise InputError(f"writing {output} would overwrite {other}; choose another name")
        if output.is_dir():
            raise InputError(f"{output} is a folder; name a file in it")
        if not output.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        taken.append(output)


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """Write to a temporary file, which takes the place of `path` only once it is complete."""
    if Path(path).exists() and not Path(path).is_file():  # a pipe or device must not be replaced
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    temporary = target.with_name(f".lpdisc-{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: FilePath, pieces: Iterable[str]) -> None:
    """Write UTF-8, compressed if the name ends in .gz."""
    with replacing(path) as stream:
        for piece in pieces:
            encoded = piece.encode()
            stream.write(gzip.compress(encoded, 6, mtime=0) if _is_gzip(path) else encoded)
