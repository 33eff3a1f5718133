import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest, norm

from tests.results import result_of, table_of
from wekabridge.evaluation.intervals import wilson
from wekabridge.evaluation.measures import MEASURES


@pytest.mark.parametrize(("hits", "rows"), [(0, 9), (9, 9), (69, 107), (1, 2122)])
def test_wilson_agrees_with_scipy(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson(hits / rows, rows) == pytest.approx(tuple(expected))


def simulated(random, people, visits=1, weighted=False):
    """Events score one standard deviation higher, and the cut is half way. The risks are true.

    A person's visits share most of their noise, and nearly always their class.
    """
    groups = np.repeat(np.arange(people), visits)
    own = random.random(len(groups)) < 0.1
    y = np.where(own, random.random(len(groups)), random.random(people)[groups]) < 0.15
    x = y - 0.5 + 0.9 * random.normal(size=people)[groups] + 0.19**0.5 * random.normal(size=len(y))
    weights = random.choice([1.0, 4.0], len(y)) if weighted else None
    table = table_of(y, weights, groups if visits > 1 else None)
    return result_of(table, norm.cdf(x), expit(x + np.log(0.15 / 0.85)))


def of_the_event(found):
    return found[1] if isinstance(found, list) else found


@pytest.fixture(scope="module")
def truths():
    population = simulated(np.random.default_rng(9), 400_000)
    assert population.auc == pytest.approx(norm.cdf(0.5**0.5), abs=0.003)
    assert population.calibration_slope == pytest.approx(1, abs=0.02)
    return {name: measure.of(population.outcomes) for name, measure in MEASURES.items()}


@pytest.mark.parametrize(("visits", "weighted"), [(1, False), (1, True), (4, False)])
def test_every_interval_covers_the_truth_19_times_in_20(truths, visits, weighted):
    random, covered = np.random.default_rng(0), {name: [] for name in MEASURES}
    for _ in range(800):
        for name, limits in simulated(random, 500, visits, weighted).intervals.items():
            low, high = of_the_event(limits)
            covered[name].append(low <= truths[name] <= high)
    shares = {name: np.mean(hits) for name, hits in covered.items()}
    assert shares == pytest.approx(dict.fromkeys(MEASURES, 0.95), abs=0.031)


def test_copying_every_row_narrows_no_interval():
    once = simulated(np.random.default_rng(1), 600)
    rows = np.repeat(np.arange(600), 3)
    thrice = result_of(
        table_of(once.y[rows], groups=rows), once.scores[rows, 1], once.risks[rows, 1]
    )
    for name, limits in once.intervals.items():
        assert np.ravel(thrice.intervals[name]) == pytest.approx(np.ravel(limits), abs=0.004), name


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_one_group_gives_no_interval():
    once = simulated(np.random.default_rng(1), 200)
    table = table_of(once.y, groups=np.zeros(200, dtype=int))
    for limits in result_of(table, once.scores[:, 1], once.risks[:, 1]).intervals.values():
        assert np.isnan(limits).all()
