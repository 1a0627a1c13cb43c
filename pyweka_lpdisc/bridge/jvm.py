"""Start the JVM once and silently, or join the one that the user has started."""

import logging
import os
import re
import threading
import zipfile
from importlib import import_module
from typing import Any

import jpype

from pyweka_lpdisc.bridge.classpath import jars
from pyweka_lpdisc.bundled import JAR
from pyweka_lpdisc.errors import WekaError

HEAP_VARIABLE = "LPDISC_MAX_HEAP"
_LEAST_HEAP_MB = 32
_FLAGS = (
    "-Djava.awt.headless=true",
    "-Dweka.packageManager.loadPackages=false",
    "-Dfile.encoding=UTF-8",
    # Naming the pure Java back ends silences the warnings about missing native ones.
    "-Dcom.github.fommil.netlib.ARPACK=com.github.fommil.netlib.F2jARPACK",
    "-Dcom.github.fommil.netlib.BLAS=com.github.fommil.netlib.F2jBLAS",
    "-Dcom.github.fommil.netlib.LAPACK=com.github.fommil.netlib.F2jLAPACK",
)

_starting = threading.Lock()
_owner_pid: int | None = None


def ensure_started() -> None:
    global _owner_pid
    with _starting:
        if _owner_pid is None:
            wrapper = _import_wrapper()
            if jpype.isJVMStarted():
                _join_running_jvm()
            else:
                _start_jvm()
            wrapper.started = True
            _owner_pid = os.getpid()
    if _owner_pid != os.getpid():
        raise WekaError("Java does not survive a fork; use threads, or the 'spawn' start method")
    if not jpype.isJVMStarted():
        raise WekaError("the JVM was stopped and cannot start again; restart Python")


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
    flags = [*_FLAGS, *_heap_flag()]
    try:
        jpype.startJVM(*flags, classpath=jars(), convertStrings=True, interrupt=False)
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError) as error:
        raise WekaError(
            "Java 11 or later is needed and could not be started. Install it (on Debian or "
            "Ubuntu: sudo apt-get install default-jdk-headless), or point JAVA_HOME at it. "
            f"The cause: {error}"
        ) from None


def _heap_flag() -> list[str]:
    size = os.environ.get(HEAP_VARIABLE)
    if not size:
        return []
    # A JVM that dislikes this flag ends the whole process, so check it first.
    parts = re.fullmatch(r"([0-9]{1,6})([mg])", size.lower())
    if not parts or int(parts[1]) * (1024 if parts[2] == "g" else 1) < _LEAST_HEAP_MB:
        raise WekaError(f"{HEAP_VARIABLE} must be like 512m or 8g, at least {_LEAST_HEAP_MB}m")
    return [f"-Xmx{size}"]


def _join_running_jvm() -> None:
    """Add our jar, and tell Weka's class loader manager, which creates and deserializes by name."""
    jpype.addClassPath(jars()[0])
    try:
        managers = jpype.JClass("weka.core.WekaPackageClassLoaderManager")
    except TypeError:
        raise WekaError(
            "a JVM is running without Weka; start it with weka.core.jvm.start"
        ) from None
    lookup = managers.class_.getDeclaredField("m_classBasedClassLoaderLookup")
    lookup.setAccessible(True)
    loaders = lookup.get(managers.getWekaPackageClassLoaderManager())
    with zipfile.ZipFile(JAR) as jar:
        for entry in jar.namelist():
            if entry.endswith(".class"):
                name = entry.removesuffix(".class").replace("/", ".")
                loaders.put(name, jpype.JClass(name).class_.getClassLoader())
