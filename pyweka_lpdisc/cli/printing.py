"""The order of a command's outputs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def printing_afterwards(*paragraphs: str) -> Iterator[None]:
    """Files come first, so that `| head` cannot cost them. A file that fails costs no result."""
    from pyweka_lpdisc.formats.outputs import together

    try:
        with together():
            yield
    finally:
        print(*paragraphs, sep="\n\n")
