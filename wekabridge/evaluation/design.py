"""What an evaluation runs on: a table and its folds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.data.table import Table
from wekabridge.learners.fitted import training_sample
from wekabridge.learners.options import Whole
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, Split, split_for
from wekabridge.support.errors import InputError, kept_notices, notice


@dataclass(frozen=True, eq=False)
class Task:
    """`name` is the data's. `notices` is what was said of the data and its folds beforehand."""

    table: Table
    split: Split
    folds: list[Fold]
    name: str = ""
    notices: Sequence[str] = ()

    @property
    def tested(self) -> Table:
        return self.split.tested(self.table)


@dataclass(frozen=True)
class Design:
    """Each repeat takes the next seed. The split follows the data's roles, unless it is given."""

    folds: int = 10
    seed: int = 1
    repeats: int = 1
    split: Split | None = None

    def __post_init__(self) -> None:
        if not Whole(2).accepts(self.folds):
            raise InputError(f"folds must be from 2 to the number of rows, not {self.folds!r}")
        if not Whole(1).accepts(self.repeats):
            raise InputError(f"repeats must be {Whole(1).allowed}, not {self.repeats!r}")
        if not (Whole().accepts(self.seed) and Whole().accepts(self.seed + self.repeats - 1)):
            raise InputError(
                f"the seed must be {Whole().allowed} in each repeat, not {self.seed!r}"
            )

    def tasks(self, table: Table, name: str = "") -> list[Task]:
        """One for each repeat. The data is checked here, leaks included, before any training."""
        with kept_notices() as notices:
            sample = training_sample(table)
            splits = [self.split] if self.split else self._splits(sample)
            all_folds = [split.folds(sample) for split in splits]
            if not all_folds[0]:
                raise InputError(f"no fold has rows to train on and to test: {splits[0].method}")
            _notice_few_events(sample, len(all_folds[0]))
        return [Task(table, s, f, name, notices) for s, f in zip(splits, all_folds, strict=True)]

    def _splits(self, sample: Sample) -> list[Split]:
        if self.folds > len(sample):
            raise InputError(
                f"folds must be from 2 to the number of rows, {len(sample)}, not {self.folds}"
            )
        roles = sample.table.roles
        for role, name, cells in (
            ("group", roles.group, roles.groups),
            ("time", roles.time, roles.times),
        ):
            if name is not None and cells is not None and not np.ptp(cells):
                raise InputError(f"the {role} {name!r} has one value, so it cannot split the rows")
        splits = [split_for(sample, self.folds, self.seed + r) for r in range(self.repeats)]
        if self.repeats > 1 and not splits[0].seeded:
            notice(f"the folds are the same for any seed ({splits[0].name}), so they are run once")
            return splits[:1]
        return splits


def method_of(tasks: Sequence[Task]) -> str:
    """How the repeats on one table are described."""
    first, repeats = tasks[0].split.method, len(tasks)
    return first if repeats == 1 else f"{repeats} repeats of {first} onwards"


def _notice_few_events(sample: Sample, folds: int) -> None:
    if folds > 1 and sample.class_counts[sample.event] < folds:
        notice(f"there are fewer rare rows than the {folds} folds, so some folds test none")
