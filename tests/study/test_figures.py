import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.study.cohort import Cohort
from wekabridge.study.rules import Rules

either_order = pytest.mark.parametrize("counts", [(100, 25), (25, 100)])


@either_order
def test_the_area_under_a_curve_is_wekas(counts):
    run = wb.evaluate("J48", cohort(counts, weighted=True, unlabelled=3), 3)
    false, true = run.outcomes.scores.roc()
    assert np.trapezoid(true, false) == pytest.approx(run.auc)


@either_order
def test_the_router_raises_the_alarm_where_both_experts_do(counts):
    rules = Rules.of(Cohort.of(cohort(counts, shift=4), __file__))
    assert (rules.alarms[0, 0], rules.alarms[-1, -1]) == (1, 0)
    assert "BalancedBagging:" in rules.text or "ClusteredSampling:" in rules.text
