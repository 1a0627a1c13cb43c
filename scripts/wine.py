"""Windows builds of Python and Java from conda-forge, run under Wine on Linux.

It needs `wine` and `micromamba`. Everything that it installs goes into the folder that it is given.
Each comment below names a fault of Wine's, which Windows does not have.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pyweka_lpdisc.machine import BASELINE
from scripts.kernel_compiler import object_file
from scripts.platforms import PLATFORMS

# NumPy calls functions that Wine's C library lacks, so `ucrt` brings Microsoft's. Later Pythons
# copy files with a function that Wine 8 lacks.
_PYTHON = ("python=3.11", "ucrt")
_ENVIRONMENTS = {"python": _PYTHON, "conda": (*_PYTHON, "openjdk=17")}
_SETTINGS = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
    "LC_ALL": "C.UTF-8",
    "MPLBACKEND": "agg",
}
# These would name Linux's programs and files, or spare us an encoding that users have.
_NOT_PASSED = ("JAVA_HOME", "WEKA_HOME", "LPDISC_", "PYTHON", "DISPLAY")
# Dask waits for ever unless the clock ticks as Windows's does, 64 times a second.
_COARSE_CLOCK = """\
import functools, time
time.time = functools.partial(lambda exact: int(exact() * 64) / 64, time.time)
"""
_HOLD_THE_DESKTOP = "import ctypes; ctypes.windll.user32.GetDesktopWindow(); print(); input()"


@dataclass(frozen=True)
class Windows:
    folder: Path

    @property
    def drive(self) -> Path:
        """The folder that is `C:`."""
        return self.folder / "drive_c"

    def name(self, path: Path) -> str:
        """Return the path as Windows spells it."""
        if path.is_relative_to(self.drive):
            return "C:\\" + str(path.relative_to(self.drive)).replace("/", "\\")
        return "Z:" + str(path).replace("/", "\\")

    def start(
        self, *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        """Start a program. Python cannot start with a file as a stream, so all three are pipes."""
        words = [self.name(word) if isinstance(word, Path) else word for word in command]
        return subprocess.Popen(
            ["wine", *words],
            cwd=cwd or self.drive,
            env=self.variables() | dict(env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def variables(self) -> dict[str, str]:
        passed = {
            name: value for name, value in os.environ.items() if not name.startswith(_NOT_PASSED)
        }
        return passed | _SETTINGS | {"WINEPREFIX": str(self.folder)}


@contextmanager
def windows_in(folder: Path) -> Iterator[Windows]:
    """Install Windows in the folder if it is not there yet, and end its programs on leaving."""
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            raise FileNotFoundError(f"{program} is needed, and is not on PATH")
    windows = Windows(folder.absolute())
    ready = windows.folder / "ready"
    if not ready.exists() or ready.read_text("ascii") != str(_ENVIRONMENTS):
        _install(windows)
        ready.write_text(str(_ENVIRONMENTS), "ascii")
    # Wine's own processes keep the pipes of whichever program first needs them, so this one does.
    holder = windows.start(windows.drive / "python" / "python.exe", "-uc", _HOLD_THE_DESKTOP)
    try:
        assert holder.stdout is not None
        holder.stdout.readline()
        yield windows
    finally:
        subprocess.run(["wineserver", "--kill"], env=windows.variables(), check=False)
        holder.wait()


def _install(windows: Windows) -> None:
    shutil.rmtree(windows.folder, ignore_errors=True)
    windows.folder.mkdir(parents=True)
    for command in (["wine", "wineboot", "--init"], ["wineserver", "--wait"]):
        subprocess.run(command, env=windows.variables(), check=True)
    for name, packages in _ENVIRONMENTS.items():
        prefix = windows.drive / name
        flags = ["--quiet", "--yes", "--platform", "win-64", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", *flags, "--prefix", prefix, *packages], check=True)
        # micromamba puts pip where Linux would, and Wine then mistakes `lib` for `Lib`.
        shutil.rmtree(prefix / "lib", ignore_errors=True)
        (prefix / "Lib" / "sitecustomize.py").write_text(_COARSE_CLOCK, "ascii")
    _add_random_numbers(windows.drive / "windows" / "system32")


def _add_random_numbers(system: Path) -> None:
    """Give Wine 8 the `ProcessPrng` that Rust's code calls, as a name for its older function."""
    library = system / "bcryptprimitives.dll"
    if library.exists():
        return
    # The linker makes no library without an object file.
    nothing = system / "nothing.o"
    nothing.write_bytes(object_file("", PLATFORMS["win-amd64"].triple, BASELINE))
    export = "-export:ProcessPrng=advapi32.SystemFunction036"
    linker = [sys.executable, "-m", "ziglang", "lld-link", "-lldmingw", "-dll", "-noentry"]
    subprocess.run([*linker, export, f"-out:{library}", str(nothing)], check=True)
