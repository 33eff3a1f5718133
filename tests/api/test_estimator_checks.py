"""scikit-learn's own battery, over every estimator."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import wekabridge as wb
from tests.estimators import small_estimators


def expected_failures(estimator):
    reason = "a weight is not a repeat once rows are drawn at random or counted in a leaf"
    failures = {
        f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")
    }
    if isinstance(estimator, wb.Calibrated):
        reason = "as in TunedThresholdClassifierCV, the decision need not be the likeliest class"
        failures["check_classifiers_train"] = reason
    return failures


@parametrize_with_checks(small_estimators(), expected_failed_checks=expected_failures)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_checks(estimator, check):
    check(estimator)
