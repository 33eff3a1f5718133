"""Schemes by data files by repeats, on the same folds: the work behind `compare` and `sweep`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.evaluation.design import Design, Task, method_of
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.result import Result
from wekabridge.evaluation.runner import Job, Progress, run_all
from wekabridge.evaluation.unit import Failure
from wekabridge.learners.base import Learner
from wekabridge.schemes.calibrated import with_risks
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import kept_notices
from wekabridge.support.types import Floats

#: Inputs and predictions held at once, about 400 MB. Small files go together, to fill a cluster.
_CELLS_PER_BATCH = 50_000_000


@dataclass(frozen=True, eq=False)
class Entry:
    """A scheme under the name that the results give it. `settings` is what a sweep varied."""

    label: str
    scheme: str
    settings: dict[str, str] = field(default_factory=dict)


class FoldSize(NamedTuple):
    """`repeat` and `fold` count from 0."""

    repeat: int
    fold: int
    training_rows: int
    test_rows: int


@dataclass(frozen=True, eq=False)
class Measured:
    """One scheme on one table: each measure for each repeat, and for each fold of each repeat."""

    pooled: dict[str, list[float]] = field(default_factory=dict)
    by_fold: dict[str, Floats] = field(default_factory=dict)
    folds: list[FoldSize] = field(default_factory=list)

    @classmethod
    def of(cls, repeats: Sequence[Result]) -> Measured:
        measured = cls()
        for result in repeats:
            measured.add(result)
        return measured

    def add(self, result: Result) -> None:
        """One more repeat. Its predictions are not kept."""
        repeat = self.folds[-1].repeat + 1 if self.folds else 0
        sizes = zip(result.training_rows, result.test_rows.tolist(), strict=True)
        self.folds.extend(FoldSize(repeat, j, *size) for j, size in enumerate(sizes))
        for name, measure in MEASURES.items():
            self.pooled.setdefault(name, []).append(measure.of(result.outcomes))
            self.by_fold[name] = np.append(self.by_fold.get(name, []), result.by_fold[name])

    def mean(self, measure: str) -> float:
        return float(np.mean(self.pooled[measure]))

    @property
    def test_ratio(self) -> float:
        """Test rows over training rows, which the corrected t-test needs."""
        return sum(f.test_rows for f in self.folds) / sum(f.training_rows for f in self.folds)


class Conditions(NamedTuple):
    """What one file was evaluated for, and how."""

    event: str
    method: str
    notices: Sequence[str]

    @classmethod
    def of(cls, tasks: Sequence[Task]) -> Conditions:
        table = tasks[0].table
        return cls(table.header.classes[table.roles.event], method_of(tasks), tasks[0].notices)


@dataclass(frozen=True, eq=False)
class Experiment:
    """`conditions`, `measured` and `failures` are filled by `run`.

    With `risks`, a scheme that gives none is calibrated, which changes no decision. A failure
    without an entry is the file's.
    """

    sources: Sequence[str]
    entries: Sequence[Entry]
    design: Design
    risks: bool = False
    conditions: dict[str, Conditions] = field(default_factory=dict, init=False)
    measured: dict[tuple[str, Entry], Measured] = field(default_factory=dict, init=False)
    failures: dict[tuple[str, Entry | None], Failure] = field(default_factory=dict, init=False)

    @property
    def steps(self) -> int:
        """How often `run` calls `progress`, if every file has the folds that were asked for."""
        return len(self.sources) * len(self.entries) * self.design.repeats * self.design.folds

    def run(
        self,
        read: Callable[[str], Dataset],
        cache: Path | None,
        scheduler: str | None = None,
        progress: Progress = lambda: None,
    ) -> None:
        for batch in self._batches(read, progress):
            jobs = [job for _, job in batch]
            answers = run_all(jobs, cache, scheduler, progress, name_the_data=True)
            for (entry, job), answer in zip(batch, answers, strict=True):
                self._record((job.task.name, entry), answer)
        for source in self.sources:
            self._blame_file(source)

    def _batches(
        self, read: Callable[[str], Dataset], progress: Progress
    ) -> Iterator[list[tuple[Entry, Job]]]:
        learners = {entry: self._learner(entry) for entry in self.entries}
        batch, cells = [], 0
        for source in self.sources:
            try:
                table = Table.of(read(source))
                with kept_notices(source):
                    tasks = self.design.tasks(table, source)
            except Exception as error:  # whatever one file does, the others go on
                self.failures[source, None] = Failure.of(error)
                for _ in range(self.steps // len(self.sources)):
                    progress()
                continue
            self.conditions[source] = Conditions.of(tasks)
            cells += table.X.size
            for task in tasks:
                batch += [(entry, Job(task, learner)) for entry, learner in learners.items()]
                cells += len(table) * (len(task.folds) + 4 * len(learners) * table.header.n_classes)
                if cells > _CELLS_PER_BATCH:
                    yield batch
                    batch, cells = [], 0
        if batch:
            yield batch

    def _learner(self, entry: Entry) -> Learner:
        learner = parse_scheme(entry.scheme)
        return with_risks(learner) if self.risks else learner

    def _record(self, key: tuple[str, Entry], answer: Result | Failure) -> None:
        if isinstance(answer, Failure):
            self.failures.setdefault(key, answer)
            self.measured.pop(key, None)
        elif key not in self.failures:
            self.measured.setdefault(key, Measured()).add(answer)

    def _blame_file(self, source: str) -> None:
        """A cause that every scheme gives is told once."""
        causes = {self.failures.get((source, entry)) for entry in self.entries}
        if len(causes) == 1 and (cause := causes.pop()):
            for entry in self.entries:
                del self.failures[source, entry]
            self.failures[source, None] = cause
