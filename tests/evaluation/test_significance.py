import math

import numpy as np
import pytest
from scipy.stats import rankdata

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.evaluation.significance import corrected_t_test, holm, ranks
from wekabridge.jvm.runtime import java_class


@pytest.mark.parametrize(("folds", "repeats"), [(2, 1), (5, 2), (10, 1), (10, 10)])
def test_the_p_value_is_wekas(folds, repeats):
    first, second = np.random.default_rng(folds).normal([[0.72], [0.7]], 0.03, (2, folds * repeats))
    theirs = java_class("weka.experiment.PairedStatsCorrected")(0.05, 1 / (folds - 1))
    for pair in zip(first.tolist(), second.tolist(), strict=True):
        theirs.add(*pair)
    theirs.calculateDerived()
    ours = corrected_t_test(first, second, 1 / (folds - 1))
    assert ours.p == pytest.approx(theirs.differencesProbability)
    assert corrected_t_test(first - ours.low, second, 1 / (folds - 1)).p == pytest.approx(0.05)


def test_equal_values_and_too_few_pairs():
    assert corrected_t_test([0.5, 0.7], [0.5, 0.7], 1).p == 1
    one_pair = corrected_t_test([0.5, np.nan, 1], [0.25, 0.7, np.nan], 0.5)
    assert (one_pair.pairs, one_pair.difference, math.isnan(one_pair.p)) == (1, 0.25, True)


def test_holm():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.6])
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6])


def test_ranks_share_ties_and_put_the_undefined_last():
    values = np.random.default_rng(0).integers(0, 5, 12).astype(float)
    np.testing.assert_array_equal(ranks(np.append(np.nan, values)), [13, *rankdata(-values)])


def test_a_fold_without_a_rare_row_has_no_recall_and_a_missed_event_counts_as_zero():
    run = wb.evaluate("ZeroR", cohort((60, 3)), 5)
    found = run.by_fold
    has_event = np.bincount(run.fold, run.y) > 0
    assert has_event.sum() == 3
    for name, value in {"recall": 0, "g_mean": 0, "f_measure": 0, "auc": 0.5}.items():
        np.testing.assert_array_equal(found[name], np.where(has_event, value, np.nan))
    assert found["specificity"].tolist() == [1] * 5
