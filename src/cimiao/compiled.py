"""How kernels are compiled and cached."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Kernel = Any  # A compiled function takes arrays and numbers that Python's types do not describe.
KERNEL_SOURCES = ("compiled.py", "corpus/characters.py", "lattice/*.py", "lexicon/keys.py", "lexicon/table.py")


@cache
def source_state(folder: Path) -> int:
    """A checksum of the files whose steps and constants a kernel in `folder` may have compiled into it."""
    shared = (path for pattern in KERNEL_SOURCES for path in sorted(Path(__file__).parent.glob(pattern)))
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    own = (text for text in sources if b"cimiao.compiled" in text or b"numba" in text)
    return zlib.crc32(b"".join([*map(Path.read_bytes, shared), *own]))


class KernelCache(FunctionCache):
    """Numba's disk cache, with three changes.

    It notices a change to a step in another file. It compiles again where its files cannot be read. And it loads a
    kernel without first importing Numba's compiler, which would be a third of the time that a short command takes.
    """

    def _index_key(self, *arguments: Any) -> Any:
        state = source_state(Path(self._py_func.__code__.co_filename).parent)
        return super()._index_key(*arguments), state, os.environ.get("NUMBA_BOUNDSCHECK")

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except OSError:
            return None
        except (EOFError, UnpicklingError):  # A crash of the machine can leave a file cut short.
            try:
                self.flush()
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # A full disk only means compiling again next time.
            super().save_overload(signature, compiled)


def compile_with(function: Callable[..., Any], **options: Any) -> Kernel:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return njit(**options)(function)


def kernel(function: Callable[..., Any], nogil: bool = True) -> Kernel:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where that can be written."""
    compiled = compile_with(function, nogil=nogil)
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return compiled


def brief_kernel(function: Callable[..., Any]) -> Kernel:
    """A kernel that is over sooner than the GIL could change hands."""
    return kernel(function, nogil=False)


def step(function: Callable[..., Any]) -> Kernel:
    """Compile a function that only kernels call. It cannot allocate, so it need not count references to arrays."""
    return compile_with(function, no_cpython_wrapper=True, _nrt=False, forceinline=True)


def allocating_step(function: Callable[..., Any]) -> Kernel:
    return compile_with(function, no_cpython_wrapper=True)


def loose_step(function: Callable[..., Any]) -> Kernel:
    """A step whose floating-point sums may be reordered, and so vectorised.

    Unless it is inlined, a kernel just compiled and one loaded from the cache call copies that round differently.
    """
    return compile_with(function, no_cpython_wrapper=True, _nrt=False, fastmath=True, forceinline=True)
