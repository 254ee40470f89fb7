"""The one way that this package compiles a loop.

Numba chooses where machine code is kept (NUMBA_CACHE_DIR, else `__pycache__`, else the user's cache
folder), but its way of storing it there is replaced, because it is unsafe for jobs that start together.
Numba numbers its data files through an unlocked index, so two kinds of processor can claim the same
number. It writes that index before the data, so another job can load the code of an older source. It
fails if it cannot write. And it does not notice an edit to a kernel that is called from another file.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, serialize
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise; infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": _FAST_MATH,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_CONSTANT_TYPES = (int, float, str, tuple, np.generic, np.ndarray)

# Read on import, since a file may be edited while a job runs.
_OWN_SOURCE = Path(__file__).read_bytes()
_sources: dict[Any, bytes] = {}


def kernel(function: Function) -> Function:
    """Compile `function` with Numba on its first call, and keep the machine code on disk if possible."""
    return _compiled(function)


def tight_kernel(function: Function) -> Function:
    """A `kernel` that creates no arrays (views are fine), and is inlined into the kernels that call it.

    It counts no references to its arguments, which otherwise can take half the time of a short step.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(**_OPTIONS, **options)(function)
    # With nowhere to write, Numba raises RuntimeError, and each process compiles for itself.
    with contextlib.suppress(RuntimeError, OSError):
        _sources[function] = hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _Files(Path(self.cache_path), function)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk only costs the next job a compilation
            super().save_overload(sig, data)


class _Files:
    """One file for each signature and processor, replaced in one step, that says what it was made from."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self._folder = folder
        self._function = function

    def load(self, key: tuple[Any, ...]) -> Any:
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        seal, code = stored[:32], stored[32:]
        return pickle.loads(code) if seal == self._seal(code) else None

    def save(self, key: tuple[Any, ...], data: Any) -> None:
        code = serialize.dumps(data)
        draft = self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            draft.write_bytes(self._seal(code) + code)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, processor = key[:2]
        variant = repr((signature, processor, numba.__version__, np.__version__, sys.version))
        name = f"{self._function.__module__}.{self._function.__name__}"
        return self._folder / f"{name}.{hashlib.sha256(variant.encode()).hexdigest()[:16]}.nbc"

    def _seal(self, code: bytes) -> bytes:
        """A digest that changes if the stored code is damaged or anything it was compiled from is edited."""
        return hashlib.sha256(b"".join([_OWN_SOURCE, *_ingredients(self._function, set()), code])).digest()


def _ingredients(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """The source of `function`, the constants that it freezes, and the same of each kernel it calls."""
    seen.add(function)
    yield _sources.get(function, b"")
    names = function.__code__.co_names
    values = [function.__globals__.get(name) for name in names]
    modules = [value for value in values if isinstance(value, ModuleType) and value is not np]
    values += [vars(module).get(name) for module in modules for name in names]
    for value in values:
        if is_jitted(value) and value.py_func not in seen:
            yield from _ingredients(value.py_func, seen)
        elif isinstance(value, _CONSTANT_TYPES):
            yield value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
