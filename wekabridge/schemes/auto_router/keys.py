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
from wekabridge.schemes.auto_router.effects import Additive, main_effects
from wekabridge.support.types import Floats, Ints, Mask

#: A column with more values than this has many labels or, if it is numeric, this many bins.
_FEW = 12
#: A key must add this much log-likelihood on held-out rows. Noise seldom adds half as much.
_LEAST_GAIN = 8
#: Of the columns whose values repeat, the most telling are combined, up to three at a time.
_MOST_CANDIDATES = 12
_MOST_COLUMNS = 3
_MOST_COMBINED_KEYS = 6

#: The columns whose values together are a row's label.
Columns = tuple[int, ...]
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


class _Labels:
    """The labels of a table's rows under any of its columns.

    `model` starts from the main effects of all the columns but the nominal ones with `many` labels.
    """

    def __init__(self, sample: Sample) -> None:
        self._rows, nominal = len(sample), sample.header.label_counts > 0
        self.values, self._ranks = [], []
        for cells in sample.table.X.T:
            values, ranks = np.unique(_comparable(cells), return_inverse=True)
            self.values.append(values)
            self._ranks.append(ranks.astype(np.int32))
        self.sizes = np.array([len(values) for values in self.values])
        self.many = nominal & (self.sizes > _FEW)
        others, self.gains = np.flatnonzero(~self.many), np.zeros(len(nominal))
        log_odds, self.gains[others] = main_effects(
            sample, [_binned(self._ranks[j]) for j in others]
        )
        self.model = Additive(sample, log_odds)

    def of(self, columns: Columns) -> tuple[Ints, Ints]:
        """The distinct labels, and each row's place among them."""
        labels = np.zeros(self._rows, dtype=np.int64)
        for j in columns:
            labels = labels * self.sizes[j] + self._ranks[j]
        return np.unique(labels, return_inverse=True)


def choose_keys(sample: Sample) -> list[Columns]:
    """The columns of many labels that matter, and then the best combinations, one by one."""
    labels, chosen = _Labels(sample), list[Columns]()
    model, sizes = labels.model, labels.sizes
    for j in sorted(np.flatnonzero(labels.many).tolist(), key=lambda j: sizes[j]):
        effect = model.proposed(labels.of((j,))[1])
        by_count = model.proposed(_binned(_times_met(effect.labels)))
        labels.gains[j] = effect.gain
        if max(effect.gain, by_count.gain) > _LEAST_GAIN:
            chosen.append((j,))
            model.fit([effect])
    repeating = np.flatnonzero((sizes > 1) & (sizes <= len(sample) / 2)).tolist()
    best = sorted(sorted(repeating, key=lambda j: -labels.gains[j])[:_MOST_CANDIDATES])
    waiting: list[Columns] = [(j,) for j in best if sizes[j] > _FEW and not labels.many[j]]
    waiting += combinations(best, 2)
    met = set(waiting)
    for _ in range(_MOST_COMBINED_KEYS):
        gains = {columns: model.proposed(labels.of(columns)[1]).gain for columns in waiting}
        waiting = sorted((c for c in waiting if gains[c] > _LEAST_GAIN), key=gains.__getitem__)
        if not waiting:
            break
        chosen.append(winner := waiting.pop())
        model.fit([model.proposed(labels.of(winner)[1])])
        longer = {tuple(sorted({*winner, j})) for j in best if len(winner) < _MOST_COLUMNS} - met
        waiting += sorted(longer)
        met |= longer
    return chosen


def fit_keys(sample: Sample, chosen: list[Columns]) -> list[tuple[Key, Encoding]]:
    """Each key, with its numbers for each training row as if that row's group were new."""
    if not chosen:
        return []
    labels, groups = _Labels(sample), sample.roles.groups
    distinct, effects, fitted = [], [], list[tuple[Key, Encoding]]()
    for found, codes in map(labels.of, chosen):
        distinct.append(found)
        effects.append(labels.model.proposed(codes))
        labels.model.fit(effects[-1:])
    labels.model.fit(effects, steps=1)
    for columns, found, effect in zip(chosen, distinct, effects, strict=True):
        codes, values = effect.labels, [labels.values[j] for j in columns]
        own = 1 if groups is None else _times_met(codes * (groups.max() + 1) + groups)
        key = Key(list(columns), values, found, effect.values[:, -1].copy(), np.bincount(codes))
        fitted.append((key, (labels.model.held_out(effect), key.counts[codes] - own)))
    return fitted


def _comparable(cells: Floats) -> Floats:
    """A missing value is one more label."""
    return np.where(np.isnan(cells), np.inf, cells)


def _looked_up(ordered: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Mask]:
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return places, ordered[places] == wanted


def _binned(ranks: Ints) -> Ints:
    """Bins of about equal numbers of rows, or the ranks themselves if they are few."""
    counts = np.bincount(ranks)
    if len(counts) <= _FEW:
        return ranks
    return ((counts.cumsum() - counts) * _FEW // len(ranks)).astype(np.int32)[ranks]


def _times_met(labels: Ints) -> Ints:
    _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return counts[codes]
