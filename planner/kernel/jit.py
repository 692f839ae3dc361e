"""The three ways in which a kernel function is compiled."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

import numba

# Numba checks only a function's own file before trusting its cache, not the files it calls into.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]

# Without numba's runtime (`_nrt`) a function cannot allocate, and so skips the atomic reference
# counting of each array argument, which would cost more than the adjudication itself.
_OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
_INTERNAL = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def entry[Function: Callable[..., object]](function: Function) -> Function:
    """Called from Python, and cached on disk."""
    function.__qualname__ += f"_{_VERSION}"
    compiled = numba.njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written: each process compiles for itself.
        compiled.enable_caching()
    return cast(Function, compiled)


def routine[Function: Callable[..., object]](function: Function) -> Function:
    """Called from other kernel functions; large or rarely run."""
    return cast(Function, numba.njit(**_INTERNAL)(function))


def inline[Function: Callable[..., object]](function: Function) -> Function:
    """Called from other kernel functions, and merged into them."""
    return cast(Function, numba.njit(forceinline=True, **_INTERNAL)(function))
