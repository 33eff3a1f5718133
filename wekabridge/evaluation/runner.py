"""The one runner of evaluations: on every core or a cluster, with shared fits, and resumable."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wekabridge.evaluation import cluster
from wekabridge.evaluation.cache import Cache
from wekabridge.evaluation.design import Task
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.unit import Failure, Part, Unit, fit_fold
from wekabridge.jvm import runtime
from wekabridge.learners.base import Learner
from wekabridge.learners.memo import shared_fits
from wekabridge.learners.sample import Sample
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, SetupError, kept_notices, notice

Progress = Callable[[], object]


class Job(NamedTuple):
    task: Task
    learner: Learner


def run_all(
    jobs: Sequence[Job],
    cache: Path | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    *,
    name_the_data: bool = False,
) -> list[Result | Failure]:
    """One answer for each job, in order. A job that fails leaves the others to finish.

    Finished folds are kept in the folder `cache`. `scheduler` is a Dask address. `progress` is
    called once for each fold of each job, whether it is fitted, found in the cache or given up.
    With `name_the_data`, each notice starts with its task's name.
    """
    runtime.start()  # the measures are Weka's, and a Java that cannot start should waste no fits
    work = _Work(None if cache is None else Cache(Path(cache)), progress, name_the_data)
    runs = [work.add(job) for job in jobs]
    if scheduler is None:
        parallel.pmap(work.fit_here, work.remaining())
    else:
        with cluster.connected(scheduler) as client:
            for unit, (scheme, outcome) in cluster.outcomes(client, work.remaining()):
                work.repeat_notices(unit, outcome)
                work.keep(unit, scheme, outcome)
    return [run.answer() for run in runs]


def run_or_raise(
    jobs: Sequence[Job],
    cache: Path | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """As `run_all`, for work that a hole would make misleading: any failure is raised."""
    results = []
    for job, answer in zip(jobs, run_all(jobs, cache, scheduler, progress), strict=True):
        if isinstance(answer, Result):
            results.append(answer)
        elif answer.error and len(jobs) == 1:
            raise answer.error
        else:
            kind = InputError if answer.status == 2 else SetupError
            raise kind(f"{job.learner.to_scheme()}: {answer.message}")
    return results


@dataclass
class _Run:
    """One scheme on one task, as far as it has come."""

    task: Task
    scheme: str = ""
    advice: Sequence[str] = ()
    parts: dict[int, Part] = field(default_factory=dict)
    failure: Failure | None = None

    def answer(self) -> Result | Failure:
        if self.failure:
            return self.failure
        parts = [self.parts[number] for number in range(len(self.task.folds))]
        notices = [*self.advice, *(message for part in parts for message in part.notices)]
        return Result.of(self.task, self.scheme, [part.prediction for part in parts], notices)


class _Work:
    """What is wanted and what is done. Jobs that differ only in spelling are done once."""

    def __init__(self, cache: Cache | None, progress: Progress | None, name_the_data: bool) -> None:
        self._cache = cache
        self._progress = progress or (lambda: None)
        self._name_the_data = name_the_data
        self._learners: dict[Task, dict[str, Learner]] = {}
        self._runs: dict[tuple[Task, str], _Run] = {}
        self._askers: Counter[tuple[Task, str]] = Counter()
        self._lock = threading.Lock()

    def add(self, job: Job) -> _Run:
        task, learner = job
        try:
            with kept_notices(self._about(task)) as advice:
                learner.check(task.table.header)
                _check_event(task, learner)
                learner.advise(Sample.of(task.table))
        except InputError as error:
            self._step(len(task.folds))
            return _Run(task, failure=Failure.of(error))
        scheme = learner.to_scheme()
        self._learners.setdefault(task, {}).setdefault(scheme, learner)
        self._askers[task, scheme] += 1
        return self._runs.setdefault((task, scheme), _Run(task, scheme, advice))

    def remaining(self) -> list[Unit]:
        """Take what the cache has, and give the rest."""
        units = [
            Unit(task, number, dict(learners))
            for task, learners in self._learners.items()
            for number in range(len(task.folds))
        ]
        for unit in units:
            for scheme in list(unit.learners):
                if self._cache and (part := self._cache.get(unit, scheme)):
                    self.repeat_notices(unit, part)
                    self._record(unit, scheme, part)
                    del unit.learners[scheme]
        return [unit for unit in units if unit.learners]

    def fit_here(self, unit: Unit) -> None:
        """No fit is common to two folds, so the shared ones are dropped at the end of each."""
        task, sharing = unit.task, shared_fits() if len(unit.learners) > 1 else nullcontext()
        with kept_notices(self._about(task)), sharing:
            for scheme, learner in unit.learners.items():
                failure = self._runs[task, scheme].failure
                self.keep(
                    unit, scheme, failure or fit_fold(task.table, task.tested, unit.fold, learner)
                )

    def keep(self, unit: Unit, scheme: str, outcome: Part | Failure) -> None:
        if self._cache and isinstance(outcome, Part):
            self._cache.put(unit, scheme, outcome)
        self._record(unit, scheme, outcome)

    def repeat_notices(self, unit: Unit, outcome: Part | Failure) -> None:
        """Give the notices that were raised in another process."""
        with kept_notices(self._about(unit.task)):
            for message in outcome.notices if isinstance(outcome, Part) else ():
                notice(message)

    def _about(self, task: Task) -> str:
        return task.name if self._name_the_data else ""

    def _record(self, unit: Unit, scheme: str, outcome: Part | Failure) -> None:
        run = self._runs[unit.task, scheme]
        with self._lock:
            if isinstance(outcome, Part):
                run.parts[unit.number] = outcome
            else:
                run.failure = run.failure or outcome
            self._step(self._askers[unit.task, scheme])

    def _step(self, count: int) -> None:
        for _ in range(count):
            self._progress()


def _check_event(task: Task, learner: Learner) -> None:
    """Schemes on the same folds share one event."""
    target, event = task.table.header.target, task.table.header.classes[task.table.roles.event]
    for label in learner.named_events():
        if target.label_like(label) != event:
            raise InputError(f"the event is {event!r}, and -event says {label!r}: use --event")
