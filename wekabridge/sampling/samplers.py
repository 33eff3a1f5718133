"""Rebalancing a training set (section III.3).

`ratio` is the rows of each other class for each event afterwards. No sampler drops an event.
"""

from dataclasses import replace

import numpy as np

from wekabridge.data.matrix import as_sparse, each_column, is_sparse, rows_of, stacked, with_columns
from wekabridge.data.table import Table
from wekabridge.learners.base import Learner
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import scaled_count
from wekabridge.sampling.held_out import inner_folds, out_of_fold
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.neighbours import nearest, nearest_others
from wekabridge.sampling.space import Space
from wekabridge.support.errors import notice
from wekabridge.support.randomness import Bootstrap, JavaRandom
from wekabridge.support.types import Floats, Ints, Mask, Matrix

SMOTE_NEIGHBOURS = 5
#: The report found six groups among the events that were always missed.
BARYCENTRES = 6
_JUDGING_ROUNDS = 3
_JUDGING_FOLDS = 3


def under(sample: Sample, ratio: float) -> Sample:
    """Drop rows of the other classes at random."""
    event, *others = sample.event_first
    allowed = scaled_count(int(sample.class_counts[event]), ratio)
    uniforms = JavaRandom(sample.seed).doubles(len(sample))
    kept = np.ones(len(sample), dtype=bool)
    for c in others:
        rows = np.flatnonzero(sample.y == c)
        kept[rows[np.argsort(uniforms[rows], kind="stable")[allowed:]]] = False
    return sample.take(kept)


def over(sample: Sample, ratio: float) -> Sample:
    """Repeat rows of the rarer classes at random."""
    random = JavaRandom(sample.seed)
    positions = [np.arange(len(sample))]
    for c, extra in _shortfalls(sample, ratio).items():
        rows = np.flatnonzero(sample.y == c)
        positions.append(rows[Bootstrap(len(rows)).pick(random.doubles(extra))])
    return sample.take(np.concatenate(positions))


def smote(sample: Sample, ratio: float) -> Sample:
    """Add rows between neighbours of the rarer classes."""
    X, y = sample.X, sample.y
    space = Space.of(sample.header, X, sample.w)
    shortfalls = _shortfalls(sample, ratio)
    if not shortfalls:
        return sample
    new, parents = [], []
    for c, extra in shortfalls.items():
        rows = np.flatnonzero(y == c)
        cells, nearer = _between(space, space.complete(rows_of(X, rows)), extra, sample.seed)
        new.append(cells)
        parents.append(rows[nearer])
    return _extended(sample, stacked(new), np.concatenate(parents))


def one_sided(sample: Sample) -> Sample:
    """Kubat and Matwin: drop common rows that are redundant, noisy or on the border."""
    counts, (event, *others) = sample.class_counts, sample.event_first
    commoner = [c for c in others if counts[c] > counts[event]]
    if not commoner:
        notice("no class has more rows than the event, so one-sided selection drops none")
        return sample
    X, y, random = sample.X, sample.y, np.random.RandomState(sample.seed % 2**32)
    space, kept = Space.of(sample.header, X, sample.w), ~np.isin(y, commoner)
    for c in sorted(commoner):
        # Hart's condensing: with one row of its class known, keep those still taken for events.
        rows = np.flatnonzero(y == c)
        known = np.append(np.flatnonzero(y == event), rows[random.randint(len(rows))])
        likest = known[nearest(space, rows_of(X, rows), rows_of(X, known))[:, 0]]
        kept[[known[-1], *rows[y[likest] != c]]] = True
    judged = np.flatnonzero(kept & np.isin(y, [event, *commoner]))
    kept[judged[_in_tomek_links(space, rows_of(X, judged), y[judged]) & (y[judged] != event)]] = (
        False
    )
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
    events = np.flatnonzero(sample.y == sample.event)
    return _extended(sample, centres, events[nearest(space, centres, rows_of(X, events))[:, 0]])


def _shortfalls(sample: Sample, ratio: float) -> dict[int, int]:
    """How many rows each class lacks, for the commonest other one to be `ratio` times the event."""
    counts, (event, *others) = sample.class_counts, sample.event_first
    if counts[event] > counts[others[-1]] * max(1, 1 / ratio):
        raised, wanted = others, scaled_count(int(counts[event]), ratio)
    else:
        raised, wanted = [event, *others[:-1]], scaled_count(int(counts[others[-1]]), 1 / ratio)
    return {c: wanted - int(counts[c]) for c in raised if counts[c] < wanted}


def _in_tomek_links(space: Space, X: Matrix, y: Ints) -> Mask:
    """The rows of different classes that are each other's nearest."""
    rarer = np.flatnonzero(y != np.bincount(y).argmax())
    partners = nearest_others(space, X, rarer)[:, 0]
    mutual = (nearest_others(space, X, partners)[:, 0] == rarer) & (y[partners] != y[rarer])
    return np.isin(np.arange(len(y)), [rarer[mutual], partners[mutual]])


def _between(space: Space, X: Matrix, count: int, seed: int) -> tuple[Matrix, Ints]:
    """SMOTE's new rows from a class's complete ones, and which of those each is nearer to."""
    size, random = X.shape[0], np.random.RandomState(seed % 2**32)
    if size <= SMOTE_NEIGHBOURS:
        notice(f"a class has too few rows for SMOTE's {SMOTE_NEIGHBOURS} neighbours: using fewer")
    if size == 1:
        return rows_of(X, np.zeros(count, np.intp)), np.zeros(count, np.intp)
    reach = min(SMOTE_NEIGHBOURS, size - 1)
    neighbours = nearest_others(_with_light_mismatches(space, X), X, np.arange(size), reach)
    rows, choices = np.divmod(random.randint(neighbours.size, size=count), reach)
    others, steps = neighbours[rows, choices], random.uniform(size=count)
    start = rows_of(X, rows)
    new = start + (rows_of(X, others) - start) * steps[:, None]
    labels = (_commonest(codes[neighbours])[rows] for codes in each_column(X, space.nominal))
    new = with_columns(
        as_sparse(new) if is_sparse(X) else new, zip(space.nominal, labels, strict=False)
    )
    return new, np.where(steps < 0.5, rows, others)


def _with_light_mismatches(space: Space, X: Matrix) -> Space:
    """In SMOTE-NC, a mismatch of labels counts as the median deviation of the numeric columns."""
    numeric = np.flatnonzero(~space.is_nominal & (space.width > 0))
    if not len(space.nominal) or not len(numeric):
        return space
    deviations = [cells.std() for cells in each_column(X, numeric)] / space.width[numeric]
    usual = np.median(deviations[deviations > 0]) if deviations.any() else 1
    return replace(space, width=np.where(space.is_nominal, 1, space.width * usual))


def _commonest(codes: Floats) -> Floats:
    """Of each row. A tie goes to the first."""
    votes = (codes[:, :, None] == codes[:, None, :]).sum(axis=2)
    return codes[np.arange(len(codes)), votes.argmax(axis=1)]


def _extended(sample: Sample, X: Matrix, parents: Ints) -> Sample:
    """With synthetic rows, each as heavy as an average row of its class.

    A synthetic row is a near copy, so it takes the class, the group and the time of its parent.
    """
    roles, own, y = sample.roles, np.arange(len(sample)), sample.y[parents]
    if roles.groups is None and not roles.like_weka:
        roles = replace(roles, groups=own)
    table = Table(
        sample.header,
        stacked([sample.X, X]),
        np.concatenate([sample.y, y]).astype(np.int32),
        np.concatenate([sample.w, sample.class_weights[y] / sample.class_counts[y]]),
        roles.take(np.concatenate([own, parents])),
        np.concatenate([sample.origin, np.full(len(y), -1)]),
    )
    return replace(Sample.of(table), seed=sample.seed)
