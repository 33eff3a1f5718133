"""The experts that average deep trees, each on a rebalanced bag.

Held-out scores are out-of-bag. A bag of rows holds a row of nearly every group, so where there are
groups, each grove sets some aside whole, and votes on those alone.

They get no input from a key. A label's effect is low in the fold that has the label's events, and
deep trees learn to read that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import timeless_folds
from wekabridge.sampling.splits import Fold
from wekabridge.schemes.auto_router.base import (
    COUNT,
    EFFECT,
    PLAIN,
    ExpertFit,
    LogOddsModel,
    generator,
    inputs_of_kind,
    prior_log_odds,
)
from wekabridge.schemes.auto_router.trees import (
    ROWS_AT_ONCE,
    TreeArrays,
    Trees,
    bag_ratio,
    bags,
    grow,
)
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Ints

#: Trees are grown in groves, which share one rotation.
_GROVE = 8
#: The fewest and the most groves. Between them, a table gets a tree for each row.
_GROVES = (4, 30)
#: On many rows the other experts do most of the work, and fewer groves do.
_ROWS_IN_ALL_GROVES = 150_000
_GROVES_OF_A_LARGE_TABLE = 12
#: Past this many events, oblique trees are slow to grow and steady enough for fewer to do.
_MANY_EVENTS = 300
_ROTATED_TOGETHER = 6
_ROWS_FOR_A_ROTATION = 30
#: Leaves grow with the bag, so that no tree has many more of them than this.
_LEAVES = 2000
#: With groups, a grove sets one in this many aside.
_GROUP_FOLDS = 4


@dataclass(eq=False, repr=False)
class Forest(LogOddsModel):
    """`trees` sum to the share of votes for an event, and `offset` undoes the rebalancing.

    With `groups`, their inputs are the columns `groups[g]` times the matrix `turns[g]`, for all g.
    """

    kind = "forest"
    trees: Trees
    offset: float
    groups: Ints | None
    turns: Floats | None

    def log_odds(self, X: Floats) -> Floats:
        blocks = (X[i : i + ROWS_AT_ONCE] for i in range(0, len(X), ROWS_AT_ONCE))
        votes = [self.trees.log_odds(_rotated(block, self.groups, self.turns)) for block in blocks]
        return self.from_votes(np.concatenate(votes))

    def from_votes(self, shares: Floats) -> Floats:
        # One more vote for each side keeps a unanimous forest finite.
        vote = 1 / len(self.trees.roots)
        return np.log((shares + vote) / (1 + vote - shares)) + self.offset

    def describe(self, header: Header) -> str:
        kind = "randomly split" if self.groups is None else "oblique"
        return f"the average of {counted(len(self.trees.roots), f'{kind} tree')}"


class _BaggedTrees(NamedTuple):
    """`votes` and `voters` count, for each row, only the trees that did not see it."""

    trees: list[Any]
    votes: Floats
    voters: Floats
    groups: Any
    turns: Any


def rotation_forest(sample: Sample) -> ExpertFit:
    """After Rodríguez, Kuncheva and Alonso: trees on the principal axes of groups of columns."""
    from sklearn.tree import DecisionTreeClassifier

    groves = round(_groves(sample) * np.clip(_MANY_EVENTS / sample.class_counts[1], 0.5, 1))
    return _forest(sample, DecisionTreeClassifier, groves, bag_ratio(sample, 3), rotate=True)


def extra_trees(sample: Sample) -> ExpertFit:
    """Trees with random cuts. They see most rows, and so act as the nearest neighbours would."""
    from sklearn.tree import ExtraTreeClassifier

    return _forest(
        sample, ExtraTreeClassifier, _groves(sample), bag_ratio(sample, 50), rotate=False
    )


def _groves(sample: Sample) -> int:
    most = np.clip(_ROWS_IN_ALL_GROVES // len(sample), _GROVES_OF_A_LARGE_TABLE, _GROVES[1])
    return int(np.clip(len(sample) // _GROVE, _GROVES[0], most))


def _forest(sample: Sample, kind: type, count: int, ratio: float, *, rotate: bool) -> ExpertFit:
    plain = np.flatnonzero(~inputs_of_kind(sample, EFFECT, COUNT))
    if len(plain) < len(sample.header.names):
        header = replace(sample.header, attributes=(Attribute(PLAIN),) * len(plain))
        sample = sample.with_inputs(header, sample.table.X.take(plain, axis=1), sample.w)
    seeds = JavaRandom(sample.seed).seeds(count)
    jobs = zip(map(sample.seeded, seeds), _set_aside(sample, seeds), strict=False)
    groves = pmap(lambda job: _grove(*job, kind, ratio, rotate), jobs)
    width = groves[0].groups.size if rotate else 0
    grown = [
        TreeArrays(
            tree.feature + j * width if rotate else plain[tree.feature.clip(0)],
            tree.threshold,
            np.stack([tree.children_left, tree.children_right]),
            tree.value[:, 0, 1] / (_GROVE * len(groves)),
        )
        for j, grove in enumerate(groves)
        for tree in grove.trees
    ]
    groups = plain[np.concatenate([grove.groups for grove in groves])] if rotate else None
    turns = np.concatenate([grove.turns for grove in groves]) if rotate else None
    forest = Forest(Trees.of(grown, 0), prior_log_odds(sample) + np.log(ratio), groups, turns)
    votes = np.sum([grove.votes for grove in groves], axis=0)
    voters = np.sum([grove.voters for grove in groves], axis=0)
    # A lone event is in every bag. It gets the bags' share of events, which says nothing.
    shares = np.where(voters > 0, votes / np.maximum(voters, 1), 1 / (1 + ratio))
    return ExpertFit(forest, forest.from_votes(shares))


def _set_aside(sample: Sample, seeds: list[int]) -> Iterator[Fold | None]:
    """For each grove in turn, the rows that it draws from and those that it votes on."""
    if sample.roles.groups is None:
        yield from repeat(None)
    for seed in seeds:
        folds = timeless_folds(sample.seeded(seed), _GROUP_FOLDS)
        able = [fold for fold in folds if sample.take(fold.train).class_counts.all()]
        # If each class is one group, the trees are grown on all the rows and vote on none.
        yield from able or [Fold(np.arange(len(sample)), np.arange(0))]


def _grove(
    sample: Sample, fold: Fold | None, kind: type, ratio: float, rotate: bool
) -> _BaggedTrees:
    random, y = generator(sample), sample.y
    drawn_from = sample if fold is None else sample.take(fold.train)
    groups, turns = _rotation(sample, random) if rotate else (None, None)
    X = _rotated(sample.table.X, groups, turns).astype(np.float32)
    trees, votes, voters = [], np.zeros(len(X)), np.zeros(len(X))
    for rows, counts in bags(drawn_from, _GROVE, ratio):
        leaf = max(1, len(rows) // _LEAVES)
        estimator = kind(
            criterion="entropy", max_features="sqrt", min_samples_leaf=leaf, random_state=random
        )
        trees.append(grow(estimator, X[rows], y[rows], counts))
        unseen = np.ones(len(X))
        unseen[rows if fold is None else fold.train] = 0
        votes += unseen * trees[-1].value[:, 0, 1].take(trees[-1].apply(X))
        voters += unseen
    return _BaggedTrees(trees, votes, voters, groups, turns)


def _rotation(sample: Sample, random: np.random.RandomState) -> tuple[Ints, Floats]:
    """Random groups of columns, and the principal axes of each in a few balanced rows."""
    X = sample.table.X
    size = min(_ROTATED_TOGETHER, X.shape[1])
    groups = np.resize(random.permutation(X.shape[1]), (-(-X.shape[1] // size), size))
    rows = [random.choice(np.flatnonzero(sample.y == c), _ROWS_FOR_A_ROTATION) for c in (0, 1)]
    few = X[np.concatenate(rows)]
    centred = (few - few.mean(axis=0)).T[groups]
    return groups, np.linalg.eigh(centred @ centred.transpose(0, 2, 1)).eigenvectors


def _rotated(X: Floats, groups: Ints | None, turns: Floats | None) -> Floats:
    if groups is None or turns is None:
        return X
    return (X[:, groups].transpose(1, 0, 2) @ turns).transpose(1, 0, 2).reshape(len(X), -1)
