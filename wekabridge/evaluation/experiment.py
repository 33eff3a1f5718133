"""Schemes by data files by repeats, on the same folds: the work behind `compare` and `sweep`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.table import Table
from wekabridge.evaluation.leaks import notice_leaks
from wekabridge.evaluation.runner import Failure, Job, Progress, Run, cross_validate_all
from wekabridge.evaluation.significance import fold_measures, pooled_measures
from wekabridge.learners.options import Whole
from wekabridge.support.errors import InputError, kept_notices
from wekabridge.support.types import Floats, Ints

#: Inputs and predictions held at once, about 400 MB. Small files go together, to fill a cluster.
_CELLS_PER_BATCH = 50_000_000


@dataclass(frozen=True, eq=False)
class Entry:
    """A scheme under the name that the results give it. `settings` is what a sweep varied."""

    label: str
    scheme: str
    settings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Measured:
    """One scheme on one file: each measure for each repeat, and for each fold of each repeat."""

    rare_class: str
    pooled: dict[str, Floats]
    by_fold: dict[str, Floats]
    test_rows: Ints

    @classmethod
    def of(cls, run: Run) -> Measured:
        rare = run.job.table.header.classes[run.rare_class]
        return cls(rare, pooled_measures(run), fold_measures(run), np.bincount(run.fold))

    def followed_by(self, later: Measured) -> Measured:
        pooled, by_fold = (
            {name: np.concatenate([first[name], second[name]]) for name in first}
            for first, second in ((self.pooled, later.pooled), (self.by_fold, later.by_fold))
        )
        test_rows = np.concatenate([self.test_rows, later.test_rows])
        return Measured(self.rare_class, pooled, by_fold, test_rows)

    def mean(self, measure: str) -> float:
        return float(self.pooled[measure].mean())


@dataclass(frozen=True, eq=False)
class Experiment:
    """Repeat r has the folds of `seed` + r. `measured` and `failures` are filled by `run`.

    A failure without an entry is the file's.
    """

    sources: Sequence[str]
    entries: Sequence[Entry]
    folds: int = 10
    seed: int = 1
    repeats: int = 1
    measured: dict[tuple[str, Entry], Measured] = field(default_factory=dict, init=False)
    failures: dict[tuple[str, Entry | None], Failure] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for name, least in (("folds", 2), ("repeats", 1)):
            if not Whole(least).accepts(value := getattr(self, name)):
                raise InputError(f"{name} must be {Whole(least).allowed}, not {value!r}")
        if not all(map(Whole().accepts, (self.seed, self.seeds[-1]))):
            raise InputError(f"the seed of each repeat must be {Whole().allowed}")

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)

    @property
    def steps(self) -> int:
        """How often `run` calls `progress`."""
        return len(self.sources) * len(self.entries) * self.repeats * self.folds

    @property
    def method(self) -> str:
        if self.repeats == 1:
            return f"{self.folds}-fold cross-validation, seed {self.seed}"
        return f"{self.folds}-fold cross-validation, seeds {self.seed} to {self.seeds[-1]}"

    def run(
        self,
        read: Callable[[str], Dataset],
        cache: Path | None,
        scheduler: str | None = None,
        progress: Progress = lambda: None,
    ) -> None:
        for batch in self._batches(read, progress):
            answers = cross_validate_all([job for _, job in batch], cache, scheduler, progress)
            for (entry, job), answer in zip(batch, answers, strict=True):
                self._record((job.name, entry), answer)
        for source in self.sources:
            self._blame_file(source)

    def _batches(
        self, read: Callable[[str], Dataset], progress: Progress
    ) -> Iterator[list[tuple[Entry, Job]]]:
        batch, cells = [], 0
        for source in self.sources:
            try:
                table = Table.of(read(source))
            except Exception as error:  # whatever one file does, the others go on
                self.failures[source, None] = Failure.of(error)
                for _ in range(self.steps // len(self.sources)):
                    progress()
                continue
            with kept_notices(source):
                notice_leaks(table)
            cells += table.X.size
            for seed in self.seeds:
                batch += [(e, Job(table, e.scheme, self.folds, seed, source)) for e in self.entries]
                cells += len(table) * (self.folds + 2 * len(self.entries) * table.header.n_classes)
                if cells > _CELLS_PER_BATCH:
                    yield batch
                    batch, cells = [], 0
        if batch:
            yield batch

    def _record(self, key: tuple[str, Entry], answer: Run | Failure) -> None:
        if isinstance(answer, Failure):
            self.failures.setdefault(key, answer)
            self.measured.pop(key, None)
        elif key not in self.failures:
            new = Measured.of(answer)
            self.measured[key] = (
                self.measured[key].followed_by(new) if key in self.measured else new
            )

    def _blame_file(self, source: str) -> None:
        """A cause that every scheme gives is told once."""
        causes = {self.failures.get((source, entry)) for entry in self.entries}
        if len(causes) == 1 and (cause := causes.pop()):
            for entry in self.entries:
                del self.failures[source, entry]
            self.failures[source, None] = cause
