"""The platforms that wheels are built for, and how the kernels are linked for each.

Zig's linker comes from PyPI, so the user needs no C compiler. It is given no source.
"""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from llvmlite import binding

# The kernels call these, and must get the ones that Python gets. Zig's own `log` rounds otherwise.
C_FUNCTIONS = ("log", "log2", "rint", "memcpy", "memmove", "memset")


@dataclass(frozen=True)
class Platform:
    tag: str
    """As in the name of a wheel."""
    triple: str
    """LLVM's name for it."""
    zig_target: str
    """Zig's name for it, with the oldest system that the tag promises to run on."""


PLATFORMS = {
    "linux-x86_64": Platform(
        "manylinux_2_17_x86_64", "x86_64-unknown-linux-gnu", "x86_64-linux-gnu.2.17"
    ),
    "linux-aarch64": Platform(
        "manylinux_2_17_aarch64", "aarch64-unknown-linux-gnu", "aarch64-linux-gnu.2.17"
    ),
    "darwin-x86_64": Platform("macosx_11_0_x86_64", "x86_64-apple-macos11.0", "x86_64-macos.11.0"),
    "darwin-arm64": Platform("macosx_11_0_arm64", "arm64-apple-macos11.0", "aarch64-macos.11.0"),
    # Code for Microsoft's own triple would need a part of Microsoft's compiler, `_fltused`.
    "win-amd64": Platform("win_amd64", "x86_64-w64-windows-gnu", "x86_64-windows-gnu"),
}


def this_platform() -> Platform:
    """Return the platform of this Python. One that is not listed gets a wheel for itself alone."""
    name = sysconfig.get_platform()
    if sys.platform == "darwin":  # A universal Python still runs as one processor.
        name = f"darwin-{platform.machine()}"
    triple = binding.get_process_triple()
    has_other_c_library = sys.platform == "linux" and platform.libc_ver()[0] != "glibc"
    if name in PLATFORMS and not has_other_c_library:
        return PLATFORMS[name]
    return Platform(re.sub("[-.]", "_", name), triple, "native")


def link(objects: Sequence[Path], symbols: Sequence[str], target: Platform, library: Path) -> None:
    """Link a library that exports the symbols. It fails if the system lacks one that they call."""
    folder = objects[0].parent
    if "windows" not in target.zig_target:
        flags = ["-dynamic", "-lc", "-fstrip", "-fno-compiler-rt", "-z", "defs"]
        flags += ["-target", target.zig_target, f"-femit-bin={library}"]
        flags += ["-install_name", library.name]  # macOS would keep the builder's folder.
        _zig(folder, "build-lib", *flags, *objects)
        return
    # Zig's `-lc` would compile a C runtime into the library, for the builder's own processor.
    (folder / "c.def").write_text(_exports("ucrtbase.dll", C_FUNCTIONS), "ascii")
    (folder / "ours.def").write_text(_exports(library.name, symbols), "ascii")
    _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", "c.def", "-l", "c.lib")
    flags = ["-lldmingw", "-dll", "-noentry", "-def:ours.def", f"-out:{library}"]
    _zig(folder, "lld-link", *flags, *objects, "c.lib")


def _exports(library: str, symbols: Sequence[str]) -> str:
    return "\n".join([f'LIBRARY "{library}"', "EXPORTS", *symbols, ""])


@cache
def _zig_cache() -> TemporaryDirectory[str]:
    """Return the folder for all links of this process. Zig takes seconds to fill it."""
    return TemporaryDirectory(ignore_cleanup_errors=True)


def _zig(folder: Path, *arguments: str | Path) -> None:
    kept = _zig_cache().name
    subprocess.run(
        [sys.executable, "-m", "ziglang", *arguments],
        cwd=folder,
        env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": kept, "ZIG_LOCAL_CACHE_DIR": kept},
        check=True,
    )
