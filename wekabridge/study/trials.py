"""The cross-validations of a study: what is run, how often, and what came out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from wekabridge.evaluation.cross_validation import checked_folds
from wekabridge.evaluation.runner import Failure, Job, Run, cross_validate_all
from wekabridge.learners.sample import Sample
from wekabridge.study.cohort import Cohort
from wekabridge.support.errors import InputError, SetupError

#: Each scheme's runs, in the order of their seeds.
Trials = dict[str, list[Run]]


@dataclass(frozen=True)
class Design:
    """The repeats take the seeds that follow `seed`."""

    folds: int = 10
    seed: int = 1
    repeats: int = 3

    def jobs(self, cohort: Cohort, once: Iterable[str], repeated: Iterable[str]) -> list[Job]:
        if self.repeats < 1:
            raise InputError(f"--repeats must be at least 1, not {self.repeats}")
        for seed in (self.seed, self.seed + self.repeats - 1):
            checked_folds(Sample.of(cohort.table), self.folds, seed)
        times = dict.fromkeys(once, 1) | dict.fromkeys(repeated, self.repeats)
        return [
            Job(cohort.table, scheme, self.folds, self.seed + repeat)
            for scheme, count in times.items()
            for repeat in range(count)
        ]


def run_trials(
    jobs: list[Job],
    cache: Path | None,
    scheduler: str | None = None,
    progress: Callable[[], object] | None = None,
) -> Trials:
    """A study with a hole in it would mislead, so any failure ends it."""
    trials: Trials = {}
    for job, run in zip(jobs, cross_validate_all(jobs, cache, scheduler, progress), strict=True):
        if isinstance(run, Failure):
            raise (InputError if run.status == 2 else SetupError)(f"{job.scheme}: {run.message}")
        trials.setdefault(job.scheme, []).append(run)
    return trials
