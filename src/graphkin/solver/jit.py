"""How kernels are compiled and cached, and how they call back into Python.

`kernel` marks a function that Python calls; it is cached on disk and releases the GIL. `builder` marks one that only
kernels call and that allocates arrays; `inner` one that allocates nothing, so it pays for no reference counts; and
`inlined` a tiny inner one.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba import config, njit, types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from graphkin.solver.budget import LEFT, OWNER, STOPPED, UNTIL_POLL, VISITS_PER_POLL

_PRIVATE: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
builder: Callable[[Callable[..., Any]], Any] = njit(**_PRIVATE)
inner: Callable[[Callable[..., Any]], Any] = njit(_nrt=False, **_PRIVATE)
inlined: Callable[[Callable[..., Any]], Any] = njit(_nrt=False, forceinline=True, **_PRIVATE)


def record(fields: list[tuple[str, str]]) -> np.dtype:
    """The type of an array whose items have these fields as attributes, also with NUMBA_DISABLE_JIT=1."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on its first call, and keep the result beside the package or in the user's cache folder."""
    compiled: Any = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not config.DISABLE_JIT:
        with suppress(RuntimeError):  # nowhere to write: compile in every process
            compiled._cache = _KernelCache(function)
    return compiled


class _KernelCache(FunctionCache):
    """Numba's cache, which by itself would miss a change to a function that the kernel calls in another file."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        self._cache_file._source_stamp = _source_hash()
        # The base class first loads Numba's whole compiler, which takes longer than a small search. Machine code
        # that is already compiled needs only the memory allocator.
        rtsys.initialize(target_context)
        loaded = self._load_overload(sig, target_context)
        if loaded is None:
            _announce_compiling()
        return loaded


@cache
def _source_hash() -> str:
    sources = (file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


@cache
def _announce_compiling() -> None:
    print("graphkin: compiling a solver; this happens once for each and takes some seconds", file=sys.stderr)


@intrinsic
def _poll(typing_context: Any, address: Any) -> Any:
    """Call `poll` on the Budget at `address`, holding the GIL meanwhile, and pass on what it raises."""

    def generate(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(code)
        gil = python.gil_ensure()
        result = python.call_method(code.inttoptr(arguments[0], python.pyobj), "poll")
        failed = cgutils.is_null(code, result)
        python.decref(result)
        python.gil_release(gil)
        with code.if_then(failed, likely=False):
            context.call_conv.return_exc(code)
        return context.get_dummy_value()

    return types.none(types.int64), generate


if config.DISABLE_JIT:
    import ctypes

    def _poll(address: int) -> None:
        ctypes.cast(int(address), ctypes.py_object).value.poll()


@inner
def spend(meter: np.ndarray, visits: int) -> bool:
    """Charge work to a Budget's meter, and say whether the search may go on."""
    meter[LEFT] -= visits
    meter[UNTIL_POLL] -= visits
    if meter[UNTIL_POLL] <= 0:
        meter[UNTIL_POLL] = VISITS_PER_POLL
        _poll(meter[OWNER])
    return meter[LEFT] > 0 and meter[STOPPED] == 0
