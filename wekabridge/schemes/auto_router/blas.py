"""Linear algebra on one thread for each caller.

Experts and folds already run side by side. BLAS's own threads would compete with them, disregard
`n_jobs`, and make the last digits depend on the number of cores.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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
            _keeper(os.getpid()).submit(_set_limit).result()
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _keeper(os.getpid()).submit(_limit.close).result()


def _set_limit() -> None:
    _limit.enter_context(_libraries().limit(limits=1))


@cache
def _keeper(process: int) -> ThreadPoolExecutor:
    """threadpoolctl lets only the thread that set a limit lift it. A fork needs its own."""
    return ThreadPoolExecutor(1, thread_name_prefix="wekabridge-blas")


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
