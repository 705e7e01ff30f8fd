"""How kernels are compiled.

A cached kernel goes stale, unnoticed by Numba, when a step that it calls from another file changes. Installing
rewrites every file, so only people who edit the source meet this: see docs/development.md.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit

Kernel = Any  # A compiled function takes arrays and numbers that Python's types do not describe.


def compile_with(function: Callable[..., Any], **options: Any) -> Kernel:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return njit(**options)(function)


def kernel(function: Callable[..., Any]) -> Kernel:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where that can be written."""
    compiled = compile_with(function, nogil=True)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def step(function: Callable[..., Any]) -> Kernel:
    """Compile a function that only kernels call. It cannot allocate, so it need not count references to arrays."""
    return compile_with(function, no_cpython_wrapper=True, _nrt=False)


def allocating_step(function: Callable[..., Any]) -> Kernel:
    return compile_with(function, no_cpython_wrapper=True)


def loose_step(function: Callable[..., Any]) -> Kernel:
    """A step whose floating-point sums may be reordered, and so vectorised."""
    return compile_with(function, no_cpython_wrapper=True, _nrt=False, fastmath=True)
