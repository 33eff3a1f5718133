"""Rebalancing a training set (section III.3). `ratio` is common rows for each rare row after."""

from dataclasses import replace

import numpy as np

from wekabridge.data.table import Table
from wekabridge.learners.base import Learner
from wekabridge.learners.encoding import one_hot
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import scaled_count
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.space import Space
from wekabridge.sampling.splits import out_of_fold, stratified_folds
from wekabridge.support.errors import notice
from wekabridge.support.randomness import JavaRandom, Urn
from wekabridge.support.types import Floats, Ints

SMOTE_NEIGHBOURS = 5
#: The report found six groups among the events that were always missed.
BARYCENTRES = 6
_JUDGING_ROUNDS = 3
_JUDGING_FOLDS = 3


def under(sample: Sample, ratio: float) -> Sample:
    """Drop rows of the commoner classes at random."""
    rare, *others = sample.classes_by_rarity
    allowed = scaled_count(int(sample.class_counts[rare]), ratio)
    luck = JavaRandom(sample.seed).doubles(len(sample))
    kept = np.ones(len(sample), dtype=bool)
    for c in others:
        rows = np.flatnonzero(sample.y == c)
        kept[rows[np.argsort(luck[rows], kind="stable")[allowed:]]] = False
    return sample.take(kept)


def over(sample: Sample, ratio: float) -> Sample:
    """Repeat rows of the rarer classes at random."""
    random = JavaRandom(sample.seed)
    positions = [np.arange(len(sample))]
    for c, extra in _shortfalls(sample, ratio).items():
        rows = np.flatnonzero(sample.y == c)
        positions.append(rows[Urn(len(rows)).pick(random.doubles(extra))])
    return sample.take(np.concatenate(positions))


def smote(sample: Sample, ratio: float) -> Sample:
    """Add rows between neighbours of the rarer classes."""
    X, y = sample.X, sample.y
    space = Space.of(sample.header, X, sample.w)
    shortfalls = _shortfalls(sample, ratio)
    if not shortfalls:
        return sample
    new = [_between(space, X[y == c], extra, sample.seed) for c, extra in shortfalls.items()]
    labels = np.repeat(list(shortfalls), list(shortfalls.values()))
    return _extended(sample, np.concatenate(new), labels)


def one_sided(sample: Sample) -> Sample:
    """Kubat and Matwin: drop common rows that are redundant, noisy or on the border."""
    from imblearn.under_sampling import OneSidedSelection

    X = sample.X
    points = one_hot(sample.header, Space.of(sample.header, X, sample.w).scale(X))
    selection = OneSidedSelection(
        sampling_strategy=sample.classes_by_rarity[1:], random_state=sample.seed % 2**32
    )
    selection.fit_resample(points, sample.y)
    kept = sample.y == sample.rare_class
    kept[selection.sample_indices_] = True
    return sample.take(kept)


def barycentres(sample: Sample, judge: Learner) -> Sample:
    """Section V.3: add the centres of the groups of rare rows that `judge` always misses."""
    rare, y = sample.rare_class, sample.y
    missed = y == rare
    for seed in JavaRandom(sample.seed).seeds(_JUDGING_ROUNDS):
        folds = stratified_folds(y, min(_JUDGING_FOLDS, len(y)), seed)
        missed &= out_of_fold(judge, sample.seeded(seed), folds).argmax(axis=1) != rare
    if not missed.any():
        return sample
    X = sample.X
    space = Space.of(sample.header, X, sample.w)
    centres = k_means(sample.header, space, X[missed], sample.w[missed], BARYCENTRES, sample.seed)
    return _extended(sample, centres, np.full(len(centres), rare))


def _shortfalls(sample: Sample, ratio: float) -> dict[int, int]:
    """How many rows each class lacks, for the commonest to be `ratio` times as many."""
    counts = sample.class_counts
    *rarer, commonest = sample.classes_by_rarity
    wanted = scaled_count(int(counts[commonest]), 1 / ratio)
    return {c: wanted - int(counts[c]) for c in rarer if counts[c] < wanted}


def _between(space: Space, X: Floats, count: int, seed: int) -> Floats:
    """SMOTE's new rows for one class. Neighbours are found on the common scale."""
    from imblearn.over_sampling import SMOTE, SMOTENC

    if len(X) <= SMOTE_NEIGHBOURS:
        notice(f"a class has too few rows for SMOTE's {SMOTE_NEIGHBOURS} neighbours: using fewer")
    if len(X) == 1:
        return np.repeat(space.complete(X), count, axis=0)
    settings = {
        "sampling_strategy": {0: len(X) + count},
        "k_neighbors": min(SMOTE_NEIGHBOURS, len(X) - 1),
        "random_state": seed % 2**32,
    }
    points = space.scale(X)
    if len(space.nominal) == points.shape[1]:
        # SMOTENC takes a mismatch's size from the numeric columns, so there must be one.
        points = np.column_stack([points, np.linspace(0, 1, len(X))])
    sampler = (
        SMOTENC(space.nominal.tolist(), **settings) if len(space.nominal) else SMOTE(**settings)
    )
    # imbalanced-learn wants a second class. It is never a neighbour.
    rows, _ = sampler.fit_resample(np.vstack([points, points[:1]]), np.arange(len(X) + 1) // len(X))
    return space.unscale(rows[-count:, : X.shape[1]].astype(np.float64))


def _extended(sample: Sample, X: Floats, y: Ints) -> Sample:
    """With synthetic rows, each as heavy as an average row of its class."""
    table = Table(
        sample.header,
        np.concatenate([sample.X, X]),
        np.concatenate([sample.y, y]).astype(np.int32),
        np.concatenate([sample.w, sample.class_weights[y] / sample.class_counts[y]]),
        np.concatenate([sample.origin, np.full(len(y), -1)]),
    )
    return replace(Sample.of(table), seed=sample.seed)
