"""The library for Linux on Arm runs under qemu-user, in Debian's Python for Arm.

It needs Debian's packages `qemu-user` and `mmdebstrap`.
"""

import shutil
import sys

import pytest

from pyweka_lpdisc.machine import BASELINE, library_path
from scripts.kernels import build_library, compile_all
from scripts.platforms import PLATFORMS
from tests.emulated.solved import SOLVE_AND_PRINT
from tests.support import ROOT, run, run_python

CHECK = """
import platform, sys
from pyweka_lpdisc.machine import BASELINE, library_path
from scripts.kernel_checks import calls_in_python, check_libraries, use_every_kernel
check_libraries({BASELINE: library_path(BASELINE)}, sys.argv[1:], calls_in_python(use_every_kernel))
print(platform.machine())
"""


@pytest.fixture(scope="module")
def code():
    return compile_all()


@pytest.fixture(scope="module")
def arm_python(code, tmp_path_factory):
    """Runs code beside a copy of the package, whose only library is the one for Arm."""
    folder = tmp_path_factory.mktemp("arm")
    system, packages = folder / "system", folder / "packages"
    debian = ["--variant=extract", "--architectures=arm64", "--include=python3,libstdc++6"]
    run("mmdebstrap", *debian, "--skip=check/qemu", "bookworm", system)
    wheels = ["--platform=manylinux_2_28_aarch64", "--python-version=3.11", "--only-binary=:all:"]
    wheels += ["--platform=manylinux2014_aarch64", f"--target={packages}", "--no-compile"]
    needed = ["lazy-loader", "msgspec", "numpy", "pandas", "rich"]
    run(sys.executable, "-m", "pip", "install", *wheels, *needed)
    for name in ("pyweka_lpdisc", "scripts"):
        shutil.copytree(ROOT / name, packages / name, ignore=shutil.ignore_patterns("*.so"))
    library = library_path(BASELINE, packages / "pyweka_lpdisc/resources/kernels")
    build_library(code, PLATFORMS["linux-aarch64"], BASELINE, library)

    def python(*arguments):
        emulated = ["qemu-aarch64", "-L", system, system / "usr/bin/python3.11"]
        return run(*emulated, "-c", *arguments, cwd=packages).stdout

    return python


def test_every_kernel_gives_what_its_python_gives(arm_python, code):
    assert arm_python(CHECK, *code) == "aarch64\n"


def test_the_cuts_are_those_of_this_machine(arm_python):
    assert arm_python(SOLVE_AND_PRINT) == run_python(SOLVE_AND_PRINT).stdout
