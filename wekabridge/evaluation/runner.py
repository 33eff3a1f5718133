"""Cross-validating many schemes on many tables: shared fits, every core or a cluster, resumable."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wekabridge.data.table import Table
from wekabridge.evaluation import cluster
from wekabridge.evaluation.cache import Cache
from wekabridge.evaluation.cross_validation import checked_folds
from wekabridge.evaluation.result import Result, measure
from wekabridge.evaluation.unit import Failure, Part, Unit, fit_fold
from wekabridge.learners.fitted import training_sample
from wekabridge.learners.model import Prediction
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, pooled
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, kept_notices, notice
from wekabridge.support.types import Ints

__all__ = ["Failure", "Job", "Run", "cross_validate_all"]

Progress = Callable[[], object]
#: A table's digest, the number of folds and their seed.
_Split = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class Job:
    """One cross-validation. `name` is the data's, and starts each notice about it."""

    table: Table
    scheme: str
    folds: int = 10
    seed: int = 1
    name: str = ""


@dataclass(frozen=True, eq=False)
class Run:
    """For each row of the job's table: its out-of-fold prediction, and its fold, from 0."""

    job: Job
    prediction: Prediction
    fold: Ints

    @cached_property
    def classes_by_rarity(self) -> list[int]:
        return Sample.of(self.job.table).classes_by_rarity

    @property
    def rare_class(self) -> int:
        return self.classes_by_rarity[0]

    @cached_property
    def result(self) -> Result:
        """The pooled measures, as `evaluate` gives them."""
        job = self.job
        method = f"{job.folds}-fold cross-validation, seed {job.seed}"
        return measure(job.table, self.prediction, self.rare_class, job.scheme, job.name, method)


def cross_validate_all(
    jobs: Sequence[Job],
    cache: Path | None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Run | Failure]:
    """One answer for each job, in order, with the numbers that `evaluate` gives.

    Finished folds are kept in the folder `cache`. `scheduler` is a Dask address. `progress` is
    called once for each fold of each job, whether it is fitted, found in the cache or given up.
    """
    work = _Work(None if cache is None else Cache(Path(cache)), progress or (lambda: None))
    schemes = [work.add(job) for job in jobs]
    if scheduler is None:
        parallel.pmap(work.fit_here, work.remaining())
    else:
        with cluster.connected(scheduler) as client:
            for unit, (scheme, outcome) in cluster.outcomes(client, work.remaining()):
                _repeat_notices(unit, outcome)
                work.keep(unit, scheme, outcome)
    return [
        scheme if isinstance(scheme, Failure) else work.answer(job, scheme)
        for job, scheme in zip(jobs, schemes, strict=True)
    ]


class _Work:
    """What is wanted and what is done. Jobs that differ only in spelling are done once."""

    def __init__(self, cache: Cache | None, progress: Progress) -> None:
        self._cache = cache
        self._progress = progress
        self._units: dict[_Split, list[Unit]] = {}
        self._askers: Counter[tuple[_Split, str]] = Counter()
        self._parts: dict[tuple[_Split, str], dict[int, Prediction]] = {}
        self._failures: dict[tuple[_Split, str], Failure] = {}
        self._lock = threading.Lock()

    def add(self, job: Job) -> str | Failure:
        """The job's scheme in canonical form, or why the job cannot start."""
        split = _split(job)
        try:
            with kept_notices(job.name):
                learner = parse_scheme(job.scheme)
                sample = training_sample(learner, job.table)
                if split not in self._units:
                    self._units[split] = _units(job, checked_folds(sample, job.folds, job.seed))
        except InputError as error:
            self._step(job.folds)
            return Failure.of(error)
        scheme = learner.to_scheme()
        if not self._askers[split, scheme]:
            self._units[split][0].schemes.append(scheme)  # one list for all the folds
        self._askers[split, scheme] += 1
        return scheme

    def remaining(self) -> list[Unit]:
        """Take what the cache has, and give the rest."""
        units = [
            replace(unit, schemes=[s for s in unit.schemes if not self._recall(unit, s)])
            for folds in self._units.values()
            for unit in folds
        ]
        return [unit for unit in units if unit.schemes]

    def fit_here(self, unit: Unit) -> None:
        schemes = (scheme for scheme in unit.schemes if not self._given_up(unit, scheme))
        for scheme, outcome in fit_fold(unit.table, unit.fold, schemes, unit.name):
            self.keep(unit, scheme, outcome)

    def keep(self, unit: Unit, scheme: str, outcome: Part | Failure) -> None:
        if self._cache and isinstance(outcome, Part):
            self._cache.put(unit, scheme, outcome)
        self._record(unit, scheme, outcome)

    def answer(self, job: Job, scheme: str) -> Run | Failure:
        key = _split(job), scheme
        if key in self._failures:
            return self._failures[key]
        # A part is in the table's order, not the shuffled order of its fold.
        folds = [Fold(u.fold.train, np.sort(u.fold.test)) for u in self._units[_split(job)]]
        numbers = np.empty(len(job.table), dtype=np.int32)
        for number, fold in enumerate(folds):
            numbers[fold.test] = number
        return Run(job, pooled(folds, [self._parts[key][j] for j in range(job.folds)]), numbers)

    def _recall(self, unit: Unit, scheme: str) -> bool:
        part = self._cache.get(unit, scheme) if self._cache else None
        if part:
            _repeat_notices(unit, part)
            self._record(unit, scheme, part)
        return part is not None

    def _given_up(self, unit: Unit, scheme: str) -> bool:
        failure = self._failures.get((_split(unit), scheme))
        if failure:
            self._record(unit, scheme, failure)
        return failure is not None

    def _record(self, unit: Unit, scheme: str, outcome: Part | Failure) -> None:
        key = _split(unit), scheme
        with self._lock:
            if isinstance(outcome, Part):
                self._parts.setdefault(key, {})[unit.number] = outcome.prediction
            else:
                self._failures.setdefault(key, outcome)
            self._step(self._askers[key])

    def _step(self, count: int) -> None:
        for _ in range(count):
            self._progress()


def _split(of: Job | Unit) -> _Split:
    return of.table.digest, of.folds, of.seed


def _units(job: Job, folds: list[Fold]) -> list[Unit]:
    schemes: list[str] = []
    return [
        Unit(job.table, job.name, job.folds, job.seed, number, fold, schemes)
        for number, fold in enumerate(folds)
    ]


def _repeat_notices(unit: Unit, outcome: Part | Failure) -> None:
    """Give the notices that were raised in another process."""
    with kept_notices(unit.name):
        for message in outcome.notices if isinstance(outcome, Part) else ():
            notice(message)
