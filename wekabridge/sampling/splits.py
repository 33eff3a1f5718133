"""The ways to split rows into folds, for an evaluation and inside a scheme alike.

A new kind of split is a subclass of `Split`. `split_for` picks the one that the roles call for.
"""

from __future__ import annotations

import heapq
import warnings
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wekabridge.data.table import Table
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError, notice
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Ints


class Fold(NamedTuple):
    """Positions in the rows that were split."""

    train: Ints
    test: Ints


class Split:
    #: Whether another seed gives other folds, so that repeating it can add evidence.
    seeded: ClassVar[bool] = False

    @property
    def name(self) -> str:
        """The kind of split, in a few words."""
        raise NotImplementedError

    @property
    def method(self) -> str:
        """How an evaluation on these folds is described."""
        return self.name

    def folds(self, sample: Sample) -> list[Fold]:
        raise NotImplementedError

    def tested(self, table: Table) -> Table:
        """The table in which the folds' test positions lie."""
        return table


def split_for(sample: Sample, count: int, seed: int) -> Split:
    """Up to `count` folds that keep to the sample's roles."""
    roles = sample.roles
    if roles.times is not None and np.ptp(roles.times) > 0:
        return ForwardFolds(count, str(roles.time))
    if roles.groups is None:
        return WekaFolds(min(count, len(sample)), seed)
    if roles.groups.max() < count:
        return EachGroupLeftOut(roles.group)
    return GroupFolds(count, seed, roles.group)


@dataclass(frozen=True)
class WekaFolds(Split):
    """What `Evaluation.crossValidateModel` makes. Joined, the tests are Weka's row order."""

    count: int
    seed: int
    seeded = True

    @property
    def name(self) -> str:
        return "stratified by class, as in Weka"

    @property
    def method(self) -> str:
        return f"{self.count}-fold cross-validation, seed {self.seed}"

    def folds(self, sample: Sample) -> list[Fold]:
        random = JavaRandom(self.seed)
        rows = _by_class(random.shuffled(np.arange(len(sample), dtype=np.int32)), sample.y)
        tests = [rows[start :: self.count] for start in range(self.count)]
        return [
            Fold(random.shuffled(np.concatenate(tests[:j] + tests[j + 1 :])), test)
            for j, test in enumerate(tests)
        ]


@dataclass(frozen=True)
class GroupFolds(Split):
    """Whole groups, dealt so that each fold has about its share of every class."""

    count: int
    seed: int
    group: str | None = None
    seeded = True

    @property
    def name(self) -> str:
        return f"grouped by {self.group}" if self.group else "grouped to keep copies together"

    @property
    def method(self) -> str:
        return f"{self.count}-fold cross-validation {self.name}, seed {self.seed}"

    def folds(self, sample: Sample) -> list[Fold]:
        assert sample.roles.groups is not None
        return _folds_of(_dealt(sample, self.count, self.seed)[sample.roles.groups])


@dataclass(frozen=True)
class EachGroupLeftOut(Split):
    group: str | None = None

    @property
    def name(self) -> str:
        return f"each group of {self.group or 'copies'} left out in turn"

    def folds(self, sample: Sample) -> list[Fold]:
        assert sample.roles.groups is not None
        return _folds_of(sample.roles.groups)


@dataclass(frozen=True)
class ForwardFolds(Split):
    """The rows are cut into `count` + 1 periods, and each after the first is tested on all before.

    Rows of one time are never parted. A tested group's earlier rows are not trained on; where that
    would take most of the training rows, the period's groups are tested in two halves.
    """

    count: int
    time: str

    @property
    def name(self) -> str:
        return f"forward in time by {self.time}"

    @property
    def method(self) -> str:
        return f"folds {self.name}, each trained on the earlier rows"

    def folds(self, sample: Sample) -> list[Fold]:
        times, groups = sample.roles.times, sample.roles.groups
        assert times is not None
        _, level, sizes = np.unique(times, return_inverse=True, return_counts=True)
        periods = np.arange(len(sizes))
        if len(sizes) > self.count + 1:
            periods = ((np.cumsum(sizes) - sizes / 2) * (self.count + 1) / len(times)).astype(int)
        folds = [
            Fold(np.flatnonzero(periods[level] < period), np.flatnonzero(periods[level] == period))
            for period in np.unique(periods)[1:]
        ]
        return folds if groups is None else [part for f in folds for part in _apart(f, groups)]


@dataclass(frozen=True, eq=False)
class TestSet(Split):
    """One fold, which trains on all the rows and tests another table."""

    table: Table
    title: str
    __test__ = False  # for pytest

    @property
    def name(self) -> str:
        return "a separate test set"

    @property
    def method(self) -> str:
        return f"tested on {self.title}"

    def folds(self, sample: Sample) -> list[Fold]:
        return [Fold(np.arange(len(sample)), np.arange(len(self.table)))]

    def tested(self, table: Table) -> Table:
        return self.table


@dataclass(frozen=True, eq=False)
class ScikitSplit(Split):
    """The folds of a scikit-learn splitter, which is given the groups if there are any."""

    splitter: Any

    @property
    def name(self) -> str:
        return f"the folds of {type(self.splitter).__name__.strip('_')}"

    def folds(self, sample: Sample) -> list[Fold]:
        groups = sample.roles.groups
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            try:
                pairs = list(self.splitter.split(sample.X, sample.y, groups))
            except ValueError as error:
                raise InputError(f"{type(self.splitter).__name__}: {error}") from error
        positions = np.arange(len(sample))
        folds = [Fold(positions[train], positions[test]) for train, test in pairs]
        if groups is not None and any(
            np.isin(groups[f.test], groups[f.train]).any() for f in folds
        ):
            notice(
                f"{self.name} put one group's rows on both sides, which flatters a model: "
                "leave out cv, or use StratifiedGroupKFold"
            )
        return folds


def _folds_of(numbers: Ints) -> list[Fold]:
    """From each row's fold."""
    tests = (numbers == j for j in range(numbers.max() + 1))
    return [Fold(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def _by_class(rows: Ints, y: Ints) -> Ints:
    """Classes side by side. Weka gathers each by swapping, so this is not a stable sort."""
    order, labels = rows.tolist(), y[rows]
    start = 0
    while start < len(order):
        for j in (start + np.flatnonzero(labels[start:] == labels[start])).tolist():
            order[start], order[j] = order[j], order[start]
            start += 1
        labels = y[order]
    return np.array(order, dtype=np.int32)


def _dealt(sample: Sample, count: int, seed: int) -> Ints:
    """Each group's fold. Class by class, a group goes to the fold with the least of that class.

    Large groups go first, so that the small ones can even the folds out. Among those within a
    factor of two in size, the order is random.
    """
    groups = sample.roles.groups
    assert groups is not None
    sizes = np.bincount(groups)
    uniforms, homes = JavaRandom(seed).doubles(len(sizes)), np.full(len(sizes), -1)
    for rows in (*(sample.y == c for c in sample.event_first), np.ones(len(sample), dtype=bool)):
        held, placed = np.bincount(groups[rows], minlength=len(sizes)), homes >= 0
        loads = (np.bincount(homes[placed], each[placed], count).tolist() for each in (held, sizes))
        heap = sorted(zip(*loads, range(count), strict=True))
        waiting = np.flatnonzero(~placed & (held > 0))
        waiting = waiting[np.lexsort((uniforms[waiting], -np.floor(np.log2(held[waiting]))))]
        chosen = []
        for own, size in zip(held[waiting].tolist(), sizes[waiting].tolist(), strict=True):
            load, total, fold = heap[0]
            heapq.heapreplace(heap, (load + own, total + size, fold))
            chosen.append(fold)
        homes[waiting] = chosen
    return homes


def _apart(fold: Fold, groups: Ints) -> list[Fold]:
    def without_tested(test: Ints) -> Fold:
        return Fold(fold.train[~np.isin(groups[fold.train], groups[test])], test)

    parts = [without_tested(fold.test)]
    if 2 * len(parts[0].train) < len(fold.train):
        halves = np.unique(groups[fold.test], return_inverse=True)[1] % 2
        parts = [without_tested(fold.test[halves == half]) for half in (0, 1)]
    return [part for part in parts if len(part.train) and len(part.test)]
