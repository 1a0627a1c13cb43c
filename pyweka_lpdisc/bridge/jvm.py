"""Start the JVM once and silently, or join the one that the user has started."""

import logging
import os
import re
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

import jpype

from pyweka_lpdisc.bridge import forks
from pyweka_lpdisc.bridge.classpath import GET_JAVA, QUIET_FLAGS, jars, our_jar
from pyweka_lpdisc.bridge.joining import add_jar
from pyweka_lpdisc.errors import WekaError

HEAP_VARIABLE = "LPDISC_MAX_HEAP"
_LEAST_HEAP_MB = 32
_FLAGS = (
    "-Xrs",  # SIGTERM and Ctrl-C stay Python's
    "-Djava.awt.headless=true",
    "-Dweka.packageManager.offline=true",
    "-XX:+IgnoreUnrecognizedVMOptions",  # so that an old Java starts, and can be told apart
    "--add-opens=java.base/java.lang=ALL-UNNAMED",  # Weka needs it to load packages
    *QUIET_FLAGS,
)

_STOPPED = "the JVM was stopped and cannot start again; restart Python"
_CURE = f"Install Java 11 or later ({GET_JAVA}), or point JAVA_HOME at it"
_TOO_OLD = f"the Java that was found is too old. {_CURE}"

_starting = threading.Lock()
_ready = False


def ensure_started() -> None:
    global _ready
    if forks.lost_jvm:
        raise WekaError("Java does not survive a fork; use threads, or the 'spawn' start method")
    with _starting:
        if not _ready:
            wrapper = _import_wrapper()
            if not jpype.isJVMStarted():
                _start_jvm()
            _require_java_11()
            add_jar(our_jar())
            jpype.JClass("java.lang.System").setProperty("lpdisc.python", sys.executable)
            wrapper.started = True
            _ready = True
    if not jpype.isJVMStarted():
        raise WekaError(_STOPPED)


def _require_java_11() -> None:
    version = str(jpype.JClass("java.lang.System").getProperty("java.specification.version"))
    if float(version) < 11:
        raise WekaError(_TOO_OLD)


def _import_wrapper() -> Any:
    # The import calls logging.basicConfig(), which does nothing while a handler is present.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        return import_module("weka.core.jvm")
    finally:
        logging.root.removeHandler(placeholder)


def _start_jvm() -> None:
    # The wrapper's own start() takes no flags, prints, and lets Ctrl-C kill the process.
    home = Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")
    has_packages = any(home.glob("packages/*/Description.props"))
    flags = [
        *_FLAGS,
        f"-Dweka.packageManager.loadPackages={str(has_packages).lower()}",
        *_heap_flag(),
    ]
    try:
        jpype.startJVM(*flags, classpath=jars(), convertStrings=True, interrupt=False)
    except (
        jpype.JVMNotFoundException,
        jpype.JVMNotSupportedException,
        OSError,
        RuntimeError,
        subprocess.SubprocessError,  # from the java that macOS has in the place of a JDK
    ) as error:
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
