"""Linear algebra on several threads adds in another order, which could change the tree."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# The limit may hold for the whole process, so fits that run at once take turns with it.
_turn = threading.RLock()


@cache
def _libraries() -> ThreadpoolController:
    """Return the loaded libraries that have threads. Finding them is slow, so it is done once."""
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread. It also serves as a decorator."""
    with _turn, _libraries().limit(limits=1, user_api="blas"):
        yield
