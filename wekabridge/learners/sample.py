"""What one model is trained on: rows of a table, by index, so that no data is copied."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wekabridge.data.matrix import rows_of
from wekabridge.data.roles import Roles
from wekabridge.data.table import Header, Table, usable
from wekabridge.support.randomness import Bootstrap, JavaRandom, total
from wekabridge.support.types import Floats, Ints, Mask, Matrix


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` may repeat. `weights` (None: all 1) and `labels` (None: the table's) go with them.

    `seed` drives the resample of a learner that takes no weights. With `reseeds` it also replaces
    the learner's own seed, which is how an ensemble makes its members differ.
    """

    table: Table
    rows: Ints
    weights: Floats | None = None
    labels: Ints | None = None
    seed: int = 1
    reseeds: bool = False

    @classmethod
    def of(cls, table: Table) -> Sample:
        weights = None if (table.weights == 1).all() else table.weights
        return cls(table, np.arange(len(table), dtype=np.int32), weights)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def header(self) -> Header:
        return self.table.header

    @property
    def X(self) -> Matrix:
        return rows_of(self.table.X, self.rows)

    @property
    def y(self) -> Ints:
        return self.table.y[self.rows] if self.labels is None else self.labels

    @property
    def w(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def origin(self) -> Ints:
        """The rows as indices into the user's data; -1 for a synthetic row."""
        return self.rows if self.table.origin is None else self.table.origin[self.rows]

    @cached_property
    def class_counts(self) -> Ints:
        return np.bincount(self.y + 1, minlength=self.header.n_classes + 1)[1:]

    @cached_property
    def class_weights(self) -> Floats:
        totals = np.bincount(self.y + 1, self.weights, self.header.n_classes + 1)
        return totals[1:].astype(np.float64)

    @property
    def classes_by_rarity(self) -> list[int]:
        """The classes that have weight, lightest first. Ties go to fewer rows, then lower index."""
        weights = self.class_weights.astype(np.float32)
        return [int(c) for c in np.lexsort((self.class_counts, weights)) if weights[c] > 0]

    @property
    def event(self) -> int:
        """The whole data's event, however rare or common it is among these rows."""
        return self.table.roles.event

    @property
    def event_first(self) -> list[int]:
        """`classes_by_rarity`, with the event moved to the front if it has rows."""
        return sorted(self.classes_by_rarity, key=lambda c: c != self.event)

    @cached_property
    def roles(self) -> Roles:
        """The roles of these rows. Those that a bag or a sampler has repeated are copies.

        Where a fold is left with one group, its rows can only be told apart as rows.
        """
        roles, groups = self.table.roles.take(self.rows), None
        for numbers in (roles.groups, None if roles.like_weka else self.rows):
            if numbers is not None:
                distinct, renumbered = np.unique(numbers, return_inverse=True)
                if len(distinct) > 1:
                    groups = renumbered if len(distinct) < len(self) else None
                    break
        return replace(roles, groups=groups)

    def with_inputs(self, header: Header, X: Matrix, weights: Floats) -> Sample:
        """The same rows and roles as a table of their own, which has other inputs."""
        table = Table(header, X, self.y, weights, self.roles, self.origin)
        return replace(Sample.of(table), seed=self.seed)

    def take(self, positions: Ints | Mask) -> Sample:
        weights = None if self.weights is None else self.weights[positions]
        labels = None if self.labels is None else self.labels[positions]
        return Sample(self.table, self.rows[positions], weights, labels, self.seed, self.reseeds)

    def drawn(self, positions: Ints, seed: int) -> Sample:
        """A member's rows. They were drawn by weight, so each has weight 1."""
        labels = None if self.labels is None else self.labels[positions]
        return Sample(self.table, self.rows[positions], None, labels, seed, reseeds=True)

    def labelled(self) -> Sample:
        """Without the rows that have no class or no weight."""
        kept = usable(self.y, self.w)
        return self if kept.all() else self.take(kept)

    def without_strays(self) -> Sample:
        strays = self.table.roles.strays
        return self.take(~np.isin(self.y, strays)) if strays else self

    def seeded(self, seed: int) -> Sample:
        return Sample(self.table, self.rows, self.weights, self.labels, seed, reseeds=True)

    def reweighted(self, weights: Floats) -> Sample:
        """With these weights, scaled to mean 1, and without the rows that get none.

        At sum 1, J48 would be one leaf. Rounding to float32 hides the last-place differences
        between Java's `exp` and NumPy's, which are enough to change SMO's answer.
        """
        scaled = weights * (np.count_nonzero(weights) / total(weights))
        rounded = scaled.astype(np.float32).astype(np.float64)
        return replace(self, weights=rounded).take(rounded > 0)

    def resampled(self) -> Sample:
        """As many rows again, drawn by weight."""
        uniforms = JavaRandom(self.seed).doubles(len(self))
        return replace(self, weights=None).take(Bootstrap(len(self), self.weights).pick(uniforms))
