"""Start the JVM or join the user's, and run work in it so that Ctrl-C and errors reach Python."""

import atexit
import ctypes
import functools
import logging
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, TypeAlias, TypeVar

import jpype

from pyweka_lpdisc.errors import WekaError
from pyweka_lpdisc.weka import forks
from pyweka_lpdisc.weka.installed_java import GET_JAVA, OLDEST, Java, find_java
from pyweka_lpdisc.weka.jars import (
    QUIET_FLAGS,
    jars,
    our_jar,
    require_java_can_spell,
    users_class_path,
)

JavaObject: TypeAlias = Any
"""An object in the JVM. JPype makes its class at run time, so there is no static type for it."""
WrapperObject: TypeAlias = Any
"""An object of python-weka-wrapper3, which has no type annotations."""

HEAP_VARIABLE = "LPDISC_MAX_HEAP"
_LEAST_HEAP_MB = 32
_FLAGS = (
    "-Xrs",  # SIGTERM and Ctrl-C stay Python's.
    "-Djava.awt.headless=true",
    "-Dweka.packageManager.offline=true",
    # An old Java then starts, and we can say that it is too old.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",  # Weka needs it to load packages.
    *QUIET_FLAGS,
)
# Java's second compiler pays only after a few seconds, and until then it takes a core.
_SHORT_JOB_FLAGS = ("-XX:TieredStopAtLevel=1",)

_STOPPED = "the JVM was stopped and cannot start again; restart Python"
_CURE = f"Install Java 11 or later ({GET_JAVA}), or point JAVA_HOME at one, or at Weka's folder"
NO_JAVA = f"no Java was found. {_CURE}"
_TOO_OLD = f"the Java that was found is too old. {_CURE}"

_starting = threading.Lock()
_ready = False
_warming: JavaObject = None

# Places in the function tables of the JNI and JVMTI standards, from 0.
_GET_ENV = 6
_ADD_TO_SYSTEM_CLASS_LOADER_SEARCH = 150
_JVMTI_1_2 = 0x30010200

P = ParamSpec("P")
T = TypeVar("T")

# Growing, printing and saving a tree all recurse once per level.
_STACK_BYTES = 256 << 20
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1.0
_EXIT_WAIT_SECONDS = 10

_pool: JavaObject = None
_running: dict[Future[Any], JavaObject] = {}
"""By the outcome that Python waits for, the task in the pool."""


def ensure_started(*flags: str) -> None:
    global _ready, _pool
    if forks.lost_jvm:
        raise WekaError("Java does not survive a fork; use threads, or the 'spawn' start method")
    with _starting:
        if not _ready:
            wrapper = _import_wrapper()
            if not jpype.isJVMStarted():
                _start_jvm(flags)
            _require_java_11()
            add_jar(our_jar())
            jpype.JClass("java.lang.System").setProperty("lpdisc.python", sys.executable)
            vars(wrapper)["started"] = True
            _pool = _new_pool()
            _ready = True
    if not jpype.isJVMStarted():
        raise WekaError(_STOPPED)


def warm_up(is_short_job: bool) -> None:
    """Have Java get ready on another core. Call it before the slow imports of a command."""
    global _warming
    if _ready:
        return
    with suppress(WekaError):  # The work itself reports that, once its input has been checked.
        ensure_started(*(_SHORT_JOB_FLAGS if is_short_job else ()))
        _warming = jpype.JClass("java.lang.Thread")(jpype.JClass("lpdisc.WarmUp")(), "lpdisc")
        _warming.start()


def usable_java() -> Java | None:
    """Return the Java to start, if one is found. Raise if it could not start."""
    java = find_java()
    if java is None:
        return None
    if java.version < OLDEST:
        raise WekaError(f"the Java in JAVA_HOME is too old. {_CURE}")
    require_java_can_spell(java.home)
    return java


def _require_java_11() -> None:
    version = str(jpype.JClass("java.lang.System").getProperty("java.specification.version"))
    if float(version) < OLDEST:
        raise WekaError(_TOO_OLD)


def _import_wrapper() -> ModuleType:
    # The import calls logging.basicConfig(), which does nothing while a handler is present.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        return import_module("weka.core.jvm")
    finally:
        logging.root.removeHandler(placeholder)


def _start_jvm(more_flags: Iterable[str]) -> None:
    # The wrapper's own start() takes no flags, prints, and lets Ctrl-C kill the process.
    home = Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")
    has_packages = any(home.glob("packages/*/Description.props"))
    flags = [
        *_FLAGS,
        *more_flags,
        f"-Dweka.packageManager.loadPackages={str(has_packages).lower()}",
        *_heap_flag(),
    ]
    # Java loads JPype's native library from here, by its long name even if it is given the short.
    require_java_can_spell(Path(jpype.__file__).parent.parent)
    java = usable_java()
    library = java.library() if java else None  # Without it, JPype looks in the system's folders.
    try:
        path = [*jars(), *users_class_path()]
        jpype.startJVM(
            *flags, jvmpath=library, classpath=path, convertStrings=True, interrupt=False
        )
    # The second comes from the stub that macOS has in the place of a JDK.
    except (jpype.JVMNotFoundException, subprocess.SubprocessError):
        raise WekaError(NO_JAVA) from None
    except (jpype.JVMNotSupportedException, OSError, RuntimeError) as error:
        if "restarted" in str(error):
            raise WekaError(_STOPPED) from None
        raise WekaError(
            _TOO_OLD if "too old" in str(error) else f"Java could not be started ({error}). {_CURE}"
        ) from None
    if has_packages:
        jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, False, False)
    if threading.current_thread() is not threading.main_thread():
        # Java would wait for this thread at exit. Its next call attaches it as a daemon.
        jpype.JClass("java.lang.Thread").detach()


def _heap_flag() -> list[str]:
    size = os.environ.get(HEAP_VARIABLE)
    if not size:
        return []
    # A JVM that dislikes this flag ends the whole process, so check it first.
    parts = re.fullmatch(r"([0-9]{1,6})([mg])", size.lower())
    if not parts or int(parts[1]) * (1024 if parts[2] == "g" else 1) < _LEAST_HEAP_MB:
        raise WekaError(f"{HEAP_VARIABLE} must be like 512m or 8g, at least {_LEAST_HEAP_MB}m")
    return [f"-Xmx{size}"]


def add_jar(jar: Path) -> None:
    """Add a jar to the running JVM.

    Weka creates, copies and loads classes by name, so ours must be in the loader of its own.
    """
    try:
        discovery = jpype.JClass("weka.core.ClassDiscovery")
    except TypeError:
        raise WekaError(
            "a JVM is running without Weka; start it with weka.core.jvm.start"
        ) from None
    system = jpype.JClass("java.lang.System")
    known = str(system.getProperty("java.class.path"))
    if str(jar) in known.split(os.pathsep):
        return
    if (
        discovery.class_.getClassLoader()
        == jpype.JClass("java.lang.ClassLoader").getSystemClassLoader()
    ):
        _extend_system_loader(jar)
    else:
        jpype.addClassPath(jar)
    # Weka's list of classes comes from this property, and is made once unless it is cleared.
    system.setProperty("java.class.path", f"{known}{os.pathsep}{jar}")
    discovery.clearClassCache()


def _extend_system_loader(jar: Path) -> None:
    """Add a jar to the system's class loader.

    Java has no method for this, but its native tool interface has.
    """
    library = ctypes.CDLL("jvm" if sys.platform == "win32" else None)
    machine = ctypes.c_void_p()
    tools = ctypes.c_void_p()
    if (
        library.JNI_GetCreatedJavaVMs(ctypes.byref(machine), 1, ctypes.byref(ctypes.c_int()))
        or _call(machine, _GET_ENV, ctypes.pointer(tools), ctypes.c_int(_JVMTI_1_2))
        or _call(tools, _ADD_TO_SYSTEM_CLASS_LOADER_SEARCH, ctypes.c_char_p(bytes(jar)))
    ):
        raise WekaError(f"the running JVM refused our jar; start it with class_path=[{str(jar)!r}]")


def _call(interface: ctypes.c_void_p, place: int, *arguments: Any) -> int:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, *map(type, arguments))
    return int(signature(table[place])(interface, *arguments))


def _new_pool() -> JavaObject:
    """Return threads that are used again, since a new one takes longer than a small tree."""

    def new_thread(runnable: JavaObject) -> JavaObject:
        thread = jpype.JClass("java.lang.Thread")(None, runnable, "lpdisc", _STACK_BYTES)
        thread.setDaemon(True)
        return thread

    factory = jpype.JProxy("java.util.concurrent.ThreadFactory", {"newThread": new_thread})
    return jpype.JClass("java.util.concurrent.Executors").newCachedThreadPool(factory)


def in_java(work: Callable[P, T]) -> Callable[P, T]:
    """Run `work` on one of Java's threads, while the calling thread stays open to Ctrl-C."""

    @functools.wraps(work)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        ensure_started()
        outcome: Future[T] = Future()

        def run() -> None:
            if not outcome.set_running_or_notify_cancel():
                return
            try:
                if _warming is not None:  # Weka's loader fails if two threads ask for one class.
                    _warming.join()
                outcome.set_result(work(*args, **kwargs))
            except BaseException as error:
                outcome.set_exception(error)

        runnable = jpype.JProxy("java.lang.Runnable", {"run": run})
        task = _running[outcome] = jpype.JClass("java.util.concurrent.FutureTask")(runnable, None)
        try:
            _pool.execute(task)
            while not outcome.done():
                wait([outcome], _POLL_SECONDS)
            return outcome.result()
        except KeyboardInterrupt:
            _interrupt(outcome, task)
            wait([outcome], _GRACE_SECONDS)
            raise
        except jpype.JException as error:
            raise _explain(error) from None
        finally:
            del _running[outcome]

    return call


def _interrupt(outcome: Future[Any], task: JavaObject) -> None:
    outcome.cancel()  # This works only if the work has not begun.
    task.cancel(True)


def interrupt_all() -> None:
    """Stop the Java work of other Python threads, which Ctrl-C does not reach."""
    for outcome, task in list(_running.items()):
        _interrupt(outcome, task)


@atexit.register
def _let_stopped_work_end() -> None:
    """Wait for Java's work, which would crash a Python that is shutting down if it came back."""
    if _pool is not None and jpype.isJVMStarted() and not forks.lost_jvm:
        _pool.shutdownNow()
        seconds = jpype.JClass("java.util.concurrent.TimeUnit").SECONDS
        _pool.awaitTermination(_EXIT_WAIT_SECONDS, seconds)


def _explain(error: JavaObject) -> WekaError:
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
            "an add-on package, install that with Weka's package manager. For a class of your own, "
            "set CLASSPATH before Python starts"
        )
    cause = " ".join(str(error.getMessage() or kind).split())
    return WekaError(f"Weka refused: {cause.rstrip('.!')}. Check the options and the data")
