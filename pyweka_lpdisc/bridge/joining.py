"""Add our jar to a JVM that someone else has started."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

import jpype

from pyweka_lpdisc.errors import WekaError

# Places in the function tables of the JNI and JVMTI standards, from 0.
_GET_ENV = 6
_ADD_TO_SYSTEM_CLASS_LOADER_SEARCH = 150
_JVMTI_1_2 = 0x30010200


def add_jar(jar: Path) -> None:
    """Weka creates, copies and loads classes by name, so ours must be in the loader of its own."""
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
    """Java has no method for this, but its native tool interface has."""
    library = ctypes.CDLL("jvm" if sys.platform == "win32" else None)
    machine, tools = ctypes.c_void_p(), ctypes.c_void_p()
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
