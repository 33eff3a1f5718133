"""The expert that adds up shallow trees, each fitted to a new rebalanced bag."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.sampling.held_out import timeless_folds
from wekabridge.schemes.auto_router.base import (
    Opinion,
    generator,
    log_loss,
    prior_log_odds,
    sigmoid,
)
from wekabridge.schemes.auto_router.smooth import Linear
from wekabridge.schemes.auto_router.trees import Grown, Singles, Trees, bag_ratio, bags, grow
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Ints

_FOLDS = 4
#: Rounds between looks at the held-out loss.
_STAGE = 20
_MAX_STAGES = 20
_LEARNING_RATE = 0.1
_LEAF_PENALTY = 2


@dataclass
class _Booster:
    """One fold's trees, and their sum for every row, the held-out rows included."""

    training: Sample
    test: Ints
    sums: Floats
    grown: list[Grown] = field(default_factory=list)

    def advance(self, X: Singles, ratio: float, seed: int) -> None:
        from sklearn.tree import DecisionTreeRegressor

        sample, y = self.training.seeded(seed), self.training.table.y
        random = generator(sample)
        for rows, counts in bags(sample, _STAGE, ratio):
            risks = sigmoid(self.sums[rows] - np.log(ratio))
            errors = y[rows] - risks
            estimator = DecisionTreeRegressor(
                max_depth=5, max_features=0.4, min_samples_leaf=4, random_state=random
            )
            tree = grow(estimator, X[rows], errors, counts)
            leaves = tree.apply(X)
            slope = np.bincount(leaves[rows], counts * errors, tree.node_count)
            curvature = np.bincount(leaves[rows], counts * risks * (1 - risks), tree.node_count)
            values = _LEARNING_RATE * slope / (curvature + _LEAF_PENALTY)
            self.sums += values.take(leaves)
            self.grown.append(Grown(tree, values))


def boosted_trees(sample: Sample) -> Opinion:
    """Gradient boosting in each fold, for as long as the held-out loss falls; then the average."""
    X, ratio = sample.table.X.astype(np.float32), bag_ratio(sample, 3)
    held_out = np.zeros(len(X))
    folds = timeless_folds(sample, _FOLDS)
    boosters = [_Booster(sample.take(fold.train), fold.test, np.zeros(len(X))) for fold in folds]
    # The fold that holds out a lone event has nothing to learn from, and stays at the prior.
    able = [booster for booster in boosters if booster.training.class_counts.all()]
    rest, events = sample.class_weights
    as_in_bags, best = sample.w * np.where(sample.y, 1, ratio * events / rest), np.inf
    for seed in JavaRandom(sample.seed).seeds(_MAX_STAGES):
        pmap(partial(_Booster.advance, X=X, ratio=ratio, seed=seed), able)
        for booster in boosters:
            held_out[booster.test] = booster.sums[booster.test]
        loss = log_loss(held_out - np.log(ratio), sample.y, as_in_bags)
        if loss > best - max(2, 0.002 * loss):
            break
        best = loss
    grown = [Grown(one.tree, one.values / len(folds)) for each in boosters for one in each.grown]
    prior = prior_log_odds(sample)
    # If each class is one group, no fold has both, and all that is known is the prior.
    model = Trees.of(grown, prior) if grown else Linear(np.zeros(X.shape[1]), prior)
    return Opinion(model, held_out + prior)
