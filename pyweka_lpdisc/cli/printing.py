"""The order of a command's outputs."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def printing_afterwards(*paragraphs: str) -> Iterator[None]:
    """Files come first, so that `| head` cannot cost them. A file that fails costs no result."""
    from pyweka_lpdisc.formats.outputs import is_stdout, together

    outputs: Iterable[Path] = ()
    try:
        with together() as pending:
            outputs = pending.streams
            yield
    finally:  # a file on standard output must not end in our tables
        print(*paragraphs, sep="\n\n", file=sys.stderr if any(map(is_stdout, outputs)) else None)
