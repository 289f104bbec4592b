"""How numba kernels are compiled."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

Array = NDArray[Any]
Arrays = dict[str, Array]
Scalar = Any  # a number whose width matters, which Python's types cannot say
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Not all of fastmath: NaN stands for an unknown value, so tests for it must survive.
_REORDERING = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: _Function) -> _Function:
    """Compile on first call and cache on disk."""
    compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_REORDERING)(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        # numba looks only at a kernel's own file, and would keep stale copies of what it calls in others.
        index = compiled._cache._cache_file
        index._source_stamp = index._source_stamp, _sources_digest()
        compiled.compile = _in_turn(compiled.compile, Path(compiled.stats.cache_path, f"{function.__name__}.lock"))
    return cast(_Function, compiled)


def inner_kernel(function: _Function) -> _Function:
    """For a kernel that only kernels call. It is cached with them, and compiles sooner without Python wrappers.

    Unless it is inlined, the process that compiled it calls another copy than later ones do, which rounds differently.
    """
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(_Function, numba.njit(error_model="numpy", fastmath=_REORDERING, **options)(function))


@cache
def _sources_digest() -> str:
    files = sorted(path for part in ("models", "spec") for path in (Path(__file__).parent / part).rglob("*.py"))
    return xxh3_64_hexdigest(b"".join(path.read_bytes() for path in files))


def _in_turn(compile_or_load: Callable[[Any], Any], lock: Path) -> Callable[[Any], Any]:
    """Of processes that start together on a cold cache, one compiles a kernel and the others load it."""

    def locked(signature: Any) -> Any:
        # numba's own lock comes first, or two threads could each hold one.
        with global_compiler_lock, FileLock(lock):
            return compile_or_load(signature)

    return locked
