"""A progress bar on stderr, shown only on a terminal and only for work that takes a while."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]

_DELAY_SECONDS = 0.7
# Work nests (attributes inside folds); only the outermost piece draws.
_terminal = threading.Lock()


def ignore_progress(amount: float) -> None:
    """Do nothing. It is the `Advance` of work that nobody watches."""


@contextmanager
def progress_bar(description: str, total: float | None) -> Iterator[Advance]:
    """Yield a function that adds to the work done. It may be called from any thread."""
    if sys.stderr is None or not sys.stderr.isatty() or not _terminal.acquire(blocking=False):
        yield ignore_progress
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(description, total=total)
    show_at = time.monotonic() + _DELAY_SECONDS

    def advance(amount: float) -> None:
        bar.advance(task, amount)
        if time.monotonic() > show_at:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
        _terminal.release()
