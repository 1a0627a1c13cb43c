"""Build the kernels' libraries, and keep them only if they pass their checks.

There is a library for the platform's baseline and for each vector level that this processor runs.
A level that it lacks could not be checked, and so is not built.
"""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pyweka_lpdisc.machine import DECLARED, Kernel, library_path, processor_levels
from scripts.kernel_checks import check_libraries, use_every_kernel
from scripts.kernel_compiler import compiled_variants, object_file
from scripts.platforms import Platform, link, this_platform


def build_kernels(folder: Path) -> None:
    build_checked(DECLARED, use_every_kernel, folder)


def build_checked(
    kernels: Sequence[Kernel[..., object]], use_them: Callable[[], None], folder: Path
) -> None:
    """Put libraries in the folder, but only if every variant has given what its Python gives."""
    code = compile_kernels(kernels)
    with TemporaryDirectory() as drafts:
        paths = {level: library_path(level, Path(drafts)) for level in processor_levels()}
        for level, path in paths.items():
            build_library(code, this_platform(), level, path)
        check_libraries(paths, code.keys(), use_them)
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths.values():
            shutil.copy(path, folder)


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
