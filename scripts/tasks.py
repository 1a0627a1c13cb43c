"""The README's two commands, for any system. Each first makes `.venv` if that is out of date.

    python scripts/tasks.py demo
    python scripts/tasks.py test

`set-up` does only that. This file runs before anything is installed, so it uses the standard
library alone.
"""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The `python3` that comes with macOS is older, and would fail on the annotations below.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"This needs Python 3.11 or later, and {sys.executable} is older.")

ROOT = Path(__file__).absolute().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
BUILT = VENV / ".built"

# Installing also compiles the jar and the kernels, so a change to their sources installs again.
_SOURCES = (
    "pyproject.toml",
    "pyweka_lpdisc/options.py",
    "pyweka_lpdisc/machine.py",
    "pyweka_lpdisc/*/kernels/*.py",
    "scripts/*.py",
    "java/**/*.java",
    "arff_data/*",
)


def demo() -> None:
    # The demo compiles and keeps what it imports, which is a small part of what pip would compile.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    set_up(["plot", "sql"], pip_flags=["--no-compile"])
    _run(PYTHON, "scripts/demo.py")


def test() -> None:
    set_up()
    _run(PYTHON, "-m", "compileall", "-q", "pyweka_lpdisc")
    _run(PYTHON, "-m", "pytest", "--numprocesses", "auto", "-m", "not long")


def set_up(extras: Sequence[str] = (), pip_flags: Sequence[str] = ()) -> None:
    """Install the libraries of these extras, or of all, and build the package at the same time."""
    installed = VENV / "-".join([".installed", *extras])
    steps = {}
    if _is_stale(installed, ["pyproject.toml"]):
        steps[installed] = [*pip_flags, *_libraries(extras)]
    if _is_stale(BUILT, _SOURCES):
        steps[BUILT] = ["--no-deps", "--editable", "."]
    if not steps:
        return
    started = time.monotonic()
    _require_jdk()
    if not shutil.which("pip", path=PYTHON.parent):
        _say("Making a Python environment in .venv.")
        _run(sys.executable, "-m", "venv", VENV)
    if installed in steps:
        _say("Installing NumPy, pandas, Weka and the other libraries.")
    if BUILT in steps:
        _say("Compiling the solver and checking it against its Python. This takes about a minute.")

    def install(mark: Path) -> None:
        _run(PYTHON, "-m", "pip", "install", "--quiet", *steps[mark])
        mark.touch()
        done = "The solver has passed its checks" if mark == BUILT else "The libraries are in place"
        _say(f"{done}, after {time.monotonic() - started:.0f} seconds.")

    with ThreadPoolExecutor() as pool:
        list(pool.map(install, steps))


def _is_stale(mark: Path, patterns: Sequence[str]) -> bool:
    changed = max(path.stat().st_mtime for pattern in patterns for path in ROOT.glob(pattern))
    return not mark.exists() or mark.stat().st_mtime < changed


def _libraries(extras: Sequence[str]) -> list[str]:
    """Return the requirements of the package with these extras, or with all if none is named."""
    import tomllib  # An older Python lacks it, and must reach the message above.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    by_extra = project["optional-dependencies"]
    del by_extra["all"]  # It only names the others.
    more = [library for extra in extras or by_extra for library in by_extra[extra]]
    return [*project["dependencies"], *more]


def _say(news: str) -> None:
    print(news, flush=True)


def _require_jdk() -> None:
    """Install Debian's JDK if there is none and we may. Otherwise say how to get one."""
    installed = runpy.run_path(str(ROOT / "pyweka_lpdisc" / "weka" / "installed_java.py"))
    if not installed["find_javac"]() and sys.platform == "linux" and shutil.which("apt-get"):
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "-n", "apt-get", "-qq"]
        if shutil.which(apt[0]) and subprocess.call([*apt, "update"]) == 0:
            subprocess.call([*apt, "install", "-y", "default-jdk-headless"])
    if not installed["find_javac"]():
        sys.exit(f"No JDK 11 or later was found. Install one ({installed['GET_JAVA']}).")


def _run(*command: str | Path) -> None:
    status = subprocess.call(command, cwd=ROOT)
    if status != 0:
        sys.exit(status)


if __name__ == "__main__":
    tasks = {"demo": demo, "test": test, "set-up": set_up}
    parser = argparse.ArgumentParser(description="Run the demo or the tests, after any set-up.")
    parser.add_argument("task", choices=tasks)
    tasks[parser.parse_args().task]()
