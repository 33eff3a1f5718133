"""Work side by side on threads. Java and scikit-learn release the GIL while they fit."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from numbers import Integral
from typing import TypeVar

from wekabridge.support.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_threads = ContextVar("threads", default=_CORES)


def threads() -> int:
    return _threads.get()


@contextmanager
def using(n_jobs: int | None) -> Iterator[None]:
    """Limit the block's threads. None keeps the limit, at first every core; -1 is every core."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    wanted = threads() if n_jobs is None else int(n_jobs)
    token = _threads.set(wanted if wanted > 0 else max(1, _CORES + 1 + wanted))
    try:
        yield
    finally:
        _threads.reset(token)


def pmap(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`function` of each item, in order.

    The caller works too and idle threads join it, so calls nest without deadlock and without
    exceeding the limit. After a failure no further item is started.
    """
    pending = list(enumerate(items))[::-1]
    results: dict[int, R] = {}

    def work() -> None:
        while True:
            try:
                position, item = pending.pop()
            except IndexError:
                return
            try:
                results[position] = function(item)
            except BaseException:
                pending.clear()
                raise

    extra = range(min(threads(), len(pending)) - 1)
    helpers = [_pool(threads() - 1).submit(copy_context().run, work) for _ in extra]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[position] for position in range(len(results))]


@cache
def _pool(size: int) -> ThreadPoolExecutor:
    # Kept for good: each new thread that calls Java would stay attached to the JVM.
    return ThreadPoolExecutor(size, thread_name_prefix="wekabridge")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
