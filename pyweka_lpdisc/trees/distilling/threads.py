"""Linear algebra on several threads adds in another order, which could change the tree."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock = threading.Lock()
_limit = ExitStack()
_n_fits = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last of several fits at once lifts it."""
    global _n_fits
    with _lock:
        if not _n_fits:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _n_fits += 1
    try:
        yield
    finally:
        with _lock:
            _n_fits -= 1
            if not _n_fits:
                _limit.close()
