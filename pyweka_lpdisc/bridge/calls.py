"""Run Java work so that Ctrl-C stops it and Java's errors become Python's."""

import atexit
import functools
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, ParamSpec, TypeVar

import jpype

from pyweka_lpdisc.bridge import forks
from pyweka_lpdisc.bridge.jvm import HEAP_VARIABLE, ensure_started
from pyweka_lpdisc.errors import WekaError

P = ParamSpec("P")
T = TypeVar("T")

# Growing, printing and saving a tree all recurse once per level.
_STACK_BYTES = 256 << 20
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1.0
_EXIT_WAIT_MILLISECONDS = 10_000

_running: set[Any] = set()


def in_java(work: Callable[P, T]) -> Callable[P, T]:
    """Run `work` on a Java thread of its own, while the calling thread stays open to Ctrl-C."""

    @functools.wraps(work)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        ensure_started()
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work(*args, **kwargs))
            except BaseException as error:
                outcome.set_exception(error)
            finally:
                _running.discard(thread)

        runnable = jpype.JProxy("java.lang.Runnable", {"run": run})
        thread = jpype.JClass("java.lang.Thread")(None, runnable, "lpdisc", _STACK_BYTES)
        thread.setDaemon(True)
        _running.add(thread)
        try:
            thread.start()
            while not outcome.done():
                wait([outcome], _POLL_SECONDS)
            return outcome.result()
        except KeyboardInterrupt:
            thread.interrupt()
            wait([outcome], _GRACE_SECONDS)
            raise
        except jpype.JException as error:
            raise _explain(error) from None

    return call


def interrupt_all() -> None:
    """Stop the Java work of other Python threads, which Ctrl-C does not reach."""
    for thread in list(_running):
        thread.interrupt()


@atexit.register
def _let_stopped_work_end() -> None:
    """Java work that comes back to a Python that is shutting down would crash it."""
    for thread in list(_running) if jpype.isJVMStarted() and not forks.lost_jvm else ():
        thread.interrupt()
        thread.join(_EXIT_WAIT_MILLISECONDS)


def _explain(error: Any) -> WekaError:
    kind = str(error.getClass().getSimpleName())
    if kind == "OutOfMemoryError":
        megabytes = jpype.JClass("java.lang.Runtime").getRuntime().maxMemory() >> 20
        return WekaError(
            f"Java ran out of its {megabytes} MB of heap. Set {HEAP_VARIABLE} (such as "
            f"{HEAP_VARIABLE}=8g) before starting Python; if you start the JVM yourself, pass "
            "max_heap_size"
        )
    if kind == "StackOverflowError":
        return WekaError("the tree is too deep for Java; raise min_num_obj, or discretize first")
    if kind == "ClassNotFoundException":
        return WekaError(
            f"Weka has no class {str(error.getMessage())!r}; give its full name, and if it is in "
            "an add-on package, install that with Weka's package manager"
        )
    cause = " ".join(str(error.getMessage() or kind).split())
    return WekaError(f"Weka refused: {cause.rstrip('.!')}. Check the options and the data")
