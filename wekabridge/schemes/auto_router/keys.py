"""Keys: columns of many labels, and sets of columns whose values together single out rows.

Neither a tree nor a plane can afford to tell thousands of labels apart, or every day of every
month. A key gives them two numbers in place of a label: its effect, and how common it is.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekabridge.learners.model import Model
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.effects import Additive, Columns
from wekabridge.support.types import Floats, Ints, Mask

#: A column with more values than this has many labels or, if it is numeric, this many bins.
_FEW = 12
#: A key must add this much log-likelihood on held-out rows. Noise seldom adds half as much.
_LEAST_GAIN = 8
#: Of the columns whose values repeat, the most telling are combined, up to three at a time.
_MOST_CANDIDATES = 12
_MOST_COLUMNS = 3
_MOST_COMBINED_KEYS = 6
#: Stands in for a second column, to tell a numeric column's bins from its exact values.
_BINNED = -1

#: Each row's effect, and the number of training rows with its label.
Encoding = tuple[Floats, Ints]


@dataclass(eq=False, repr=False)
class Key(Model):
    """`values` has each column's sorted values. A label is the places of a row's values in those,
    as the digits of one number; `labels` is sorted, and `effects` and `counts` go with it.
    """

    kind = "key"
    columns: list[int]
    values: list[Floats]
    labels: Ints
    effects: Floats
    counts: Ints

    def inputs(self, X: Floats) -> Encoding:
        """Both numbers are 0 for a label that training did not meet."""
        labels, known = np.zeros(len(X), dtype=np.int64), np.ones(len(X), dtype=bool)
        for column, values in zip(self.columns, self.values, strict=True):
            places, found = _looked_up(values, _comparable(X[:, column]))
            labels, known = labels * len(values) + places, known & found
        places, found = _looked_up(self.labels, labels)
        return (known & found) * self.effects[places], (known & found) * self.counts[places]


class Labels:
    """The labels of a table's rows under any of its columns, and their main effects."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self.nominal = sample, sample.header.label_counts > 0
        self._columns = [np.unique(_comparable(c), return_inverse=True) for c in sample.table.X.T]
        self.sizes = [len(values) for values, _ in self._columns]
        self.main: dict[Columns, Ints] = {
            (j,) if self.nominal[j] else (j, _BINNED): codes if self.nominal[j] else _binned(codes)
            for j, (_, codes) in sorted(enumerate(self._columns), key=lambda c: self.sizes[c[0]])
        }
        self.model = Additive(sample)
        self.model.fit(self.main)
        self.model.fit(self.main)

    def of(self, columns: Columns) -> tuple[Ints, Ints]:
        """The distinct labels, and each row's place among them."""
        labels = np.zeros(len(self._sample), dtype=np.int64)
        for j in columns:
            labels = labels * self.sizes[j] + self._columns[j][1]
        return np.unique(labels, return_inverse=True)

    def key(self, columns: Columns) -> tuple[Key, Encoding]:
        """The key, and its inputs for each training row as if that row's group were new."""
        (labels, codes), effect = self.of(columns), self.model.effects[columns]
        counts, groups = np.bincount(codes), self._sample.roles.groups
        own = 1 if groups is None else _times_met(codes * (groups.max() + 1) + groups)
        values = [self._columns[j][0] for j in columns]
        key = Key(list(columns), values, labels, effect.by_label, counts)
        return key, (effect.held_out, counts[codes] - own)


def choose_keys(sample: Sample) -> list[Columns]:
    """The columns of many labels that matter, and then the best combinations, one by one."""
    labels = Labels(sample)
    model, sizes = labels.model, labels.sizes
    gains = {columns[0]: effect.gain for columns, effect in model.effects.items()}
    chosen: list[Columns] = [
        (j,)
        for j, size in enumerate(sizes)
        if labels.nominal[j]
        and size > _FEW
        and max(gains[j], model.effect_of(_binned(_times_met(labels.main[j,]))).gain) > _LEAST_GAIN
    ]
    repeating = [j for j, size in enumerate(sizes) if 1 < size <= len(sample) / 2]
    best = sorted(sorted(repeating, key=lambda j: -gains[j])[:_MOST_CANDIDATES])
    new: set[Columns] = {(j,) for j in best if sizes[j] > _FEW and not labels.nominal[j]}
    new |= set(combinations(best, 2))
    met: set[Columns] = set()
    candidates: dict[Columns, Ints] = {}
    for _ in range(_MOST_COMBINED_KEYS):
        candidates |= {columns: labels.of(columns)[1] for columns in sorted(new - met)}
        found = {columns: model.effect_of(codes).gain for columns, codes in candidates.items()}
        candidates = {c: codes for c, codes in candidates.items() if found[c] > _LEAST_GAIN}
        if not candidates:
            break
        chosen.append(winner := max(candidates, key=found.__getitem__))
        model.fit({winner: candidates.pop(winner)})
        met |= new
        longer = (tuple(sorted((*winner, j))) for j in best if j not in winner)
        new = {columns for columns in longer if len(columns) <= _MOST_COLUMNS}
    return chosen


def fit_keys(sample: Sample, chosen: list[Columns]) -> list[tuple[Key, Encoding]]:
    """Each key, with the training rows' inputs."""
    if not chosen:
        return []
    labels = Labels(sample)
    codes = {columns: labels.of(columns)[1] for columns in chosen}
    for effects in (codes, labels.main, codes):
        labels.model.fit(effects)
    return [labels.key(columns) for columns in chosen]


def _comparable(cells: Floats) -> Floats:
    """A gap is one more label."""
    return np.where(np.isnan(cells), np.inf, cells)


def _looked_up(ordered: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Mask]:
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return places, ordered[places] == wanted


def _binned(ranks: Ints) -> Ints:
    """Bins of about equal numbers of rows, or the ranks themselves if they are few."""
    counts = np.bincount(ranks)
    return ranks if len(counts) <= _FEW else (counts.cumsum() - counts)[ranks] * _FEW // len(ranks)


def _times_met(labels: Ints) -> Ints:
    _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return counts[codes]
