"""ClusteredSampling (section IV.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.table import Header
from wekabridge.learners.model import Model, normalised, section
from wekabridge.learners.options import Whole, option
from wekabridge.learners.sample import Sample
from wekabridge.learners.weka import SMO
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.space import Space
from wekabridge.schemes.balanced_bagging import BalancedBagging
from wekabridge.schemes.base import Ensemble, learner_option, members_option, ratio_option
from wekabridge.support.errors import notice
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.text import counted, grid
from wekabridge.support.types import Floats, Ints, Matrix

#: A cluster with fewer rows of a class borrows that class's nearest rows.
LEAST_PER_CLASS = 20
#: Added to a squared distance, so that a row on a centre has a finite closeness.
_TOUCHING = 1e-6


@dataclass(eq=False, repr=False)
class Clusters(Model):
    """`counts` is clusters by classes, before borrowing."""

    kind = "clusters"
    space: Space
    centres: Floats
    counts: Ints
    experts: list[Model]
    nearest: int

    @property
    def parts(self) -> Sequence[Model]:
        return self.experts

    def _scores(self, header: Header, X: Matrix) -> Floats:
        distances = self.space.distances(X, self.centres)
        voters = np.argsort(distances, axis=0, kind="stable")[: self.nearest]
        tally = np.zeros((X.shape[0], header.n_classes))
        for c, expert in enumerate(self.experts):
            rows = np.flatnonzero((voters == c).any(axis=0))
            scores = expert.scores(header, X[rows])
            say = scores.max(axis=1) / (distances[c, rows] + _TOUCHING)
            tally[rows] += say[:, None] * scores
        return normalised(tally)

    def describe(self, header: Header) -> str:
        rows: list[list[object]] = [["cluster", *range(1, len(self.experts) + 1)]]
        for label, counts in zip(header.classes, self.counts.T, strict=True):
            rows.append([f"rows of {label}", *counts])
        for attribute, cells in zip(header.attributes, self.centres.T, strict=True):
            rows.append([attribute.name, *map(attribute.shown, cells)])
        voting = min(self.nearest, len(self.experts))
        experts = [section(f"Expert {c + 1}", e, header) for c, e in enumerate(self.experts)]
        title = f"{counted(len(self.experts), 'cluster')}, with a vote for the nearest {voting}"
        return "\n\n".join([title, grid(rows, indent=4), *experts])


@dataclass(eq=False, repr=False)
class ClusteredSampling(Ensemble):
    """Clusters the rows, and fits a BalancedBagging expert in each cluster.

    The nearest experts vote on a row, each weighted by its confidence and by its closeness.
    """

    name = "ClusteredSampling"
    estimator: Any = learner_option(SMO())
    n_estimators: int = members_option("The members of each cluster's expert.")
    clusters: int = option("-clusters", 4, Whole(1), "The number of k-means clusters.")
    nearest: int = option("-nearest", 4, Whole(1), "The most clusters that vote on a row.")
    ratio: float = ratio_option(1.0, "The ratio of each cluster's BalancedBagging.")

    def _fit(self, sample: Sample) -> Model:
        header, X, y = sample.header, sample.X, sample.y
        if sample.class_counts[sample.event] < self.clusters:
            notice("there are fewer rare rows than clusters, so the clusters share them")
        space = Space.of(header, X, sample.w)
        centres = k_means(header, space, X, sample.w, self.clusters, sample.seed)
        distances = space.distances(X, centres)
        homes = distances.argmin(axis=0)
        samples = [
            sample.take(_with_borrowed(homes == c, distances[c], y)).seeded(seed)
            for c, seed in enumerate(JavaRandom(sample.seed).seeds(len(centres)))
        ]
        bagging = BalancedBagging(self.base_learner, self.n_estimators, self.ratio)
        counts = [
            np.bincount(y[homes == c], minlength=header.n_classes) for c in range(len(centres))
        ]
        return Clusters(space, centres, np.array(counts), bagging.train_many(samples), self.nearest)


def _with_borrowed(inside: Any, distances: Floats, y: Ints) -> Ints:
    chosen = inside.copy()
    for c in np.flatnonzero(np.bincount(y)):
        short = LEAST_PER_CLASS - np.count_nonzero(inside & (y == c))
        if short > 0:
            outside = np.flatnonzero(~inside & (y == c))
            chosen[outside[np.argsort(distances[outside], kind="stable")[:short]]] = True
    return np.flatnonzero(chosen)
