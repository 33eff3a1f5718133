import numpy as np
import pytest
from scipy.stats import binomtest, norm

from wekabridge import Attribute
from wekabridge.data.table import Header, Table
from wekabridge.evaluation.intervals import wilson
from wekabridge.evaluation.result import measure
from wekabridge.learners.model import Prediction


@pytest.mark.parametrize(("hits", "rows"), [(0, 9), (9, 9), (69, 107), (1, 2122)])
def test_wilson_agrees_with_scipy(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson(hits / rows, rows) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_cover_the_truth_19_times_in_20(weighted):
    """Events score one standard deviation higher, and the cut is half way."""
    random, header = np.random.default_rng(0), Header((), Attribute("y", "nominal", ("a", "b")))
    recall, rate = norm.cdf(0.5), 0.15
    precision = rate * recall / (rate * recall + (1 - rate) * (1 - recall))
    truths = [recall, precision, 2 / (1 / recall + 1 / precision), recall, norm.cdf(0.5**0.5)]
    covered = []
    for _ in range(400):
        y = (random.random(300) < rate).astype(np.int32)
        score = norm.cdf(random.normal(y - 0.5))
        weights = random.choice([1.0, 4.0], 300) if weighted else np.ones(300)
        prediction = Prediction(np.column_stack([1 - score, score]))
        found = measure(Table(header, np.empty((300, 0)), y, weights), prediction, 1, "").intervals
        limits = [found[name][1] for name in ("recall", "precision", "f_measure")]
        limits += [found["g_mean"], found["auc"]]
        covered.append([low <= t <= high for t, (low, high) in zip(truths, limits, strict=True)])
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.03)
