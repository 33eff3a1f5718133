"""Rebalancing a training set (section III.3).

`ratio` is the rows of each other class for each event afterwards. No sampler drops an event.
"""

from dataclasses import replace

import numpy as np

from wekabridge.data.table import Table
from wekabridge.learners.base import Learner
from wekabridge.learners.encoding import one_hot
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import scaled_count
from wekabridge.sampling.held_out import inner_folds, out_of_fold
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.space import Space
from wekabridge.support.errors import notice
from wekabridge.support.randomness import JavaRandom, Urn
from wekabridge.support.types import Floats, Ints

SMOTE_NEIGHBOURS = 5
#: The report found six groups among the events that were always missed.
BARYCENTRES = 6
_JUDGING_ROUNDS = 3
_JUDGING_FOLDS = 3
_PAIRS_AT_ONCE = 1 << 20


def under(sample: Sample, ratio: float) -> Sample:
    """Drop rows of the other classes at random."""
    event, *others = sample.event_first
    allowed = scaled_count(int(sample.class_counts[event]), ratio)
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
    return _extended(sample, space, np.concatenate(new), labels)


def one_sided(sample: Sample) -> Sample:
    """Kubat and Matwin: drop common rows that are redundant, noisy or on the border."""
    from imblearn.under_sampling import OneSidedSelection

    counts, (event, *others) = sample.class_counts, sample.event_first
    commoner = [c for c in others if counts[c] > counts[event]]
    if not commoner:
        notice("no class has more rows than the event, so one-sided selection drops none")
        return sample
    # imbalanced-learn takes the smallest class that it is given for the event.
    judged = np.isin(sample.y, [event, *commoner])
    X = sample.X
    points = one_hot(sample.header, Space.of(sample.header, X, sample.w).scale(X[judged]))
    selection = OneSidedSelection(sampling_strategy=commoner, random_state=sample.seed % 2**32)
    selection.fit_resample(points, sample.y[judged])
    kept = ~np.isin(sample.y, commoner)
    kept[np.flatnonzero(judged)[selection.sample_indices_]] = True
    return sample.take(kept)


def barycentres(sample: Sample, judge: Learner) -> Sample:
    """Section V.3: add the centres of the groups of events that `judge` always misses."""
    missed = sample.y == sample.event
    for seed in JavaRandom(sample.seed).seeds(_JUDGING_ROUNDS):
        seeded = sample.seeded(seed)
        scores = out_of_fold(judge, seeded, inner_folds(seeded, _JUDGING_FOLDS))
        missed &= (scores.argmax(axis=1) != sample.event) & ~np.isnan(scores[:, 0])
    if not missed.any():
        return sample
    X = sample.X
    space = Space.of(sample.header, X, sample.w)
    centres = k_means(sample.header, space, X[missed], sample.w[missed], BARYCENTRES, sample.seed)
    return _extended(sample, space, centres, np.full(len(centres), sample.event))


def _shortfalls(sample: Sample, ratio: float) -> dict[int, int]:
    """How many rows each class lacks, for the commonest other one to be `ratio` times the event."""
    counts, (event, *others) = sample.class_counts, sample.event_first
    if counts[event] > counts[others[-1]] * max(1, 1 / ratio):
        raised, wanted = others, scaled_count(int(counts[event]), ratio)
    else:
        raised, wanted = [event, *others[:-1]], scaled_count(int(counts[others[-1]]), 1 / ratio)
    return {c: wanted - int(counts[c]) for c in raised if counts[c] < wanted}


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


def _extended(sample: Sample, space: Space, X: Floats, y: Ints) -> Sample:
    """With synthetic rows, each as heavy as an average row of its class.

    A synthetic row is a near copy, so it takes the group and the time of the nearest real one.
    """
    roles, own = sample.roles, np.arange(len(sample))
    if roles.groups is None and not roles.like_weka:
        roles = replace(roles, groups=own)
    table = Table(
        sample.header,
        np.concatenate([sample.X, X]),
        np.concatenate([sample.y, y]).astype(np.int32),
        np.concatenate([sample.w, sample.class_weights[y] / sample.class_counts[y]]),
        roles.take(np.concatenate([own, _nearest_rows(sample, space, X, y)])),
        np.concatenate([sample.origin, np.full(len(y), -1)]),
    )
    return replace(Sample.of(table), seed=sample.seed)


def _nearest_rows(sample: Sample, space: Space, X: Floats, y: Ints) -> Ints:
    """For each row of X, the position of the nearest row of its class in the sample."""
    nearest = np.empty(len(y), dtype=np.intp)
    for c in np.unique(y):
        real, new = np.flatnonzero(sample.y == c), np.flatnonzero(y == c)
        points = space.scale(sample.take(real).X).astype(np.float32)
        halved_squares = (points**2).sum(axis=1) / 2
        for some in np.array_split(new, len(new) * len(real) // _PAIRS_AT_ONCE + 1):
            closeness = space.scale(X[some]).astype(np.float32) @ points.T - halved_squares
            nearest[some] = real[closeness.argmax(axis=1)]
    return nearest
