"""Which rows must stay on one side of a split: those of one person or case, and copies."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wekabridge.data.matrix import each_column
from wekabridge.support.types import Floats, Ints, Mask, Matrix

#: Equal rows are copies if fewer than this many such rows were to be expected by chance.
_CHANCE = 1e-4
#: Nine in ten rows that are less likely than this should be single. If fewer than one in ten is,
#: the whole table was copied.
_UNCOMMON = 0.1
_ENOUGH_UNCOMMON = 20
#: Copies matter once they are this share of the rows, or of the events.
_MATERIAL_SHARE = 0.01
#: Over all the rows of a table, chance can still give one or two.
_LEAST_COPIES = 3
#: Copies may join groups into one that holds up to this share of the rows.
_LARGEST_JOINED = 0.1
_CELLS_AT_ONCE = 1 << 16


def groups_of(cells: Floats) -> Ints:
    """A number from 0 for each value. A row that has none is a group of its own."""
    return np.unique(cells, return_inverse=True, equal_nan=False)[1]


def row_hashes(X: Matrix, y: Ints) -> NDArray[np.uint64]:
    """Equal for rows with equal cells and class, and otherwise once in 2**64 pairs."""
    factors = np.random.RandomState(0).randint(2**63, size=X.shape[1] + 1, dtype=np.uint64) * 2 + 1
    hashes = y.astype(np.uint64) * factors[-1]
    if not isinstance(X, np.ndarray):
        sums = np.append(np.uint64(0), _cell_hashes(X.data, factors[X.indices]).cumsum())
        return hashes + np.diff(sums[X.indptr])
    step, ones = _CELLS_AT_ONCE // len(factors) + 1, np.ones(X.shape[1], dtype=np.uint64)
    for start in range(0, len(X), step):
        hashes[start : start + step] += _cell_hashes(X[start : start + step], factors[:-1]) @ ones
    return hashes


def _cell_hashes(cells: Floats, factors: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Zero gives zero. Adding zero makes -0.0 into 0.0, and every NaN is given the same bits."""
    cells = cells + 0.0
    cells[np.isnan(cells)] = np.nan
    bits = cells.view(np.uint64)
    for shift in (32, 29):
        bits ^= bits >> shift
        bits *= factors
    return bits


def find_copies(X: Matrix, y: Ints, event: int) -> Ints | None:
    """A number for each row, which its copies share. None if there are too few to matter.

    In a table of a few yes/no columns, equal rows are to be expected. Keeping those together would
    make every estimate pessimistic, so they are told from copies by how likely their cells are.
    """
    hashes = row_hashes(X, y)
    ordered = np.sort(hashes)
    if not (ordered[1:] == ordered[:-1]).any():
        return None
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    originals, positions = firsts[kinds], np.arange(len(y))
    if not _material(originals != positions, y == event):
        return None
    expected, single = _expected_by_chance(X, y, firsts), np.bincount(kinds) == 1
    uncommon = single[expected < _UNCOMMON]
    all_copied = len(uncommon) >= _ENOUGH_UNCOMMON and uncommon.mean() < _UNCOMMON
    copied = (all_copied | (expected < _CHANCE)[kinds]) & (originals != positions)
    if not _material(copied, y == event):
        return None
    return np.unique(np.where(copied, originals, positions), return_inverse=True)[1]


def joined(groups: Ints, copies: Ints) -> Ints:
    """Groups that share a copy become one, unless that would leave too little to split."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = groups.max() + copies.max() + 2
    links = coo_array((np.ones(len(groups)), (groups, groups.max() + 1 + copies)), (size, size))
    merged: Ints = connected_components(links, directed=False)[1][groups]
    room = max(np.bincount(groups).max(), _LARGEST_JOINED * len(groups))
    return merged if np.bincount(merged).max() <= room else groups


def within_group_variance(values: Floats, groups: Ints) -> float:
    """The variance of the values about their own group's mean."""
    sizes = np.bincount(groups)
    means = np.bincount(groups, values) / np.maximum(sizes, 1)
    freedom = len(values) - np.count_nonzero(sizes)
    return float(((values - means[groups]) ** 2).sum() / freedom) if freedom else np.nan


def intraclass_correlation(values: Floats, groups: Ints) -> float:
    """From 0, if the rows of a group are no more alike than others, to 1, if they are equal."""
    within, whole = within_group_variance(values, groups), values.var()
    return float(1 - within / whole) if within < whole else 0.0


def _material(copied: Mask, events: Mask) -> bool:
    return any(
        copied[side].sum() >= max(_LEAST_COPIES, _MATERIAL_SHARE * side.sum())
        for side in (events, np.ones_like(events))
    )


def _expected_by_chance(X: Matrix, y: Ints, rows: Ints) -> Floats:
    """The number of rows times the product of each row's cells' frequencies, down to _CHANCE."""
    expected = np.full(len(rows), float(len(y)))
    for cells in chain([y], each_column(X)):
        values, counts = np.unique(cells, return_counts=True)
        expected *= counts[np.searchsorted(values, cells[rows])] / len(y)
        if (expected < _CHANCE).all():
            break
    return expected
