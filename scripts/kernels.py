"""Build the kernels' libraries, and keep them only if they pass their checks.

Run as `python -m scripts.kernels SHARE N`, it prints the code of one of N shares of the kernels.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pyweka_lpdisc.machine import DECLARED, Kernel, library_path
from scripts.kernel_checks import calls_in_python, check_libraries, use_every_kernel
from scripts.kernel_compiler import compiled_variants, object_file
from scripts.platforms import Platform, link, this_platform

# The slowest kernel has so many variants.
_MOST_PROCESSES = 4


def build_kernels(levels: Sequence[str], folder: Path) -> None:
    """Build a library of all kernels for each level, which this processor must run."""
    build_checked(compile_all(), use_every_kernel, levels, folder)


def build_checked(
    code: Mapping[str, str], use_them: Callable[[], None], levels: Sequence[str], folder: Path
) -> None:
    """Put libraries in the folder, but only if every variant has given what its Python gives."""
    with TemporaryDirectory() as drafts, ThreadPoolExecutor(1) as pool:
        calls = pool.submit(calls_in_python, use_them)  # It has a core to itself meanwhile.
        paths = {level: library_path(level, Path(drafts)) for level in levels}
        for level, path in paths.items():
            build_library(code, this_platform(), level, path)
        check_libraries(paths, code.keys(), calls.result())
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths.values():
            shutil.copy(path, folder)


def compile_all() -> dict[str, str]:
    """Compile the package's kernels in several processes, since Numba uses only one core."""
    n_shares = min(os.cpu_count() or 1, _MOST_PROCESSES)

    def compile_share(share: int) -> dict[str, str]:
        command = [sys.executable, "-m", "scripts.kernels", str(share), str(n_shares)]
        root = Path(__file__).parent.parent
        return dict(json.loads(subprocess.check_output(command, cwd=root)))

    with ThreadPoolExecutor(n_shares) as pool:
        shares = list(pool.map(compile_share, range(n_shares)))
    return dict(sorted(item for share in shares for item in share.items()))


def _share_of_kernels(share: int, n_shares: int) -> list[Kernel[..., object]]:
    """Deal out the variants. Like ones go together, so that they compile their helpers once."""
    several = [kernel for kernel in DECLARED if len(kernel.variants) > 1]
    single = [kernel for kernel in DECLARED if len(kernel.variants) == 1]
    dealt = [replace(kernel, variants=kernel.variants[share::n_shares]) for kernel in several]
    return dealt + single[share::n_shares]


def compile_kernels(kernels: Sequence[Kernel[..., object]]) -> dict[str, str]:
    """Return each variant's code in LLVM's language, by its symbol."""
    return dict(variant for kernel in kernels for variant in compiled_variants(kernel))


def build_library(code: Mapping[str, str], target: Platform, level: str, path: Path) -> None:
    """Write one library, for any of the platforms. Nothing is checked here."""
    with TemporaryDirectory() as scratch:
        objects = []
        for number, text in enumerate(code.values()):
            objects.append(Path(scratch, f"{number}.o"))
            objects[-1].write_bytes(object_file(text, target.triple, level))
        link(objects, list(code), target, path)


if __name__ == "__main__":
    gc.set_threshold(200_000)  # Numba makes many objects, and little garbage.
    json.dump(compile_kernels(_share_of_kernels(*map(int, sys.argv[1:]))), sys.stdout)
