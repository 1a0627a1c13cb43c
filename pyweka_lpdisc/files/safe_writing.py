"""Writing files, so that the outputs of a command change together or not at all."""

import gzip
import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.paths import FilePath, c45_rows_file, is_gzip

_HELD_OPEN = "if another program, such as Excel, has it open, close it there"
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@dataclass
class _Pending:
    cleanup: ExitStack
    files: dict[Path, Path] = field(default_factory=dict)
    """From a temporary file to the one that it will replace."""
    streams: dict[Path, IO[bytes]] = field(default_factory=dict)
    """From a pipe or device, which must not be replaced, to what it will be sent."""


_pending: ContextVar[_Pending | None] = ContextVar("pending", default=None)


def is_stdout(path: FilePath | None) -> bool:
    return str(path) == "-"


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath]) -> None:
    """Refuse, before any work is done, outputs that would destroy something or cannot be made."""
    taken = [file for path in inputs for file in (Path(path), c45_rows_file(path))]
    for output in (Path(path) for path in outputs if path is not None and not is_stdout(path)):
        for other in taken:
            same = output.exists() and other.exists() and output.samefile(other)
            if (same or _real(output) == _real(other)) and not output.is_char_device():
                raise InputError(f"writing {output} would overwrite {other}; choose another name")
        if output.is_dir():
            raise InputError(f"{output} is a folder; name a file in it")
        if _real(output).is_symlink():
            raise InputError(f"{output} is a loop of symbolic links; choose another name")
        if not output.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        # Renaming would succeed on a protected file, and for root so would os.access.
        if output.is_file() and not (os.access(output, os.W_OK) and output.stat().st_mode & 0o222):
            raise InputError(f"{output} is write-protected; allow writing, or choose another name")
        try:
            if output.is_file():
                output.open("r+b").close()
        except PermissionError:
            raise InputError(f"cannot write {output}; {_HELD_OPEN}") from None
        taken.append(output)


@contextmanager
def together() -> Iterator[_Pending]:
    """Let the files that are written inside take their places at the end, if all went well."""
    outer = _pending.get()
    if outer:
        yield outer
        return
    with ExitStack() as cleanup:
        pending = _Pending(cleanup)
        cleanup.callback(_pending.reset, _pending.set(pending))
        _tidy_on_signals(pending)
        yield pending
        # Streams come first, because they can still fail.
        for path, content in pending.streams.items():
            content.seek(0)
            with _naming(path), _open_stream(path) as stream:
                shutil.copyfileobj(content, stream)
        for temporary, target in pending.files.items():
            try:
                temporary.replace(target)
            except PermissionError:
                raise InputError(f"cannot replace {target}; {_HELD_OPEN}") from None


@contextmanager
def replacing(path: FilePath) -> Iterator[Any]:
    """Open a binary stream for the new content of `path`, compressed if it ends in .gz."""
    check_outputs([path], [])
    with together() as pending, _naming(path), _draft(Path(path), pending) as stream:
        if is_gzip(path):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                yield packed
        else:
            yield stream


def write_text(path: FilePath, pieces: Iterable[str]) -> None:
    with replacing(path) as stream:
        try:
            stream.writelines(piece.encode() for piece in pieces)
        except UnicodeEncodeError as error:
            characters = error.object[error.start : error.end]
            raise InputError(f"cannot write {path}: {characters!r} is not Unicode text") from None


@contextmanager
def _draft(path: Path, pending: _Pending) -> Iterator[IO[bytes]]:
    if is_stdout(path) or _descriptor(path) is not None or (path.exists() and not path.is_file()):
        pending.streams[path] = pending.cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        yield pending.streams[path]
        return
    target = _real(path)
    temporary = target.with_name(f".lpdisc-{secrets.token_hex(6)}.tmp")
    pending.files[temporary] = target
    with temporary.open("xb") as stream:
        pending.cleanup.callback(temporary.unlink, missing_ok=True)
        if target.exists():
            shutil.copymode(target, temporary)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop, in some versions only.


def _descriptor(path: Path) -> int | None:
    """Return the open file that a name such as /dev/stdout stands for."""
    while _real(path.parent) != _real(Path("/dev/fd")):
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name) if path.name.isdecimal() else None


def _open_stream(path: Path) -> AbstractContextManager[IO[bytes]]:
    """Open a stream such as /dev/stdout for writing.

    Opening /dev/stdout by name would empty a file that the shell is appending to.
    """
    descriptor = _descriptor(path)
    if descriptor is None and not is_stdout(path):
        return path.open("wb")
    sys.stdout.flush()
    if descriptor is None:
        return nullcontext(sys.stdout.buffer)
    return os.fdopen(os.dup(descriptor), "wb")


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or ".lpdisc-" in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def _tidy_on_signals(pending: _Pending) -> None:
    """Remove the temporary files before a signal ends the process."""

    def end(number: int, frame: object) -> None:
        for temporary in list(pending.files):
            temporary.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if threading.current_thread() is threading.main_thread():
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, end)
                pending.cleanup.callback(signal.signal, number, signal.SIG_DFL)
