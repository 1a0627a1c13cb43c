"""Work on attributes in parallel, and stop it all at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from pyweka_lpdisc.progress import Advance

S = TypeVar("S")
T = TypeVar("T")


def on_threads(
    work: Callable[[S, Advance], T], pieces: Sequence[S], n_jobs: int | None, show: Advance
) -> list[T]:
    """After an error or Ctrl-C, each piece ends when it next reports its progress."""
    if n_jobs is None or n_jobs == 1 or len(pieces) < 2:
        return [work(piece, show) for piece in pieces]
    from joblib import cpu_count

    stopped = threading.Event()

    def advance(amount: float) -> None:
        if stopped.is_set():
            raise CancelledError
        show(amount)

    pool = ThreadPoolExecutor(n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs))
    try:
        futures = [pool.submit(work, piece, advance) for piece in pieces]
        for future in futures:
            while not future.done():  # under a user's JVM, Ctrl-C does not end a plain wait
                wait([future], 0.1)
            future.result()
        return [future.result() for future in futures]
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
