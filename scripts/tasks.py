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
from pathlib import Path

# The `python3` that comes with macOS is older, and would fail on the annotations below.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"This needs Python 3.11 or later, and {sys.executable} is older.")

ROOT = Path(__file__).absolute().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
READY = VENV / ".ready"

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
    set_up()
    _run(PYTHON, "scripts/demo.py")


def test() -> None:
    set_up()
    _run(PYTHON, "-m", "compileall", "-q", "pyweka_lpdisc")
    _run(PYTHON, "-m", "pytest", "--numprocesses", "auto", "-m", "not long")


def set_up() -> None:
    changed = max(path.stat().st_mtime for pattern in _SOURCES for path in ROOT.glob(pattern))
    if READY.exists() and READY.stat().st_mtime >= changed:
        return
    _require_jdk()
    print("Installing into .venv, which takes a few minutes.", flush=True)
    if not shutil.which("pip", path=PYTHON.parent):
        _run(sys.executable, "-m", "venv", VENV)
    _run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev,test,all]")
    READY.touch()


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
