"""Running units of work on Dask's workers."""

import logging
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from wekabridge.data.table import Table
from wekabridge.evaluation.unit import Failure, Outcome, Unit, fit_fold, libraries_for
from wekabridge.learners.memo import shared_fits
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, SetupError, notice

CONNECT_SECONDS = 10
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\w:]+\]):\d{1,5}")


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client."""
    try:
        from distributed import Client
    except ImportError:
        raise SetupError(
            '--scheduler needs Dask: pip install "dask[distributed]", here and for each worker'
        ) from None
    # Given no address, Dask would quietly start a cluster of its own.
    if not _ADDRESS.fullmatch(address) or int(address.rpartition(":")[2]) > 65535:
        raise InputError(
            f"--scheduler takes an address such as tcp://127.0.0.1:8786, not {address!r}"
        )
    make = partial(Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    # Dask logs tracebacks for a lost scheduler, which we report in one line.
    log = logging.getLogger("distributed.client")
    was, log.disabled = log.disabled, True
    try:
        with _in_time(make, address) as client:
            yield client
    finally:
        log.disabled = was


def _in_time(make: Callable[[], Any], address: str) -> Any:
    # Dask's own timeout does not cover a port that accepts and stays silent, as the dashboard's.
    answers: SimpleQueue[Any] = SimpleQueue()

    def connect() -> None:
        try:
            answers.put(make())
        except Exception as error:
            answers.put(error)

    Thread(target=connect, daemon=True).start()
    try:
        client = answers.get(timeout=CONNECT_SECONDS)
    except Empty:
        client = None
    if client is None or isinstance(client, Exception):
        cause = f" ({Failure.of(client).message})" if client else ""
        raise SetupError(
            f"no Dask scheduler answers at {address}{cause}: start one with `dask scheduler`, "
            "and give the address that it prints, not its dashboard's"
        )
    return client


def outcomes(client: Any, units: Sequence[Unit]) -> Iterator[tuple[Unit, Outcome]]:
    """Each unit's outcomes, as the units finish. Dask runs a lost worker's units again."""
    from distributed import KilledWorker, as_completed

    if units and not client.nthreads():
        notice("the Dask scheduler has no worker yet: waiting for one")
    tables = {t.digest: t for unit in units for t in (unit.task.table, unit.task.tested)}
    with warnings.catch_warnings():
        # Dask advises scattering, but scattered data dies with its worker and a task does not.
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = {digest: client.submit(_same, table, pure=False) for digest, table in tables.items()}
    running, finished = {}, as_completed(loop=client.loop)

    def submit(unit: Unit) -> None:
        both = sent[unit.task.table.digest], sent[unit.task.tested.digest]
        arguments = *both, unit.fold, {scheme: unit.libraries(scheme) for scheme in unit.learners}
        future = client.submit(_on_worker, *arguments, pure=False)
        running[future] = unit
        finished.add(future)

    for unit in units:
        submit(unit)
    for future in finished:
        unit = running.pop(future)
        try:
            found = future.result()
        except KilledWorker:
            if len(unit.learners) > 1:  # find the one to blame, and let the others finish
                for scheme, learner in unit.learners.items():
                    submit(replace(unit, learners={scheme: learner}))
                continue
            found = [
                (scheme, Failure("each Dask worker that ran it died")) for scheme in unit.learners
            ]
        except Exception as error:
            raise SetupError(
                f"the Dask cluster failed ({Failure.of(error).message}): "
                "put it right and run the command again, which keeps the finished folds"
            ) from error
        yield from ((unit, outcome) for outcome in found)


def _same(table: Table) -> Table:
    return table


def _on_worker(
    table: Table, tested: Table, fold: Fold, schemes: dict[str, dict[str, str]]
) -> list[Outcome]:
    """`schemes` has the versions that each must be fitted with."""
    learners = {scheme: parse_scheme(scheme) for scheme in schemes}
    for scheme, learner in learners.items():
        _check_libraries(libraries_for(table, learner), schemes[scheme])
    # Dask already runs one task on each of the worker's threads.
    with parallel.using(1), shared_fits():
        found = {s: fit_fold(table, tested, fold, learner) for s, learner in learners.items()}
    # An exception may hold a Java object, which cannot be sent.
    return [(s, replace(o, error=None) if isinstance(o, Failure) else o) for s, o in found.items()]


def _check_libraries(own: dict[str, str], wanted: dict[str, str]) -> None:
    from distributed import get_worker

    for name, version in wanted.items():
        if own.get(name) != version:
            raise SetupError(
                f"the worker {get_worker().name} has {name} {own.get(name, 'not at all')}, and "
                f"this machine has {version}"
            )
