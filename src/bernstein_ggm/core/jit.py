"""Numba decorators, with a disk cache that concurrent jobs and mixed clusters can share.

Numba notices edits to a kernel's own file only, and its cache index is not safe against
concurrent writers. So each module gets a cache folder named after all the source it imports,
and compiling happens under a file lock.
"""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from bernstein_ggm.core.sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast maths, but with infinities and NaN intact.
_OPTIONS = {
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    if numba.config.DISABLE_JIT:
        return function
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder() / source_digest(function.__module__))
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    compile_unlocked = dispatcher.compile

    def compile_locked(signature: Any) -> Any:
        with global_compiler_lock, _cache_lock():
            return compile_unlocked(signature)

    dispatcher.compile = compile_locked
    return cast(Function, dispatcher)


def subroutine(function: Function) -> Function:
    """Compile a function that kernels call. It is cached as part of them."""
    return cast(Function, numba.njit(**_OPTIONS)(function))


@cache
def _cache_folder() -> Path:
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path()) / "bernstein-ggm"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:  # some compute nodes cannot write to the home folder
        return Path(tempfile.mkdtemp(prefix="bernstein-ggm-"))
    return folder


@cache
def _cache_lock() -> FileLock:
    return FileLock(_cache_folder() / "compile.lock")
