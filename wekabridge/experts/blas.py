"""Linear algebra on one thread for each caller.

Experts and folds already run side by side. BLAS's own threads would compete with them, disregard
`n_jobs`, and make the last digits depend on the number of cores.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock = Lock()
_limit = ExitStack()
_callers = 0


@contextmanager
def single_threaded() -> Iterator[None]:
    """The limit is the whole process's: the first caller sets it, and the last one lifts it."""
    global _callers
    with _lock:
        if not _callers:
            _limit.enter_context(_libraries().limit(limits=1))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _limit.close()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
