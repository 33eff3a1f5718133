"""The rows that each member of a bag sees. Bag j does not depend on how many bags there are."""

import math

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.randomness import JavaRandom, Urn


def balanced_bags(sample: Sample, count: int, ratio: float) -> list[Sample]:
    """As many rows of the rare class as it has, and `ratio` times that of each other class."""
    y = sample.y
    # Rarest first, so that the order in which the header lists the classes changes nothing.
    classes = [np.flatnonzero(y == c) for c in sample.classes_by_rarity]
    urns = [Urn(len(c), None if sample.weights is None else sample.weights[c]) for c in classes]
    sizes = [len(classes[0])] + [scaled_count(len(classes[0]), ratio)] * (len(classes) - 1)
    ends = np.cumsum(sizes).tolist()

    def bag(seed: int) -> Sample:
        uniforms = JavaRandom(seed).doubles(ends[-1])
        drawn = [
            rows[urn.pick(uniforms[end - size : end])]
            for rows, urn, size, end in zip(classes, urns, sizes, ends, strict=True)
        ]
        return sample.take(np.concatenate(drawn), weighted=False).seeded(seed)

    return [bag(seed) for seed in JavaRandom(sample.seed).seeds(count)]


def plain_bags(sample: Sample, count: int) -> list[Sample]:
    """The bags and the member seeds of Weka's `Bagging`."""
    urn = Urn(len(sample), sample.weights)
    draws = (urn.pick(JavaRandom(sample.seed + j).doubles(len(sample))) for j in range(count))
    seeds = JavaRandom(sample.seed).seeds(count)
    return [sample.take(d, weighted=False).seeded(s) for d, s in zip(draws, seeds, strict=True)]


def scaled_count(count: int, ratio: float) -> int:
    """Halves round up, as in Java, and a class never vanishes."""
    return max(1, math.floor(ratio * count + 0.5))
