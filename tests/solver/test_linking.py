"""The kernels are emitted and linked for every platform. Here they are read, and not run."""

import ctypes
import platform
import sys
import sysconfig
from itertools import product

import numpy as np
import pytest
from packaging import tags

from pyweka_lpdisc import LPDiscretizer, machine
from pyweka_lpdisc.machine import BASELINE
from tests.binaries import (
    avx_instructions,
    exported_and_missing,
    headers,
    needed_libraries,
    needs_llvm,
)

# The format of the file, the libraries that it may need, and what says how old a system may be.
EXPECTED = {
    "linux-x86_64": ("elf64-x86-64", {"libc.so.6", "libm.so.6"}, ["GLIBC_2.2.5"]),
    "linux-aarch64": ("elf64-littleaarch64", {"libc.so.6", "libm.so.6"}, ["GLIBC_2.17"]),
    "darwin-x86_64": ("mach-o 64-bit x86-64", {"/usr/lib/libSystem.B.dylib"}, ["minos 11.0"]),
    # Apple silicon loads only code that is signed.
    "darwin-arm64": (
        "mach-o arm64",
        {"/usr/lib/libSystem.B.dylib"},
        ["minos 11.0", "LC_CODE_SIGNATURE"],
    ),
    "win-amd64": ("coff-x86-64", {"ucrtbase.dll"}, []),
}
FROM_THE_SYSTEM = {
    "log",
    "log2",
    "rint",
    "memcpy",
    "memmove",
    "memset",
    "bzero",
    "dyld_stub_binder",
}
FROM_THE_LINKER = {"mh_dylib_header", "dso_handle"}


@pytest.fixture(scope="module")
def code():
    from scripts.kernels import compile_all

    return compile_all()


def linked(code, name, level, folder):
    from scripts.kernels import build_library
    from scripts.platforms import PLATFORMS

    library = folder / f"{level}.so"
    build_library(code, PLATFORMS[name], level, library)
    return library


@needs_llvm
@pytest.mark.long
@pytest.mark.parametrize("name", EXPECTED)
def test_a_library_exports_the_kernels_and_needs_only_the_c_library(name, code, tmp_path):
    file_format, libraries, marks = EXPECTED[name]
    is_x86 = "x86" in file_format
    for level in [BASELINE, "x86-64-v3", "x86-64-v4"] if is_x86 else [BASELINE]:
        library = linked(code, name, level, tmp_path)
        exported, missing = exported_and_missing(library)
        assert exported - FROM_THE_LINKER == set(code)
        assert {"log"} <= missing <= FROM_THE_SYSTEM
        assert needed_libraries(library) == libraries
        assert all(mark in headers(library) for mark in [f"file format {file_format}", *marks])
        assert bytes(tmp_path) not in library.read_bytes()
        if is_x86:
            assert bool(avx_instructions(library)) == (level != BASELINE)


@pytest.mark.long
@pytest.mark.parametrize("name", EXPECTED)
def test_a_call_that_no_system_answers_does_not_link(name, tmp_path, capfd):
    code = "declare void @of_numba()\ndefine void @ours() {\ncall void @of_numba()\nret void\n}"
    with pytest.raises(Exception, match="non-zero exit status"):
        linked({"ours": code}, name, BASELINE, tmp_path)
    assert "of_numba" in capfd.readouterr().err


def test_pip_takes_this_platforms_tag():
    from scripts.platforms import this_platform

    assert tags.Tag("py3", "none", this_platform().tag) in set(tags.sys_tags())


@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
@pytest.mark.parametrize("built_for", ["macosx-10.9-universal2", "macosx-15.0-{}"])
def test_pip_on_any_mac_since_11_takes_its_tag(built_for, processor, monkeypatch):
    from scripts.platforms import this_platform

    with monkeypatch.context() as on_a_mac:
        on_a_mac.setattr(sys, "platform", "darwin")
        on_a_mac.setattr(sysconfig, "get_platform", lambda: built_for.format(processor))
        on_a_mac.setattr(platform, "machine", lambda: processor)
        tag = this_platform().tag
    for version in (11, 15, 26):
        assert tag in tags.mac_platforms((version, 0), processor)


@pytest.mark.long
def test_every_level_gives_the_same_cuts(code, tmp_path, monkeypatch):
    from scripts.kernels import build_library
    from scripts.platforms import this_platform

    random = np.random.default_rng(0)
    y = random.integers(0, 4, 3000)
    X = random.normal(size=(3000, 3)) + y[:, None] / 3

    def all_cuts():
        fits = product(["cami", "inconsistency", "squared_error", "poisson"], [300, 3000])
        return [LPDiscretizer(objective, 9).fit(X[:n], y[:n]).cuts_ for objective, n in fits]

    best = all_cuts()
    for level in machine.processor_levels()[:-1]:
        path = tmp_path / f"{level}.so"
        build_library(code, this_platform(), level, path)
        monkeypatch.setattr(machine, "best_library", lambda path=path: ctypes.CDLL(str(path)))
        assert all_cuts() == best
