import numpy as np
import pytest

from tests.cohorts import cohort
from wekabridge.data.table import Table
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.instances import java_table
from wekabridge.support.randomness import Bootstrap, JavaRandom

SEEDS = [0, 1, -7, 2**31 - 1, -(2**31)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stream_is_javas(seed):
    ours, java = JavaRandom(seed), java_class("java.util.Random")(seed)
    # Bounds just over 2**30 make Java redraw every other value; powers of two take another path.
    bounds = [1, 2, 3, 64, 1000, 2**30, 2**30 + 1, 2**31 - 1] * 20
    assert ours.below(np.array(bounds)).tolist() == [java.nextInt(b) for b in bounds]
    assert ours.seeds(5) == [java.nextInt() for _ in range(5)]
    assert ours.doubles(9000).tolist() == [java.nextDouble() for _ in range(9000)]


@pytest.mark.parametrize("count", [1, 3000, 8192, 8193])
def test_many_streams_at_once_are_the_streams_one_by_one(count):
    seeds = list(range(-20, 20))
    expected = [JavaRandom(seed).doubles(count) for seed in seeds]
    np.testing.assert_array_equal(np.vstack(list(JavaRandom.streams(seeds, count))), expected)


@pytest.mark.parametrize("size", [0, 1, 2, 3, 10, 257, 40_000])
def test_shuffles_are_javas(size):
    for seed in SEEDS:
        items = java_class("java.util.ArrayList")([str(i) for i in range(size)])
        java_class("java.util.Collections").shuffle(items, java_class("java.util.Random")(seed))
        assert str(JavaRandom(seed).shuffled(np.arange(size)).tolist()) == str(items)


@pytest.mark.parametrize("seed", range(12))
def test_weighted_draws_are_wekas(seed):
    random = np.random.default_rng(seed)
    data = cohort((int(random.integers(1, 60)), 3))
    data.matrix[:, 0] = np.arange(len(data))
    data.weights[:] = [random.random(len(data)) ** 4, random.integers(0, 3, len(data)), 0.3][
        seed % 3
    ]
    instances = java_table(Table.of(data)).select(None, data.weights, None)
    drawn = instances.resampleWithWeights(java_class("java.util.Random")(seed))
    ours = Bootstrap(len(data), data.weights).pick(JavaRandom(seed).doubles(len(data)))
    assert ours.tolist() == list(drawn.attributeToDoubleArray(0))
