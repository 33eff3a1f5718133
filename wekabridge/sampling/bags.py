"""The rows that each member of a bag sees. Bag j does not depend on how many bags there are."""

import math
from itertools import accumulate, chain, pairwise

import numpy as np

from wekabridge.learners.sample import Sample
from wekabridge.support.randomness import Bootstrap, JavaRandom


def balanced_bags(sample: Sample, count: int, ratio: float) -> list[Sample]:
    """As many events as the rarest class has rows, and `ratio` times that of each other class."""
    y = sample.y
    # Rarest first, so that the order in which the header lists the classes changes nothing.
    order, event = sample.classes_by_rarity, sample.event_first[0]
    classes = [np.flatnonzero(y == c) for c in order]
    bootstraps = [
        Bootstrap(len(c), None if sample.weights is None else sample.weights[c]) for c in classes
    ]
    sizes = [scaled_count(len(classes[0]), 1 if c == event else ratio) for c in order]
    spans = [slice(*span) for span in pairwise(accumulate(sizes, initial=0))]
    seeds = JavaRandom(sample.seed).seeds(count)
    parts = list(zip(classes, bootstraps, spans, strict=True))
    draws = chain.from_iterable(
        np.hstack([rows[bootstrap.pick(uniforms[:, span])] for rows, bootstrap, span in parts])
        for uniforms in JavaRandom.streams(seeds, sum(sizes))
    )
    return [sample.drawn(positions, seed) for positions, seed in zip(draws, seeds, strict=True)]


def plain_bags(sample: Sample, count: int) -> list[Sample]:
    """The bags and the member seeds of Weka's `Bagging`."""
    bootstrap = Bootstrap(len(sample), sample.weights)
    draws = (bootstrap.pick(JavaRandom(sample.seed + j).doubles(len(sample))) for j in range(count))
    seeds = JavaRandom(sample.seed).seeds(count)
    return [sample.drawn(positions, seed) for positions, seed in zip(draws, seeds, strict=True)]


def scaled_count(count: int, ratio: float) -> int:
    """Halves round up, as in Java, and a class never vanishes."""
    return max(1, math.floor(ratio * count + 0.5))
