"""Declare kernels, and call the machine code that the build has made of them.

A kernel is plain Python whose annotations give its types. `scripts/kernels.py` compiles it into a
shared library, as the C function `int32 symbol(void *arguments, void *results)`. Each argument is
a word of 8 bytes, and an array is its address followed by its shape. The symbol spells out the
types, so no call can reach code that was compiled for others.
"""

import ctypes
import hashlib
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T", bound=tuple[object, ...])
F = TypeVar("F", bound=Callable[..., object])

Variant = Mapping[str, object]
"""The one type to take for each field that is declared with several."""


KERNELS = Path(__file__).parent / "resources" / "kernels"

BASELINE = "baseline"
# From the lowest level up, with the names by which older versions of NumPy report each.
_VECTOR_LEVELS = {"x86-64-v3": {"AVX2", "FMA3", "F16C"}, "x86-64-v4": {"AVX512_SKX"}}
_NO_BYTES = ctypes.c_char * 0
_Results = ctypes.c_char * 32
_ONLY_PLAIN_ARRAYS = "a kernel takes only aligned, writable arrays in C's order"
_RESULT_FORMATS: dict[object, str] = {
    None: "",
    bool: "?",
    int: "q",
    float: "d",
    tuple[int, int]: "qq",
}


@dataclass(frozen=True)
class ArrayType:
    """An array that is aligned, writable and in C's order."""

    dtype: np.dtype[np.generic]
    ndim: int

    @property
    def code(self) -> str:
        return f"{self.dtype.kind}{self.dtype.itemsize}x{self.ndim}"


Floats1D = Annotated[Floats, ArrayType(np.dtype(np.float64), 1)]
Floats2D = Annotated[Floats, ArrayType(np.dtype(np.float64), 2)]
Floats3D = Annotated[Floats, ArrayType(np.dtype(np.float64), 3)]
Ints1D = Annotated[Ints, ArrayType(np.dtype(np.int64), 1)]
Ints2D = Annotated[Ints, ArrayType(np.dtype(np.int64), 2)]
SmallInts1D = Annotated[NDArray[np.int32], ArrayType(np.dtype(np.int32), 1)]
SmallInts2D = Annotated[NDArray[np.int32], ArrayType(np.dtype(np.int32), 2)]
Shorts2D = Annotated[NDArray[np.uint16], ArrayType(np.dtype(np.uint16), 2)]
Singles1D = Annotated[NDArray[np.float32], ArrayType(np.dtype(np.float32), 1)]
Singles2D = Annotated[NDArray[np.float32], ArrayType(np.dtype(np.float32), 2)]
Bytes2D = Annotated[NDArray[np.uint8], ArrayType(np.dtype(np.uint8), 2)]
Masks1D = Annotated[NDArray[np.uint8], ArrayType(np.dtype(np.uint8), 1)]


class KernelError(RuntimeError):
    """The machine code is missing, does not suit a call, or has failed."""


@dataclass(frozen=True)
class Kernel(Generic[P, R]):
    python: Callable[P, R]
    variants: Sequence[Variant]

    @cached_property
    def name(self) -> str:
        module = self.python.__module__.rpartition(".")[2]
        return f"{module}_{self.python.__name__.lstrip('_')}"

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        return self.run_in(best_library(), arguments)

    def symbol(self, arguments: tuple[object, ...]) -> str:
        return f"{self.name}_{_pack(arguments, [])}"

    def run_in(self, library: ctypes.CDLL, arguments: tuple[object, ...]) -> R:
        words: list[bytes] = []
        types = _pack(arguments, words)
        function = getattr(library, f"{self.name}_{types}", None)
        if function is None:
            raise KernelError(f"the kernel {self.name} is not declared for the types {types}")
        results = _Results()
        status = function(b"".join(words), results)
        if status != 0:
            raise KernelError(f"the kernel {self.name} failed with status {status}")
        values = struct.unpack_from(_RESULT_FORMATS[self.python.__annotations__["return"]], results)
        return cast(R, values[0] if len(values) == 1 else values or None)


DECLARED: list[Kernel[..., object]] = []
HELPERS: list[Callable[..., object]] = []


def kernel(variants: Sequence[Variant] = ({},)) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Mark a function that Python calls, by position. It is compiled once for each variant."""

    def declare(function: Callable[P, R]) -> Kernel[P, R]:
        declared = Kernel(function, variants)
        DECLARED.append(cast(Kernel[..., object], declared))
        return declared

    return declare


def inlined(function: F) -> F:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


class _Packed:
    """A named tuple that knows its words. A copy has other addresses, and so is a plain one."""

    @cached_property
    def words_and_code(self) -> tuple[bytes, str]:
        words: list[bytes] = []
        code = _pack(tuple(cast(tuple[object, ...], self)), words)
        return b"".join(words), code

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[object, ...]]:
        return type(self).__bases__[1], tuple(cast(tuple[object, ...], self))


def packed_once(value: T) -> T:
    """Return an equal named tuple that is quicker to pass, for one that goes into many calls."""
    return cast(T, _packed_type(type(value))(*value))


@cache
def _packed_type(plain: type) -> type:
    return type(plain.__name__, (_Packed, plain), {})


def _pack(value: object, words: list[bytes]) -> str:
    """Append the value's words, and return the code of its type."""
    if isinstance(value, _Packed):
        packed, code = value.words_and_code
        words.append(packed)
        return code
    if isinstance(value, np.ndarray):
        if not value.flags.carray:
            raise KernelError(_ONLY_PLAIN_ARRAYS)
        layout, code = _layout_and_code(value.dtype, value.ndim)
        # This is a few times quicker than `value.ctypes.data`, which tells in a small call.
        address = ctypes.addressof(_NO_BYTES.from_buffer(cast(bytearray, value)))
        words.append(layout.pack(address, *value.shape))
        return code
    if isinstance(value, tuple):
        return "T" + "".join([_pack(part, words) for part in value]) + "E"
    if isinstance(value, float):
        words.append(struct.pack("d", value))
        return "F"
    if isinstance(value, int | np.integer):
        words.append(struct.pack("q", value))
        return "I"
    if value is None:
        return "N"
    raise KernelError(f"a kernel takes no {type(value).__name__}")


@cache
def _layout_and_code(dtype: np.dtype[np.generic], ndim: int) -> tuple[struct.Struct, str]:
    if not dtype.isnative:
        raise KernelError(_ONLY_PLAIN_ARRAYS)
    return struct.Struct(f"Q{ndim}q"), ArrayType(dtype, ndim).code


def processor_levels() -> list[str]:
    """Return the levels of instructions that this processor runs, from the lowest up."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    features = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    levels = [BASELINE]
    for level, older_names in _VECTOR_LEVELS.items():
        if f"X86_V{level[-1]}" in features or older_names <= features:
            levels.append(level)
    return levels


def library_path(level: str, folder: Path = KERNELS) -> Path:
    """Return the path of the kernels' library for this level.

    The name has a digest of the kernels' source, so that code which is stale is never run.
    """
    sources = [Path(__file__), *sorted(Path(__file__).parent.glob("*/kernels/*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return folder / f"{level}-{digest[:16]}.so"


@cache
def best_library() -> ctypes.CDLL:
    for level in reversed(processor_levels()):
        path = library_path(level)
        if path.exists():
            return ctypes.CDLL(str(path))
    raise KernelError(
        "the kernels have not been built from this source; install the package with 'pip install .'"
    )
