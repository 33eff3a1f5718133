import numpy as np

from tests.cohorts import cohort
from wekabridge.data.matrix import filled
from wekabridge.data.table import Table
from wekabridge.learners.encoding import medians, one_hot


def test_one_hot_leaves_numbers_and_zeroes_a_missing_label():
    header = Table.of(cohort()).header
    X = np.array([[0.5, np.nan, 2, 2], [0, 1, 0, np.nan]])
    expected = [[0.5, np.nan, 2, 0, 0, 1], [0, 1, 0, 0, 0, 0]]
    np.testing.assert_array_equal(one_hot(header.label_counts, X, sparse=False), expected)


def test_gaps_take_the_median_or_zero():
    for seed in range(5):
        X = cohort(gaps=0.3, seed=seed).X
        np.testing.assert_array_equal(medians(X), np.nanmedian(X, axis=0))
    empty = np.full((3, 1), np.nan)
    assert not filled(empty, medians(empty)).any()
