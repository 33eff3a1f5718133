"""What sets some rows apart from others, one attribute at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.matrix import each_column, is_sparse, nonzero_shares
from wekabridge.data.table import Table
from wekabridge.support.types import Floats, Ints, Mask

_MOST_SPARSE_COLUMNS = 200


@dataclass(frozen=True)
class Trait:
    """`values` is the share or the median in the rows, then in each set they were compared with."""

    attribute: str
    words: str
    values: tuple[str, ...]
    p: float


@dataclass(frozen=True, eq=False)
class _Feature:
    """Numbers, or with `label` a 1 for the rows that have it. NaN is a missing value."""

    attribute: Attribute
    cells: Floats
    label: str | None = None


def traits(table: Table, rows: Mask, others: Sequence[Mask], level: float) -> list[Trait]:
    """The attributes on which `rows` differ, in one direction, from each of `others`.

    The clearest comes first. `level` is shared out among the features tried (Bonferroni). The
    tests need independent rows, so on each side a group is represented by its first.
    """
    rows, *others = (_one_of_each(side, table.roles.groups) for side in (rows, *others))
    positions = _worth_trying(table)
    columns = zip(positions, each_column(table.X, positions), strict=False)
    features = (f for j, cells in columns for f in _features(table.header.attributes[j], cells))
    tried = [_trait(feature, rows, others) for feature in features]
    found = [trait for trait in tried if trait]
    best: dict[str, Trait] = {}
    for trait in sorted(found, key=lambda trait: trait.p):
        if trait.p * len(tried) <= level:
            best.setdefault(trait.attribute, trait)
    return list(best.values())


def _worth_trying(table: Table) -> list[int]:
    """No text, and of a sparse table only the columns that are most often filled."""
    positions = np.arange(table.X.shape[1])
    if is_sparse(table.X):
        positions = np.argsort(-nonzero_shares(table.X), kind="stable")[:_MOST_SPARSE_COLUMNS]
    return list(np.setdiff1d(positions, table.header.texts))


def _one_of_each(rows: Mask, groups: Ints | None) -> Mask:
    if groups is None:
        return rows
    firsts = np.flatnonzero(rows)[np.unique(groups[rows], return_index=True)[1]]
    return np.isin(np.arange(len(rows)), firsts)


def _features(attribute: Attribute, cells: Floats) -> Iterator[_Feature]:
    missing = np.isnan(cells)
    if missing.any():
        yield _Feature(attribute, missing.astype(float), "missing")
    values, counts = np.unique(cells[~missing], return_counts=True)
    # A CSV file gives yes and no as the numbers 1 and 0.
    if attribute.nominal or len(values) <= 2:
        for value in values[counts > 1]:
            has = np.where(missing, np.nan, cells == value)
            yield _Feature(attribute, has, attribute.shown(value))
    else:
        yield _Feature(attribute, cells)


def _trait(feature: _Feature, rows: Mask, others: Sequence[Mask]) -> Trait | None:
    known = ~np.isnan(feature.cells)
    own, *rest = sets = [feature.cells[side & known] for side in (rows, *others)]
    if not all(map(len, sets)):
        return None
    name = feature.attribute.name
    if feature.label is not None:
        p = max(_chance_of_as_many(own, other) for other in rest)
        return Trait(name, f"is {feature.label}", tuple(f"{s.mean():.0%}" for s in sets), p)
    p, words = min(
        (2 * max(_chance_of_ranks(own, other, side) for other in rest), words)
        for side, words in (("less", "is lower"), ("greater", "is higher"))
    )
    medians = tuple(feature.attribute.shown(float(np.median(s))) for s in sets)
    return Trait(name, words, medians, p)


def _chance_of_as_many(own: Floats, other: Floats) -> float:
    """Fisher's exact test, one-sided."""
    from scipy.stats import hypergeom

    hits = own.sum()
    return float(hypergeom.sf(hits - 1, len(own) + len(other), hits + other.sum(), len(own)))


def _chance_of_ranks(own: Floats, other: Floats, side: str) -> float:
    from scipy.stats import mannwhitneyu

    p = mannwhitneyu(own, other, alternative=side, method="asymptotic").pvalue
    return float(np.nan_to_num(p, nan=1.0))
