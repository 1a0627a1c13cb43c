"""A fork has a copy of the JVM without its threads, so any call into it may hang.

The package imports this at once, to notice a fork whoever has started the JVM.
"""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

lost_jvm = False


def _has_jvm() -> bool:
    return "jpype" in sys.modules and bool(sys.modules["jpype"].isJVMStarted())


def _disown_jvm() -> None:
    global lost_jvm
    if _has_jvm():
        import jpype.config

        lost_jvm = True
        # JPype would call Java at exit, and whenever Python collects garbage.
        jpype.config.onexit = False
        gc.callbacks[:] = [call for call in gc.callbacks if call.__module__ != "_jpype"]


def _was_forked_earlier() -> bool:
    """Return whether this process was forked from one with a JVM.

    Only Linux tells: a live JVM has threads of its own.
    """
    with suppress(OSError):
        names = [path.read_text() for path in Path("/proc/self/task").glob("*/comm")]
        return bool(names) and not any(name.startswith(("VM Thread", "JIT ")) for name in names)
    return False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_jvm)
if _has_jvm() and _was_forked_earlier():
    _disown_jvm()
