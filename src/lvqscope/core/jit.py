"""The one way that this package compiles a loop.

Numba keeps the machine code on disk (`cache=True`). Left to itself, that is unsafe in four ways:

- It does not notice an edit to a callee or a constant in another file. So a kernel's files are named by a
  digest of every source that it may depend on, and of the processor.
- It numbers a kernel's signatures through an unlocked index, so jobs that start together can store two under
  one number. So they take turns, under a file lock.
- It fails if it cannot write. So where there is no room, each process compiles for itself.
- It fails at every start on a file that a power cut or a copy has left short. So those are deleted.
"""

import ast
import hashlib
import inspect
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from llvmlite import binding as llvm
from numba.core import event
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise; infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
_PLATFORM = f"{llvm.get_host_cpu_name()} {numba.__version__} {np.__version__} {sorted(_FAST_MATH)}"
_ROOM_BYTES = 1 << 20  # more than the largest kernel's machine code
_LOCK_NAME = "lvqscope.lock"

_cached_kernels: set[Any] = set()


def kernel(function: Function) -> Function:
    """Compile `function` with Numba on its first call, and keep the machine code on disk if possible."""
    return _compiled(function)


def tight_kernel(function: Function) -> Function:
    """A `kernel` that is inlined into the kernels that call it."""
    return _compiled(function, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_digest(function.__module__)}"  # Numba names the files after this
    # Numba raises RuntimeError if it finds no folder to write to.
    with suppress(RuntimeError, OSError):
        compiled = numba.njit(cache=True, **_OPTIONS, **options)(function)
        if not is_jitted(compiled):  # under NUMBA_DISABLE_JIT
            return function
        _prepare(compiled.stats.cache_path)
        _cached_kernels.add(compiled)
        return cast(Function, compiled)
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


def _digest(module: str) -> str:
    """Of the platform, the module's source, and all that it imports from its package, at any remove."""
    package, names = module.partition(".")[0], [module]
    digest = hashlib.sha256(_PLATFORM.encode())
    for name in names:  # grows as it is read
        source = Path(inspect.getfile(sys.modules[name])).read_bytes()
        digest.update(source)
        own = (each for each in _imports(source) if each.startswith(f"{package}.") and each in sys.modules)
        names += [each for each in own if each not in names]
    return digest.hexdigest()[:16]


@cache
def _imports(source: bytes) -> list[str]:
    """The names that this source imports at its top. Not all of them are modules."""
    names = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    return sorted(names)


@cache
def _prepare(folder: str) -> None:
    """Delete what is cut short. Raise OSError if the folder cannot be locked or is full."""
    with FileLock(Path(folder, _LOCK_NAME)), tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(os.urandom(_ROOM_BYTES))  # only a real write shows a spent quota
        for file in Path(folder).glob("*.nb[ci]"):
            if not _is_whole(file):
                file.unlink()


def _is_whole(file: Path) -> bool:
    with file.open("rb") as content:
        content.seek(max(file.stat().st_size - 1, 0))
        return content.read() == pickle.STOP


class _StoreInTurn(event.Listener, threading.local):
    """Numba stores a kernel after compiling it and before it frees its compiler. This locks for that time."""

    def __init__(self) -> None:
        self._held = ExitStack()

    def on_start(self, _: event.Event) -> None:
        pass

    def on_end(self, ended: event.Event) -> None:
        if ended.kind == "numba:compiler_lock":
            self._held.close()
        elif (compiled := ended.data["dispatcher"]) in _cached_kernels:
            self._held.enter_context(FileLock(Path(compiled.stats.cache_path, _LOCK_NAME)))


_listener = _StoreInTurn()
event.register("numba:compile", _listener)
event.register("numba:compiler_lock", _listener)
