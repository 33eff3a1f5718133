"""C45 as a learner: a batch of samples shares one copy of its rows, sorted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from wekabridge.data import limits
from wekabridge.data.matrix import as_dense, is_sparse, rows_of
from wekabridge.data.table import Header
from wekabridge.learners.base import BaseLearner
from wekabridge.learners.c45.layout import Rules
from wekabridge.learners.c45.options import J48_CLASS, TreeOptions, notice_fine_columns
from wekabridge.learners.c45.tree import Tree
from wekabridge.learners.model import Model
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats, Ints, Matrix, plain

#: Cells turned from rows into columns at a time, few enough for the processor's cache.
_BLOCK = 1 << 17
#: A larger sparse table is made dense for one tree at a time.
_MOST_SHARED_CELLS = 20_000_000


@dataclass(eq=False, repr=False)
class C45(TreeOptions, BaseLearner):
    """The C4.5 decision tree. It grows the same trees as Weka's J48, faster and without Java."""

    name = "C45"
    other_options = "for J48's other options, use J48"

    def check(self, header: Header | None = None) -> None:
        super().check(header)
        if self.unpruned and (self.no_subtree_raising or self.confidence != C45.confidence):
            raise InputError(f"{self.name}: -U does not prune, so it takes neither -C nor -S")

    def advise(self, sample: Sample) -> None:
        notice_fine_columns(self.name, sample)

    def warm_up(self, sample: Sample) -> None:
        self.train(sample).scores(sample.header, sample.X)

    def words(self, package: str | None = None) -> list[str]:
        name, *options = super().words(package)
        return [J48_CLASS if package == REFERENCE_PACKAGE else name, *options]

    def _abilities(self) -> tuple[bool, bool]:
        return True, False

    def _fit(self, samples: Sequence[Sample]) -> list[Model]:
        X = samples[0].table.X
        if not is_sparse(X) or X.shape[0] * X.shape[1] <= _MOST_SHARED_CELLS:
            return self._fit_together(samples)
        for sample in samples:
            limits.check_dense(self.name, len(np.unique(sample.rows)), X.shape[1])
        return pmap(lambda sample: self._fit_together([sample])[0], samples)

    def _fit_together(self, samples: Sequence[Sample]) -> list[Model]:
        from wekabridge.learners.c45.building import build

        table, rules = samples[0].table, self._rules(samples[0].header)
        # Under two labels, one row of the table is two rows of the batch.
        kinds = rules.classes + 1 if any(sample.labels is not None for sample in samples) else 1

        def keys(sample: Sample) -> Ints:
            return sample.rows if kinds == 1 else sample.rows * np.intp(kinds) + sample.y + 1

        wanted = np.zeros(len(table) * kinds, dtype=bool)
        for sample in samples:
            wanted[keys(sample)] = True
        used, places = np.flatnonzero(wanted), np.empty(len(wanted), dtype=np.int32)
        places[used] = np.arange(len(used))
        y = (table.y[used] if kinds == 1 else used % kinds - 1).astype(np.int32)
        cells, order = sorted_columns(table.X, used // kinds, rules.label_counts)

        def fit(sample: Sample) -> Model:
            arrays = build(cells, order, y, places[keys(sample)], plain(sample.w), rules)
            return Tree(*arrays, rules.prune, rules.binary)

        return pmap(fit, samples)

    def _rules(self, header: Header) -> Rules:
        return Rules(
            header.label_counts,
            header.n_classes,
            min_leaf=int(self.min_leaf),
            binary=bool(self.binary_splits),
            mdl_correction=not self.no_mdl_correction,
            collapse=not self.no_collapsing,
            prune=not self.unpruned,
            raise_subtrees=not self.no_subtree_raising,
            confidence=(confidence := float(np.float32(self.confidence))),  # J48 keeps a float
            deviate=NormalDist().inv_cdf(float(np.float32(1) - np.float32(confidence))),
            laplace=bool(self.laplace),
        )


def sorted_columns(X: Matrix, rows: Ints, label_counts: Ints) -> tuple[Floats, Ints]:
    """The rows' cells, columns by rows, and the order of the rows in each numeric column."""
    cells, step = np.empty((X.shape[1], len(rows))), _BLOCK // (X.shape[1] + 1) + 64
    for start in range(0, len(rows), step):
        cells[:, start : start + step] = as_dense(rows_of(X, rows[start : start + step])).T
    numeric = np.flatnonzero(label_counts == 0)
    order = np.empty((len(numeric), len(rows)), dtype=np.uint32)
    for sorted_rows, column in zip(order, numeric, strict=True):
        sorted_rows[:] = _stable_order(cells[column])
    return cells, order


def _stable_order(cells: Floats) -> Ints:
    """Equal cells keep their order, so that a tree's last digits do not depend on its batch.

    NumPy's stable sort is slower than these two, and so is its quick one if a cell is NaN.
    """
    missing = np.isnan(cells)
    known = np.flatnonzero(~missing)
    order = known[cells[known].argsort()]
    ordered, ranks = cells[order], np.zeros(len(order), dtype=np.int64)
    np.cumsum(ordered[1:] != ordered[:-1], out=ranks[1:])
    return np.append(np.sort(ranks << 32 | order) & 0xFFFFFFFF, np.flatnonzero(missing))
