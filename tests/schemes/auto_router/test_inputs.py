import numpy as np
import pytest
from scipy.stats import skew

from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Header
from wekabridge.schemes.auto_router.inputs import Standardised

NORMAL = np.random.default_rng(0).normal(size=1000)


def inputs(cells, labels=0, new=None):
    column = Attribute("x", "nominal" if labels else "numeric", tuple(map(str, range(labels))))
    header = Header((column,), Attribute("class", "nominal", ("a", "b")))
    X = np.array(cells, dtype=float)[:, None]
    return Standardised.of(header, X, None).inputs(X if new is None else np.array(new)[:, None])


@pytest.mark.parametrize("cells", [NORMAL, np.exp(NORMAL), -np.exp(NORMAL), NORMAL > 2])
@pytest.mark.parametrize(("unit", "zero"), [(1e-200, 0), (1e200, 0), (86_400_000, 1.7e12)])
def test_units_change_nothing(cells, unit, zero):
    assert inputs(cells * float(unit) + zero) == pytest.approx(inputs(cells), abs=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_skewed_column_becomes_symmetric_and_keeps_its_order(sign):
    values = inputs(np.sort(sign * np.exp(1.5 * NORMAL)))[:, 0]
    assert abs(skew(values)) < 0.5
    assert (np.diff(values) > 0).all()


@pytest.mark.parametrize("size", [40, 1000])
@pytest.mark.parametrize("wild", [1e9, -1e308, np.inf])
def test_one_wild_value_does_not_flatten_the_others(wild, size):
    values = inputs([*NORMAL[:size], wild])[:, 0]
    assert values[:-1].std() > 0.7
    assert np.corrcoef(values[:-1], NORMAL[:size])[0, 1] > 0.99
    assert abs(values[-1]) == 6


@pytest.mark.parametrize(
    ("cells", "labels"),
    [([3] * 9, 0), ([np.nan] * 9, 0), ([np.nan] * 9, 2), ([1] * 9, 3), (range(500), 500)],
    ids=["constant", "empty", "empty nominal", "one label", "identifier"],
)
def test_a_column_that_can_teach_nothing_is_left_out(cells, labels):
    assert inputs(cells, labels).shape[1] == 0


def test_gaps_are_an_input_of_their_own():
    values = inputs([1, 2, 3, 4, 5, np.nan], new=[3, np.nan])
    assert values[0, 0] == values[1, 0]
    assert values[:, 1].tolist() == [0, 2]


def test_a_label_unseen_in_training_matches_no_other():
    assert inputs([0, 0, 1, 1, 2, 2], 4, new=[1, 3]).tolist() == [[0, 2, 0], [0, 0, 0]]
