"""Loops that numba compiles. Importing numba takes 0.3 s, so import their modules when needed."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from numba import njit
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """The function in machine code, which releases the GIL and is kept for later processes.

    It must not call itself: numba can crash on loading such code (numba issue 6061).
    """
    return _kept(function, boundscheck=False)


def compiled_with_checks(function: F) -> F:
    """For a stored model's arrays, in which a bad index must be an IndexError and not a crash."""
    return _kept(function, boundscheck=True)


def allocating(function: F) -> F:
    """A function that is compiled into its callers. Called from Python, it stays Python."""
    return register_jitable(error_model="numpy", _nrt=True)(function)


def inlined(function: F) -> F:
    """The same, for one that neither makes an array nor returns one.

    It counts no references to its arrays, which in an inner loop would take most of the time.
    """
    return register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)


def _kept(function: F, *, boundscheck: bool) -> F:
    # numba notices a change to the function's own file, but not to those of functions it calls.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):x}"
    dispatcher: Any = njit(function, nogil=True, error_model="numpy", boundscheck=boundscheck)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher.enable_caching()
    return dispatcher


@cache
def _checksum(folder: Path) -> int:
    return crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


class _Announcer(event.Listener):
    """Says once, on a terminal, why the first run is slow."""

    said = False

    def on_start(self, compilation: Any) -> None:
        ours = compilation.data["dispatcher"].__module__.startswith("wekabridge.")
        if ours and not self.said and sys.stderr and sys.stderr.isatty():
            self.said = True
            message = "Compiling wekabridge's inner loops. Only the first run waits for this."
            print(f"\r\033[K{message}", file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
