"""Work on attributes in parallel, with one progress bar, and stop it all at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from pyweka_lpdisc.progress import Advance, progress_bar

T = TypeVar("T")


def on_threads(
    description: str, work: Callable[[str, Advance], T], names: Sequence[str], n_jobs: int | None
) -> list[T]:
    """Each piece reports a progress of 1 in all. After an error or Ctrl-C, reporting ends it."""
    stopped = threading.Event()
    with progress_bar(description, len(names)) as show:
        if n_jobs is None or n_jobs == 1 or len(names) < 2:
            return [work(name, show) for name in names]
        from joblib import cpu_count

        def advance(amount: float) -> None:
            if stopped.is_set():
                raise CancelledError
            show(amount)

        pool = ThreadPoolExecutor(n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs))
        try:
            futures = [pool.submit(work, name, advance) for name in names]
            for future in futures:
                while not future.done():  # under a user's JVM, Ctrl-C does not end a plain wait
                    wait([future], 0.1)
                future.result()
            return [future.result() for future in futures]
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)
