"""How the hot loops are compiled: on first use, and once for each version of their source."""

import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Indices = NDArray[np.int64]
Labels = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
_SOURCES = (file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = zlib.crc32(b"".join(source for source in _SOURCES if b"kernel" in source))


class _Notice(event.Listener):  # type: ignore[misc]
    """Says when numba has to compile, which takes seconds. Loading from its cache is no such event."""

    has_cache = True
    _depth = 0

    def on_start(self, compiling: Any) -> None:
        self._depth += 1
        if self._depth == 1 and compiling.data["dispatcher"].py_func.__module__.startswith("verify."):
            logging.getLogger("calverify").info("compiling numerical code, which is done once after an install")
            if not self.has_cache:
                logging.getLogger("calverify").warning(
                    "compiled code cannot be kept, so each run compiles: set NUMBA_CACHE_DIR to a folder"
                )

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            logging.getLogger("calverify").info("working")


_NOTICE = _Notice()
event.register("numba:compile", _NOTICE)


def kernel(function: Function) -> Function:
    """Compiles a function, in which a division by zero gives an infinity."""
    # numba's cache notices a change to the function's own file, but not to the file of one that it calls.
    function.__qualname__ += f"_{_VERSION:08x}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        _NOTICE.has_cache = False
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inner_kernel(function: Function) -> Function:
    """A part of a kernel. It compiles sooner because it has no entry from Python, which must never call it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
